"""Not a stage: the appearance encoder, for the several stages that load it."""

from vosflow.models.encoder import Encoder
from vosflow.pipeline.task import Task


def load_encoder(task: Task) -> Encoder:
    names = task.settings["appearance"]
    return Encoder(task.models[names["encoder"]], task.models[names["stem"]], task.runtime)
