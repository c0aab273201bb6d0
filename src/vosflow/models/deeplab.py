"""mmsegmentation's DeepLabv3+ as the appearance network, from the graph that it exported."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from vosflow.arrays import Frame
from vosflow.models.appearance import Decoder
from vosflow.models.encoder import Encoder, Features
from vosflow.models.runtime import Runtime

PIXELS_PER_PATCH = 14
"""So that `patches` means the same input size as for DINOv2. 450 is about Choo's 376×208."""


def load_deeplab(path: Path, runtime: Runtime) -> tuple[Encoder, Decoder]:
    """The decoder starts as PASCAL VOC's, with the 20 classes merged into one."""
    extras = {"channels": ""}
    with warnings.catch_warnings():
        # Its successor, torch.export, does not exist in the torch that mmsegmentation needs.
        warnings.filterwarnings("ignore", ".*torch.jit.load.*deprecated")
        parts = torch.jit.load(path, "cpu", extras)
    return DeepLabEncoder(parts, json.loads(extras["channels"]), runtime), DeepLabDecoder(parts)


class Traced(nn.Module):
    """Runs a graph op by op, so that a GPU's autocast applies and no input size is compiled for."""

    def __init__(self, graph: nn.Module) -> None:
        super().__init__()
        self.graph = graph

    def forward(self, *maps: Tensor) -> Any:
        with torch.jit.optimized_execution(False):
            # On a CPU, autocast misses a traced convolution, whose weights then stay in float32.
            return self.graph(*(each.float() for each in maps))


class DeepLabEncoder(Encoder):
    def __init__(self, parts: Any, channels: list[int], runtime: Runtime) -> None:
        super().__init__(runtime)
        self.backbone, self.channels = Traced(parts.encoder), (channels[0], channels[1])

    def forward(self, images: Sequence[Frame], patches: int) -> Features:
        with self.runtime.autocast():
            detail, context = self.backbone(self.batch(images, patches, PIXELS_PER_PATCH))
        return Features(detail.float(), context.float())


class MergedClasses(nn.Conv2d):
    """The logit of any class against the background."""

    def forward(self, maps: Tensor) -> Tensor:
        logits = super().forward(maps).float()
        return logits[:, 1:].logsumexp(1, keepdim=True) - logits[:, :1]


class DeepLabDecoder(Decoder):
    def __init__(self, parts: Any) -> None:
        super().__init__()
        self.context, self.fuse = Traced(parts.context), Traced(parts.refine)
        classes, self.width = parts.classifier.weight.shape[:2]
        self.classifier = MergedClasses(self.width, classes, 1)
        self.classifier.load_state_dict(parts.classifier.state_dict())

    def refine(self, bottleneck: Tensor, detail: Tensor) -> Tensor:
        return self.fuse(bottleneck, detail)
