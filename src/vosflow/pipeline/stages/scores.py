"""Writes one entry: `frames`, the indices that are scored, and each measure's value on them.

`first_J` is the J of frame 0, which DAVIS does not score and Wang's Table 4 reports.
"""

import numpy as np

from vosflow.arrays import Mask
from vosflow.data.annotated import mask_shape, read_truth
from vosflow.data.archive import Arrays
from vosflow.data.sequence import VideoSequence
from vosflow.geometry import resize_mask
from vosflow.metrics import Scores
from vosflow.metrics.region import region_similarity
from vosflow.metrics.summary import score_sequence, summarise_sequence
from vosflow.pipeline.task import Entries, Inputs, Task, Worker


def prepare(task: Task) -> Worker:
    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        if not sequence.scored:
            return []
        masks, first = inputs["masks"], sequence.annotations.get(0)

        def prediction(index: int) -> Mask:
            mask = masks.read(index, "mask")
            return resize_mask(mask, sequence.full_shape or mask.shape)

        values = score_sequence(sequence, prediction)
        if 0 in masks.indices and first and first.is_file():
            truth = read_truth(sequence, 0, mask_shape(sequence))
            values["first_J"] = np.array(region_similarity(prediction(0), truth))
        return [(0, {"frames": np.array(sequence.scored), **values})]

    return work


def summarise(values: Arrays) -> Scores:
    first = float(values["first_J"]) if "first_J" in values else None
    return summarise_sequence(values) | {"first_J": first}
