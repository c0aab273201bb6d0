"""The motion stream: Algorithm 1, run a layer at a time over a whole chunk."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from vosflow.choo.layers import ConvGRU, PlainConv, State
from vosflow.settings.choo import MotionStreamSettings

FLOW_CHANNELS = 2
LEVELS = 5
MIDDLE = LEVELS // 2
STRIDE = 8
"""Of the innermost level. The flow's height and width must be multiples of it."""

States = tuple[State, ...]
AT_REST: States = (None,) * LEVELS


class MotionFeatures(NamedTuple):
    """The maps are (time × batch, channels, height, width), with time outermost."""

    output: Tensor
    bottleneck: Tensor
    states: States
    """What the next chunk starts from."""


class Hourglass(nn.Module):
    """Algorithm 1's MultiScaleGRU."""

    def __init__(self, inputs: int, settings: MotionStreamSettings) -> None:
        super().__init__()
        outer, inner, middle = settings.widths
        shapes = [
            (inputs, outer),
            (outer, inner),
            (inner, middle),
            (middle, inner),
            (2 * inner, outer),
        ]
        self.layers = nn.ModuleList()
        for level, shape in enumerate(shapes):
            sizes = *shape, settings.kernel, 2 if level <= MIDDLE else 0.5
            is_recurrent = 2 * abs(level - MIDDLE) < settings.grus
            is_3d = settings.convolution == "3d"
            self.layers.append(ConvGRU(*sizes) if is_recurrent else PlainConv(*sizes, is_3d))
        self.enlarge = nn.ConvTranspose2d(2 * outer, settings.output_width, 4, stride=2, padding=1)

    def forward(self, maps: Tensor, states: States, batch: int) -> MotionFeatures:
        outputs: list[Tensor] = []
        last_states = []
        for level, (layer, state) in enumerate(zip(self.layers, states, strict=True)):
            maps, state = layer(maps, state, batch)
            outputs.append(maps)
            last_states.append(state)
            if level > MIDDLE:
                maps = torch.cat([maps, outputs[LEVELS - 1 - level]], dim=1)
        return MotionFeatures(self.enlarge(maps), outputs[MIDDLE], tuple(last_states))


class MotionStream(nn.Module):
    """Algorithm 1's CascadedBidirectionalGRU, and the variants of Tables I and II."""

    def __init__(self, settings: MotionStreamSettings) -> None:
        super().__init__()
        self.settings = settings
        self.forwards = Hourglass(FLOW_CHANNELS, settings)
        self.is_cascaded = settings.direction == "cascaded"
        if settings.direction != "forward":
            inputs = FLOW_CHANNELS + settings.output_width * self.is_cascaded
            self.backwards = Hourglass(inputs, settings)
        directions = 1 if settings.direction == "forward" else 2
        self.output_width = directions * settings.output_width
        self.bottleneck_width = directions * settings.widths[-1]

    def forward(self, flow: Tensor, states: States, batch: int) -> MotionFeatures:
        ahead = self.forwards(flow, states, batch)
        carried = ahead.states if self.settings.stateful else AT_REST
        if self.settings.direction == "forward":
            return ahead._replace(states=carried)
        inputs = torch.cat([ahead.output, flow], dim=1) if self.is_cascaded else flow
        start = carried if self.is_cascaded else AT_REST
        back = self.backwards(reverse(inputs, batch), start, batch)
        return MotionFeatures(
            torch.cat([ahead.output, reverse(back.output, batch)], dim=1),
            torch.cat([ahead.bottleneck, reverse(back.bottleneck, batch)], dim=1),
            carried,
        )

    @torch.no_grad()
    def states_after(self, flow: Tensor, batch: int) -> States:
        """What a chunk would hand on, at half the cost of running it."""
        if not (len(flow) and self.settings.stateful and self.settings.grus):
            return AT_REST
        return self.forwards(flow, AT_REST, batch).states


def reverse(chunk: Tensor, batch: int) -> Tensor:
    return torch.cat(chunk.split(batch)[::-1])
