"""Writes `flow`: half-precision (height, width, 2), in pixels of its own grid."""

import numpy as np

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.flow import sequence_flow
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings import FlowSettings


def prepare(task: Task) -> Worker:
    settings = FlowSettings(**task.settings["flow"])

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        for index, flow in enumerate(sequence_flow(Frames(sequence.frames), settings)):
            yield index, {"flow": flow.astype(np.float16)}

    return work
