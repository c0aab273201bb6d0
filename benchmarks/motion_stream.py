"""Choo's motion stream at the paper's size, beside a plain float32 transcription of Algorithm 1."""

import copy

import torch
from algorithm_1 import algorithm_1
from timing import seconds_of, show
from torch import Tensor

from vosflow.choo.motion_stream import AT_REST, MotionStream
from vosflow.models.device import choose_device
from vosflow.models.runtime import Runtime
from vosflow.settings.loading import load_settings

SHAPE = 208, 376


def main() -> None:
    settings, runtime = load_settings().streams, Runtime.on(choose_device("cpu"))
    plain_network, flow = (
        MotionStream(settings.motion_stream),
        torch.randn(settings.chunk, 2, *SHAPE),
    )
    network = copy.deepcopy(plain_network).to(memory_format=torch.channels_last)

    def plain() -> Tensor:
        return torch.cat(algorithm_1(plain_network, list(flow.split(1)), AT_REST)[0])

    def ours() -> Tensor:
        with runtime.autocast():
            inputs = flow.to(runtime.dtype, memory_format=torch.channels_last)
            return network(inputs, AT_REST, batch=1).output

    times = {
        "With gradients": [seconds_of(lambda r=r: r().mean().backward(), 2) for r in (plain, ours)],
        "Without": [seconds_of(torch.no_grad()(run), 2) for run in (plain, ours)],
    }
    rows = [[name, a / len(flow), b / len(flow), a / b] for name, (a, b) in times.items()]
    headers = ["Both directions", "Plain, s a frame", "Ours", "Times faster"]
    show(headers, rows, f"A chunk of {len(flow)} frames, ours in {runtime.dtype}.")


if __name__ == "__main__":
    main()
