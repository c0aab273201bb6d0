"""Masks for the frames that SAM 2 skips, carried over by flow from both sides."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vosflow.arrays import Frame, Heatmap, Mask
from vosflow.geometry import bounding_box, pixel_scale, resize_flow, warp, window
from vosflow.metrics.region import region_similarity
from vosflow.models.flow import DenseInverseSearch

Known = tuple[int, Mask]

MARGIN = 24
FLOW_SIZE = 256
"""The flow covers only the object's surroundings, so this is finer than the whole frame's."""


def masks_between(
    frames: Sequence[Frame], first: Known, last: Known
) -> Iterator[tuple[int, Mask, float]]:
    """Yield each frame between the two, its mask, and the IoU of what either side says of it."""
    (start, start_mask), (end, end_mask) = first, last
    indices = range(start, end, 1 if end > start else -1)[1:]
    either = start_mask | end_mask
    if not indices or not either.any():
        yield from ((index, either, 1) for index in indices)
        return
    region = window(bounding_box(either), MARGIN * pixel_scale(either.shape), either.shape)
    sources = [(frames[index][region], mask[region]) for index, mask in (first, last)]
    for index in indices:
        image, progress = frames[index][region], (index - start) / (end - start)
        shares, fits = zip(*(_carried(*source, image) for source in sources), strict=True)
        weights = np.array(fits) * np.array([1 - progress, progress], np.float32)[:, None, None]
        mask = np.zeros_like(either)
        mask[region] = np.average(shares, axis=0, weights=weights) > 0.5
        yield index, mask, region_similarity(shares[0] > 0.5, shares[1] > 0.5)


def _carried(source: Frame, mask: Mask, target: Frame) -> tuple[Heatmap, Heatmap]:
    """The mask as it lies in the target, and how well the flow explains each pixel there."""
    (flow,) = DenseInverseSearch(FLOW_SIZE)([(target, source)])
    flow = resize_flow(flow, target.shape)
    difference = cv2.cvtColor(cv2.absdiff(warp(source, flow), target), cv2.COLOR_RGB2GRAY)
    error = cv2.blur(difference.astype(np.float32), (5, 5))
    softened = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 1)
    return warp(softened, flow), (1 / (2 + error) ** 2).astype(np.float32)
