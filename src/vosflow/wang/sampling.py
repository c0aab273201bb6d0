"""Random pixels of a mask that stay nearly the same when the mask does.

Another CPU's rounding moves a few pixels of each mask. Drawn by their rank in the mask, all later
samples would then differ, just as under another seed.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Mask

Indices = NDArray[np.intp]


class ShuffledPixels:
    """A mask's pixels, in an order that all masks of its size share."""

    def __init__(self, mask: Mask) -> None:
        self._shape, self._order = mask.shape, _shuffled(mask.size)
        self._places = np.flatnonzero(mask.ravel()[self._order])

    def __len__(self) -> int:
        return len(self._places)

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Indices, ...]:
        """Rows and columns of those that follow a random place in that order, going round."""
        first = np.searchsorted(self._places, rng.integers(len(self._order)))
        places = self._places[(first + np.arange(count)) % len(self)]
        return np.unravel_index(self._order[places], self._shape)


@lru_cache(maxsize=1)
def _shuffled(size: int) -> Indices:
    return np.random.default_rng(0).permutation(size)
