"""Resizing, boxes and morphology on frames and masks."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Boxes, Flow, Mask

Shape = tuple[int, ...]
"""An array's shape, of which only the leading height and width count."""

REFERENCE_DIAGONAL = math.hypot(854, 480)


def pixel_scale(shape: Shape) -> float:
    """The factor that turns a distance stated for 854×480 into pixels of this shape."""
    return math.hypot(*shape[:2]) / REFERENCE_DIAGONAL


def fit(shape: Shape, long_side: int, multiple: int = 1) -> tuple[int, int]:
    """The shape with this long side and the same proportions, rounded to a multiple."""
    height, width = (
        max(1, round(side * long_side / max(shape[:2]) / multiple)) * multiple for side in shape[:2]
    )
    return height, width


def resize(image: NDArray[Any], shape: Shape) -> NDArray[Any]:
    shrinking = shape[0] * shape[1] < image.shape[0] * image.shape[1]
    interpolation = cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
    return cv2.resize(image, (shape[1], shape[0]), interpolation=interpolation)


def resize_mask(mask: Mask, shape: Shape) -> Mask:
    if mask.shape == tuple(shape[:2]):
        return mask
    return resize(np.where(mask, np.uint8(255), np.uint8(0)), shape) > 127


def resize_flow(flow: Flow, shape: Shape) -> Flow:
    """The vectors are stretched with the grid."""
    stretch = np.array([shape[1] / flow.shape[1], shape[0] / flow.shape[0]], np.float32)
    return resize(flow.astype(np.float32), shape) * stretch


def warp(image: NDArray[Any], flow: Flow) -> NDArray[Any]:
    """Give each pixel the image's value at the place that its flow leads to."""
    rows, columns = np.indices(flow.shape[:2], np.float32)
    x, y = columns + flow[..., 0], rows + flow[..., 1]
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def erode(mask: Mask, size: float) -> Mask:
    """Erode by a square whose side is `size` pixels at 854×480."""
    return cv2.erode(mask.view(np.uint8), _square(size, mask.shape)).view(np.bool_)


def dilate(mask: Mask, size: float) -> Mask:
    return cv2.dilate(mask.view(np.uint8), _square(size, mask.shape)).view(np.bool_)


def _square(size: float, shape: Shape) -> NDArray[np.uint8]:
    # An even side has no centre, and would shift the mask.
    side = 2 * int(size * pixel_scale(shape) / 2) + 1
    return np.ones((side, side), np.uint8)


def share_inside(masks: Mask, region: Mask) -> NDArray[np.float64]:
    """The share of each of (n, height, width) masks that lies in the region. 0 if it is empty."""
    counts = [(np.count_nonzero(mask & region), np.count_nonzero(mask)) for mask in masks]
    return np.array([inside / (area or 1) for inside, area in counts], np.float64)


def bounding_box(mask: Mask) -> Boxes:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.array([left, top, left + width, top + height], np.float32)


def window(box: Boxes, margin: float, shape: Shape) -> tuple[slice, slice]:
    """The rows and columns of a box that is enlarged by a margin and clipped to the image."""
    left, top, right, bottom = (round(float(edge)) for edge in box)
    margin = round(margin)
    return (
        slice(max(top - margin, 0), min(bottom + margin, shape[0])),
        slice(max(left - margin, 0), min(right + margin, shape[1])),
    )


def relative_to(boxes: Boxes, region: tuple[slice, slice]) -> Boxes:
    rows, columns = region
    return boxes - np.array([columns.start, rows.start] * 2, np.float32)


def box_iou(box: Boxes, others: Boxes) -> NDArray[np.float32]:
    """Intersection over union of one box with each of (n, 4) others."""
    overlap = np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    intersection = overlap.clip(min=0).prod(axis=1)
    union = (box[2:] - box[:2]).prod() + (others[:, 2:] - others[:, :2]).prod(axis=1) - intersection
    return intersection / np.maximum(union, 1e-6)
