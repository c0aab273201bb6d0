"""The loop that trains every network: a decaying rate, checks on dev, and checkpoints."""

import logging
import math
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor, nn

from vosflow.errors import VosflowError
from vosflow.models.storage import save_tensors
from vosflow.progress import progress

log = logging.getLogger(__name__)

WARM_UP = 0.1
CHECKPOINT_SECONDS = 120
CURVE_POINTS = 100

Weights = dict[str, Tensor]


class Course(NamedTuple):
    steps: int
    seed: int
    validations: int
    clip_norm: float = math.inf


class History(BaseModel):
    losses: list[float] = []
    """One for each step taken."""
    dev_scores: dict[int, dict[str, float]] = {}
    """J by step, then by the network's output."""

    def dev_j(self, step: int) -> float:
        return fmean(self.dev_scores[step].values())

    @property
    def best_step(self) -> int:
        return max(self.dev_scores, key=self.dev_j)

    def curves(self) -> dict[str, dict[int, float]]:
        """Values by step. Each point of the loss is the mean since the point before."""
        parts = np.array_split(self.losses, min(CURVE_POINTS, len(self.losses)))
        ends = np.cumsum([len(part) for part in parts]).tolist()
        curves = {"loss": {end: float(part.mean()) for end, part in zip(ends, parts, strict=True)}}
        for step, scores in self.dev_scores.items():
            for output, value in scores.items():
                curves.setdefault(f"dev_J.{output}", {})[step] = value
        return curves


class Trained(NamedTuple):
    weights: Weights
    """Those that scored best on dev."""
    history: History


def fit(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    loss: Callable[[np.random.Generator], Tensor],
    score: Callable[[], dict[str, float]],
    course: Course,
    checkpoint: Path,
) -> Trained:
    """Train, or go on from the checkpoint. `loss` draws a batch, and `score` gives J on dev."""
    rates = [group["lr"] for group in optimiser.param_groups]
    best, history = _restore(checkpoint, network, optimiser)
    validations = set(np.linspace(course.steps, 0, course.validations, endpoint=False).astype(int))
    done, saved_at = len(history.losses), time.monotonic()
    report_every = math.ceil(course.steps / CURVE_POINTS)
    with progress("training", course.steps, "step", initial=done) as bar:
        for step in range(done + 1, course.steps + 1):
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * schedule((step - 0.5) / course.steps)
            history.losses.append(_take_step(network, optimiser, loss, course, step))
            bar.update()
            if step % report_every == 0:
                log.info("Step %d: loss %.4f.", step, fmean(history.losses[-report_every:]))
            if step in validations:
                with torch.no_grad():
                    history.dev_scores[step] = scores = score()
                log.info("Dev J: %s.", ", ".join(f"{k} {j:.4f}" for k, j in scores.items()))
                if history.best_step == step:
                    best = {name: tensor.clone() for name, tensor in network.state_dict().items()}
            if step in validations or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                _save(checkpoint, network, optimiser, Trained(best, history))
                saved_at = time.monotonic()
    return Trained(best, history)


def schedule(elapsed: float) -> float:
    """A linear warm-up under a cosine decay."""
    return min(1, elapsed / WARM_UP) * (1 + math.cos(math.pi * elapsed)) / 2


def _take_step(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    loss: Callable[[np.random.Generator], Tensor],
    course: Course,
    step: int,
) -> float:
    # Everything random follows from the step, so a resumed run equals an unbroken one.
    rng = np.random.default_rng([course.seed, step])
    torch.manual_seed(rng.integers(2**63))
    optimiser.zero_grad()
    (value := loss(rng)).backward()
    norm = nn.utils.clip_grad_norm_(network.parameters(), course.clip_norm)
    if not (value + norm).isfinite():
        raise VosflowError(
            f"The loss or its gradient is NaN at step {step}. Lower this training's rate."
        )
    optimiser.step()
    return value.item()


def _save(
    path: Path, network: nn.Module, optimiser: torch.optim.Optimizer, so_far: Trained
) -> None:
    groups = {
        "current": network.state_dict(),
        "best": so_far.weights,
        **{str(index): state for index, state in optimiser.state_dict()["state"].items()},
    }
    flat = {f"{g}/{name}": t for g, group in groups.items() for name, t in group.items()}
    save_tensors(path, flat, {"history": so_far.history.model_dump_json()})


def _restore(path: Path, network: nn.Module, optimiser: torch.optim.Optimizer) -> Trained:
    try:
        stored = load_file(path)
    except (FileNotFoundError, SafetensorError):
        return Trained({}, History())
    groups: dict[str, Weights] = {}
    for key, tensor in stored.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    network.load_state_dict(groups["current"])
    parameters = [p for group in optimiser.param_groups for p in group["params"]]
    moments = {
        int(key): {name: _laid_out_as(parameters[int(key)], t) for name, t in state.items()}
        for key, state in groups.items()
        if key.isdigit()
    }
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    with safe_open(path, framework="pt") as file:
        history = History.model_validate_json(file.metadata()["history"])
    log.info("Resuming from step %d.", len(history.losses))
    return Trained(groups.get("best", {}), history)


def _laid_out_as(parameter: Tensor, moment: Tensor) -> Tensor:
    """Fused Adam walks a parameter and its moments in memory order, which a file does not keep."""
    return torch.empty_like(parameter).copy_(moment) if moment.ndim else moment
