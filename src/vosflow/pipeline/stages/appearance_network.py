"""Not a stage: the appearance network that a task names, for the several stages that load it."""

from vosflow.errors import VosflowError
from vosflow.models.appearance import Decoder, SmallDecoder
from vosflow.models.deeplab import load_deeplab
from vosflow.models.encoder import DinoEncoder, Encoder
from vosflow.pipeline.task import Task
from vosflow.plugins import load_plugin


def load_dino(task: Task) -> DinoEncoder:
    names = task.settings["appearance"]
    return DinoEncoder(task.models[names["encoder"]], task.models[names["stem"]], task.runtime)


def load_network(task: Task) -> tuple[Encoder, Decoder]:
    """The decoder is as it is before any training of ours."""
    if task.exported:
        return load_deeplab(task.exported, task.runtime)
    own = task.settings["appearance"].get("plugin")
    encoder = _load_own(own, task) if own else load_dino(task)
    return encoder, SmallDecoder(*encoder.channels, task.settings["appearance"]["width"])


def _load_own(name: str, task: Task) -> Encoder:
    encoder = load_plugin(name)(task.runtime)
    if not isinstance(encoder, Encoder) or not hasattr(encoder, "channels"):
        raise VosflowError(
            f"{name} must subclass vosflow.models.encoder.Encoder, and set channels."
        )
    return encoder
