"""Static objects that could be mistaken for the moving one (Section 3.2)."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vosflow.arrays import Boxes, Frame, Mask
from vosflow.geometry import box_iou, pixel_scale, share_inside, window
from vosflow.instances import Instances
from vosflow.settings.wang import HardNegativeSettings


class PastFrame(NamedTuple):
    frame: Frame
    boxes: Boxes


def match_block(box: Boxes, frame: Frame, earlier: Frame, reach: float) -> Boxes:
    """The function f of Eq. 2: move a box to where its pixels best fit the earlier frame."""
    rows, columns = window(box, 0, frame.shape)
    block = frame[rows, columns]
    if not block.size:
        return box
    search_rows, search_columns = window(box, reach, frame.shape)
    errors = cv2.matchTemplate(earlier[search_rows, search_columns], block, cv2.TM_SQDIFF)
    _, _, (x, y), _ = cv2.minMaxLoc(errors)
    shift = [search_columns.start + x - columns.start, search_rows.start + y - rows.start]
    return box + np.array(shift * 2, np.float32)


def is_consistent(
    box: Boxes, frame: Frame, history: Sequence[PastFrame], settings: HardNegativeSettings
) -> bool:
    """The second condition of Eq. 2: in each past frame, nearest first, the block was proposed."""
    reach = settings.search_margin * pixel_scale(frame.shape)
    return all(
        box_iou(match_block(box, frame, past.frame, reach * distance), past.boxes).max(initial=0)
        >= settings.min_iou
        for distance, past in enumerate(history, start=1)
    )


def hard_negatives(
    frame: Frame,
    proposals: Instances,
    motion: Mask,
    history: Sequence[PastFrame],
    settings: HardNegativeSettings,
) -> Mask:
    """Eq. 2: the union of confident, consistent detections that lie outside the motion mask."""
    confident = proposals[proposals.scores >= settings.min_score]
    static = confident[share_inside(confident.masks, motion) < settings.max_motion]
    consistent = [is_consistent(box, frame, history, settings) for box in static.boxes]
    return static[np.array(consistent, np.bool_)].union()


def sequence_hard_negatives(
    frames: Iterable[Frame],
    proposals: Iterable[Instances],
    motion: Iterable[Mask],
    settings: HardNegativeSettings,
) -> Iterator[Mask]:
    """Apply Eq. 2 to each frame. The first frames use what history they have."""
    history: deque[PastFrame] = deque(maxlen=settings.history)
    for frame, instances, moving in zip(frames, proposals, motion, strict=True):
        grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY).astype(np.uint8)
        yield hard_negatives(grey, instances, moving, history, settings)
        history.appendleft(PastFrame(grey, instances.boxes))
