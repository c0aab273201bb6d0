"""Writes the fields of `Candidates`: `members` and `objectness`."""

from functools import partial

import torch

from vosflow.choo.candidates import Candidates, group
from vosflow.choo.objectness import ObjectnessHead, describe, detector_scores
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.instances import Instances
from vosflow.models.device import batch_size
from vosflow.models.storage import load_weights
from vosflow.pipeline.networks import load_dino
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.choo import ObjectnessSettings
from vosflow.streaming import in_batches


def prepare(task: Task) -> Worker:
    settings = ObjectnessSettings(**task.settings["objectness"])

    def untrained(sequence: VideoSequence, inputs: Inputs) -> Entries:
        for index, proposals in enumerate(inputs["proposals"].records(Instances)):
            members = group(proposals, settings.unions)
            yield index, vars(Candidates(members, detector_scores(proposals, members)))

    if not task.weights:
        return untrained
    encoder = task.runtime.freeze(load_dino(task))
    head = load_weights(ObjectnessHead(encoder.channels[1], settings.width), task.weights)
    head.eval().to(task.device)

    @torch.no_grad()
    def trained(sequence: VideoSequence, inputs: Inputs) -> Entries:
        encode = partial(encoder.context, patches=settings.patches)
        contexts = in_batches(encode, Frames(sequence.frames), batch_size(task.device))
        evidence = zip(contexts, inputs["proposals"].records(Instances), strict=True)
        for index, (context, proposals) in enumerate(evidence):
            members = group(proposals, settings.unions)
            logits = head(describe(context, proposals, members)) if len(members) else torch.empty(0)
            yield index, vars(Candidates(members, logits.sigmoid().cpu().numpy()))

    return trained
