"""F, contour accuracy (Perazzi et al. 2016)."""

import math

import cv2
import numpy as np

from vosflow.arrays import Mask

TOLERANCE = 0.008
"""How far apart two boundary pixels may lie and still match, as a share of the diagonal."""


def contour_accuracy(prediction: Mask, truth: Mask) -> float:
    """The harmonic mean of boundary precision and recall. 1 if neither mask has a boundary."""
    radius = math.ceil(TOLERANCE * math.hypot(*truth.shape))
    window = _window(prediction | truth)
    predicted, true = boundary(prediction[window]), boundary(truth[window])
    if not (predicted.any() and true.any()):
        return float(predicted.any() == true.any())
    precision = _share_within(radius, predicted, true)
    recall = _share_within(radius, true, predicted)
    return 2 * precision * recall / (precision + recall) if precision else 0.0


def boundary(mask: Mask) -> Mask:
    """The pixels that differ from their right, lower or lower-right neighbour, if they have one."""
    edge = np.zeros_like(mask)
    edge[:, :-1] = mask[:, :-1] != mask[:, 1:]
    edge[:-1] |= mask[:-1] != mask[1:]
    edge[:-1, :-1] |= mask[:-1, :-1] != mask[1:, 1:]
    return edge


def _window(mask: Mask) -> tuple[slice, slice]:
    """The mask's box and a pixel around it. No boundary lies outside, so cropping is exact."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]


def _share_within(radius: int, pixels: Mask, targets: Mask) -> float:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    disk = x**2 + y**2 <= radius**2
    reach = cv2.dilate(targets.view(np.uint8), disk.view(np.uint8))
    return float(reach[pixels].mean())
