"""The half of the appearance network that we train: a DeepLabv3+ decoder."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from vosflow.geometry import Shape
from vosflow.models.encoder import Features

ATROUS_RATES = (2, 4, 8)
"""Smaller than DeepLab's 6, 12 and 18, as the transformer has already mixed the whole image."""


def upsample(maps: Tensor, shape: Shape) -> Tensor:
    return interpolate(maps, tuple(shape), mode="bilinear")


def pointwise(inputs: int, outputs: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def separable(inputs: int, outputs: int, rate: int = 1) -> nn.Sequential:
    depthwise = nn.Conv2d(inputs, inputs, 3, padding=rate, dilation=rate, groups=inputs, bias=False)
    return nn.Sequential(depthwise, *pointwise(inputs, outputs))


class AtrousPyramid(nn.Module):
    """DeepLab's atrous spatial pyramid pooling."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        atrous = [separable(inputs, width, rate) for rate in ATROUS_RATES]
        self.branches = nn.ModuleList([pointwise(inputs, width), *atrous])
        self.pooled = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(inputs, width, 1), nn.ReLU())
        self.project = pointwise((len(self.branches) + 1) * width, width)

    def forward(self, maps: Tensor) -> Tensor:
        outputs = [branch(maps) for branch in self.branches]
        return self.project(torch.cat([*outputs, self.pooled(maps).expand_as(outputs[0])], dim=1))


class Decoder(nn.Module):
    """DeepLabv3+ after its backbone: `context` makes the bottleneck, and `refine` adds detail."""

    width: int
    context: nn.Module
    classifier: nn.Conv2d

    def forward(self, features: Features) -> Tensor:
        """Give (batch, width, height, width) on the detail's grid, for `classifier` to read."""
        return self.refine(self.context(features.context), features.detail)

    def refine(self, bottleneck: Tensor, detail: Tensor) -> Tensor:
        raise NotImplementedError


class SmallDecoder(Decoder):
    """The portable one, for DINOv2."""

    def __init__(self, detail_channels: int, context_channels: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.context = nn.Sequential(
            # With so few training objects, the decoder would otherwise learn them by heart.
            nn.Dropout2d(0.2),
            pointwise(context_channels, 2 * width),
            AtrousPyramid(2 * width, width),
        )
        self.detail = pointwise(detail_channels, width // 2)
        self.fuse = nn.Sequential(separable(width + width // 2, width), separable(width, width))
        self.classifier = nn.Conv2d(width, 1, 1)

    def refine(self, bottleneck: Tensor, detail: Tensor) -> Tensor:
        context = upsample(bottleneck, detail.shape[2:])
        return self.fuse(torch.cat([context, self.detail(detail)], dim=1))
