"""Finer outlines for given instances, from SAM 2 on a close-up of them."""

import cv2
import numpy as np

from vosflow.arrays import Boxes, Frame, Mask
from vosflow.geometry import bounding_box, dilate, relative_to, window
from vosflow.instances import Instances
from vosflow.models.sam import BoxSegmenter

CONTEXT = 0.12
"""The close-up's margin, as a share of the box's long side."""

GAP = 10
"""Instances this many pixels apart are still parts of one whole."""


def boxes_of_parts_and_wholes(instances: Instances) -> Boxes:
    """Each instance's box, and that of each group that touches.

    The whole has what no class names: a saddle, a helmet, the straps of a harness.
    """
    _, groups = cv2.connectedComponents(dilate(instances.union(), GAP).view(np.uint8))
    members = [np.bincount(groups[mask], minlength=1).argmax() for mask in instances.masks]
    wholes = [instances[np.equal(members, group)].union() for group in set(members) - {0}]
    return np.vstack([instances.boxes, *map(bounding_box, wholes)]).astype(np.float32)


def close_up_mask(frame: Frame, instances: Instances, segmenter: BoxSegmenter) -> Mask:
    """Segment the instances again, singly and together."""
    union, boxes = instances.union(), boxes_of_parts_and_wholes(instances)
    top_left, bottom_right = boxes[:, :2].min(0), boxes[:, 2:].max(0)
    margin = CONTEXT * (bottom_right - top_left).max() + 1
    region = window(np.concatenate([top_left, bottom_right]), margin, frame.shape)
    mask = np.zeros_like(union)
    mask[region] = segmenter([frame[region]], [relative_to(boxes, region)])[0].any(axis=0)
    return mask if mask.any() else union
