"""What has been followed so far in a shot, and what that leaves to explain."""

import numpy as np

from vosflow.arrays import Mask
from vosflow.geometry import Shape, dilate, share_inside
from vosflow.settings import SelectionSettings
from vosflow.track.movers import Mover
from vosflow.track.packed import PackedMasks

EXPLAINED = 0.7
"""A mask with this share inside those already followed shows nothing new."""


class Coverage:
    def __init__(self, shape: Shape, settings: SelectionSettings) -> None:
        self.shape, self.settings = shape, settings
        self._masks: dict[int, PackedMasks] = {}

    def __getitem__(self, index: int) -> Mask:
        packed = self._masks.get(index)
        return packed.unpack() if packed else np.zeros(self.shape, np.bool_)

    def add(self, index: int, mask: Mask) -> None:
        self._masks[index] = PackedMasks.of(self[index] | mask)

    def gaps(self, count: int) -> list[int]:
        """The frames of a shot this long that no object has been followed to."""
        return [index for index in range(count) if index not in self._masks]

    def explains(self, index: int, mask: Mask) -> bool:
        covered = dilate(self[index], self.settings.gap)
        return bool(share_inside(mask[None], covered)[0] >= EXPLAINED)

    def unexplained(self, movers: list[Mover], rivals: list[Mover]) -> list[Mover]:
        """A keyframe's movers that are new, and not slight beside the strongest of the `rivals`."""
        strongest = max(rivals, key=lambda mover: mover.evidence, default=None)
        return [
            mover
            for mover in movers
            if strongest
            and mover.evidence >= self.settings.min_evidence * strongest.evidence
            and mover.area >= self.settings.min_area * self[mover.index].sum()
            and not self.explains(mover.index, mover.parts.union())
        ]
