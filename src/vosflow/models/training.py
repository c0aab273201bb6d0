"""Training the decoder as a generic foreground segmenter, on features that are encoded once."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from vosflow.arrays import Frame, Mask
from vosflow.errors import VosflowError
from vosflow.files import atomic
from vosflow.geometry import resize
from vosflow.metrics.region import region_similarity
from vosflow.models.appearance import Decoder, upsample
from vosflow.models.encoder import Encoder, Features
from vosflow.progress import progress
from vosflow.settings import TrainingSettings

log = logging.getLogger(__name__)

WARM_UP = 0.1


class Sample(NamedTuple):
    """Kept in half precision and in main memory, at about 2 MB each."""

    detail: Tensor
    context: Tensor
    target: Tensor
    """(1, 1, height, width): the share of foreground, on a grid twice as fine as the detail's."""


@dataclass
class Best:
    step: int
    dev_j: float
    weights: dict[str, Tensor]


@torch.no_grad()
def encode_sample(encoder: Encoder, frame: Frame, mask: Mask, patches: int) -> Sample:
    features = encoder(frame, patches)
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


def segmentation_loss(logits: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy plus one minus a soft J, which makes small objects count as much as large."""
    predicted = logits.sigmoid()
    intersection = (predicted * target).sum((1, 2, 3))
    union = (predicted + target).sum((1, 2, 3)) - intersection
    soft_j = (intersection + 1) / (union + 1)
    return binary_cross_entropy_with_logits(logits, target) + 1 - soft_j.mean()


@torch.no_grad()
def mean_j(decoder: Decoder, samples: Sequence[Sample]) -> float:
    decoder.eval()
    pairs = (predict(decoder, [sample]) for sample in samples)
    masks = ((logits[0, 0].cpu() > 0, target[0, 0].cpu() > 0.5) for logits, target in pairs)
    return fmean(region_similarity(mask.numpy(), truth.numpy()) for mask, truth in masks)


def fit(
    decoder: Decoder,
    train: Sequence[Sample],
    dev: Sequence[Sample],
    steps: int,
    settings: TrainingSettings,
    checkpoint: Path,
) -> Best:
    """Train, or go on from the checkpoint, and give the weights that scored best on dev."""
    optimiser = torch.optim.AdamW(decoder.parameters(), weight_decay=settings.weight_decay)
    done, best = _restore(checkpoint, decoder, optimiser) if checkpoint.exists() else (0, None)
    validations = set(np.linspace(steps, 0, settings.validations, endpoint=False).astype(int))
    with progress("training", steps, "step", initial=done) as bar:
        for step in range(done + 1, steps + 1):
            # Everything random follows from the step, so a resumed run equals an unbroken one.
            rng = np.random.default_rng([settings.seed, step])
            torch.manual_seed(rng.integers(2**63))
            optimiser.param_groups[0]["lr"] = settings.rate * _schedule((step - 0.5) / steps)
            batch = [train[index] for index in rng.integers(len(train), size=settings.batch)]
            loss = segmentation_loss(*predict(decoder.train(), batch))
            if not loss.isfinite():
                raise VosflowError(f"The loss is NaN at step {step}. Lower training.rate.")
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            bar.update()
            if step in validations:
                dev_j = mean_j(decoder, dev)
                log.info("Step %d: loss %.4f, dev J %.4f.", step, loss.item(), dev_j)
                if best is None or dev_j > best.dev_j:
                    best = Best(
                        step, dev_j, {k: v.clone() for k, v in decoder.state_dict().items()}
                    )
                _save(checkpoint, step, decoder, optimiser, best)
    assert best is not None, "the last step is always validated"
    return best


def _schedule(elapsed: float) -> float:
    """A linear warm-up under a cosine decay."""
    return min(1, elapsed / WARM_UP) * float(1 + np.cos(np.pi * elapsed)) / 2


def _save(
    path: Path, step: int, decoder: Decoder, optimiser: torch.optim.AdamW, best: Best
) -> None:
    groups = {
        "current": decoder.state_dict(),
        "best": best.weights,
        "progress": {
            "steps": torch.tensor([step, best.step]),
            "dev_j": torch.tensor(best.dev_j, dtype=torch.float64),
        },
        **{str(index): state for index, state in optimiser.state_dict()["state"].items()},
    }
    flat = {
        f"{g}/{name}": t.contiguous() for g, group in groups.items() for name, t in group.items()
    }
    with atomic(path) as draft:
        save_file(flat, draft)


def _restore(path: Path, decoder: Decoder, optimiser: torch.optim.AdamW) -> tuple[int, Best]:
    groups: dict[str, dict[str, Tensor]] = {}
    for key, tensor in load_file(path).items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    decoder.load_state_dict(groups["current"])
    moments = {int(key): state for key, state in groups.items() if key.isdigit()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    step, best_step = groups["progress"]["steps"].tolist()
    log.info("Resuming from step %d.", step)
    return step, Best(best_step, groups["progress"]["dev_j"].item(), groups["best"])
