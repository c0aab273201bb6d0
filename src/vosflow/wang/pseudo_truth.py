"""The mask that stands in for a first frame's annotation (Section 3.1)."""

from collections.abc import Callable, Iterable

import numpy as np

from vosflow.arrays import Mask
from vosflow.geometry import share_inside
from vosflow.instances import NO_CLASS, Instances


def moving_instances(proposals: Instances, motion: Mask, overlap: float) -> Instances:
    """Eq. 1: the proposals whose share inside the motion mask exceeds T. Their union is PGT_M."""
    return proposals[share_inside(proposals.masks, motion) > overlap]


def first_moving_instances(
    proposals: Iterable[Instances], motion: Iterable[Mask], overlap: float
) -> tuple[int, Instances] | None:
    """The first frame for which Eq. 1 gives anything, with what it gives."""
    for index, (instances, moving) in enumerate(zip(proposals, motion, strict=True)):
        if chosen := moving_instances(instances, moving, overlap):
            return index, chosen
    return None


def with_semantic_masks(
    chosen: Instances, proposals: Instances, semantic_mask: Callable[[Instances], Mask]
) -> Mask:
    """PGT_MD. A semantic mask cannot part two objects of one class, so those keep their own."""
    counts = np.array([np.count_nonzero(proposals.classes == label) for label in chosen.classes])
    alone = (counts == 1) & (chosen.classes != NO_CLASS)
    if alone.any() and (semantic := semantic_mask(chosen[alone])).any():
        return chosen[~alone].union() | semantic
    return chosen.union()
