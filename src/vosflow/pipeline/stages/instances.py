"""Writes `mask`: Choo's binarised map, boosted by the chosen instance. It is `chain`'s M."""

from collections.abc import Callable
from functools import partial

import numpy as np

from vosflow.arrays import Frame, Heatmap, Mask
from vosflow.choo.boost import binarise
from vosflow.choo.candidates import Candidates
from vosflow.choo.selection import InstanceSelector
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.instances import Instances
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.choo import InstanceSettings


def prepare(task: Task) -> Worker:
    if task.settings["instances"]["use"] == "none":
        return _streams_alone
    settings = InstanceSettings(**task.settings["instances"])
    outline = _outliner(task, settings)

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames = Frames(sequence.frames)
        selector = InstanceSelector(settings, frames.shape)
        proposals = inputs["proposals"].records(Instances)
        candidates = inputs["objectness"].records(Candidates)
        blank = np.zeros(frames.shape, np.float32)
        for index, frame in enumerate(frames):
            pixel_map = blank if settings.use == "only" else _pixel_map(inputs, index)
            evidence = pixel_map, proposals[index], candidates[index]
            yield index, {"mask": selector.step(*evidence, partial(outline, frame))}

    return work


def _streams_alone(sequence: VideoSequence, inputs: Inputs) -> Entries:
    for index in range(len(sequence.frames)):
        yield index, {"mask": binarise(_pixel_map(inputs, index))}


def _pixel_map(inputs: Inputs, index: int) -> Heatmap:
    return inputs["streams"].read(index, "probability") / np.float32(255)


def _outliner(task: Task, settings: InstanceSettings) -> Callable[[Frame, Instances], Mask]:
    if not task.models:
        return lambda frame, parts: parts.union()
    # Imported here, so that the rows with no close-up do not wait for torch.
    from vosflow.models.close_up import close_up_mask
    from vosflow.models.sam import BoxSegmenter, Sam

    (folder,) = task.models.values()
    segmenter = BoxSegmenter(Sam(folder, task.runtime), settings.close_up.size)
    return partial(close_up_mask, segmenter=segmenter)
