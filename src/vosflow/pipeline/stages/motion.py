"""Writes `mask`: the motion mask M."""

import numpy as np

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.motion import motion_mask
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings import MotionSettings


def prepare(task: Task) -> Worker:
    settings = MotionSettings(**task.settings["motion"])

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        shape = Frames(sequence.frames).shape
        for index, flow in enumerate(inputs["flow"].series("flow")):
            yield index, {"mask": motion_mask(flow.astype(np.float32), shape, settings)}

    return work
