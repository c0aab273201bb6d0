"""Writes the fields of `Instances`: `masks`, `boxes`, `scores` and `classes`."""

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.detector import Detector
from vosflow.models.proposals import propose
from vosflow.models.sam import BoxSegmenter
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings import ProposalSettings


def prepare(task: Task) -> Worker:
    settings = ProposalSettings(**task.settings["proposals"])
    detector = Detector(task.models[settings.detector], settings.detector_size, task.runtime)
    segmenter = BoxSegmenter(task.models[settings.segmenter], settings.segmenter_size, task.runtime)

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        motion = inputs["motion"].series("mask")
        for index, frame in enumerate(Frames(sequence.frames)):
            yield index, vars(propose(frame, motion[index], detector, segmenter, settings))

    return work
