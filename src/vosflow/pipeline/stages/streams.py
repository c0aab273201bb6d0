"""Writes `probability`: Choo's pixel map, in 255ths."""

from vosflow.choo.two_streams import run_in_chunks
from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.appearance import upsample
from vosflow.pipeline.networks import Streams
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.weights import read_card

APPEARANCE_SIZE = 376
"""The grid for the appearance network alone, which was trained at every size."""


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
