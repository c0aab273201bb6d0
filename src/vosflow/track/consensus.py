"""A seed's outline is put to a vote, so that no single keyframe decides what the object is.

The trail's other movers are witnesses. Each is shown to SAM 2 as a memory, and looked for on the
seed's frame. A bystander that the seed took in, or a part that it lacks, is then outvoted.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vosflow.arrays import Frame, Mask
from vosflow.geometry import dilate, erode, relative_to
from vosflow.models.close_up import boxes_of_parts_and_wholes
from vosflow.models.sam import Encoded
from vosflow.models.sam_memory import RememberingSam
from vosflow.settings.track import ConsensusSettings, WindowSettings
from vosflow.track.movers import Mover
from vosflow.track.window import Region, ZoomWindow, mask_from

WIDENING = 2
"""The window has room for a part that the mover lacks."""


def opinions(
    seed: Mover,
    witnesses: Sequence[Mover],
    frames: Sequence[Frame],
    sam: RememberingSam,
    size: int,
    window: WindowSettings,
) -> list[Mask]:
    """Where each witness's object is on the seed's frame. Empty if it is not found there."""

    def look_at(mover: Mover) -> tuple[Region, Encoded]:
        region = ZoomWindow(mover.parts.union(), window).region(mover.box, WIDENING)
        return region, sam.encode([frames[mover.index][region]], size)[0]

    def opinion(witness: Mover) -> Mask:
        region, image = look_at(witness)
        boxes = relative_to(boxes_of_parts_and_wholes(witness.parts), region)
        logits = sam.box_logits(image, boxes, witness.parts.masks[0][region].shape)
        memory = sam.remember_mask(image, logits.amax(0)[0].sigmoid().cpu().numpy())
        if not (guesses := sam.find(seed_image, memory, [], kept=0)):
            return np.zeros(shape, np.bool_)
        return mask_from(max(guesses, key=lambda guess: guess.quality).logits, seed_region, shape)

    if not witnesses:
        return []
    (seed_region, seed_image), shape = look_at(seed), seed.part_masks.shape[1:]
    return list(map(opinion, witnesses))


def vote(own: Mask, opinions: Sequence[Mask], settings: ConsensusSettings) -> Mask:
    """Change only whole parts. Along the edge, the seed's own outline is the finer one."""
    # Those that do not find the object abstain, and one word against another decides nothing.
    if len(cast := [mask for mask in opinions if mask.any()]) < 2:
        return own
    support, smallest = np.mean(cast, axis=0), settings.smallest * own.sum()
    dropped, added = (
        _parts(disputed, settings.thinnest, smallest)
        for disputed in (own & (support <= settings.keep), ~own & (support > settings.add))
    )
    return own & ~dropped | added if (own & (support > settings.keep)).any() else own


def _parts(mask: Mask, thinnest: float, smallest: float) -> Mask:
    """The mask without its slivers and specks."""
    thick = mask & dilate(erode(mask, thinnest), 3 * thinnest)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(thick.view(np.uint8))
    return thick & np.isin(labels, np.flatnonzero(stats[:, cv2.CC_STAT_AREA] >= smallest))
