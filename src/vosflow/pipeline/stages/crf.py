"""Writes `mask`: the final segmentation."""

import numpy as np

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.crf import refine
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.shared import CrfSettings


def prepare(task: Task) -> Worker:
    settings = CrfSettings(**task.settings["crf"])

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames, ((name, rough),) = Frames(sequence.frames), inputs.items()
        # Choo's map comes binarised, and Wang's in 255ths.
        full = np.float32({"mask": 1, "probability": 255}[name])
        for index, (frame, levels) in enumerate(zip(frames, rough.series(name), strict=True)):
            yield index, {"mask": refine(frame, levels / full, settings)}

    return work
