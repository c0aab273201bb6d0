"""Writes the fields of `Instances`: `masks`, `boxes`, `scores` and `classes`."""

from collections.abc import Iterator

from vosflow.arrays import Frame, Mask
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.instances import Instances
from vosflow.models.detector import Detector
from vosflow.models.device import batch_size
from vosflow.models.proposals import propose
from vosflow.models.sam import BoxSegmenter, Sam
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.shared import ProposalSettings
from vosflow.streaming import in_batches


def prepare(task: Task) -> Worker:
    settings = ProposalSettings(**task.settings["proposals"])
    detector = Detector(task.models[settings.detector], settings.detector_size, task.runtime)
    sam = Sam(task.models[settings.segmenter], task.runtime)
    segmenter = BoxSegmenter(sam, settings.segmenter_size)

    def run(batch: list[tuple[Frame, Mask]]) -> Iterator[Instances]:
        frames, motion = zip(*batch, strict=True)
        return propose(frames, motion, detector, segmenter, settings)

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        evidence = zip(Frames(sequence.frames), inputs["motion"].series("mask"), strict=True)
        return enumerate(map(vars, in_batches(run, evidence, batch_size(task.device))))

    return work
