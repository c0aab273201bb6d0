"""Distractor-aware online adaptation (DOA) over a whole sequence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from vosflow.arrays import Frame, Heatmap, Mask
from vosflow.models.appearance import Decoder
from vosflow.models.encoder import Encoder
from vosflow.settings.values import Adapts
from vosflow.settings.wang import AdaptationSettings
from vosflow.streaming import read_ahead
from vosflow.wang.examples import select_examples
from vosflow.wang.learner import Learner
from vosflow.wang.network import AdaptiveNetwork, look_at

KEPT = 0.75
"""The least probability of a positive: enough to keep it, and little enough for the CRF to undo."""


@dataclass(frozen=True)
class OnlineAdaptation:
    encoder: Encoder
    decoder: Decoder
    adapts: Adapts
    settings: AdaptationSettings

    def segment(
        self,
        frames: Sequence[Frame],
        motion: Sequence[Mask],
        hard_negatives: Sequence[Mask],
        start: int,
        truth: Mask,
    ) -> Iterator[tuple[int, Heatmap]]:
        """Yield every frame's foreground probability, from the pseudo ground truth of one.

        The frames after `start` come first, then those before it, backwards.
        """
        settings = self.settings
        torch.manual_seed(settings.seed)
        network = AdaptiveNetwork(self.encoder, self.decoder, self.adapts, settings.head_width)
        learner = Learner(network, frames[start], truth, settings)
        learner.one_shot()
        one_shot = network.snapshot()
        yield start, truth.astype("float32")

        for indices in (range(start + 1, len(frames)), range(start - 1, -1, -1)):
            learner.restart_from(one_shot)
            previous = truth
            for index, frame in zip(indices, read_ahead(frames, indices), strict=True):
                views = look_at(frame, previous, settings.views)
                probability, examples = one_shot.predict(views), None
                if settings.online:
                    # The one-shot network still knows an object that a look-alike has made the
                    # adapted one forget.
                    expected = np.maximum(probability, network.predict(views)) > 0.5
                    evidence = motion[index], hard_negatives[index]
                    examples = select_examples(previous, expected, *evidence, settings)
                if examples:
                    learner.adapt(index, views, examples)
                    probability = network.predict(views)
                    if settings.drop_negatives:
                        probability[examples.certain_background()] = 0
                        probability[examples.positives] = probability[examples.positives].clip(KEPT)
                previous = probability > 0.5
                yield index, probability
