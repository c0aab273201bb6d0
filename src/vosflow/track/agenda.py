"""Which object to follow next, given the movers on a shot's keyframes and what is covered."""

from collections.abc import Collection, Mapping

from vosflow.settings import SelectionSettings
from vosflow.track.coverage import Coverage
from vosflow.track.movers import Mover
from vosflow.track.trails import Trail, best_trail


class Agenda:
    def __init__(self, keyframes: Mapping[int, list[Mover]], settings: SelectionSettings) -> None:
        self.settings, self._open = settings, dict(keyframes)
        self._strongest = {
            index: max(mover.evidence for mover in movers)
            for index, movers in keyframes.items()
            if movers
        }
        self._covered_area = dict.fromkeys(keyframes, 0)
        self._followed: set[Mover] = set()

    def next_trail(self) -> Trail:
        """Empty when nothing that matters is left."""
        return self._major() or self._lost() or self._companion()

    def check_off(
        self, trail: Trail, seed: Mover, coverage: Coverage, visited: Collection[int]
    ) -> None:
        """Call it when the trail has been followed from the seed, over the visited frames."""
        self._followed |= {mover for mover in trail if mover.label == seed.label}
        for index in self._open.keys() & visited:
            self._covered_area[index] = int(coverage[index].sum())
            self._open[index] = [
                mover
                for mover in self._open[index]
                if mover is not seed and not coverage.explains(index, mover.parts.union())
            ]

    def _major(self) -> Trail:
        """An object that matters beside the others, even if only for a while."""
        return self._best(self.settings.min_evidence, self.settings.min_area)

    def _lost(self) -> Trail:
        """A keyframe on which an object has got away. Its trail has vouched for it already."""
        movers = (mover for some in self._open.values() for mover in some)
        lost = (
            mover
            for mover in movers
            if mover in self._followed
            and not mover.is_doubtful
            and 2 * self._covered_area[mover.index] < mover.area
        )
        return sorted(lost, key=lambda mover: mover.evidence)[-1:]

    def _companion(self) -> Trail:
        """A slight object that is there throughout, as the pilot under a paraglider is."""
        trail = self._best(self.settings.companion_evidence, min_area=0)
        return trail if len(trail) >= self.settings.companion_presence * len(self._open) else []

    def _best(self, min_evidence: float, min_area: float) -> Trail:
        def counts(mover: Mover) -> bool:
            covered = self._covered_area[mover.index]
            is_ripple = mover.is_doubtful and mover.evidence < self.settings.doubtful_evidence
            return (
                mover.evidence >= min_evidence * self._strongest[mover.index]
                and mover.area >= min_area * covered
                and not (is_ripple and covered)
            )

        return best_trail([list(filter(counts, movers)) for movers in self._open.values()])
