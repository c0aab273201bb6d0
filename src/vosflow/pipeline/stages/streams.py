"""Writes `probability`: Choo's pixel map, in 255ths."""

from collections.abc import Iterator

import torch

from vosflow.choo.two_streams import Inputs as StreamInputs
from vosflow.choo.two_streams import TwoStreams, flow_input, network_shape, run_in_chunks
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.appearance import Decoder, upsample
from vosflow.models.storage import load_weights
from vosflow.pipeline.stages.encoder import load_encoder
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings import StreamSettings
from vosflow.weights import file_name, read_card

APPEARANCE_SIZE = 376
"""The grid for the appearance network alone, which was trained at every size."""


class Streams:
    """A task's network, and what turns a sequence into its inputs."""

    def __init__(self, task: Task) -> None:
        self.settings = settings = StreamSettings(**task.settings["streams"])
        self.encoder, decoder = None, None
        if settings.appearance:
            self.encoder = task.runtime.freeze(load_encoder(task))
            decoder = Decoder(*self.encoder.channels, task.settings["appearance"]["width"])
        self.network = TwoStreams(settings, decoder)
        if task.weights:
            is_decoder = task.weights.name == file_name("appearance")
            load_weights(decoder if decoder and is_decoder else self.network, task.weights)

    @torch.no_grad()
    def inputs(self, frames: Frames, inputs: Inputs, size: int) -> Iterator[StreamInputs]:
        shape, unused = network_shape(frames.shape, size), torch.empty(1, 0, 1, 1)
        for index in range(len(frames)):
            flow, detail, context = torch.zeros(1, 2, *shape), unused, unused
            if self.settings.motion:
                estimate = inputs["flow"].read(index, "flow")
                flow = flow_input(estimate, shape, self.settings.remove_camera)
            if self.encoder:
                detail, context = self.encoder(frames[index], self.settings.patches)
            yield StreamInputs(flow, detail, context)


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
