"""From the pixel map and the candidates to one mask, frame by frame."""

from collections.abc import Callable

import numpy as np

from vosflow.arrays import Heatmap, Mask
from vosflow.choo.boost import binarise, boost, instance_iou, instance_score
from vosflow.choo.candidates import Candidates, candidate_masks
from vosflow.choo.kalman import KalmanGate
from vosflow.geometry import Shape, bounding_box, pixel_scale
from vosflow.instances import Instances
from vosflow.settings.choo import InstanceSettings


class InstanceSelector:
    """For one sequence, whose frames must come in order."""

    def __init__(self, settings: InstanceSettings, shape: Shape) -> None:
        self.settings = settings
        self.gate = KalmanGate(settings.kalman, pixel_scale(shape))

    def step(
        self,
        pixel_map: Heatmap,
        proposals: Instances,
        candidates: Candidates,
        outline: Callable[[Instances], Mask] = Instances.union,
    ) -> Mask:
        """`outline` draws the chosen candidate from its parts. If none is, the map stands."""
        chosen = self.choose(pixel_map, proposals, candidates)
        if chosen is None:
            return binarise(pixel_map)
        instance = outline(proposals[candidates.members[chosen]])
        return binarise(boost(instance, pixel_map)) if self.settings.use == "boost" else instance

    def choose(
        self, pixel_map: Heatmap, proposals: Instances, candidates: Candidates
    ) -> int | None:
        masks = list(candidate_masks(proposals, candidates.members))
        boxes = np.array([bounding_box(mask) for mask in masks], np.float32).reshape(-1, 4)
        scores = {}
        for index in np.flatnonzero(self.gate.admits(boxes)).tolist():
            iou = 1 if self.settings.use == "only" else instance_iou(masks[index], pixel_map)
            if iou > self.settings.min_iou:
                scores[index] = instance_score(iou, candidates.objectness[index])
        best = max(scores, key=scores.__getitem__, default=None)
        self.gate.update(None if best is None else boxes[best])
        return best
