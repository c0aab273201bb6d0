"""Optical flow by OpenCV's dense inverse search (DIS)."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vosflow.arrays import Flow, Frame
from vosflow.geometry import fit, resize
from vosflow.settings import FlowSettings

SMALLEST_SIDE = 32
"""DIS needs room for a pyramid of 8-pixel patches."""


def sequence_flow(frames: Sequence[Frame], settings: FlowSettings) -> Iterator[Flow]:
    """Yield each frame's flow to the next. The last takes the negated flow to its predecessor."""
    shape = tuple(max(side, SMALLEST_SIDE) for side in fit(frames[0].shape, settings.size))
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    # The preset stops at half size and upsamples. We shrink the frames instead, and store less.
    search.setFinestScale(0)
    greys = (resize(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), shape) for frame in frames)

    def estimate(source: Frame, target: Frame) -> Flow:
        return search.calc(source, target, None)  # type: ignore[call-overload]

    previous, current = None, next(greys)
    for following in greys:
        yield estimate(current, following)
        previous, current = current, following
    yield np.zeros((*shape, 2), np.float32) if previous is None else -estimate(current, previous)
