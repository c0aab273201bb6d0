"""Small builders for hand-worked examples."""

import numpy as np

from vosflow.geometry import bounding_box
from vosflow.instances import Instances

SHAPE = (480, 854)
"""At this size, a distance in the settings is that many pixels."""


def rectangle(left, top, right, bottom, shape=SHAPE):
    mask = np.zeros(shape, bool)
    mask[top:bottom, left:right] = True
    return mask


def instances(*masks, scores=None, classes=None):
    return Instances(
        masks=np.array(masks, bool).reshape(-1, *(masks[0].shape if masks else SHAPE)),
        boxes=np.array([bounding_box(mask) for mask in masks], np.float32).reshape(-1, 4),
        scores=np.array(scores or [1] * len(masks), np.float32),
        classes=np.array(classes or range(len(masks)), np.int64),
    )


def texture(shape=SHAPE, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)
