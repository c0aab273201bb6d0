"""Writes `mask`: the motion mask M."""

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.motion import motion_masks
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.shared import MotionSettings


def prepare(task: Task) -> Worker:
    settings = MotionSettings(**task.settings["motion"])

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        masks = motion_masks(inputs["flow"].series("flow"), Frames(sequence.frames).shape, settings)
        return enumerate({"mask": mask} for mask in masks)

    return work
