"""Trains the appearance network's decoder on annotated sequences."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch

from vosflow.arrays import Frame, Mask
from vosflow.augmentation import flip_and_relight, random_view
from vosflow.data.images import read_frame
from vosflow.data.masks import read_mask
from vosflow.data.sequence import VideoSequence
from vosflow.geometry import pixel_scale
from vosflow.models.appearance import Decoder
from vosflow.models.segmentation import Sample, encode_sample, fit_decoder
from vosflow.models.training import Trained
from vosflow.pipeline.stages.encoder import load_encoder
from vosflow.pipeline.task import Sources, Task
from vosflow.progress import progress
from vosflow.settings import AppearanceSettings, TrainingSettings

DEV_STRIDE = 10


def train(task: Task, sequences: Sources, dev: Sources, checkpoint: Path) -> Trained:
    appearance = AppearanceSettings(**task.settings["appearance"])
    settings = TrainingSettings(**task.settings["training"])
    encoder = task.runtime.freeze(load_encoder(task))

    dev_frames = [(s, index) for s in dev for index in range(0, len(s.frames), DEV_STRIDE)]
    views = task.settings["views"]
    with progress("encoding", views + len(dev_frames), "view") as bar:

        def encode(frame: Frame, mask: Mask) -> Sample:
            bar.update()
            return encode_sample(encoder, frame, mask, settings.patches)

        train_samples = [encode(*view) for view in islice(_crops(sequences, settings), views)]
        dev_samples = [encode(*_annotated(sequence, index)) for sequence, index in dev_frames]

    torch.manual_seed(settings.seed)
    decoder = Decoder(*encoder.channels, appearance.width).to(task.runtime.device)
    steps = task.settings["steps"]
    return fit_decoder(decoder, train_samples, dev_samples, steps, settings, checkpoint)


def _crops(sequences: Sources, settings: TrainingSettings) -> Iterator[tuple[Frame, Mask]]:
    """Endless square crops, as many from a short sequence as from a long one."""
    rng = np.random.default_rng(settings.seed)
    for sequence in cycle(sequences):
        frame, mask = _annotated(sequence, int(rng.integers(len(sequence.frames))))
        side = round(settings.crop * pixel_scale(frame.shape))
        frame, mask = random_view(frame, mask, (side, side), rng, settings.zoom, degrees=10)
        if rng.random() < 0.25:
            # An object's colour must not be what makes it one.
            frame = frame[..., rng.permutation(3)]
        yield flip_and_relight(frame, mask, 0.3, rng)


def _annotated(sequence: VideoSequence, index: int) -> tuple[Frame, Mask]:
    frame = read_frame(sequence.frames[index])
    return frame, read_mask(sequence.annotations[index], (frame.shape[0], frame.shape[1]))
