"""Semantic masks of given instances, whose merit in Wang's paper is their finer outlines."""

import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Mask
from vosflow.instances import Instances
from vosflow.models.classes import PASCAL_AS_COCO


def class_mask(classes: NDArray[np.uint8], instances: Instances) -> Mask:
    """The pixels of the instances' classes. An instance outside PASCAL VOC keeps its own mask."""
    is_known = np.isin(instances.classes, PASCAL_AS_COCO[1:])
    return np.isin(classes, instances.classes[is_known]) | instances[~is_known].union()
