"""Choo's Eq. 1 to 4 and Algorithm 1, transcribed plainly, on the weights of our motion stream.

The tests check our results against it, and motion_stream.py times the two.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import conv2d, interpolate, layer_norm


def equation_1(layer: Any, gate: int, s: Tensor, stride: int = 1) -> Tensor:
    """Also Eq. 3, which differs only in its input."""
    (row_0, column_0), (column_1, row_1), (gain, bias) = (
        [p.chunk(layer.gates)[gate] for p in part.parameters()]
        for part in (*layer.branches, layer.norm)
    )
    assert row_0.shape[2:] == row_1.shape[2:] == (1, 7)
    assert column_0.shape[2:] == column_1.shape[2:] == (7, 1)
    along, down = (None, (1, stride), (0, 3)), (None, (stride, 1), (3, 0))
    first = conv2d(conv2d(s, row_0, *along), column_0, *down)
    second = conv2d(conv2d(s, column_1, *down), row_1, *along)
    both = torch.cat([first, second], dim=1)
    return layer_norm(both, both.shape[1:]) * gain[:, None, None] + bias[:, None, None]


def conv_gru(gru: Any, x: Tensor, h: Tensor | None, stride: int) -> Tensor:
    r_x, z_x, c_x = (equation_1(gru.from_input, gate, x, stride) for gate in range(3))
    h = torch.zeros_like(c_x) if h is None else h
    r = torch.sigmoid(r_x + equation_1(gru.from_state, 0, h))
    z = torch.sigmoid(z_x + equation_1(gru.from_state, 1, h))
    candidate = torch.tanh(c_x + equation_1(gru.from_reset_state, 0, r * h))
    return z * h + (1 - z) * candidate


def multiscale_gru(network: Any, x: Tensor, previous: Any) -> tuple[Tensor, list[Tensor]]:
    h = []
    for level in range(3):
        h.append(x := conv_gru(network.layers[level], x, previous[level], stride=2))
    for level in (3, 4):
        x = interpolate(x, scale_factor=2, mode="bilinear")
        h.append(conv_gru(network.layers[level], x, previous[level], stride=1))
        x = torch.cat([h[level], h[4 - level]], dim=1)
    return network.enlarge(x), h


def algorithm_1(network: Any, flows: list[Tensor], state: Any) -> tuple[list[Tensor], Any]:
    ahead, back = [], []
    for flow in flows:
        output, state = multiscale_gru(network.forwards, flow, state)
        ahead.append(output)
    backward_state = state
    for output, flow in zip(ahead[::-1], flows[::-1], strict=True):
        inputs = torch.cat([output, flow], dim=1)
        output, backward_state = multiscale_gru(network.backwards, inputs, backward_state)
        back.append(output)
    return [torch.cat(pair, dim=1) for pair in zip(ahead, back[::-1], strict=True)], state
