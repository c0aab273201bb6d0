"""The networks that a task names, for the several stages that run or train them."""

from collections.abc import Iterator

import torch
from torch import Tensor

from vosflow.choo.two_streams import (
    StreamInputs,
    TwoStreams,
    flow_input,
    network_shape,
)
from vosflow.data.images import Frames
from vosflow.errors import VosflowError
from vosflow.models.appearance import Decoder, SmallDecoder
from vosflow.models.deeplab import load_deeplab
from vosflow.models.device import batch_size
from vosflow.models.encoder import DinoEncoder, Encoder
from vosflow.models.storage import load_weights
from vosflow.pipeline.task import Inputs, Task
from vosflow.plugins import load_plugin
from vosflow.settings.choo import StreamSettings
from vosflow.streaming import batched
from vosflow.weights import file_name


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


class Streams:
    """A task's network, and what turns a sequence into its inputs."""

    def __init__(self, task: Task) -> None:
        self.settings = settings = StreamSettings(**task.settings["streams"])
        self.encoder, decoder = None, None
        if settings.appearance:
            self.encoder, decoder = load_network(task)
            task.runtime.freeze(self.encoder)
        self.network = TwoStreams(settings, decoder)
        if task.weights:
            is_decoder = task.weights.name == file_name("appearance")
            load_weights(decoder if decoder and is_decoder else self.network, task.weights)

    @torch.no_grad()
    def inputs(self, frames: Frames, inputs: Inputs, size: int) -> Iterator[StreamInputs]:
        shape = network_shape(frames.shape, size)
        for index, features in enumerate(self._features(frames)):
            flow = torch.zeros(1, 2, *shape)
            if self.settings.motion:
                estimate = inputs["flow"].read(index, "flow")
                flow = flow_input(estimate, shape, self.settings.remove_camera)
            yield StreamInputs(flow, *features)

    def _features(self, frames: Frames) -> Iterator[tuple[Tensor, ...]]:
        if not self.encoder:
            yield from [(torch.empty(1, 0, 1, 1),) * 2] * len(frames)
            return
        for batch in batched(frames, batch_size(self.encoder.runtime.device)):
            features = self.encoder(batch, self.settings.patches)
            yield from zip(*(maps.split(1) for maps in features), strict=True)
