"""Semantic masks of given instances, whose merit in Wang's paper is their finer outlines."""

import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Frame, Mask
from vosflow.geometry import window
from vosflow.instances import Instances
from vosflow.models.classes import PASCAL_AS_COCO
from vosflow.models.sam import BoxSegmenter

CONTEXT = 0.25
"""The close-up's margin, as a share of the box's long side."""


def class_mask(classes: NDArray[np.uint8], instances: Instances) -> Mask:
    """The pixels of the instances' classes. An instance outside PASCAL VOC keeps its own mask."""
    is_known = np.isin(instances.classes, PASCAL_AS_COCO[1:])
    return np.isin(classes, instances.classes[is_known]) | instances[~is_known].union()


def close_up_mask(frame: Frame, instances: Instances, segmenter: BoxSegmenter) -> Mask:
    """The portable stand-in: segment the instances again, on one close-up that holds them all."""
    top_left, bottom_right = instances.boxes[:, :2].min(0), instances.boxes[:, 2:].max(0)
    margin = CONTEXT * (bottom_right - top_left).max() + 1
    rows, columns = window(np.concatenate([top_left, bottom_right]), margin, frame.shape)
    boxes = instances.boxes - np.array([columns.start, rows.start] * 2, np.float32)
    mask = np.zeros(frame.shape[:2], np.bool_)
    mask[rows, columns] = segmenter([frame[rows, columns]], [boxes])[0].any(axis=0)
    return mask
