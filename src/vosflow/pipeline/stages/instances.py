"""Writes `mask`: Choo's binarised map, boosted by the chosen instance. It is `chain`'s M."""

import numpy as np

from vosflow.choo.boost import binarise
from vosflow.choo.candidates import Candidates
from vosflow.choo.selection import InstanceSelector
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.instances import Instances
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings import InstanceSettings


def prepare(task: Task) -> Worker:
    settings = InstanceSettings(**task.settings["instances"])

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames = Frames(sequence.frames)
        selector = InstanceSelector(settings, frames.shape)
        if settings.use != "none":
            proposals = inputs["proposals"].records(Instances)
            candidates = inputs["objectness"].records(Candidates)
        for index in range(len(frames)):
            pixel_map = np.zeros(frames.shape, np.float32)
            if settings.use != "only":
                pixel_map = inputs["streams"].read(index, "probability") / np.float32(255)
            if settings.use == "none":
                yield index, {"mask": binarise(pixel_map)}
            else:
                yield index, {"mask": selector.step(pixel_map, proposals[index], candidates[index])}

    return work
