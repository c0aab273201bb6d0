"""Following one object away from the frame on which it is known."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vosflow.arrays import Boxes, Frame, Mask
from vosflow.models.sam import Encoded
from vosflow.models.sam_memory import Memory, RememberingSam, Sighting
from vosflow.settings.track import Effort, FollowingSettings
from vosflow.streaming import read_ahead
from vosflow.track.between import masks_between
from vosflow.track.window import WHOLE, Region, ZoomWindow, is_cut_off, mask_from

WIDE = 4
"""How many times wider the margin is, when the object has outrun the window."""

SHRUNK = 0.75
"""A mask with less than this share of the last one's area may have lost a part outside it."""


@dataclass(frozen=True)
class Seed:
    index: int
    mask: Mask
    size: int
    """Of SAM's input. Memories of one object must all have the same."""
    memory: Memory


class Look(NamedTuple):
    mask: Mask
    image: Encoded
    sighting: Sighting | None


def steadiest(guesses: list[Sighting], expected_share: float, weight: float) -> Sighting:
    """SAM is often surest of one part of an object, so a guess also counts for keeping its size."""

    def merit(guess: Sighting) -> float:
        smaller, larger = sorted([(guess.logits > 0).mean(), expected_share])
        return guess.quality + weight * smaller / max(larger, 1e-9)

    return max(guesses, key=merit)


@dataclass(frozen=True)
class Follower:
    sam: RememberingSam
    frames: Sequence[Frame]
    settings: FollowingSettings
    effort: Effort
    hint: Callable[[int], Boxes]
    """Where the keyframes suggest that the object is, on the frame of that index."""
    moves: Callable[[int, Mask], bool]
    """Whether a mask moves on the frame of that index."""

    def seed(self, index: int, mask: Mask) -> Seed:
        region = ZoomWindow(mask, self.settings.window).region(self.hint(index))
        size = self._input_size(mask[region].shape)
        (image,) = self.sam.encode([self.frames[index][region]], size)
        memory = self.sam.remember_mask(image, mask[region].astype(np.float32))
        return Seed(index, mask, size, memory)

    def follow(self, seed: Seed, indices: range) -> Iterator[tuple[int, Mask]]:
        """Yield a mask for each of the frames that lead away from the seed, until it is lost."""
        stride, last = self.effort.stride, (seed.index, seed.mask)
        looked_at = list(dict.fromkeys([*indices[stride - 1 :: stride], *indices[-1:]]))
        recent: deque[Memory] = deque(maxlen=self.sam.most_pointers - 1)
        for known in self._sightings(seed, looked_at, recent):
            for index, mask, agreement in masks_between(self.frames, last, known):
                if agreement < self.effort.min_agreement:
                    zoom = ZoomWindow(last[1] | known[1], self.settings.window)
                    region = zoom.region(self.hint(index))
                    mask = self._look(self.frames[index], region, seed, recent, last[1]).mask
                yield index, mask
            yield known
            last = known

    def _sightings(
        self, seed: Seed, indices: list[int], recent: deque[Memory]
    ) -> Iterator[tuple[int, Mask]]:
        settings, zoom = self.settings, ZoomWindow(seed.mask, self.settings.window)
        last_seen, last_mask, misses = seed.index, seed.mask, 0
        for index, frame in zip(indices, read_ahead(self.frames, indices), strict=True):
            near, wide = (zoom.region(self.hint(index), widening) for widening in (1, WIDE))
            # An occluded object mostly comes out near where it went in, but may do so anywhere.
            region = near if not misses else WHOLE if misses % 2 else wide
            look = self._look(frame, region, seed, recent, last_mask)
            has_shrunk = look.mask.sum() < SHRUNK * last_mask.sum()
            if not misses and (has_shrunk or is_cut_off(look.mask, region)):
                second = self._look(frame, wide, seed, recent, last_mask)
                look = max(look, second, key=lambda each: each.mask.sum())
            # With the object out of sight, SAM may settle for a static look-alike.
            if look.mask.any() and (not misses or self.moves(index, look.mask)):
                zoom.update(look.mask, is_continuous=not misses)
                if look.sighting and look.sighting.quality >= settings.min_quality:
                    recent.appendleft(self.sam.remember(look.image, look.sighting))
                last_seen, last_mask, misses = index, look.mask, 0
                yield index, look.mask
            elif abs(index - last_seen) > settings.patience:
                return
            else:
                misses += 1
                yield index, np.zeros_like(look.mask)

    def _look(
        self, frame: Frame, region: Region, seed: Seed, recent: deque[Memory], last: Mask
    ) -> Look:
        (image,) = self.sam.encode([frame[region]], seed.size)
        guesses = self.sam.find(image, seed.memory, list(recent), self.effort.memories)
        if not guesses:
            return Look(np.zeros_like(last), image, None)
        sighting = steadiest(guesses, last.sum() / last[region].size, self.settings.steadiness)
        mask = mask_from(sighting.logits - self.settings.threshold, region, last.shape)
        return Look(mask, image, sighting)

    def _input_size(self, shape: tuple[int, ...]) -> int:
        """The smallest that enlarges the window enough, or else the largest."""
        needed = self.effort.detail * np.sqrt(np.prod(shape))
        sizes = sorted(self.effort.sizes)
        return next((size for size in sizes if size >= needed), sizes[-1])
