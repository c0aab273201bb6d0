"""What moves on one keyframe: proposals that agree with the motion, grouped into objects."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Boxes, Flow, Frame, Mask
from vosflow.choo.boost import instance_iou, instance_score
from vosflow.geometry import bounding_box, dilate, resize, share_inside, warp
from vosflow.instances import NO_CLASS, Instances
from vosflow.models.classes import FIXTURES
from vosflow.models.proposals import is_detected_too
from vosflow.motion import camera_flow
from vosflow.settings.track import SelectionSettings
from vosflow.track.packed import PackedMasks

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
    velocity: NDArray[np.float64]
    """Against the background, in cells of the flow's grid."""
    part_masks: PackedMasks
    part_details: tuple[Boxes, NDArray[np.float32], NDArray[np.int64]]

    @property
    def is_doubtful(self) -> bool:
        return self.label in DOUBTFUL

    @property
    def speed(self) -> float:
        return math.hypot(*self.velocity)

    def keeps_pace_with(self, other: "Mover", tolerance: float) -> bool:
        return math.dist(self.velocity, other.velocity) <= tolerance * other.speed

    def main_part(self, label: int) -> Mask:
        """Its largest part of this class, which it must have."""
        parts = self.parts
        return max(parts.masks[parts.classes == label], key=np.count_nonzero)

    @property
    def parts(self) -> Instances:
        return Instances(self.part_masks.unpack(), *self.part_details)


@dataclass(frozen=True)
class Keyframe:
    index: int
    frame: Frame
    following: Frame
    flow: Flow
    motion: Mask

    def restlessness(self, masks: Mask) -> NDArray[np.float64]:
        """For each mask, the log of how much worse the camera's motion explains it than the flow.

        This is Wang's Eq. 2 in spirit: a static object is found again where the camera took it.
        Flow bleeds past a moving object's edge, so the motion mask alone would take in neighbours.
        """
        grid = self.flow.shape[:2]
        weights = (resize(mask.astype(np.float32), grid) + 1e-9 for mask in masks)
        means = [[np.average(e, weights=each) + NOISE for e in self._errors] for each in weights]
        return np.array([np.log(as_static / as_moving) for as_static, as_moving in means])

    def velocity(self, mask: Mask) -> NDArray[np.float64]:
        weights = resize(mask.astype(np.float32), self.flow.shape) + 1e-9
        return np.tensordot(weights, self.flow - self._camera) / weights.sum()

    @cached_property
    def _camera(self) -> Flow:
        return camera_flow(self.flow)

    @cached_property
    def _errors(self) -> list[NDArray[Any]]:
        greys = (cv2.cvtColor(f, cv2.COLOR_RGB2GRAY) for f in (self.frame, self.following))
        now, later = (resize(grey, self.flow.shape) for grey in greys)
        return [cv2.absdiff(now, warp(later, flow)) for flow in (self._camera, self.flow)]


def find_movers(
    keyframe: Keyframe, proposals: Instances, settings: SelectionSettings
) -> list[Mover]:
    """The proposal that best fits the motion gathers its parts, and then the best of the rest."""
    moving = _moving(keyframe, proposals, settings.overlap)
    restless, trust = keyframe.restlessness(moving.masks), _objectness(moving, settings)
    pixel_map = keyframe.motion.astype(np.float32)
    scores = np.array([instance_iou(mask, pixel_map) for mask in moving.masks]) * trust
    is_detected = moving.classes != NO_CLASS
    is_carried = is_detected & (share_inside(moving.masks, keyframe.motion) > settings.part_overlap)
    free, movers = (restless > np.log(settings.min_restlessness)) & ~is_detected_too(moving), []
    while free.any():
        lead = int(np.where(free, scores, -1).argmax())
        keeps_up = restless > settings.part_restlessness * restless[lead]
        chosen = _connected(moving.masks, lead, free & is_carried & keeps_up, settings)
        known = moving[chosen].union()
        chosen[~is_detected] |= np.array(
            [_completes(mask, known, keyframe, settings) for mask in moving.masks[~is_detected]],
            np.bool_,
        )
        parts = moving[chosen]
        whole = parts.union()
        movers.append(
            Mover(
                index=keyframe.index,
                evidence=instance_score(instance_iou(whole, pixel_map), trust[lead]),
                label=int(moving.classes[lead]),
                box=bounding_box(whole),
                area=int(whole.sum()),
                velocity=keyframe.velocity(whole),
                part_masks=PackedMasks.of(parts.masks),
                part_details=(parts.boxes, parts.scores, parts.classes),
            )
        )
        free &= ~chosen & (share_inside(moving.masks, whole) < 0.5)
    return movers


def _moving(keyframe: Keyframe, proposals: Instances, overlap: float) -> Instances:
    """Wang's Eq. 1. But ripples can fill the motion mask, and leave out the swimmer among them."""
    (typical,) = keyframe.restlessness(keyframe.motion[None])
    stands_out = keyframe.restlessness(proposals.masks) > typical
    return proposals[share_inside(proposals.masks, keyframe.motion) > overlap * ~stands_out]


def _completes(mask: Mask, known: Mask, keyframe: Keyframe, settings: SelectionSettings) -> bool:
    """Whether a mask adds a part with no class, such as a cart, and not a shadow or a splash."""
    added = mask & ~dilate(known, settings.gap)
    if not added.any():
        return False
    of_added, of_known = keyframe.restlessness(np.array([added, known]))
    held, moving = share_inside(known[None], mask)[0], share_inside(added[None], keyframe.motion)[0]
    return bool(min(held, moving, of_added / max(of_known, 1e-6)) >= settings.completion)


def _objectness(proposals: Instances, settings: SelectionSettings) -> NDArray[np.float64]:
    """Water, smoke and parallax also give outlines that move.

    These mostly reach the frame's edges, and fray into specks, as SAM 2 finds no edge to follow.
    """
    masks = proposals.masks
    edges = masks[:, 0], masks[:, -1], masks[:, :, 0], masks[:, :, -1]
    touched = np.sum([edge.any(axis=1) for edge in edges], axis=0)
    is_doubtful = np.isin(proposals.classes, DOUBTFUL)
    contours = [
        len(cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])
        for mask in masks
    ]
    doubt = 3**touched * np.maximum(np.divide(contours, settings.max_contours), 1) ** 2
    return np.where(is_doubtful, settings.doubtful_objectness / doubt, proposals.scores)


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
