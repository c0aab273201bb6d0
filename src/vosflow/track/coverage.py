"""What has been followed so far in a shot."""

import numpy as np

from vosflow.arrays import Mask
from vosflow.geometry import Shape, dilate, share_inside
from vosflow.track.packed import PackedMasks

EXPLAINED = 0.7
"""A mask with this share inside those already followed shows nothing new."""

SLACK = 10
"""Two outlines of one object may differ by this many pixels."""


class Coverage:
    """The union of all objects' masks, by frame."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._masks: dict[int, PackedMasks] = {}

    def __len__(self) -> int:
        return len(self._masks)

    def __contains__(self, index: int) -> bool:
        return index in self._masks

    def __getitem__(self, index: int) -> Mask:
        return self._masks[index].unpack() if index in self else np.zeros(self.shape, np.bool_)

    def add(self, index: int, mask: Mask) -> None:
        self._masks[index] = PackedMasks.of(self[index] | mask)

    def explains(self, index: int, mask: Mask) -> bool:
        return bool(share_inside(mask[None], dilate(self[index], SLACK))[0] >= EXPLAINED)
