"""FlowNetC's correlation layer for CPUs. mmcv has only a CUDA kernel."""

from itertools import product

import torch
from torch import Tensor, nn
from torch.nn.functional import pad


class Correlation(nn.Module):
    """The same as mmcv's with a kernel of one pixel, a stride of one and no padding."""

    def __init__(self, max_displacement: int, dilation: int) -> None:
        super().__init__()
        self.reach, self.dilation = max_displacement * dilation, dilation

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """Give (batch, displacements, height, width), with the vertical displacement outermost."""
        height, width = first.shape[2:]
        padded, offsets = pad(second, [self.reach] * 4), range(0, 2 * self.reach + 1, self.dilation)
        shifted = (padded[..., y : y + height, x : x + width] for y, x in product(offsets, offsets))
        return torch.stack([(first * other).sum(1) for other in shifted], dim=1)
