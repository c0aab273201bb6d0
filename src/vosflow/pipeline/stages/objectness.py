"""Writes the fields of `Candidates`: `members` and `objectness`."""

import torch

from vosflow.choo.candidates import Candidates, group
from vosflow.choo.objectness import ObjectnessHead, describe, detector_scores
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.instances import Instances
from vosflow.models.storage import load_weights
from vosflow.pipeline.stages.encoder import load_encoder
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings import ObjectnessSettings


def prepare(task: Task) -> Worker:
    settings = ObjectnessSettings(**task.settings["objectness"])
    if task.weights:
        encoder = task.runtime.freeze(load_encoder(task))
        head = load_weights(ObjectnessHead(encoder.channels[1], settings.width), task.weights)
        head.eval().to(task.runtime.device)

    @torch.no_grad()
    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames = Frames(sequence.frames)
        for index, proposals in enumerate(inputs["proposals"].records(Instances)):
            members = group(proposals, settings.unions)
            objectness = detector_scores(proposals, members)
            if task.weights and len(members):
                context = encoder.context(frames[index], settings.patches)
                objectness = head(describe(context, proposals, members)).sigmoid().cpu().numpy()
            yield index, vars(Candidates(members, objectness))

    return work
