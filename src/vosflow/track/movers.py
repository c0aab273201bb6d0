"""What moves on one keyframe: proposals that agree with the motion, grouped into objects."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Boxes, Flow, Frame, Mask
from vosflow.choo.boost import instance_iou, instance_score
from vosflow.geometry import bounding_box, dilate, resize, share_inside, warp
from vosflow.instances import NO_CLASS, Instances
from vosflow.models.classes import FIXTURES
from vosflow.motion import camera_flow
from vosflow.settings import SelectionSettings
from vosflow.track.packed import PackedMasks
from vosflow.wang.pseudo_truth import moving_instances

DOUBTFUL = (NO_CLASS, *FIXTURES)

NOISE = 0.5
"""In grey levels."""


@dataclass(frozen=True, eq=False)
class Mover:
    index: int
    evidence: float
    """Choo's Eq. 6: its agreement with the motion mask, times its objectness."""
    label: int
    """The class of its main part."""
    box: Boxes
    area: int
    part_masks: PackedMasks
    part_details: tuple[Boxes, NDArray[np.float32], NDArray[np.int64]]

    @property
    def is_doubtful(self) -> bool:
        return self.label in DOUBTFUL

    @property
    def parts(self) -> Instances:
        return Instances(self.part_masks.unpack(), *self.part_details)


def restlessness(masks: Mask, frame: Frame, following: Frame, flow: Flow) -> NDArray[np.float64]:
    """For each mask, the log of how much worse the camera's motion explains it than the flow does.

    This is Wang's Eq. 2 in spirit: a static object is found again where the camera took it. Flow
    bleeds past a moving object's edge, so the motion mask alone would take in its neighbours.
    """
    grid = flow.shape[:2]
    now, later = (resize(cv2.cvtColor(f, cv2.COLOR_RGB2GRAY), grid) for f in (frame, following))
    errors = [cv2.absdiff(now, warp(later, each)) for each in (camera_flow(flow), flow)]
    weights = (resize(mask.astype(np.float32), grid) + 1e-9 for mask in masks)
    means = [[np.average(error, weights=each) + NOISE for error in errors] for each in weights]
    return np.array([np.log(as_static / as_moving) for as_static, as_moving in means])


def find_movers(
    index: int,
    proposals: Instances,
    motion: Mask,
    pair: tuple[Frame, Frame],
    flow: Flow,
    settings: SelectionSettings,
) -> list[Mover]:
    """`flow` leads from the first frame of the pair, which is the keyframe, to the second."""
    moving = moving_instances(proposals, motion, settings.overlap)
    restless = restlessness(moving.masks, *pair, flow)
    trust, pixel_map = _objectness(moving, settings), motion.astype(np.float32)
    scores = np.array([instance_iou(mask, pixel_map) for mask in moving.masks]) * trust
    is_detected = moving.classes != NO_CLASS
    is_carried = share_inside(moving.masks, motion) > settings.part_overlap
    free, movers = restless > np.log(settings.min_restlessness), []
    while free.any():
        lead = int(np.where(free, scores, -1).argmax())
        keeps_up = restless > settings.part_restlessness * restless[lead]
        chosen = _connected(
            moving.masks, lead, free & is_carried & keeps_up & is_detected, settings
        )
        parts = moving[chosen]
        whole = parts.union()
        movers.append(
            Mover(
                index=index,
                evidence=instance_score(instance_iou(whole, pixel_map), trust[lead]),
                label=int(moving.classes[lead]),
                box=bounding_box(whole),
                area=int(whole.sum()),
                part_masks=PackedMasks.of(parts.masks),
                part_details=(parts.boxes, parts.scores, parts.classes),
            )
        )
        free &= ~chosen & (share_inside(moving.masks, whole) < 0.5)
    return movers


def _objectness(proposals: Instances, settings: SelectionSettings) -> NDArray[np.float64]:
    """Water, smoke and parallax also give outlines that move, mostly out to the frame's edges."""
    masks = proposals.masks
    edges = masks[:, 0], masks[:, -1], masks[:, :, 0], masks[:, :, -1]
    touched = np.sum([edge.any(axis=1) for edge in edges], axis=0)
    is_doubtful = np.isin(proposals.classes, DOUBTFUL)
    return np.where(is_doubtful, settings.doubtful_objectness / 3**touched, proposals.scores)


def _connected(
    masks: Mask, lead: int, eligible: NDArray[np.bool_], settings: SelectionSettings
) -> NDArray[np.bool_]:
    """The lead, and the eligible masks that touch it directly or through each other."""
    chosen = np.arange(len(masks)) == lead
    while True:
        reach = dilate(np.logical_or.reduce(masks[chosen]), 2 * settings.gap)
        joining = eligible & ~chosen & (share_inside(masks, reach) > 0)
        if not joining.any():
            return chosen
        chosen |= joining
