"""Select, follow and check, over a whole video."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from vosflow.arrays import Flow, Frame, Mask
from vosflow.geometry import share_inside
from vosflow.metrics.region import region_similarity
from vosflow.models.close_up import close_up_mask
from vosflow.models.detector import Detector
from vosflow.models.proposals import large_blobs, outline_all
from vosflow.models.sam import BoxSegmenter
from vosflow.models.sam_memory import RememberingSam
from vosflow.motion import motion_masks
from vosflow.settings.shared import MotionSettings, ProposalSettings
from vosflow.settings.track import TrackSettings
from vosflow.streaming import Series
from vosflow.track.agenda import Agenda
from vosflow.track.consensus import opinions, vote
from vosflow.track.coverage import Coverage
from vosflow.track.following import Follower
from vosflow.track.keyframes import choose_keyframes
from vosflow.track.movers import Keyframe, Mover, find_movers
from vosflow.track.shots import find_shots
from vosflow.track.trails import Trail, box_at, by_promise


@dataclass(frozen=True)
class Shot:
    frames: Sequence[Frame]
    flows: Sequence[Flow]
    """From each frame but the last to the next."""
    motion: Sequence[Mask]
    """For the same frames."""


@dataclass(frozen=True)
class Tracker:
    detector: Detector
    sam: RememberingSam
    settings: TrackSettings
    motion: MotionSettings
    proposals: ProposalSettings

    def segment(self, frames: Sequence[Frame], flows: Sequence[Flow]) -> Iterator[tuple[int, Mask]]:
        """Yield (index, mask) pairs as they are found. A frame's last mask is its final one.

        Flows are asked for only near keyframes, so they are best computed on demand.
        """
        for indices in find_shots(frames, self.settings.cuts):
            shot_flows = Series.of(flows, indices[:-1])
            motion = motion_masks(shot_flows, frames[0].shape[:2], self.motion)
            shot = Shot(Series.of(frames, indices), shot_flows, motion)
            yield from ((indices[index], mask) for index, mask in self._segment_shot(shot))

    def _segment_shot(self, shot: Shot) -> Iterator[tuple[int, Mask]]:
        settings, effort = self.settings, self.settings.effort
        chosen = choose_keyframes(shot.frames, effort.keyframe_gap, effort.fewest_keyframes)
        coverage = Coverage(shot.frames[0].shape[:2])
        movers_on = cache(partial(self._movers, shot))
        for index in chosen:
            movers_on(index)
            yield index, coverage[index]  # Still empty, but it shows progress on a long shot.
        agenda = Agenda(chosen, movers_on, len(shot.flows), coverage, settings.selection)
        while trail := agenda.next_trail():
            seed, visited = by_promise(trail)[0], []
            witnesses = agenda.witnesses(trail, seed)[: effort.witnesses]
            mask, is_confirmed = self._outline(shot, seed, witnesses)
            # The first object, or one that got away, may only have changed beyond recognition.
            if is_confirmed or not coverage or len(trail) == 1:
                for index, found in self._follow(shot, trail, seed.index, mask, coverage):
                    coverage.add(index, found)
                    visited.append(index)
                    yield index, coverage[index]
            agenda.check_off(trail, seed, visited)
        yield from ((i, coverage[i]) for i in range(len(shot.frames)) if i not in coverage)

    def _movers(self, shot: Shot, index: int) -> list[Mover]:
        motion, selection = shot.motion[index], self.settings.selection
        if not motion.any():
            return []
        frame, segmenter = shot.frames[index], BoxSegmenter(self.sam, self.proposals.segmenter_size)
        lenient = self.proposals.model_copy(update={"min_motion_iou": selection.min_motion_iou})
        blobs = large_blobs(motion)
        (proposals,) = outline_all([frame], [motion], [blobs], self.detector, segmenter, lenient)
        keyframe = Keyframe(index, frame, shot.frames[index + 1], shot.flows[index], motion)
        return find_movers(keyframe, proposals, selection)

    def _outline(self, shot: Shot, seed: Mover, witnesses: list[Mover]) -> tuple[Mask, bool]:
        """The seed's mask, and whether it shows the same object as the rest of its trail."""
        settings, consensus = self.settings, self.settings.consensus
        segmenter = BoxSegmenter(self.sam, settings.effort.seed_size)
        own = close_up_mask(shot.frames[seed.index], seed.parts, segmenter)
        window = settings.following.window
        others = opinions(seed, witnesses, shot.frames, self.sam, consensus.size, window)
        agreement = max((region_similarity(own, mask) for mask in others), default=1)
        # Between the close-up and a lone witness, the proposal decides.
        others += [seed.parts.union()] * (len(others) == 1)
        return vote(own, others, consensus), agreement >= consensus.min_agreement

    def _follow(
        self, shot: Shot, trail: Trail, start: int, mask: Mask, coverage: Coverage
    ) -> Iterator[tuple[int, Mask]]:
        settings = self.settings
        guides = partial(box_at, trail), partial(self._moves, shot)
        follower = Follower(self.sam, shot.frames, settings.following, settings.effort, *guides)
        seed = follower.seed(start, mask)
        yield start, mask
        for indices in (range(start + 1, len(shot.frames)), range(start - 1, -1, -1)):
            overlaps = 0
            for index, mask in follower.follow(seed, indices):
                # It has run into the stretch on which it was followed from another seed.
                overlaps = overlaps + 1 if coverage.explains(index, mask) else 0
                if overlaps > settings.following.overlaps:
                    break
                yield index, mask

    def _moves(self, shot: Shot, index: int, mask: Mask) -> bool:
        motion = shot.motion[min(index, len(shot.motion) - 1)]
        return bool(share_inside(mask[None], motion)[0] > self.settings.selection.overlap)
