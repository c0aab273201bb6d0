"""Trains the appearance network's decoder on annotated sequences."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch

from vosflow.arrays import Frame, Mask
from vosflow.augmentation import anchors_in, flip_and_relight, random_view
from vosflow.data.annotated import read_annotated, spaced_frames
from vosflow.geometry import pixel_scale
from vosflow.models.segmentation import Sample, encode_sample, fit_decoder
from vosflow.models.training import Trained
from vosflow.pipeline.networks import load_network
from vosflow.pipeline.task import Sources, Task
from vosflow.progress import progress
from vosflow.settings.shared import TrainingSettings

DEV_STRIDE = 10


def train(task: Task, sequences: Sources, dev: Sources, checkpoint: Path) -> Trained:
    settings = TrainingSettings(**task.settings["training"])
    torch.manual_seed(settings.seed)
    encoder, decoder = load_network(task)
    task.runtime.freeze(encoder)

    dev_frames = spaced_frames(dev, DEV_STRIDE)
    views = task.settings["views"]
    with progress("encoding", views + len(dev_frames), "view") as bar:

        def encode(frame: Frame, mask: Mask) -> Sample:
            bar.update()
            return encode_sample(encoder, frame, mask, settings.patches)

        train_samples = [encode(*view) for view in islice(_crops(sequences, settings), views)]
        dev_samples = [encode(*read_annotated(*place)) for place in dev_frames]

    decoder.to(task.device)
    steps = task.settings["steps"]
    return fit_decoder(decoder, train_samples, dev_samples, steps, settings, checkpoint)


def _crops(sequences: Sources, settings: TrainingSettings) -> Iterator[tuple[Frame, Mask]]:
    """Endless square crops, as many from a short sequence as from a long one."""
    rng = np.random.default_rng(settings.seed)
    for sequence in cycle(sequences):
        frame, mask = read_annotated(sequence, int(rng.integers(len(sequence.frames))))
        side = round(settings.crop * pixel_scale(frame.shape))
        anchors = np.argwhere(anchors_in(mask))
        anchor = anchors[rng.choice(len(anchors))]
        frame, mask = random_view(frame, mask, anchor, (side, side), rng, settings.zoom, degrees=10)
        if rng.random() < 0.25:
            # An object's colour must not be what makes it one.
            frame = frame[..., rng.permutation(3)]
        yield flip_and_relight(frame, mask, 0.3, rng)
