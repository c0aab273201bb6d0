"""Evidence from the whole shot: movers on successive keyframes, linked into trails."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from vosflow.arrays import Boxes
from vosflow.geometry import pixel_scale
from vosflow.track.movers import Mover

Trail = list[Mover]

MAX_GROWTH = 3
"""Of the area, from one keyframe to the next."""

MIN_REACH, REACH_PER_FRAME = 100, 8
"""In pixels. A small object soon moves further than its own size."""

LOOK_BACK = 2
"""A trail may skip a keyframe, on which the object was hidden or the detector missed it."""


def may_follow(earlier: Mover, later: Mover) -> bool:
    """Their sizes are alike, and no more lies between them than their size, or a brisk journey."""
    gaps = np.maximum(earlier.box[:2], later.box[:2]) - np.minimum(earlier.box[2:], later.box[2:])
    reach = max(*(earlier.box[2:] - earlier.box[:2]), *(later.box[2:] - later.box[:2]))
    travel = max(MIN_REACH, REACH_PER_FRAME * (later.index - earlier.index))
    reach = max(reach, travel * pixel_scale(later.part_masks.shape[1:]))
    return gaps.max() <= reach and 1 / MAX_GROWTH <= later.area / earlier.area <= MAX_GROWTH


def best_trail(keyframes: Sequence[Sequence[Mover]]) -> Trail:
    """The trail with the most evidence, of two movers or more unless there is only one keyframe."""
    totals: dict[Mover, float] = {}
    before: dict[Mover, Mover | None] = {}
    for place, movers in enumerate(keyframes):
        recent = [each for some in keyframes[max(place - LOOK_BACK, 0) : place] for each in some]
        for mover in movers:
            linked = (earlier for earlier in recent if may_follow(earlier, mover))
            before[mover] = best = max(linked, key=totals.__getitem__, default=None)
            totals[mover] = mover.evidence + (totals[best] if best else 0)
    ends = (mover for mover in totals if before[mover] or len(keyframes) == 1)
    trail, last = [], max(ends, key=totals.__getitem__, default=None)
    while last:
        trail.append(last)
        last = before[last]
    return trail[::-1]


def box_at(trail: Trail, index: int) -> Boxes:
    """The trail's box on any frame, interpolated between its keyframes."""
    indices, boxes = [mover.index for mover in trail], np.array([mover.box for mover in trail])
    return np.array([np.interp(index, indices, edge) for edge in boxes.T], np.float32)


def by_promise(trail: Trail) -> list[Mover]:
    """First come the movers that fit their motion, are large, and are of a size with those nearby.

    One that has taken in a bystander, or lost a part, stands out from them.
    """

    def merit(place: int) -> float:
        mover, nearby = trail[place], trail[max(place - 1, 0) : place + 2]
        ratio = mover.area / median(each.area for each in nearby)
        return mover.evidence * mover.area**0.25 * min(ratio, 1 / ratio) ** 2

    return [trail[place] for place in sorted(range(len(trail)), key=merit, reverse=True)]
