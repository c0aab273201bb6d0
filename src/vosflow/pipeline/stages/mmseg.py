"""Writes `classes`, each pixel's COCO id, for the one frame that adaptation starts from."""

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.instances import Instances
from vosflow.models.openmmlab.deeplab import DeepLab
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.wang.pseudo_truth import first_moving_instances


def prepare(task: Task) -> Worker:
    network = task.settings["deeplab"]
    segment = DeepLab(network["config"], task.models[network["checkpoint"]], task.device)

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        proposals, motion = inputs["proposals"].records(Instances), inputs["motion"].series("mask")
        if found := first_moving_instances(proposals, motion, task.settings["overlap"]):
            index, _ = found
            yield index, {"classes": segment(Frames(sequence.frames)[index])}

    return work
