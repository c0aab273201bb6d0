"""SAM 2's memory, one step at a time.

transformers' video session keeps every frame, sees each one whole and fixes the input size. Here
the caller chooses what is seen and what is remembered.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import interpolate
from transformers import Sam2VideoModel
from transformers.models.sam2_video.modeling_sam2_video import get_1d_sine_pe

from vosflow.arrays import Heatmap
from vosflow.models.int8 import quantise
from vosflow.models.rotary import streamline_memory_attention
from vosflow.models.runtime import Runtime
from vosflow.models.sam import STRIDE, Encoded, Sam


class Memory(NamedTuple):
    """What is kept of one view of the object."""

    features: Tensor
    positions: Tensor
    """Both are (tokens, 1, channels)."""
    pointer: Tensor
    """The object in one vector."""


class Sighting(NamedTuple):
    logits: NDArray[np.float32]
    """On a grid a quarter of the input's size."""
    quality: float
    """The IoU that SAM expects of the mask."""
    token: Tensor


class RememberingSam(Sam):
    def __init__(self, folder: Path, runtime: Runtime, int8: bool) -> None:
        super().__init__(folder, runtime, Sam2VideoModel)
        streamline_memory_attention(self.model.memory_attention)
        for part in ("vision_encoder", "memory_attention", "memory_encoder") if int8 else ():
            quantise(self.model.get_submodule(part))
        self._no_prompt = self.model.prompt_encoder.not_a_point_embed.weight.repeat(2, 1)[None]

    @torch.no_grad()
    def find(
        self, image: Encoded, seed: Memory, recent: Sequence[Memory], kept: int
    ) -> list[Sighting]:
        """Give SAM's three guesses, or none if it takes the object to be out of sight.

        `recent` has the newest first. Beyond the first `kept`, only their pointers are used.
        """
        model, side = self.model, image.coarse.shape[-1]
        # The last of these encodings marks a prompted frame.
        ages = model.memory_temporal_positional_encoding
        aged = [(seed, ages[-1]), *zip(recent[:kept], ages[:-1], strict=False)]
        pointers, pointer_positions = self._pointers(seed, recent)
        cells = torch.arange(side, device=self.runtime.device)
        model.memory_attention.position_ids = torch.cartesian_prod(cells, cells).flip(1)
        with self.runtime.autocast():
            informed = model.memory_attention(
                _as_tokens(image.coarse),
                torch.cat([*(memory.features for memory, _ in aged), pointers]),
                _as_tokens(image.positions),
                torch.cat([*(memory.positions + age for memory, age in aged), pointer_positions]),
                len(pointers),
            )
        coarse = informed.flatten(0, 1).mT.reshape(image.coarse.shape)
        decoded = self.decode(image._replace(coarse=coarse), self._no_prompt, several=True)
        guesses = decoded.logits[0].cpu().numpy(), decoded.quality[0].tolist(), decoded.tokens[0]
        return list(map(Sighting, *guesses)) if decoded.presence > 0 else []

    @torch.no_grad()
    def remember(self, image: Encoded, sighting: Sighting) -> Memory:
        logits = torch.tensor(sighting.logits, device=self.runtime.device)
        return self._memory(image, _at_input_size(logits, image).sigmoid(), sighting.token)

    @torch.no_grad()
    def remember_mask(self, image: Encoded, mask: Heatmap) -> Memory:
        """Make a seed of a mask that covers the same view as the image."""
        shares = _at_input_size(torch.tensor(mask, device=self.runtime.device), image)
        dense = self.model.prompt_encoder.mask_embed(self.model.mask_downsample(shares))
        decoded = self.decode(image, self._no_prompt, dense, several=True)
        token = decoded.tokens[0, decoded.quality.argmax()]
        return self._memory(image, (shares > 0.5).float(), token)

    def _memory(self, image: Encoded, mask: Tensor, token: Tensor) -> Memory:
        config = self.model.config
        levels = mask * config.sigmoid_scale_for_mem_enc + config.sigmoid_bias_for_mem_enc
        with self.runtime.autocast():
            features, positions = self.model.memory_encoder(image.coarse, levels)
        pointer = self.model.object_pointer_proj(token[None])
        return Memory(_as_tokens(features), _as_tokens(positions), pointer)

    def _pointers(self, seed: Memory, recent: Sequence[Memory]) -> tuple[Tensor, Tensor]:
        """Each pointer is split into tokens as wide as a memory's."""
        model = self.model
        pointers = torch.cat([memory.pointer for memory in (*recent, seed)])
        ages = torch.arange(1, len(pointers) + 1, device=pointers.device)
        waves = get_1d_sine_pe(ages / (self.most_pointers - 1), pointers.shape[1])
        positions = model.temporal_positional_encoding_projection_layer(waves)
        parts = pointers.shape[1] // model.mem_dim
        return pointers.view(-1, 1, model.mem_dim), positions.repeat_interleave(parts, 0)[:, None]

    @property
    def most_pointers(self) -> int:
        return self.model.config.max_object_pointers_in_encoder


def _as_tokens(maps: Tensor) -> Tensor:
    return maps.flatten(2).permute(2, 0, 1)


def _at_input_size(plane: Tensor, image: Encoded) -> Tensor:
    size = image.coarse.shape[-1] * STRIDE
    return interpolate(plane[None, None], (size, size), mode="bilinear", antialias=True)
