"""Which object to follow next, given the movers on a shot's keyframes and what is covered."""

from collections.abc import Callable, Collection, Iterable

from vosflow.settings.track import SelectionSettings
from vosflow.track.coverage import Coverage
from vosflow.track.movers import Mover
from vosflow.track.trails import Trail, best_trail, by_promise

SECOND_OPINION = 2
"""Frames between a keyframe and the one that is added to confirm it."""


class Agenda:
    def __init__(
        self,
        keyframes: Iterable[int],
        movers_on: Callable[[int], list[Mover]],
        length: int,
        coverage: Coverage,
        settings: SelectionSettings,
    ) -> None:
        """`movers_on` may be asked about any index below `length`."""
        self.movers_on, self.length = movers_on, length
        self.coverage, self.settings = coverage, settings
        self._open: dict[int, list[Mover]] = {}
        self._strongest: dict[int, Mover] = {}
        self._covered_area: dict[int, int] = {}
        self._followed_as: dict[Mover, int] = {}
        self._trail_of: dict[Mover, Trail] = {}
        self._unquestioned = list(keyframes)
        for index in self._unquestioned:
            self._look_at(index)

    def next_trail(self) -> Trail:
        """Empty when nothing that matters is left."""
        return self._major() or self._lost() or self._companion() or self._steady() or self._brief()

    def witnesses(self, trail: Trail, seed: Mover) -> list[Mover]:
        """The most promising first. An object that got away has those of its first trail."""
        others = trail if len(trail) > 1 else self._trail_of.get(seed, [])
        return [mover for mover in by_promise(others) if mover is not seed]

    def check_off(self, trail: Trail, seed: Mover, visited: Collection[int]) -> None:
        """Call it when the trail has been followed from the seed, over the visited frames."""
        is_followed = self.coverage.explains(seed.index, seed.main_part(seed.label))
        if is_followed and not seed.is_doubtful:
            self._followed_as |= {m: seed.label for m in trail if seed.label in m.parts.classes}
        self._trail_of = dict.fromkeys(trail, trail) | self._trail_of
        self._open[seed.index].remove(seed)
        for index in self._open.keys() & visited:
            self._keep_unexplained(index, self._open[index])

    def _look_at(self, index: int) -> None:
        movers = self.movers_on(index)
        if movers:
            self._strongest[index] = max(movers, key=lambda mover: mover.evidence)
        self._keep_unexplained(index, movers)

    def _keep_unexplained(self, index: int, movers: list[Mover]) -> None:
        self._covered_area[index] = int(self.coverage[index].sum())
        self._open[index] = [
            m for m in movers if not self.coverage.explains(index, m.parts.union())
        ]

    def _major(self) -> Trail:
        """An object that matters beside the others, even if only for a while."""
        settings = self.settings
        return self._best(
            settings.min_evidence,
            lambda mover: mover.area >= settings.min_area * self._covered_area[mover.index],
        )

    def _lost(self) -> Trail:
        """A keyframe on which an object, or its main part, has got away.

        Its trail has vouched for it already.
        """
        movers = (mover for some in self._open.values() for mover in some)
        lost = (
            mover
            for mover in movers
            if mover in self._followed_as
            and not self.coverage.explains(mover.index, mover.main_part(self._followed_as[mover]))
        )
        return sorted(lost, key=lambda mover: mover.evidence)[-1:]

    def _companion(self) -> Trail:
        """A slight object that travels with the main one, as the pilot under a paraglider does.

        Onlookers are there throughout as well, and they fidget, but they stay behind.
        """
        settings = self.settings
        return self._best(
            settings.companion_evidence,
            lambda m: m.keeps_pace_with(self._strongest[m.index], settings.companion_pace),
            settings.companion_presence,
        )

    def _steady(self) -> Trail:
        """A lesser object that goes its own way throughout, about as fast as the main one."""
        settings = self.settings
        return self._best(
            settings.steady_evidence,
            lambda mover: mover.speed >= settings.steady_speed * self._strongest[mover.index].speed,
            settings.steady_presence,
        )

    def _brief(self) -> Trail:
        """An object that only one keyframe caught, where there is no other, gets a second look."""
        while self._unquestioned:
            index = self._unquestioned.pop()
            if self._open[index] and not self._covered_area[index]:
                for other in (index - SECOND_OPINION, index + SECOND_OPINION):
                    if 0 <= other < self.length and other not in self._open:
                        self._look_at(other)
                    if trail := self._major():
                        return trail
        return []

    def _best(
        self, min_evidence: float, qualifies: Callable[[Mover], bool], presence: float = 0
    ) -> Trail:
        """`presence` is the share of the keyframes on which the trail must be."""

        def counts(mover: Mover) -> bool:
            covered = self._covered_area[mover.index]
            is_ripple = mover.is_doubtful and mover.evidence < self.settings.doubtful_evidence
            return (
                mover.evidence >= min_evidence * self._strongest[mover.index].evidence
                and qualifies(mover)
                and not (is_ripple and covered)
            )

        trail = best_trail(
            [list(filter(counts, movers)) for _, movers in sorted(self._open.items())]
        )
        return trail if len(trail) >= presence * len(self._open) else []
