"""Instance-aware segmentation: one proposal is chosen and boosted (Section III-D)."""

import numpy as np

from vosflow.arrays import Heatmap, Mask


def binarise(pixel_map: Heatmap) -> Mask:
    return pixel_map > 0.5


def instance_iou(instance: Mask, pixel_map: Heatmap) -> float:
    """Eq. 5: the map's mass in the instance, over the area of their union."""
    union = int(np.count_nonzero(instance | binarise(pixel_map)))
    return float(pixel_map[instance].sum()) / max(union, 1)


def instance_score(iou: float, objectness: float) -> float:
    """Eq. 6."""
    return iou * objectness


def boost(instance: Mask, pixel_map: Heatmap) -> Heatmap:
    """Eq. 7: raise the map inside the instance by its mean there, and halve it elsewhere."""
    boosted, inside = pixel_map / np.float32(2), pixel_map[instance]
    boosted[instance] = np.minimum(inside + inside.mean(), 1)
    return boosted
