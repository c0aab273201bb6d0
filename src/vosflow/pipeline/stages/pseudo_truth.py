"""Writes `mask` for the one frame that adaptation starts from, or nothing if nothing moves."""

from functools import cache, partial

import numpy as np

from vosflow.arrays import Frame, Mask
from vosflow.data.annotated import read_truth
from vosflow.data.archive import Archive
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.geometry import dilate, erode
from vosflow.instances import Instances
from vosflow.models.close_up import close_up_mask
from vosflow.models.crf import refine
from vosflow.models.sam import BoxSegmenter, Sam
from vosflow.models.semantic import class_mask
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.wang import PseudoTruthSettings
from vosflow.wang.pseudo_truth import first_moving_instances, with_semantic_masks


def prepare(task: Task) -> Worker:
    settings = PseudoTruthSettings(**task.settings["pseudo_truth"])

    @cache
    def segmenter() -> BoxSegmenter:
        sam = Sam(task.models[settings.segmenter], task.runtime)
        return BoxSegmenter(sam, settings.segmenter_size)

    def semantic_mask(frame: Frame, semantic: Archive | None, instances: Instances) -> Mask:
        if semantic:
            mask = class_mask(semantic.read(semantic.indices[0], "classes"), instances)
        else:
            mask = close_up_mask(frame, instances, segmenter())
        return refine(frame, mask.astype(np.float32), settings.crf)

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames = Frames(sequence.frames)
        if settings.source == "annotation":
            if not sequence.annotations:
                raise VosflowError(f"{sequence.name} has no annotation for pseudo_truth.source.")
            first = min(sequence.annotations)
            return [(first, {"mask": read_truth(sequence, first, frames.shape)})]
        proposals, motion = inputs["proposals"].records(Instances), inputs["motion"].series("mask")
        if not (found := first_moving_instances(proposals, motion, settings.overlap)):
            return []
        index, chosen = found
        match settings.source:
            case "instance":
                mask = chosen.union()
            case "semantic":
                segment = partial(semantic_mask, frames[index], inputs.get("semantic"))
                mask = with_semantic_masks(chosen, proposals[index], segment)
            case "eroded":
                mask = erode(chosen.union(), settings.morphology)
            case "dilated":
                mask = dilate(chosen.union(), settings.morphology)
        return [(index, {"mask": mask})]

    return work
