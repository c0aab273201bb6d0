"""Writes `flow`, as the flow stage does, by a user's own class."""

import numpy as np

from vosflow.arrays import Flow, Frame
from vosflow.errors import VosflowError
from vosflow.pipeline.stages.flow import flow_worker
from vosflow.pipeline.task import Task, Worker
from vosflow.plugins import load_plugin


def prepare(task: Task) -> Worker:
    name = task.settings["plugin"]
    model = load_plugin(name)(task.runtime)

    def checked(first: Frame, second: Frame) -> Flow:
        flow = model(first, second)
        if not isinstance(flow, np.ndarray) or flow.shape[2:] != (2,):
            raise VosflowError(f"{name} must give a NumPy array of shape (height, width, 2).")
        if not np.isfinite(flow).all():
            raise VosflowError(f"{name} gave flow that is not finite. Give 0 where it is unknown.")
        return flow.astype(np.float32)

    return flow_worker(task, lambda pairs: [checked(*pair) for pair in pairs], batch=1)
