"""A sequence's optical flow, and the portable model for it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import cv2
import numpy as np

from vosflow.arrays import Flow, Frame
from vosflow.geometry import Shape, fit, resize, resize_flow
from vosflow.streaming import Series, in_batches

FlowModel = Callable[[list[tuple[Frame, Frame]]], Iterable[Flow]]
"""Gives the flow from the first to the second of each pair, on any grid."""

RECENT_FLOWS = 8

SMALLEST_SIDE = 32
"""DIS needs room for a pyramid of 8-pixel patches."""


def sequence_flow(
    frames: Sequence[Frame], model: FlowModel, size: int, batch: int = 1
) -> Iterator[Flow]:
    """Yield each frame's flow to the next. The last takes the negated flow to its predecessor."""
    shape = flow_grid(frames[0].shape, size)
    if len(frames) == 1:
        yield np.zeros((*shape, 2), np.float32)
        return
    for count, flow in enumerate(in_batches(model, _pairs(iter(frames)), batch), start=1):
        yield resize_flow(flow if count < len(frames) else -flow, shape)


def flow_on_demand(frames: Sequence[Frame], model: FlowModel, size: int) -> Series[Flow]:
    """Each frame's flow to the next, for a method that needs only a few. The last has none."""

    @lru_cache(RECENT_FLOWS)
    def flow(index: int) -> Flow:
        return next(sequence_flow([frames[index], frames[index + 1]], model, size))

    return Series(len(frames) - 1, flow)


class DenseInverseSearch:
    """OpenCV's DIS."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        # The preset stops at half size and upsamples. We shrink the frames instead, and store less.
        self.search.setFinestScale(0)

    def __call__(self, pairs: list[tuple[Frame, Frame]]) -> Iterator[Flow]:
        for pair in pairs:
            shape = flow_grid(pair[0].shape, self.size)
            source, target = (resize(cv2.cvtColor(f, cv2.COLOR_RGB2GRAY), shape) for f in pair)
            yield self.search.calc(source, target, None)  # type: ignore[call-overload]


def _pairs(frames: Iterator[Frame]) -> Iterator[tuple[Frame, Frame]]:
    previous = current = next(frames)
    for following in frames:
        yield current, following
        previous, current = current, following
    yield current, previous


def flow_grid(shape: Shape, size: int) -> Shape:
    return tuple(max(side, SMALLEST_SIDE) for side in fit(shape, size))
