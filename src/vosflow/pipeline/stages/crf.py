"""Writes `mask`: the final segmentation."""

import numpy as np

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.crf import refine
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings import CrfSettings


def prepare(task: Task) -> Worker:
    settings = CrfSettings(**task.settings["crf"])

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames = Frames(sequence.frames)
        for index, levels in enumerate(inputs["adaptation"].series("probability")):
            yield index, {"mask": refine(frames[index], levels / np.float32(255), settings)}

    return work
