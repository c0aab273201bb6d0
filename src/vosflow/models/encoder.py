"""The pretrained half of the appearance network."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import timm
from torch import Tensor, nn
from torch.nn.functional import layer_norm
from transformers import Dinov2Model

from vosflow.arrays import Frame
from vosflow.geometry import resize
from vosflow.models.pretrained import load_pretrained, to_batch
from vosflow.models.runtime import Runtime

STEM_PIXELS_PER_PATCH = 18


class Features(NamedTuple):
    detail: Tensor
    """(batch, channels, height, width): edges and texture, on a fine grid."""
    context: Tensor
    """The same, on the grid of patches: what each part of the image is."""


class Encoder(nn.Module):
    """DINOv2 for context. It has no fine grid, so a ResNet's first stage supplies the detail."""

    def __init__(self, encoder: Path, stem: Path, runtime: Runtime) -> None:
        super().__init__()
        self.transformer = load_pretrained(Dinov2Model, encoder)
        self.stem = timm.create_model(
            f"local-dir:{stem}", pretrained=True, features_only=True, out_indices=[1]
        )
        self.runtime = runtime
        stages: Any = self.stem.feature_info
        self.channels = stages.channels()[0], self.transformer.config.hidden_size

    def forward(self, image: Frame, patches: int) -> Features:
        """Encode an image at the size that gives about this many patches, which sets the cost."""
        with self.runtime.autocast():
            (detail,) = self.stem(self._batch(image, patches, STEM_PIXELS_PER_PATCH))
        return Features(detail.float(), self.context(image, patches))

    def context(self, image: Frame, patches: int) -> Tensor:
        batch = self._batch(image, patches, self.transformer.config.patch_size)
        with self.runtime.autocast():
            tokens = self.transformer(batch).last_hidden_state
        # The first token stands for the whole image.
        grid = tokens[:, 1:].float().unflatten(1, _grid(image, patches))
        return layer_norm(grid, grid.shape[-1:]).permute(0, 3, 1, 2)

    def _batch(self, image: Frame, patches: int, side: int) -> Tensor:
        rows, columns = _grid(image, patches)
        return to_batch(resize(image, (rows * side, columns * side)), self.runtime.device)


def _grid(image: Frame, patches: int) -> tuple[int, int]:
    height, width = image.shape[:2]
    scale = math.sqrt(patches / (height * width))
    return max(2, round(height * scale)), max(2, round(width * scale))
