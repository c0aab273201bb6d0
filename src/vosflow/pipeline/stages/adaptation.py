"""Writes `probability`: the foreground's, in 255ths."""

import numpy as np

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.storage import load_weights
from vosflow.pipeline.networks import load_network
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.wang import AdaptationSettings
from vosflow.wang.adaptation import OnlineAdaptation


def load_method(task: Task) -> OnlineAdaptation:
    scope, runtime = task.settings["adapts"], task.runtime
    encoder, decoder = load_network(task)
    if task.weights:
        load_weights(decoder, task.weights)
    for part in (encoder, decoder):
        if scope == "head":
            runtime.freeze(part)
        else:
            part.to(runtime.device)
    return OnlineAdaptation(
        encoder, decoder, scope, AdaptationSettings(**task.settings["adaptation"])
    )


def prepare(task: Task) -> Worker:
    method = load_method(task)

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames, pseudo_truth = Frames(sequence.frames), inputs["pseudo_truth"]
        if not pseudo_truth.indices:
            return enumerate([{"probability": np.zeros(frames.shape, np.uint8)}] * len(frames))
        (start,) = pseudo_truth.indices
        probabilities = method.segment(
            frames,
            inputs["motion"].series("mask"),
            inputs["hard_negatives"].series("mask"),
            start,
            pseudo_truth.read(start, "mask"),
        )
        return ((i, {"probability": np.rint(255 * p).astype(np.uint8)}) for i, p in probabilities)

    return work
