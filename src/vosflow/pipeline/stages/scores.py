"""Writes `values` for each scored frame: its J, its F and, where T counts, its T."""

import numpy as np

from vosflow.data.archive import Archive
from vosflow.data.sequence import VideoSequence
from vosflow.metrics.summary import (
    METRICS,
    Scores,
    score_sequence,
    scored_frames,
    summarise_sequence,
)
from vosflow.pipeline.task import Entries, Inputs, Task, Worker


def prepare(task: Task) -> Worker:
    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        if not sequence.can_be_scored:
            return []
        per_frame = score_sequence(sequence, inputs["masks"].series("mask").__getitem__)
        rows = np.column_stack([per_frame[name] for name in METRICS if name in per_frame])
        return zip(scored_frames(sequence), ({"values": row} for row in rows), strict=True)

    return work


def summarise(archive: Archive) -> Scores:
    rows = np.array([archive.read(index, "values") for index in archive.indices])
    return summarise_sequence(dict(zip(METRICS, rows.T, strict=False)))
