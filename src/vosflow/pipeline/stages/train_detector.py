"""Finetunes Cascade Mask R-CNN from COCO's classes to one: DAVIS's foreground."""

from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from vosflow.augmentation import flip_and_relight
from vosflow.data.annotated import read_annotated, spaced_frames
from vosflow.metrics.region import region_similarity
from vosflow.models.openmmlab.mask_rcnn import MaskRcnn
from vosflow.models.training import Course, Trained, fit
from vosflow.pipeline.task import Sources, Task
from vosflow.settings.openmmlab import DetectorSettings, FinetuningSettings

DEV_STRIDE = 10

# As mmdet trained it on COCO
MOMENTUM, WEIGHT_DECAY, CLIP_NORM, SHRINK = 0.9, 1e-4, 35, (0.8, 1)


def train(task: Task, sequences: Sources, dev: Sources, checkpoint: Path) -> Trained:
    network = DetectorSettings(**task.settings["detector"])
    settings = FinetuningSettings(**task.settings["finetuning"])
    torch.manual_seed(settings.seed)
    detector = MaskRcnn(
        network, task.models[network.checkpoint], task.device, settings.anchor_thresholds
    )
    pool = list(sequences)

    def loss(rng: np.random.Generator) -> Tensor:
        chosen = [pool[index] for index in rng.integers(len(pool), size=settings.batch)]
        pairs = [read_annotated(each, int(rng.integers(len(each.frames)))) for each in chosen]
        examples = [flip_and_relight(*pair, gamma=0.3, rng=rng) for pair in pairs]
        return detector.loss(examples, rng.uniform(*SHRINK))

    def score() -> dict[str, float]:
        overlaps = []
        for place in spaced_frames(dev, DEV_STRIDE):
            frame, truth = read_annotated(*place)
            (found,) = detector([frame])
            best = found[found.scores == found.scores.max(initial=0)]
            overlaps.append(region_similarity(best.union(), truth))
        return {"instance": fmean(overlaps)}

    learning = [parameter for parameter in detector.model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.SGD(learning, settings.rate, MOMENTUM, weight_decay=WEIGHT_DECAY)
    course = Course(task.settings["steps"], settings.seed, settings.validations, CLIP_NORM)
    return fit(detector.model, optimiser, loss, score, course, checkpoint)
