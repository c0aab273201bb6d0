"""Attention for frozen transformers on a CPU.

torch's fused kernel runs no faster in bfloat16 than in float32, and does not take values narrower
than the keys. There, two plain matrix products are twice as fast while their scores fit the cache.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

BLOCKED = "vosflow_blocked"

SCORES_IN_CACHE = 2**20

FEWEST_SCORES = 2**15
"""In a narrow head with fewer scores than this, the fused kernel wins."""


def attend(query: Tensor, key: Tensor, value: Tensor, scaling: float) -> Tensor:
    """All are (heads, tokens, channels), where heads may count a batch's too."""
    rows = max(SCORES_IN_CACHE // key.shape[1], 1)
    heads = max(rows // query.shape[1], 1)
    query, key = query * scaling, key.mT
    result = value.new_empty(*query.shape[:2], value.shape[2])
    for head in range(0, len(query), heads):
        for row in range(0, query.shape[1], rows):
            some = slice(head, head + heads)
            block = some, slice(row, row + rows)
            result[block] = (query[block] @ key[some]).softmax(-1) @ value[some]
    return result


def blocked_attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    scaling: float,
    **options: Any,
) -> tuple[Tensor, None]:
    """In the form that transformers calls: (batch, heads, tokens, channels) in, heads last out."""
    is_tiny = query.shape[2] * key.shape[2] < FEWEST_SCORES and query.shape[3] < 64
    is_slow_fused = value.dtype == torch.bfloat16 or value.shape[3] != key.shape[3]
    suits = query.is_cpu and is_slow_fused and attention_mask is None
    if is_tiny or query.requires_grad or not suits:
        return sdpa_attention_forward(
            module, query, key, value, attention_mask, scaling=scaling, **options
        )
    queries, keys, values = (each.flatten(0, 1).to(value.dtype) for each in (query, key, value))
    mixed = attend(queries, keys, values, scaling)
    return mixed.unflatten(0, query.shape[:2]).transpose(1, 2).contiguous(), None


AttentionInterface.register(BLOCKED, blocked_attention)
AttentionMaskInterface.register(BLOCKED, sdpa_mask)
