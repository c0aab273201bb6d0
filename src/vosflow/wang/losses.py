"""The losses of distractor-aware online adaptation (Section 3.3)."""

import math

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits


def pixel_loss(logits: Tensor, labels: Tensor, hardest: float) -> Tensor:
    """Mean cross-entropy over the share of pixels where it is largest, as in OnAVOS."""
    losses = binary_cross_entropy_with_logits(logits, labels, reduction="none")
    return losses.topk(math.ceil(hardest * len(losses)), sorted=False).values.mean()


def current_frame_loss(
    hard_negative_loss: Tensor | None, negative_loss: Tensor, λ: float
) -> Tensor:
    """Eq. 5. Where a frame has no hard negatives, λ is 0."""
    if hard_negative_loss is None:
        return negative_loss
    return λ * hard_negative_loss + (1 - λ) * negative_loss


def total_loss(first_frame_loss: Tensor, current_loss: Tensor, α: float) -> Tensor:
    """Eq. 6."""
    return α * first_frame_loss + (1 - α) * current_loss
