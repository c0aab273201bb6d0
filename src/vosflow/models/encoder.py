"""The pretrained half of the appearance network."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import timm
from torch import Tensor, nn
from torch.nn.functional import layer_norm
from transformers import AutoConfig, Dinov2Model

from vosflow.arrays import Frame
from vosflow.errors import VosflowError
from vosflow.models.pretrained import load_pretrained, to_batch
from vosflow.models.runtime import Runtime

STEM_PIXELS_PER_PATCH = 18


class Features(NamedTuple):
    detail: Tensor
    """(batch, channels, height, width): edges and texture, on a fine grid."""
    context: Tensor
    """The same, on a coarse grid: what each part of the image is."""


class Encoder(nn.Module):
    """Called with images of one size, and the number of patches to spend on each."""

    channels: tuple[int, int]
    """Of the detail, and of the context."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self.runtime = runtime

    def batch(self, images: Sequence[Frame], patches: int, side: int) -> Tensor:
        """Resize the images to about this many patches of this side, which sets the cost."""
        height, width = images[0].shape[:2]
        scale = math.sqrt(patches / (height * width))
        shape = max(2, round(height * scale)) * side, max(2, round(width * scale)) * side
        return to_batch(images, shape, self.runtime.device)


class DinoEncoder(Encoder):
    """DINOv2 for context. It has no fine grid, so a ResNet's first stage supplies the detail."""

    def __init__(self, encoder: Path, stem: Path, runtime: Runtime) -> None:
        super().__init__(runtime)
        # Its relatives, such as the one with registers, would load and silently lose weights.
        if AutoConfig.from_pretrained(encoder).model_type != "dinov2":
            raise VosflowError(f"{encoder} is not plain DINOv2. Name one in appearance.encoder.")
        self.transformer = load_pretrained(Dinov2Model, encoder)
        self.stem = timm.create_model(
            f"local-dir:{stem}", pretrained=True, features_only=True, out_indices=[1]
        )
        stages: Any = self.stem.feature_info
        self.channels = stages.channels()[0], self.transformer.config.hidden_size

    def forward(self, images: Sequence[Frame], patches: int) -> Features:
        with self.runtime.autocast():
            (detail,) = self.stem(self.batch(images, patches, STEM_PIXELS_PER_PATCH))
        return Features(detail.float(), self.context(images, patches))

    def context(self, images: Sequence[Frame], patches: int) -> Tensor:
        side = self.transformer.config.patch_size
        batch = self.batch(images, patches, side)
        with self.runtime.autocast():
            tokens = self.transformer(batch).last_hidden_state
        # The first token stands for the whole image.
        grid = tokens[:, 1:].float().unflatten(1, (batch.shape[2] // side, -1))
        return layer_norm(grid, grid.shape[-1:]).permute(0, 3, 1, 2)
