"""Device and precision, chosen from the hardware."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import torch
from torch import Tensor, nn

from vosflow.errors import VosflowError
from vosflow.provenance import processor

Model = TypeVar("Model", bound=nn.Module)


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype
    """The precision of frozen models. What we train stays in float32."""

    @classmethod
    def detect(cls, device: str = "auto") -> Self:
        """Use bfloat16 only where the hardware has it: emulated, it is slower than float32."""
        if device == "cuda" and not torch.cuda.is_available():
            raise VosflowError("device=cuda, but torch finds no GPU. Set device=cpu or auto.")
        if device != "cpu" and torch.cuda.is_available():
            device, has_bfloat16 = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            device, has_bfloat16 = "cpu", torch.cpu._is_avx512_bf16_supported()
        return cls(torch.device(device), torch.bfloat16 if has_bfloat16 else torch.float32)

    def __str__(self) -> str:
        name = torch.cuda.get_device_name() if self.device.type == "cuda" else processor()
        return f"{name} in {str(self.dtype).removeprefix('torch.')}"

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def freeze(self, model: Model) -> Model:
        """Ready a pretrained model for inference."""
        model.eval().requires_grad_(False).to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
        if self.device.type == "cpu" and self.dtype == torch.float32 and on_x86:
            for name, layer in list(model.named_modules()):
                if type(layer) is nn.Linear:
                    model.set_submodule(name, OneDnnLinear(layer))
        return model


class OneDnnLinear(nn.Module):
    """A frozen linear layer on oneDNN, as torch's default, MKL, is much slower on AMD CPUs."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.packed_weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        linear = torch.ops.mkldnn._linear_pointwise
        return linear(inputs, self.packed_weight, self.bias, "none", [], "")
