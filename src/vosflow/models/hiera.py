"""SAM 2's image encoder, without the work that transformers repeats or throws away."""

from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.sam2.modeling_sam2 import do_pool

from vosflow.models.attention import blocked_attention

PYRAMID_LEVELS = 4


def streamline(encoder: Any, dtype: torch.dtype) -> None:
    """Change a frozen `Sam2VisionModel` in place. Its results stay the same, but for rounding."""
    backbone, positions = encoder.backbone, encoder.neck.position_encoding
    for block in backbone.blocks:
        block.attn = PoolingAttention(block.attn)
    # Both depend on the input's size alone.
    # In float32, the first would keep every block's residual in float32, at a fifth more time.
    embed = backbone._get_pos_embed
    backbone._get_pos_embed = lru_cache(1)(lambda shape: embed(shape).to(dtype))
    positions.forward = lru_cache(PYRAMID_LEVELS)(positions.forward)


def fold_narrowing(encoder: Any, *narrowing: nn.Conv2d) -> None:
    """Merge the decoder's 1×1 convolutions into the neck's, from the finest level on.

    Nothing else reads those levels, so their wide maps need never be made.
    """
    neck = encoder.neck
    for level, (wide, narrow) in enumerate(zip(neck.convs[::-1], narrowing, strict=False)):
        assert level not in neck.fpn_top_down_levels
        wide.weight.data = torch.einsum("oc,cihw->oihw", narrow.weight.flatten(1), wide.weight)
        wide.bias.data = narrow(wide.bias[:, None, None]).flatten()


class PoolingAttention(nn.Module):
    """Hiera's attention. transformers' own also computes a second set of scores, and drops it."""

    is_causal = False

    def __init__(self, original: Any) -> None:
        super().__init__()
        self.qkv, self.proj = original.qkv, original.proj
        self.heads, self.scale = original.num_attention_heads, original.scale
        self.query_stride = original.query_stride

    def forward(self, hidden_states: Tensor, **_: Any) -> Tensor:
        """(windows, height, width, channels), pooled at the start of a stage."""
        query, key, value = self.qkv(hidden_states).chunk(3, dim=-1)
        query = do_pool(query, self.query_stride)
        queries, keys, values = (
            maps.flatten(1, 2).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for maps in (query, key, value)
        )
        mixed, _weights = blocked_attention(self, queries, keys, values, None, self.scale)
        return self.proj(mixed.reshape(query.shape))
