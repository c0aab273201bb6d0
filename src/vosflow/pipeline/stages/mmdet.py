"""Writes what the stage `proposals` does, with a Mask R-CNN."""

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.device import batch_size
from vosflow.models.openmmlab.mask_rcnn import MaskRcnn
from vosflow.models.storage import load_weights
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.openmmlab import DetectorSettings
from vosflow.streaming import in_batches


def prepare(task: Task) -> Worker:
    settings = DetectorSettings(**task.settings["detector"])
    detector = MaskRcnn(settings, task.models[settings.checkpoint], task.device)
    if task.weights:
        load_weights(detector.model, task.weights)

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        found = in_batches(detector, Frames(sequence.frames), batch_size(task.device))
        return enumerate(map(vars, found))

    return work
