"""The frames on which moving objects are looked for."""

from collections.abc import Sequence
from itertools import pairwise

import cv2

from vosflow.arrays import Frame

LONGEST_REPEAT = 3

REPEATED = 0.25
"""A frame that changes by less than this share of what its neighbours do is shown again."""


def spaced(count: int, gap: int, fewest: int) -> list[int]:
    """The middles of equal stretches of `count` frames."""
    stretches = min(max(round(count / gap), fewest), count)
    return [int((place + 0.5) * count / stretches) for place in range(stretches)]


def choose_keyframes(frames: Sequence[Frame], gap: int, fewest: int) -> list[int]:
    """Each has a frame after it."""
    return sorted({_unrepeated(frames, index) for index in spaced(len(frames) - 1, gap, fewest)})


def _unrepeated(frames: Sequence[Frame], index: int) -> int:
    """A video converted to a higher rate repeats frames, and nothing moves between those."""
    nearby = range(index, min(index + LONGEST_REPEAT + 1, len(frames)))
    changes = [cv2.absdiff(*pair).mean() for pair in pairwise(frames[i] for i in nearby)]
    return index + next(step for step, c in enumerate(changes) if c >= REPEATED * max(changes))
