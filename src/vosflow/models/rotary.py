"""SAM 2's attention to its memories, with the same results from less work."""

from typing import Any

import torch
from torch import Tensor, nn

from vosflow.models.attention import blocked_attention


def streamline_memory_attention(attention: Any) -> None:
    """Change a frozen `Sam2VideoMemoryAttention` in place."""
    for layer in attention.layers:
        layer.self_attn = RotaryAttention(layer.self_attn)
        layer.cross_attn_image = RotaryAttention(layer.cross_attn_image)


class RotaryAttention(nn.Module):
    """It mixes the values before it projects them, as a memory is a quarter as wide as the result.

    That is exact, since there is one head and its weights sum to 1.
    """

    is_causal = False

    def __init__(self, original: Any) -> None:
        super().__init__()
        assert original.num_attention_heads == 1
        self.original = original

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        position_embeddings: tuple[Tensor, Tensor],
        num_k_exclude_rope: int = 0,
    ) -> tuple[Tensor, None]:
        """All are (1, 1, tokens, channels). The last keys are pointers, which have no position."""
        layers, placed = self.original, key.shape[2] - num_k_exclude_rope
        turns = torch.complex(
            *(each[..., ::2].float().contiguous() for each in position_embeddings)
        )
        query, key = _turned(layers.q_proj(query), turns), layers.k_proj(key)
        key[:, :, :placed] = _turned(key[:, :, :placed], turns)
        mixed, _ = blocked_attention(self, query, key, value.to(key.dtype), None, layers.scaling)
        return layers.o_proj(layers.v_proj(mixed.transpose(1, 2))), None


def _turned(tokens: Tensor, turns: Tensor) -> Tensor:
    """Rotate each pair of channels by its position's angle. Tokens may fill several grids."""
    pairs = torch.view_as_complex(tokens.float().reshape(-1, *turns.shape[-2:], 2))
    return torch.view_as_real(pairs * turns).view(tokens.shape).to(tokens.dtype)
