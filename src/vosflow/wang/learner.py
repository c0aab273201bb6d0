"""The gradient steps of one-shot finetuning and of online adaptation (Section 3.3)."""

import numpy as np
import torch
from torch import Tensor

from vosflow.arrays import Frame, Mask
from vosflow.augmentation import flip_and_relight, random_view
from vosflow.settings.wang import AdaptationSettings
from vosflow.wang.examples import Examples
from vosflow.wang.losses import current_frame_loss, pixel_loss, total_loss
from vosflow.wang.network import AdaptiveNetwork, View, look_at

# OnAVOS's augmentation
ZOOM = (0.7, 1.3)
GAMMA = 0.05


class LabelledPixels:
    """A frame's views, with the pixels in each that a loss covers."""

    def __init__(self, views: list[View], foreground: Mask, background: Mask) -> None:
        covered = foreground | background
        self.parts = [
            (view, foreground[view.region], np.flatnonzero(covered[view.region])) for view in views
        ]

    def draw(
        self, network: AdaptiveNetwork, count: int | None, rng: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        """Logits and labels of `count` pixels from each view, or of them all."""
        logits, labels = [], []
        for view, foreground, covered in self.parts:
            if covered.size:
                chosen = rng.choice(covered, count) if count else covered
                rows, columns = np.unravel_index(chosen, foreground.shape)
                logits.append(network.logits_at(view, torch.tensor(rows), torch.tensor(columns)))
                labels.append(torch.tensor(foreground[rows, columns], device=network.device))
        return torch.cat(logits), torch.cat(labels).float()


class Learner:
    def __init__(
        self, network: AdaptiveNetwork, frame: Frame, truth: Mask, settings: AdaptationSettings
    ) -> None:
        """`frame` is the first frame, and `truth` its pseudo ground truth."""
        self.network, self.settings = network, settings
        self.frame, self.truth = frame, truth
        self.rates = settings.rates[network.adapts]
        self.optimiser = torch.optim.Adam(network.adapting.parameters(), fused=True)
        self.rng = np.random.default_rng(settings.seed)
        # For the head, encoding is nearly all the cost, so it makes do with a few versions.
        self.is_head = network.adapts == "head"
        self.first_frames = [self._label(frame, truth)]
        self.first_frames += [self._augmented() for _ in range(settings.augmented * self.is_head)]

    def one_shot(self) -> None:
        for _ in range(self.settings.one_shot_steps):
            self._step(self._first_frame_loss(), self.rates.one_shot)

    def restart_from(self, snapshot: AdaptiveNetwork) -> None:
        self.network.adapting.load_state_dict(snapshot.adapting.state_dict())
        self.optimiser.state.clear()

    def adapt(self, views: list[View], examples: Examples) -> None:
        """Take one frame's steps. The current frame joins a few of them, the last included."""
        settings = self.settings
        easy = LabelledPixels(views, examples.positives, examples.negatives)
        hard = LabelledPixels(views, examples.positives, examples.hard_negatives)
        with_current = np.linspace(settings.steps, 0, settings.current_steps, endpoint=False)
        for step in range(1, settings.steps + 1):
            loss = self._first_frame_loss()
            if step in np.ceil(with_current):
                hard_loss = self._loss(hard) if examples.hard_negatives.any() else None
                current = current_frame_loss(
                    hard_loss, self._loss(easy), settings.hard_negative_weight
                )
                loss = total_loss(loss, current, settings.first_frame_weight)
            self._step(loss, self.rates.online)

    def _first_frame_loss(self) -> Tensor:
        if not self.is_head:
            return self._loss(self._augmented())
        return self._loss(self.first_frames[self.rng.integers(len(self.first_frames))])

    def _loss(self, pixels: LabelledPixels) -> Tensor:
        count = self.settings.pixels if self.is_head else None
        return pixel_loss(*pixels.draw(self.network, count, self.rng), self.settings.hardest)

    def _step(self, loss: Tensor, rate: float) -> None:
        self.optimiser.param_groups[0]["lr"] = rate
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()

    def _augmented(self) -> LabelledPixels:
        zoomed = random_view(self.frame, self.truth, self.frame.shape, self.rng, ZOOM)
        return self._label(*flip_and_relight(*zoomed, GAMMA, self.rng))

    def _label(self, frame: Frame, truth: Mask) -> LabelledPixels:
        return LabelledPixels(look_at(frame, truth, self.settings.views), truth, ~truth)
