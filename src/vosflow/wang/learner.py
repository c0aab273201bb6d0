"""The gradient steps of one-shot finetuning and of online adaptation (Section 3.3)."""

import numpy as np
import torch
from torch import Tensor

from vosflow.arrays import Frame, Mask
from vosflow.augmentation import anchors_in, flip_and_relight, random_view
from vosflow.settings.wang import AdaptationSettings
from vosflow.wang.examples import Examples
from vosflow.wang.losses import current_frame_loss, pixel_loss, total_loss
from vosflow.wang.network import AdaptiveNetwork, View, look_at
from vosflow.wang.sampling import ShuffledPixels

# OnAVOS's augmentation
ZOOM = (0.7, 1.3)
GAMMA = 0.05


class LabelledPixels:
    """A frame's views, with the pixels in each that a loss covers."""

    def __init__(self, views: list[View], foreground: Mask, background: Mask) -> None:
        self.foreground, self.parts = foreground, []
        for view in views:
            covered = np.zeros_like(foreground)
            covered[view.region] = foreground[view.region] | background[view.region]
            self.parts.append((view, ShuffledPixels(covered)))

    def draw(
        self, network: AdaptiveNetwork, count: int | None, rng: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        """Logits and labels of `count` pixels from each view, or of them all."""
        logits, labels = [], []
        for view, covered in self.parts:
            if covered:
                rows, columns = covered.draw(count or len(covered), rng)
                top, left = (span.start or 0 for span in view.region)
                in_view = torch.tensor(rows - top), torch.tensor(columns - left)
                logits.append(network.logits_at(view, *in_view))
                labels.append(torch.tensor(self.foreground[rows, columns], device=network.device))
        return torch.cat(logits), torch.cat(labels).float()


class Learner:
    def __init__(
        self, network: AdaptiveNetwork, frame: Frame, truth: Mask, settings: AdaptationSettings
    ) -> None:
        """`frame` is the first frame, and `truth` its pseudo ground truth."""
        self.network, self.settings = network, settings
        self.frame, self.truth = frame, truth
        self.anchors = ShuffledPixels(anchors_in(truth))
        self.rates = settings.rates[network.adapts]
        self.is_head = network.adapts == "head"
        # A head's steps are noisy, so a copy takes them, and `network` follows at their average.
        self.stepping = network.snapshot() if self.is_head else network
        self.steps_taken = 0
        self.optimiser = torch.optim.Adam(self.stepping.adapting.parameters(), fused=True)
        self.rng = np.random.default_rng(settings.seed)
        # For the head, encoding is nearly all the cost, so it makes do with a few versions.
        self.first_frames = [self._label(frame, truth)]
        self.first_frames += [self._augmented() for _ in range(settings.augmented * self.is_head)]

    def one_shot(self) -> None:
        for _ in range(self.settings.one_shot_steps):
            self._step(self._first_frame_loss(), self.rates.one_shot)

    def restart_from(self, snapshot: AdaptiveNetwork) -> None:
        for network in {self.network, self.stepping}:
            network.adapting.load_state_dict(snapshot.adapting.state_dict())
        self.optimiser.state.clear()

    def adapt(self, index: int, views: list[View], examples: Examples) -> None:
        """Take one frame's steps. The current frame joins a few of them, the last included."""
        settings = self.settings
        # A frame's draws do not depend on how many the earlier frames have made.
        self.rng = np.random.default_rng([settings.seed, index])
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
        return pixel_loss(*pixels.draw(self.stepping, count, self.rng), self.settings.hardest)

    def _step(self, loss: Tensor, rate: float) -> None:
        self.optimiser.param_groups[0]["lr"] = rate
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        if self.is_head:
            self._follow()

    @torch.no_grad()
    def _follow(self) -> None:
        # The average starts out short, or it would keep the weights from before any learning.
        share = max(1 - self.settings.averaging, 1 / (1 + self.steps_taken / 4))
        self.steps_taken += 1
        heads = self.network.head, self.stepping.head
        for average, latest in zip(*(head.parameters() for head in heads), strict=True):
            average.lerp_(latest, share)

    def _augmented(self) -> LabelledPixels:
        anchor = np.concatenate(self.anchors.draw(1, self.rng))
        zoomed = random_view(self.frame, self.truth, anchor, self.frame.shape, self.rng, ZOOM)
        return self._label(*flip_and_relight(*zoomed, GAMMA, self.rng))

    def _label(self, frame: Frame, truth: Mask) -> LabelledPixels:
        return LabelledPixels(look_at(frame, truth, self.settings.views), truth, ~truth)
