"""DeepLabv3+ as the appearance network. Its layers have the names of mmsegmentation's weights."""

from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torchvision.models.resnet import Bottleneck, ResNet
from typing_extensions import Self

from vosflow.arrays import Frame
from vosflow.models.appearance import Decoder, upsample
from vosflow.models.encoder import Encoder, Features
from vosflow.models.runtime import Runtime
from vosflow.models.storage import load_weights

PIXELS_PER_PATCH = 14
"""So that `patches` means the same input size as for DINOv2. 450 is about Choo's 376×208."""

DETAIL, CONTEXT, WIDTH, NARROWED_DETAIL, CLASSES = 256, 2048, 512, 48, 21
ATROUS_RATES = (12, 24, 36)


def load_deeplab(path: Path, runtime: Runtime) -> tuple[Encoder, Decoder]:
    """The decoder starts as PASCAL VOC's, with the 20 classes merged into one."""
    blocks = {name.split(".")[2] for name in load_file(path) if name.startswith("encoder.layer3.")}
    encoder, decoder = DeepLabEncoder(len(blocks), runtime), DeepLabDecoder()
    load_weights(nn.ModuleDict({"encoder": encoder, "decoder": decoder}).eval(), path)
    return encoder, decoder


def _convolution(
    inputs: int, outputs: int, side: int, rate: int = 1, stride: int = 1, groups: int = 1
) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, side, stride, side // 2 * rate, rate, groups, bias=False)
    return nn.Sequential(OrderedDict(conv=conv, bn=nn.BatchNorm2d(outputs), relu=nn.ReLU()))


def _separable(inputs: int, rate: int = 1) -> nn.Sequential:
    depthwise = _convolution(inputs, inputs, 3, rate, groups=inputs)
    pointwise = _convolution(inputs, WIDTH, 1)
    return nn.Sequential(OrderedDict(depthwise_conv=depthwise, pointwise_conv=pointwise))


class DeepLabEncoder(Encoder):
    """A ResNet with a stem of three convolutions, dilated so that its stride is 8."""

    channels = DETAIL, CONTEXT

    def __init__(self, third_stage_blocks: int, runtime: Runtime) -> None:
        super().__init__(runtime)
        blocks = [3, 4, third_stage_blocks, 3]
        resnet = ResNet(Bottleneck, blocks, replace_stride_with_dilation=[False, True, True])
        stem = _convolution(3, 32, 3, stride=2), _convolution(32, 32, 3), _convolution(32, 64, 3)
        self.stem = nn.Sequential(*(layer for part in stem for layer in part), resnet.maxpool)
        self.layer1, self.layer2 = resnet.layer1, resnet.layer2
        self.layer3, self.layer4 = resnet.layer3, resnet.layer4

    def forward(self, images: Sequence[Frame], patches: int) -> Features:
        with self.runtime.autocast():
            detail = self.layer1(self.stem(self.batch(images, patches, PIXELS_PER_PATCH)))
            context = self.layer4(self.layer3(self.layer2(detail)))
        return Features(detail.float(), context.float())


class Context(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pool = nn.Sequential(nn.AdaptiveAvgPool2d(1), _convolution(CONTEXT, WIDTH, 1))
        atrous = [_separable(CONTEXT, rate) for rate in ATROUS_RATES]
        self.pyramid = nn.ModuleList([_convolution(CONTEXT, WIDTH, 1), *atrous])
        self.bottleneck = _convolution((len(self.pyramid) + 1) * WIDTH, WIDTH, 3)

    def forward(self, maps: Tensor) -> Tensor:
        outputs = [branch(maps) for branch in self.pyramid]
        return self.bottleneck(torch.cat([self.pool(maps).expand_as(outputs[0]), *outputs], dim=1))


class Fusion(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.detail = _convolution(DETAIL, NARROWED_DETAIL, 1)
        self.fuse = nn.Sequential(_separable(WIDTH + NARROWED_DETAIL), _separable(WIDTH))

    def forward(self, bottleneck: Tensor, detail: Tensor) -> Tensor:
        context = upsample(bottleneck, detail.shape[2:])
        return self.fuse(torch.cat([context, self.detail(detail)], dim=1))


class MergedClasses(nn.Conv2d):
    """The logit of any class against the background."""

    def forward(self, maps: Tensor) -> Tensor:
        logits = super().forward(maps).float()
        return logits[:, 1:].logsumexp(1, keepdim=True) - logits[:, :1]


class DeepLabDecoder(Decoder):
    width = WIDTH

    def __init__(self) -> None:
        super().__init__()
        self.context, self.fuse = Context(), Fusion()
        self.classifier = MergedClasses(WIDTH, CLASSES, 1)

    def refine(self, bottleneck: Tensor, detail: Tensor) -> Tensor:
        return self.fuse(bottleneck, detail)

    def train(self, mode: bool = True) -> Self:
        """Batch norm keeps PASCAL's statistics, as our batches are too small to give better."""
        return super().train(False)
