"""A frame's object proposals, whichever model made them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Boxes, Mask

NO_CLASS = -1
"""The class of a proposal that came from motion and not from the detector."""


@dataclass(frozen=True)
class Instances:
    masks: Mask
    """(n, height, width)"""
    boxes: Boxes
    scores: NDArray[np.float32]
    classes: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, chosen: NDArray[np.bool_]) -> "Instances":
        return Instances(**{name: array[chosen] for name, array in vars(self).items()})

    def union(self) -> Mask:
        return np.logical_or.reduce(self.masks)
