"""Trains the objectness head on the proposals for annotated frames."""

from pathlib import Path

import torch

from vosflow.choo.candidates import candidate_masks, group
from vosflow.choo.objectness import ObjectnessHead, ScoredFrame, describe, fit_objectness
from vosflow.data.annotated import read_annotated, spaced_frames
from vosflow.errors import VosflowError
from vosflow.instances import Instances
from vosflow.metrics.region import region_similarity
from vosflow.models.training import Trained
from vosflow.pipeline.networks import load_dino
from vosflow.pipeline.task import Sources, Task
from vosflow.progress import progress
from vosflow.settings.choo import ObjectnessSettings, ObjectnessTrainingSettings


def train(task: Task, sequences: Sources, dev: Sources, checkpoint: Path) -> Trained:
    objectness = ObjectnessSettings(**task.settings["objectness"])
    settings = ObjectnessTrainingSettings(**task.settings["objectness_training"])
    encoder = task.runtime.freeze(load_dino(task))

    @torch.no_grad()
    def score_frames(sources: Sources) -> list[ScoredFrame]:
        chosen = spaced_frames(sources, settings.stride)
        scored = []
        for sequence, index in progress("encoding", len(chosen), "frame", iterable=chosen):
            proposals = sources[sequence]["proposals"].records(Instances)[index]
            if len(members := group(proposals, objectness.unions)):
                frame, truth = read_annotated(sequence, index)
                ious = [region_similarity(m, truth) for m in candidate_masks(proposals, members)]
                context = encoder.context([frame], objectness.patches)[0]
                scored.append(
                    ScoredFrame(describe(context, proposals, members), torch.tensor(ious))
                )
        if not scored:
            raise VosflowError(
                f"There are no proposals to learn objectness from in {len(sources)} training "
                "sequences. Lower proposals.min_score, or set objectness.trained to false."
            )
        return scored

    frames = score_frames(sequences), score_frames(dev)
    torch.manual_seed(settings.seed)
    head = ObjectnessHead(encoder.channels[1], objectness.width).to(task.runtime.device)
    return fit_objectness(head, *frames, task.settings["steps"], settings, checkpoint)
