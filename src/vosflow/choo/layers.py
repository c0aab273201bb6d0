"""The layers of the motion stream: the ConvGRU of Eq. 1 to 4, and its stand-in in ablations.

A layer takes a whole chunk, as (time × batch, channels, height, width) with time outermost, and the
state that the chunk starts from. It gives its outputs in the same form, and its last state.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

State = Tensor | None
"""None stands for zeros, and for the state of a layer that has none."""


class AxisConv(nn.Conv2d):
    """1×k or k×1, with a stride along that axis. One of a half stands for bilinear upsampling.

    Upsampling along one axis commutes with a convolution along the other. So each axis waits for
    its own, and the first and wider of a pair runs on half the pixels.
    """

    def __init__(
        self, inputs: int, outputs: int, kernel: int, stride: float, along_rows: bool, groups: int
    ) -> None:
        def on_axis(value: int, other: int = 1) -> tuple[int, int]:
            return (other, value) if along_rows else (value, other)

        shape = on_axis(kernel), on_axis(max(int(stride), 1)), on_axis(kernel // 2, 0)
        super().__init__(inputs, outputs, *shape, groups=groups, bias=False)
        self.upsampling = on_axis(2) if stride < 1 else None

    def forward(self, maps: Tensor) -> Tensor:
        if self.upsampling:
            maps = interpolate(maps, scale_factor=self.upsampling, mode="bilinear")
        return super().forward(maps)


class AsymmetricConv(nn.Module):
    """Eq. 1 and 3: 1×k then k×1, beside k×1 then 1×k, concatenated and layer-normalised.

    It serves several gates at once, each with its own weights and its own normalisation.
    """

    def __init__(
        self, inputs: int, width: int, kernel: int, stride: float = 1, gates: int = 1
    ) -> None:
        super().__init__()
        self.gates, half = gates, gates * width // 2
        self.branches = nn.ModuleList(
            nn.Sequential(
                AxisConv(inputs, half, kernel, stride, rows_first, groups=1),
                AxisConv(half, half, kernel, stride, not rows_first, groups=gates),
            )
            for rows_first in (True, False)
        )
        self.norm = nn.GroupNorm(gates, gates * width)

    def forward(self, maps: Tensor) -> Tensor:
        # With the channels last, each gate's halves are joined in one contiguous pass.
        halves = [b(maps).movedim(1, -1).unflatten(-1, (self.gates, -1)) for b in self.branches]
        return self.norm(torch.cat(halves, dim=-1).flatten(-2).movedim(-1, 1))


class ConvGRU(nn.Module):
    def __init__(self, inputs: int, width: int, kernel: int, stride: float) -> None:
        super().__init__()
        self.width = width
        self.from_input = AsymmetricConv(inputs, width, kernel, stride, gates=3)
        self.from_state = AsymmetricConv(width, width, kernel, gates=2)
        self.from_reset_state = AsymmetricConv(width, width, kernel)

    def forward(self, chunk: Tensor, state: State, batch: int) -> tuple[Tensor, State]:
        # The input's terms do not depend on the state, so one call covers every frame.
        outputs = []
        for terms in self.from_input(chunk).split(batch):
            gates, candidate = terms.split([2 * self.width, self.width], dim=1)
            state = self.step(
                gates, candidate, torch.zeros_like(candidate) if state is None else state
            )
            outputs.append(state)
        return torch.cat(outputs), state

    def step(self, input_gates: Tensor, input_candidate: Tensor, state: Tensor) -> Tensor:
        """Eq. 2 and 4."""
        reset, update = (input_gates + self.from_state(state)).sigmoid().chunk(2, dim=1)
        candidate = (input_candidate + self.from_reset_state(reset * state)).tanh()
        return torch.lerp(candidate, state, update)


class PlainConv(nn.Module):
    """A convolution of a ConvGRU's width and reach, over one frame or over three."""

    def __init__(self, inputs: int, width: int, kernel: int, stride: float, is_3d: bool) -> None:
        super().__init__()
        self.is_3d = is_3d
        self.conv = AsymmetricConv(3 * inputs if is_3d else inputs, width, kernel, stride)

    def forward(self, chunk: Tensor, state: State, batch: int) -> tuple[Tensor, State]:
        if self.is_3d:
            padded = torch.cat([chunk[:batch], chunk, chunk[-batch:]])
            chunk = torch.cat([padded[: -2 * batch], chunk, padded[2 * batch :]], dim=1)
        return self.conv(chunk).relu(), None
