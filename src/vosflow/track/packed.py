"""Masks in about a kilobyte each, so that those of a long video fit in memory."""

import math
import zlib
from dataclasses import dataclass

import numpy as np

from vosflow.arrays import Mask


@dataclass(frozen=True)
class PackedMasks:
    bits: bytes
    shape: tuple[int, ...]

    @classmethod
    def of(cls, masks: Mask) -> "PackedMasks":
        return cls(zlib.compress(np.packbits(masks).tobytes()), masks.shape)

    def unpack(self) -> Mask:
        bits = np.frombuffer(zlib.decompress(self.bits), np.uint8)
        return np.unpackbits(bits, count=math.prod(self.shape)).reshape(self.shape).view(np.bool_)
