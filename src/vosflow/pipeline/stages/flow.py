"""Writes `flow`: half-precision (height, width, 2), in pixels of its own grid."""

import numpy as np

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.flow import DenseInverseSearch, FlowModel, sequence_flow
from vosflow.pipeline.task import Entries, Inputs, Task, Worker


def prepare(task: Task) -> Worker:
    return flow_worker(task, DenseInverseSearch(task.settings["flow"]["size"]), batch=1)


def flow_worker(task: Task, model: FlowModel, batch: int) -> Worker:
    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        flows = sequence_flow(Frames(sequence.frames), model, task.settings["flow"]["size"], batch)
        return enumerate({"flow": flow.astype(np.float16)} for flow in flows)

    return work
