"""From the pixel map and the candidates to one mask, frame by frame."""

import numpy as np

from vosflow.arrays import Heatmap, Mask
from vosflow.choo.boost import binarise, boost, instance_iou, instance_score
from vosflow.choo.candidates import Candidates, candidate_masks
from vosflow.choo.kalman import KalmanGate
from vosflow.geometry import Shape, bounding_box, pixel_scale
from vosflow.instances import Instances
from vosflow.settings import InstanceSettings


class InstanceSelector:
    """For one sequence, whose frames must come in order."""

    def __init__(self, settings: InstanceSettings, shape: Shape) -> None:
        self.settings = settings
        self.gate = KalmanGate(settings.kalman, pixel_scale(shape))

    def step(self, pixel_map: Heatmap, proposals: Instances, candidates: Candidates) -> Mask:
        """With no instance to choose, the pixel map stands unchanged."""
        instance = self.choose(pixel_map, proposals, candidates)
        if instance is None:
            return binarise(pixel_map)
        return binarise(boost(instance, pixel_map)) if self.settings.use == "boost" else instance

    def choose(
        self, pixel_map: Heatmap, proposals: Instances, candidates: Candidates
    ) -> Mask | None:
        masks = list(candidate_masks(proposals, candidates.members))
        boxes = np.array([bounding_box(mask) for mask in masks], np.float32).reshape(-1, 4)
        scores = {}
        for index in np.flatnonzero(self.gate.admits(boxes)):
            iou = 1 if self.settings.use == "only" else instance_iou(masks[index], pixel_map)
            if iou > self.settings.min_iou:
                scores[index] = instance_score(iou, candidates.objectness[index])
        best = max(scores, key=scores.__getitem__, default=None)
        self.gate.update(None if best is None else boxes[best])
        return None if best is None else masks[best]
