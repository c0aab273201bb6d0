"""Training the decoder as a generic foreground segmenter, on features that are encoded once."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from vosflow.arrays import Frame, Mask
from vosflow.geometry import resize
from vosflow.metrics.region import region_similarity
from vosflow.models.appearance import Decoder, upsample
from vosflow.models.encoder import Encoder, Features
from vosflow.models.training import Course, Trained, fit
from vosflow.settings.shared import TrainingSettings


class Sample(NamedTuple):
    """Kept in half precision and in main memory, at about 2 MB each."""

    detail: Tensor
    context: Tensor
    target: Tensor
    """(1, 1, height, width): the share of foreground, on a grid twice as fine as the detail's."""


@torch.no_grad()
def encode_sample(encoder: Encoder, frame: Frame, mask: Mask, patches: int) -> Sample:
    features = encoder([frame], patches)
    target = resize(mask.astype(np.float32), tuple(2 * side for side in features.detail.shape[2:]))
    return Sample(*(t.half().cpu() for t in (*features, torch.tensor(target)[None, None])))


def predict(decoder: Decoder, samples: Sequence[Sample]) -> tuple[Tensor, Tensor]:
    """Give logits and targets for a batch."""
    device = decoder.classifier.weight.device
    detail, context, target = (
        torch.cat(part).to(device, torch.float32, memory_format=torch.channels_last)
        for part in zip(*samples, strict=True)
    )
    logits = decoder.classifier(decoder(Features(detail, context)))
    return upsample(logits, target.shape[2:]), target


def soft_j_loss(logits: Tensor, target: Tensor) -> Tensor:
    """One minus a soft J. Unlike cross-entropy, it makes small objects count as much as large."""
    predicted = logits.sigmoid()
    intersection = (predicted * target).sum((1, 2, 3))
    union = (predicted + target).sum((1, 2, 3)) - intersection
    return 1 - ((intersection + 1) / (union + 1)).mean()


def segmentation_loss(logits: Tensor, target: Tensor, soft_j: float = 1) -> Tensor:
    return binary_cross_entropy_with_logits(logits, target) + soft_j * soft_j_loss(logits, target)


def region_score(logits: Tensor, target: Tensor) -> float:
    """J for one (1, 1, height, width) frame."""
    return region_similarity((logits[0, 0] > 0).cpu().numpy(), (target[0, 0] > 0.5).cpu().numpy())


def fit_decoder(
    decoder: Decoder,
    train: Sequence[Sample],
    dev: Sequence[Sample],
    steps: int,
    settings: TrainingSettings,
    checkpoint: Path,
) -> Trained:
    def loss(rng: np.random.Generator) -> Tensor:
        batch = [train[index] for index in rng.integers(len(train), size=settings.batch)]
        return segmentation_loss(*predict(decoder.train(), batch))

    def score() -> dict[str, float]:
        return {"appearance": fmean(region_score(*predict(decoder.eval(), [s])) for s in dev)}

    optimiser = torch.optim.AdamW(
        decoder.parameters(), settings.rate, weight_decay=settings.weight_decay
    )
    course = Course(steps, settings.seed, settings.validations)
    return fit(decoder, optimiser, loss, score, course, checkpoint)
