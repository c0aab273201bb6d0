"""DETR as a frozen detector of COCO's 80 classes."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_weights
from torchvision.ops import box_convert, clip_boxes_to_image, nms
from transformers import DetrForObjectDetection
from transformers.models.detr.modeling_detr import DetrFrozenBatchNorm2d

from vosflow.arrays import Boxes, Frame
from vosflow.geometry import fit
from vosflow.models.pretrained import load_pretrained, to_batch
from vosflow.models.runtime import Runtime

DUPLICATE_IOU = 0.8
"""DETR may report one object twice, as a car and as a truck."""

NORM_EPSILON = 1e-5


class Detections(NamedTuple):
    """The most confident first."""

    boxes: Boxes
    scores: NDArray[np.float32]
    classes: NDArray[np.int64]


class Detector:
    def __init__(self, folder: Path, size: int, runtime: Runtime) -> None:
        model = load_pretrained(DetrForObjectDetection, folder)
        fold_batch_norms(model)
        self.model = runtime.freeze(model)
        self.size, self.runtime = size, runtime

    @torch.no_grad()
    def __call__(self, frames: Sequence[Frame], min_score: float) -> list[Detections]:
        shape = frames[0].shape
        batch = to_batch(frames, fit(shape, self.size), self.runtime.device)
        with self.runtime.autocast():
            queries = self.model.model(pixel_values=batch).last_hidden_state.float()
        # The heads run in float32: bfloat16 would round a box's edges by several pixels.
        probabilities = self.model.class_labels_classifier(queries).softmax(-1).cpu()
        boxes = box_convert(self.model.bbox_predictor(queries).sigmoid().cpu(), "cxcywh", "xyxy")
        boxes = clip_boxes_to_image(boxes * torch.tensor([shape[1], shape[0]] * 2), shape[:2])
        return [_confident(*pair, min_score) for pair in zip(boxes, probabilities, strict=True)]


def fold_batch_norms(model: nn.Module) -> None:
    """Merge each into the convolution before it. Apart, they take half of the ResNet's time."""
    for parent in list(model.modules()):
        for (_, conv), (name, norm) in pairwise(list(parent.named_children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, DetrFrozenBatchNorm2d):
                statistics: tuple[Any, Any, float] = (
                    norm.running_mean,
                    norm.running_var,
                    NORM_EPSILON,
                )
                conv.weight, conv.bias = fuse_conv_bn_weights(
                    conv.weight, conv.bias, *statistics, norm.weight, norm.bias
                )
                parent.set_submodule(name, nn.Identity())


def _confident(boxes: Tensor, probabilities: Tensor, min_score: float) -> Detections:
    # The last class means "no object".
    scores, classes = probabilities[:, :-1].max(-1)
    kept = nms(boxes, scores, DUPLICATE_IOU)
    kept = kept[scores[kept] >= min_score]
    return Detections(boxes[kept].numpy(), scores[kept].numpy(), classes[kept].numpy())
