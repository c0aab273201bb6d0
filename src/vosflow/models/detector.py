"""DETR as a frozen detector of COCO's 80 classes."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torchvision.ops import box_convert, clip_boxes_to_image, nms
from transformers import DetrForObjectDetection

from vosflow.arrays import Boxes, Frame
from vosflow.geometry import fit, resize
from vosflow.models.pretrained import load_pretrained, to_batch
from vosflow.models.runtime import Runtime

DUPLICATE_IOU = 0.8
"""DETR may report one object twice, as a car and as a truck."""


class Detector:
    def __init__(self, folder: Path, size: int, runtime: Runtime) -> None:
        self.model = runtime.freeze(load_pretrained(DetrForObjectDetection, folder))
        self.size, self.runtime = size, runtime

    @torch.no_grad()
    def __call__(
        self, frame: Frame, min_score: float
    ) -> tuple[Boxes, NDArray[np.float32], NDArray[np.int64]]:
        """Give boxes, scores and class numbers, the most confident first."""
        height, width = frame.shape[:2]
        batch = to_batch(resize(frame, fit(frame.shape, self.size)), self.runtime.device)
        with self.runtime.autocast():
            queries = self.model.model(pixel_values=batch).last_hidden_state[0].float()
        # The heads run in float32: bfloat16 would round a box's edges by several pixels.
        probabilities = self.model.class_labels_classifier(queries).softmax(-1).cpu()
        boxes = box_convert(self.model.bbox_predictor(queries).sigmoid().cpu(), "cxcywh", "xyxy")
        # The last class means "no object".
        scores, classes = probabilities[:, :-1].max(-1)
        boxes = clip_boxes_to_image(boxes * torch.tensor([width, height] * 2), (height, width))
        kept = nms(boxes, scores, DUPLICATE_IOU)
        kept = kept[scores[kept] >= min_score]
        return boxes[kept].numpy(), scores[kept].numpy(), classes[kept].numpy()
