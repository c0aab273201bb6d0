"""F, contour accuracy (Perazzi et al. 2016)."""

import math

import cv2
import numpy as np

from vosflow.arrays import Mask
from vosflow.geometry import bounding_box, window
from vosflow.metrics.region import f_score

TOLERANCE = 0.008
"""How far apart two boundary pixels may lie and still match, as a share of the diagonal."""


def contour_accuracy(prediction: Mask, truth: Mask) -> float:
    """The harmonic mean of boundary precision and recall. 1 if neither mask has a boundary."""
    radius = math.ceil(TOLERANCE * math.hypot(*truth.shape))
    # No boundary lies outside this, so cropping is exact.
    region = window(bounding_box(prediction | truth), 1, truth.shape)
    predicted, true = boundary(prediction[region]), boundary(truth[region])
    if not (predicted.any() and true.any()):
        return float(predicted.any() == true.any())
    return f_score(_share_within(radius, predicted, true), _share_within(radius, true, predicted))


def boundary(mask: Mask) -> Mask:
    """The pixels that differ from their right, lower or lower-right neighbour, if they have one."""
    edge = np.zeros_like(mask)
    edge[:, :-1] = mask[:, :-1] != mask[:, 1:]
    edge[:-1] |= mask[:-1] != mask[1:]
    edge[:-1, :-1] |= mask[:-1, :-1] != mask[1:, 1:]
    return edge


def _share_within(radius: int, pixels: Mask, targets: Mask) -> float:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    disk = x**2 + y**2 <= radius**2
    reach = cv2.dilate(targets.view(np.uint8), disk.view(np.uint8))
    return float(reach[pixels].mean())
