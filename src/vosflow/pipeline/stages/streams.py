"""Writes `probability`: Choo's pixel map, in 255ths."""

from collections.abc import Iterator

import torch
from torch import Tensor

from vosflow.choo.two_streams import Inputs as StreamInputs
from vosflow.choo.two_streams import TwoStreams, flow_input, network_shape, run_in_chunks
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.appearance import upsample
from vosflow.models.device import batch_size
from vosflow.models.storage import load_weights
from vosflow.pipeline.stages.appearance_network import load_network
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.choo import StreamSettings
from vosflow.streaming import batched
from vosflow.weights import file_name, read_card

APPEARANCE_SIZE = 376
"""The grid for the appearance network alone, which was trained at every size."""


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


def prepare(task: Task) -> Worker:
    streams = Streams(task)
    network = task.runtime.freeze(streams.network)
    assert task.weights is not None
    # Objects must look as large to the motion stream as they did when it was trained.
    phases = read_card(task.weights).settings.get("phases")

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames = Frames(sequence.frames)
        prepared = streams.inputs(frames, inputs, phases[-1]["size"] if phases else APPEARANCE_SIZE)
        outputs = run_in_chunks(network, prepared, streams.settings.chunk, task.runtime)
        for index, logits in enumerate(outputs):
            *_, answer = logits.values()
            levels = 255 * upsample(answer, frames.shape)[0, 0].sigmoid()
            yield index, {"probability": levels.round().byte().cpu().numpy()}

    return work
