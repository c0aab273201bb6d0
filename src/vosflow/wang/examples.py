"""The pixels of the current frame that the network learns from (Section 3.2)."""

from dataclasses import dataclass

import cv2
import numpy as np

from vosflow.arrays import Mask
from vosflow.geometry import erode, pixel_scale
from vosflow.settings.wang import AdaptationSettings


@dataclass(frozen=True)
class Examples:
    """The loss ignores every pixel that is in none of these."""

    positives: Mask
    negatives: Mask
    hard_negatives: Mask

    def certain_background(self) -> Mask:
        """The negatives of both kinds, but for any hard one that has positives against it.

        That one may be the object itself, at a moment when only its head or a leg moves.
        """
        _, parts = cv2.connectedComponents((self.hard_negatives | self.positives).view(np.uint8))
        is_doubtful = np.isin(parts, np.unique(parts[self.positives]))
        return self.negatives | (self.hard_negatives & ~is_doubtful)


def negatives(positives: Mask, distance: float) -> Mask:
    """Eq. 3: the pixels further than a distance from every positive."""
    to_nearest = cv2.distanceTransform(
        (~positives).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE
    )
    return to_nearest > distance * pixel_scale(positives.shape)


def positives(previous: Mask, motion: Mask, erosion: float) -> Mask:
    """Eq. 4: what moves of the previous frame's eroded mask."""
    return motion & erode(previous, erosion)


def select_examples(
    previous: Mask, expected: Mask, motion: Mask, hard_negatives: Mask, settings: AdaptationSettings
) -> Examples | None:
    """Give None where there are no positives, and so nothing safe to learn.

    `expected` is the network's mask for this frame before it learns from it.
    """
    nothing = np.zeros_like(previous)
    moving = motion if settings.motion_positives else ~nothing
    found = positives(previous, moving, settings.erosion)
    if settings.confirm_positives:
        # Flow bleeds into the background that a fast object has just left, so Eq. 4 takes that in.
        # As the hardest pixels, those few would then be all that the network learns from.
        found &= expected
    if not found.any():
        return None
    far = negatives(found, settings.negative_distance)
    if settings.reach is not None:
        # Eq. 3 leaves a close-up with no negatives, and a static neighbour free to join the mask.
        far |= negatives(previous | (expected & moving), settings.reach)
    return Examples(
        positives=found,
        negatives=far,
        hard_negatives=hard_negatives & ~found if settings.hard_negatives else nothing,
    )
