"""Writes `mask`: the union of the frame's hard negatives."""

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.instances import Instances
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.wang import HardNegativeSettings
from vosflow.wang.hard_negatives import sequence_hard_negatives


def prepare(task: Task) -> Worker:
    settings = HardNegativeSettings(**task.settings["hard_negatives"])

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        proposals, motion = inputs["proposals"].records(Instances), inputs["motion"].series("mask")
        masks = sequence_hard_negatives(Frames(sequence.frames), proposals, motion, settings)
        return enumerate({"mask": mask} for mask in masks)

    return work
