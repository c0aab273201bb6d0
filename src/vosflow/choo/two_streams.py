"""The two streams and their fusion, which give each pixel's probability of being foreground."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from vosflow.arrays import Flow
from vosflow.choo.motion_stream import AT_REST, FLOW_CHANNELS, STRIDE, MotionStream, States
from vosflow.geometry import Shape, fit, resize_flow
from vosflow.models.appearance import Decoder, upsample
from vosflow.models.encoder import Features
from vosflow.models.runtime import Runtime
from vosflow.motion import camera_flow
from vosflow.settings.choo import StreamSettings
from vosflow.streaming import batched

STILL = 0.05
"""In pixels. Flow that never exceeds this is rounding error, which must not be scaled up to 1."""


class StreamInputs(NamedTuple):
    """Each is (frames, channels, height, width), on its own grid. Unused features are empty."""

    flow: Tensor
    detail: Tensor
    context: Tensor


class TwoStreams(nn.Module):
    def __init__(self, settings: StreamSettings, decoder: Decoder | None) -> None:
        """`decoder` is the appearance stream, or None without one."""
        super().__init__()
        self.settings, self.decoder = settings, decoder
        if settings.motion:
            self.motion = MotionStream(settings.motion_stream)
            width = self.motion.output_width + FLOW_CHANNELS
            self.motion_classifier = nn.Conv2d(width, 1, 1)
            if decoder and settings.fusion == "full":
                self.fusion = nn.Conv2d(width, 1, 1)
            elif decoder:
                self.fusion = nn.Conv2d(self.motion.bottleneck_width, decoder.width, 1)

    def forward(
        self, inputs: StreamInputs, states: States, batch: int
    ) -> tuple[dict[str, Tensor], States]:
        """Give logits on the flow's grid, by output, and the states for the next chunk.

        The last output is the network's answer. With both streams, the motion stream has one of its
        own too. Without a loss on that, it would learn little beside a pretrained stream.
        """
        flow, features, logits = normalise(inputs.flow), Features(*inputs[1:]), {}
        if self.settings.motion:
            moving = self.motion(flow, states, batch)
            motion, states = torch.cat([moving.output, flow], dim=1), moving.states
            logits["motion"] = self.motion_classifier(motion)
        if decoder := self.decoder:
            # A 1×1 convolution of concatenated maps is the sum of one convolution of each, and
            # commutes with bilinear resizing. So wide maps are never resized or copied.
            context = decoder.context(features.context)
            if self.settings.motion and self.settings.fusion == "encoder":
                added = self.fusion(moving.bottleneck)
                context = context + interpolate(added, context.shape[2:], mode="area")
            decoded = decoder.classifier(decoder.refine(context, features.detail))
            answer = upsample(decoded, flow.shape[2:])
            if self.settings.motion and self.settings.fusion == "full":
                answer = answer + self.fusion(motion)
            logits["fusion" if self.settings.motion else "appearance"] = answer
        return logits, states


def normalise(flow: Tensor) -> Tensor:
    """Divide each frame's flow by its largest magnitude."""
    largest = flow.square().sum(1, keepdim=True).amax((2, 3), keepdim=True).sqrt()
    return flow / largest.clamp(min=STILL)


def network_shape(shape: Shape, size: int) -> tuple[int, int]:
    """376×208 for 854×480 frames, at the paper's size."""
    return fit(shape, size, multiple=STRIDE)


def flow_input(flow: Flow, shape: Shape, remove_camera: bool) -> Tensor:
    """(1, 2, height, width) at this shape, in its pixels."""
    flow = resize_flow(flow, shape)
    if remove_camera:
        flow = flow - camera_flow(flow)
    return torch.tensor(flow)[None].permute(0, 3, 1, 2)


def join(parts: Iterable[StreamInputs], runtime: Runtime) -> StreamInputs:
    """Stack frames on the device, in the layout and precision that convolutions are fastest in."""
    return StreamInputs(
        *(
            torch.cat(maps).to(runtime.device, runtime.dtype, memory_format=torch.channels_last)
            for maps in zip(*parts, strict=True)
        )
    )


@torch.no_grad()
def run_in_chunks(
    network: TwoStreams, frames: Iterable[StreamInputs], chunk: int, runtime: Runtime
) -> Iterator[dict[str, Tensor]]:
    """Yield each frame's (1, 1, height, width) logits, by output. One chunk is held at a time."""
    states = AT_REST
    for parts in batched(frames, chunk):
        inputs = join(parts, runtime)
        with runtime.autocast():
            logits, states = network(inputs, states, batch=1)
        for index in range(len(parts)):
            yield {name: maps[index, None].float() for name, maps in logits.items()}
