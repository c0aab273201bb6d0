"""The precision that suits a device."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from vosflow.models.device import device_name

Model = TypeVar("Model", bound=nn.Module)


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype
    """The precision of frozen models. The weights that we train stay in float32."""

    @classmethod
    def on(cls, device: torch.device) -> "Runtime":
        """Use bfloat16 only where the hardware has it: emulated, it is slower than float32."""
        if device.type == "cuda":
            has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
        return cls(device, torch.bfloat16 if has_bfloat16 else torch.float32)

    def __str__(self) -> str:
        return f"{device_name(self.device)} in {str(self.dtype).removeprefix('torch.')}"

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def freeze(self, model: Model) -> Model:
        """Ready a pretrained model for inference."""
        model.eval().requires_grad_(False).to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
        if self.device.type == "cpu" and on_x86:
            for name, layer in list(model.named_modules()):
                if type(layer) is nn.Linear:
                    model.set_submodule(name, OneDnnLinear(layer, self.dtype))
        return model


class OneDnnLinear(nn.Module):
    """A frozen linear layer on oneDNN, with its weights cast and packed once.

    Autocast would cast them on every call, and in float32 torch's default, MKL, is much slower on
    AMD CPUs.
    """

    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight, self.bias, self.dtype = layer.weight, layer.bias, dtype
        self.packed_weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.to(dtype))

    def forward(self, inputs: Tensor) -> Tensor:
        if self.dtype != torch.float32 and not torch.is_autocast_enabled("cpu"):
            return linear(inputs, self.weight, self.bias)
        return torch.ops.mkldnn._linear_pointwise(
            inputs.to(self.dtype), self.packed_weight, self.bias, "none", [], ""
        )
