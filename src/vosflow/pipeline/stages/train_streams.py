"""Trains Choo's two streams for one phase, from the weights of the phase before."""

from pathlib import Path

import numpy as np
import torch

from vosflow.choo.clips import Clip
from vosflow.choo.training import fit_streams
from vosflow.data.annotated import read_truth
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.geometry import resize
from vosflow.models.training import Trained
from vosflow.pipeline.networks import Streams
from vosflow.pipeline.task import Inputs, Sources, Task
from vosflow.progress import progress
from vosflow.settings.choo import StreamTrainingSettings
from vosflow.settings.shared import Phase


def train(task: Task, sequences: Sources, dev: Sources, checkpoint: Path) -> Trained:
    settings = StreamTrainingSettings(**task.settings["stream_training"])
    phase = Phase(**task.settings["phases"][-1])
    torch.manual_seed(settings.seed)
    streams = Streams(task)
    with progress("encoding", sum(len(s.frames) for s in sequences | dev), "frame") as bar:

        def encode(sequence: VideoSequence, inputs: Inputs) -> Clip:
            frames, encoded = Frames(sequence.frames), []
            prepared = streams.inputs(frames, inputs, phase.size)
            for index, maps in enumerate(prepared):
                mask = read_truth(sequence, index, frames.shape).astype(np.float32)
                target = torch.tensor(resize(mask, maps.flow.shape[2:]))[None, None]
                encoded.append([m.half().cpu() for m in (*maps, target)])
                bar.update()
            return Clip(*map(torch.cat, zip(*encoded, strict=True)))

        clips, dev_clips = ([encode(*item) for item in part.items()] for part in (sequences, dev))
    return fit_streams(streams.network, clips, dev_clips, phase, settings, task.runtime, checkpoint)
