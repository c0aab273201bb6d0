"""Following one object away from the frame on which it is known."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vosflow.arrays import Frame, Mask
from vosflow.models.sam import Encoded
from vosflow.models.sam_memory import Memory, RememberingSam, Sighting
from vosflow.settings import Effort, FollowingSettings
from vosflow.streaming import read_ahead
from vosflow.track.between import masks_between
from vosflow.track.edges import outline_of
from vosflow.track.window import WHOLE, Region, ZoomWindow, is_cut_off, region_shape

SECOND_LOOK = 3
"""How many times wider the margin is, when the object has outrun the window."""


class Seed(NamedTuple):
    index: int
    mask: Mask
    size: int
    """Of SAM's input. Memories of one object must all have the same."""
    memory: Memory


class Look(NamedTuple):
    mask: Mask
    image: Encoded
    sighting: Sighting


@dataclass(frozen=True)
class Follower:
    sam: RememberingSam
    frames: Sequence[Frame]
    settings: FollowingSettings
    effort: Effort
    moves: Callable[[int, Mask], bool]
    """Whether a mask moves in the frame of that index."""

    def seed(self, index: int, mask: Mask) -> Seed:
        region = ZoomWindow(mask, self.settings.window).region()
        size = self._input_size(region_shape(region, mask.shape))
        (image,) = self.sam.encode([self.frames[index][region]], size)
        memory = self.sam.remember_mask(image, mask[region].astype(np.float32))
        return Seed(index, mask, size, memory)

    def follow(self, seed: Seed, indices: range) -> Iterator[tuple[int, Mask]]:
        """Yield a mask for each of the frames that lead away from the seed, until it is lost."""
        last_index, last_mask = seed.index, seed.mask
        stride = self.effort.stride
        looked_at = sorted({*indices[stride - 1 :: stride], *indices[-1:]}, key=indices.index)
        for index, mask in self._sightings(seed, looked_at):
            yield from masks_between(self.frames, (last_index, last_mask), (index, mask))
            yield index, mask
            last_index, last_mask = index, mask

    def _sightings(self, seed: Seed, indices: list[int]) -> Iterator[tuple[int, Mask]]:
        settings, zoom = self.settings, ZoomWindow(seed.mask, self.settings.window)
        recent: deque[Memory] = deque(maxlen=self.sam.most_pointers - 1)
        last_seen, misses = seed.index, 0
        for index, frame in zip(indices, read_ahead(self.frames, indices), strict=True):
            # An occluded object mostly comes out near where it went in, but may do so anywhere.
            region = WHOLE if misses % 2 else zoom.region(SECOND_LOOK if misses else 1)
            look = self._look(frame, region, seed, recent)
            if not misses and (is_cut_off(look.mask, region) or not look.mask.any()):
                look = self._look(frame, zoom.region(SECOND_LOOK), seed, recent)
            # With the object out of sight, SAM may settle for a static look-alike.
            if look.mask.any() and (not misses or self.moves(index, look.mask)):
                zoom.update(look.mask, is_continuous=not misses)
                if look.sighting.quality >= settings.min_quality:
                    recent.appendleft(self.sam.remember(look.image, look.sighting))
                last_seen, misses = index, 0
                yield index, look.mask
            elif abs(index - last_seen) > settings.patience:
                return
            else:
                misses += 1
                yield index, np.zeros_like(look.mask)

    def _look(self, frame: Frame, region: Region, seed: Seed, recent: deque[Memory]) -> Look:
        (image,) = self.sam.encode([frame[region]], seed.size)
        sighting = self.sam.find(image, seed.memory, list(recent), self.effort.memories)
        mask = np.zeros_like(seed.mask)
        if sighting.quality:
            mask[region] = outline_of(sighting.logits, frame[region], self.settings.edges)
        return Look(mask, image, sighting)

    def _input_size(self, shape: tuple[int, int]) -> int:
        """The smallest that shrinks the window little, or else the largest."""
        needed = self.effort.detail * np.sqrt(np.prod(shape))
        sizes = sorted(self.effort.sizes)
        return next((size for size in sizes if size >= needed), sizes[-1])
