"""The part of each frame that SAM 2 looks at.

A small input that is zoomed on the object outlines it about as well as a large one that is not.
"""

import cv2
import numpy as np

from vosflow.arrays import Boxes, Heatmap, Mask
from vosflow.geometry import Shape, bounding_box, pixel_scale, window
from vosflow.settings.track import WindowSettings

Region = tuple[slice, slice]

WHOLE: Region = slice(None), slice(None)

AGREEMENT = 0.7
"""The share of the expected box that a hint must hold."""


class ZoomWindow:
    """Call `region` and then `update`, once for each frame that is looked at."""

    def __init__(self, mask: Mask, settings: WindowSettings) -> None:
        self.settings, self.shape = settings, mask.shape
        self._centre, self._extent = _centre_and_extent(bounding_box(mask))
        self._velocity = np.zeros(2)

    def region(self, hint: Boxes, widening: float = 1) -> Region:
        """Where the object was, and where it will be if it keeps its speed.

        A `hint` that agrees with this is taken in too. It shows what lies beyond an occluder.
        """
        centre, extent = self._centre + self._velocity / 2, self._extent + abs(self._velocity)
        first, last = centre - extent / 2, centre + extent / 2
        shared = (np.minimum(last, hint[2:]) - np.maximum(first, hint[:2])).clip(min=0)
        if shared.prod() >= AGREEMENT * extent.prod():
            first, last = np.minimum(first, hint[:2]), np.maximum(last, hint[2:])
        settings, scale = self.settings, pixel_scale(self.shape)
        margin = settings.margin * scale + settings.relative_margin * self._extent.mean()
        sides = last - first + 2 * widening * margin
        sides = sides.clip(min=max(sides.max() / settings.max_stretch, settings.smallest * scale))
        # At the frame's edge the window slides inwards, so that the zoom stays the same.
        frame = np.array(self.shape[::-1])
        sides = np.minimum(sides, frame)
        corner = ((first + last - sides) / 2).clip(0, frame - sides)
        return window(np.concatenate([corner, corner + sides]), 0, self.shape)

    def update(self, mask: Mask, is_continuous: bool = True) -> None:
        centre, extent = _centre_and_extent(bounding_box(mask))
        # A limb or an occluder changes the box's size and centre alike, and is no move.
        shift = centre - self._centre
        moved = np.sign(shift) * (abs(shift) - abs(extent - self._extent) / 2).clip(min=0)
        self._velocity = moved * is_continuous
        # Shrinking slowly keeps a part in view that is hidden for a few frames.
        self._centre, self._extent = centre, np.maximum(extent, self.settings.shrink * self._extent)


def mask_from(logits: Heatmap, region: Region, shape: Shape) -> Mask:
    """The whole frame's mask, from logits on any grid over the region."""
    mask = np.zeros(shape, np.bool_)
    mask[region] = cv2.resize(logits, mask[region].shape[::-1], interpolation=cv2.INTER_CUBIC) > 0
    return mask


def is_cut_off(mask: Mask, region: Region) -> bool:
    """Whether the mask reaches an edge of the region that is not the frame's."""
    (top, bottom, _), (left, right, _) = map(slice.indices, region, mask.shape)
    seen, (height, width) = mask[region], mask.shape
    edges = seen[0], seen[-1], seen[:, 0], seen[:, -1]
    is_inner = top > 0, bottom < height, left > 0, right < width
    return any(inner and edge.any() for edge, inner in zip(edges, is_inner, strict=True))


def _centre_and_extent(box: Boxes) -> tuple[Boxes, Boxes]:
    return (box[:2] + box[2:]) / 2, box[2:] - box[:2]
