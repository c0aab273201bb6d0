"""Frozen linear layers in 8-bit integers, which a CPU without bfloat16 runs twice as fast."""

import math

import cv2
import torch
from torch import Tensor, nn

from vosflow.models.runtime import OneDnnLinear

LARGEST_WEIGHT = 64
"""AVX2 adds two products in 16 bits, which a larger weight times an input of 255 would overflow."""

TINY = 1e-12


def quantise(model: nn.Module) -> None:
    """Change a frozen model in place, if it runs in float32 on an x86 CPU."""
    for name, layer in list(model.named_modules()):
        if isinstance(layer, OneDnnLinear) and layer.dtype == torch.float32:
            model.set_submodule(name, Int8Linear(layer.weight, layer.bias))


def is_quantised(model: nn.Module) -> bool:
    return any(isinstance(layer, Int8Linear) for layer in model.modules())


class Int8Linear(nn.Module):
    """Each output has its own scale. The input's is found on each call, with no calibration."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.bias, self.scales = bias, weight.abs().amax(1).clamp(min=TINY) / LARGEST_WEIGHT
        levels = (weight / self.scales[:, None]).round_().to(torch.int8)
        self.packed_weight = torch.ops.onednn.qlinear_prepack(levels, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.int64)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        low, high = map(float, rows.aminmax())
        # The range holds 0 at a whole level, and one level is spare for that.
        scale = max(max(high, 0) - min(low, 0), TINY) / 254
        zero = math.ceil(-min(low, 0) / scale)
        # It scales, rounds and casts in one pass. No value is negative by then.
        levels = torch.from_numpy(cv2.convertScaleAbs(rows.numpy(), alpha=1 / scale, beta=zero))
        outputs = torch.ops.onednn.qlinear_pointwise(
            *(levels, scale, zero),
            *(self.packed_weight, self.scales, self.zeros, self.bias),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return outputs.unflatten(0, inputs.shape[:-1])
