"""Single-class objectness: how well a candidate would serve as DAVIS's foreground, by looks alone.

It stands in for the paper's finetuning of the detector.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, max_pool2d

from vosflow.choo.candidates import Members, candidate_masks
from vosflow.geometry import resize
from vosflow.instances import NO_CLASS, Instances
from vosflow.models.training import Course, Trained, fit
from vosflow.settings.choo import ObjectnessTrainingSettings

MEASURES = 6
"""How many numbers `describe` adds to the encoder's features."""

UNDETECTED_SCORE = 0.5
"""For a proposal that came from motion, on which the detector has no opinion."""


def detector_scores(proposals: Instances, members: Members) -> NDArray[np.float32]:
    """Objectness with no training: the mean of the detector's scores for a candidate's parts."""
    scores = np.where(proposals.classes == NO_CLASS, UNDETECTED_SCORE, proposals.scores)
    return (members @ scores / members.sum(1)).astype(np.float32)


def describe(context: Tensor, proposals: Instances, members: Members) -> Tensor:
    """A row for each candidate: the mean features inside it and around it, then its measures.

    What lies around a rider shows that a part is missing. `context` is (channels, h, w).
    """
    grid = context.shape[1:]
    shares = [resize(m.astype(np.float32), grid) for m in candidate_masks(proposals, members)]
    inside = torch.tensor(np.array(shares, np.float32).reshape(-1, *grid))
    around = max_pool2d(inside[:, None], 3, 1, 1)[:, 0] - inside
    x, y = torch.meshgrid(*(torch.linspace(-1, 1, side) for side in grid[::-1]), indexing="xy")

    def mean(maps: Tensor, weights: Tensor) -> Tensor:
        total = weights.sum((1, 2))[:, None].clamp(min=1e-6)
        return torch.einsum("chw,nhw->nc", maps, weights) / total

    features, log_area = context.cpu(), inside.mean((1, 2)).clamp(min=1e-4).log()
    measures = [
        log_area / 2 + 2,
        (log_area / 2 + 2).square(),
        2 * mean(torch.stack([x, y]).abs(), inside),
        torch.tensor(detector_scores(proposals, members)),
        torch.tensor(members.sum(1) - 1),
    ]
    return torch.column_stack([mean(features, inside), mean(features, around), *measures])


class ObjectnessHead(nn.Module):
    def __init__(self, context_channels: int, width: int) -> None:
        super().__init__()
        # With so few training objects, the head would otherwise learn them by heart.
        self.from_features = nn.Sequential(nn.Dropout(0.5), nn.Linear(2 * context_channels, width))
        self.from_measures = nn.Linear(MEASURES, width)
        self.classifier = nn.Linear(width, 1)

    def forward(self, descriptions: Tensor) -> Tensor:
        """Give a logit for each row from `describe`."""
        descriptions = descriptions.to(self.classifier.weight.device)
        features, measures = descriptions[:, :-MEASURES], descriptions[:, -MEASURES:]
        hidden = self.from_features(features) + self.from_measures(measures)
        return self.classifier(hidden.relu())[:, 0]


class ScoredFrame(NamedTuple):
    descriptions: Tensor
    ious: Tensor
    """Each candidate's, with the annotation."""


def fit_objectness(
    head: ObjectnessHead,
    train: Sequence[ScoredFrame],
    dev: Sequence[ScoredFrame],
    steps: int,
    settings: ObjectnessTrainingSettings,
    checkpoint: Path,
) -> Trained:
    """Every frame must have a candidate."""
    low, high = settings.thresholds

    def loss(rng: np.random.Generator) -> Tensor:
        losses = []
        for index in rng.integers(len(train), size=settings.batch):
            logits = head.train()(train[index].descriptions)
            labels = ((train[index].ious - low) / (high - low)).clamp(0, 1)
            losses.append(binary_cross_entropy_with_logits(logits, labels.to(logits.device)))
        return torch.stack(losses).mean()

    def score() -> dict[str, float]:
        best = (frame.ious[int(head.eval()(frame.descriptions).argmax())] for frame in dev)
        return {"instance": fmean(map(float, best))}

    optimiser = torch.optim.AdamW(
        head.parameters(), settings.rate, weight_decay=settings.weight_decay
    )
    course = Course(steps, settings.seed, settings.validations)
    return fit(head, optimiser, loss, score, course, checkpoint)
