"""Not a stage: the appearance network that a task names, for the several stages that load it."""

from vosflow.models.appearance import Decoder, SmallDecoder
from vosflow.models.deeplab import load_deeplab
from vosflow.models.encoder import DinoEncoder, Encoder
from vosflow.pipeline.task import Task


def load_dino(task: Task) -> DinoEncoder:
    names = task.settings["appearance"]
    return DinoEncoder(task.models[names["encoder"]], task.models[names["stem"]], task.runtime)


def load_network(task: Task) -> tuple[Encoder, Decoder]:
    """The decoder is as it is before any training of ours."""
    if task.exported:
        return load_deeplab(task.exported, task.runtime)
    encoder = load_dino(task)
    return encoder, SmallDecoder(*encoder.channels, task.settings["appearance"]["width"])
