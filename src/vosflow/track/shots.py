"""Splitting a video at its cuts, across which neither flow nor SAM's memory means anything."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from vosflow.arrays import Frame
from vosflow.geometry import fit, resize, resize_flow, warp
from vosflow.models.flow import DenseInverseSearch
from vosflow.settings.track import CutSettings

THUMBNAIL = 96
NEIGHBOURS = 3
"""A change is compared with this many on either side of it."""

NOISE = 8
"""In grey levels. It keeps a blank frame, which has no contrast, from looking like a cut."""


def change(before: Frame, after: Frame) -> float:
    """What the flow cannot explain, as a share of the contrast. Exposure may differ."""
    (flow,) = DenseInverseSearch(THUMBNAIL)([(before, after)])
    aligned = warp(after, resize_flow(flow, before.shape))
    first, second = before - before.mean((0, 1)), aligned - aligned.mean((0, 1))
    return float(abs(first - second).mean() / (abs(first).mean() + abs(second).mean() + NOISE))


def find_shots(frames: Iterable[Frame], settings: CutSettings) -> list[range]:
    """A cut is a large change that stands alone. A whip pan's changes are large, but many."""
    thumbnails = (resize(frame, fit(frame.shape, THUMBNAIL)) for frame in frames)
    changes = [change(*pair) for pair in pairwise(thumbnails)]
    cuts = []
    for index, value in enumerate(changes):
        around = changes[max(index - NEIGHBOURS, 0) : index] + changes[index + 1 :][:NEIGHBOURS]
        if value >= max(settings.min_change, settings.min_ratio * np.median(around or [0])):
            cuts.append(index + 1)
    return [range(*edges) for edges in pairwise([0, *cuts, len(changes) + 1])]
