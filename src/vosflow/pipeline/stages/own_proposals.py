"""Writes the fields of `Instances`, as the proposals stage does, by a user's own class."""

import numpy as np

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.instances import Instances
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.plugins import load_plugin


def prepare(task: Task) -> Worker:
    name = task.settings["plugin"]
    model = load_plugin(name)(task.runtime)

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        for index, frame in enumerate(Frames(sequence.frames)):
            found = model(frame)
            if not isinstance(found, Instances) or not _fits(found, frame.shape[:2]):
                raise VosflowError(
                    f"{name} must give a vosflow.instances.Instances of NumPy arrays: n boolean "
                    "masks of the frame's size, n boxes of 4 numbers, n scores and n classes."
                )
            yield index, vars(found)

    return work


def _fits(found: Instances, shape: tuple[int, ...]) -> bool:
    arrays, count = vars(found).values(), len(found)
    return (
        all(isinstance(array, np.ndarray) for array in arrays)
        and [array.shape for array in arrays] == [(count, *shape), (count, 4), (count,), (count,)]
        and found.masks.dtype == np.bool_
    )
