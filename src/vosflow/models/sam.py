"""SAM 2 as a frozen tool that turns boxes into masks, at any input size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import interpolate
from transformers import Sam2Model

from vosflow.arrays import Boxes, Frame, Mask
from vosflow.models.hiera import fold_narrowing, streamline
from vosflow.models.pretrained import load_pretrained, to_batch
from vosflow.models.runtime import Runtime

STRIDE = 16
"""Of the coarsest features. The decoder's masks are four times as fine."""


class Encoded(NamedTuple):
    """One image's features, each (1, channels, height, width)."""

    fine: Tensor
    middle: Tensor
    coarse: Tensor
    positions: Tensor
    """Of the coarse features."""


class Decoded(NamedTuple):
    """Each is (prompts, masks for a prompt, …), but for `presence`, which is (prompts, 1)."""

    logits: Tensor
    quality: Tensor
    """The IoU that SAM expects of each mask."""
    tokens: Tensor
    presence: Tensor


class Sam:
    """It was trained at 1024 px. Multiples of 224 waste nothing on padding its windows."""

    def __init__(self, folder: Path, runtime: Runtime, model_class: Any = Sam2Model) -> None:
        self.model = runtime.freeze(load_pretrained(model_class, folder))
        encoder, decoder = self.model.vision_encoder, self.model.mask_decoder
        streamline(encoder, runtime.dtype)
        fold_narrowing(encoder, decoder.conv_s0, decoder.conv_s1)
        self.runtime = runtime
        self._image_positions = lru_cache(4)(self._compute_image_positions)

    @torch.no_grad()
    def encode(self, images: Sequence[Frame], size: int) -> list[Encoded]:
        """Each image is stretched to a square of this side."""
        with self.runtime.autocast():
            output = self.model.vision_encoder(to_batch(images, (size, size), self.runtime.device))
        levels = *output.fpn_hidden_states, output.fpn_position_encoding[-1]
        per_image = (maps.split(1) for maps in levels)
        return [Encoded(*maps) for maps in zip(*per_image, strict=True)]

    @torch.no_grad()
    def decode(
        self, image: Encoded, prompts: Tensor, dense: Tensor | None = None, several: bool = False
    ) -> Decoded:
        """`prompts` is (prompts, tokens, channels). With `several`, each gives three masks."""
        if dense is None:
            dense = self.model.prompt_encoder.no_mask_embed.weight[..., None, None]
        with self.runtime.autocast():
            outputs = self.model.mask_decoder(
                image_embeddings=image.coarse,
                image_positional_embeddings=self._image_positions(image.coarse.shape[-1]),
                sparse_prompt_embeddings=prompts[None],
                dense_prompt_embeddings=dense,
                multimask_output=several,
                high_resolution_features=[image.fine, image.middle],
            )
        return Decoded(*(output[0].float() for output in outputs))

    @torch.no_grad()
    def box_logits(self, image: Encoded, boxes: Boxes, shape: tuple[int, ...]) -> Tensor:
        """(n, 1, height, width) for n boxes, which are in pixels of an image of this shape."""
        encoder = self.model.prompt_encoder
        # It takes a box's corners as pixel indices at the size that it was trained at.
        side, size = encoder.input_image_size, image.coarse.shape[-1] * STRIDE
        corners = torch.tensor(boxes) / torch.tensor([shape[1], shape[0]] * 2) + 0.5 / size
        prompts, _ = encoder(None, None, (corners * side - 0.5)[None].to(self.runtime.device), None)
        alone = image.coarse + self.model.no_memory_embedding.view(1, -1, 1, 1)
        return self.decode(image._replace(coarse=alone), prompts[0]).logits

    def _compute_image_positions(self, side: int) -> Tensor:
        centres = (torch.arange(side, device=self.runtime.device) + 0.5) / side
        grid = torch.stack(torch.meshgrid(centres, centres, indexing="xy"), dim=-1)
        # In bfloat16, neighbouring positions would blur together.
        with torch.autocast(self.runtime.device.type, enabled=False):
            return self.model.shared_image_embedding(grid).permute(2, 0, 1)[None]


@dataclass(frozen=True)
class BoxSegmenter:
    sam: Sam
    size: int

    def __call__(self, frames: Sequence[Frame], boxes: Sequence[Boxes]) -> list[Mask]:
        """Give each frame's (n, height, width) masks for its n boxes."""
        masks = [np.zeros((0, *frame.shape[:2]), np.bool_) for frame in frames]
        if not (prompted := [index for index, each in enumerate(boxes) if len(each)]):
            return masks
        images = self.sam.encode([frames[index] for index in prompted], self.size)
        for index, image in zip(prompted, images, strict=True):
            shape = frames[index].shape[:2]
            logits = self.sam.box_logits(image, boxes[index], shape)
            masks[index] = (interpolate(logits, shape, mode="bilinear")[:, 0] > 0).cpu().numpy()
        return masks
