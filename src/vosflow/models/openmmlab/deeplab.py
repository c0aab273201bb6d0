"""DeepLabv3+ through mmsegmentation: its class maps, and its export for training elsewhere."""

import json
import warnings
from pathlib import Path

import mmseg
import numpy as np
import torch
from mmengine.model import revert_sync_batchnorm
from mmseg.apis import inference_model, init_model
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import interpolate

from vosflow.arrays import Frame
from vosflow.errors import VosflowError
from vosflow.models.classes import PASCAL_AS_COCO
from vosflow.models.openmmlab.loading import config_file, load_checkpoint, to_bgr


class DeepLab:
    def __init__(self, config: str, checkpoint: Path, device: torch.device) -> None:
        model = init_model(config_file(mmseg, config), device=str(device))
        head = model.decode_head
        if not hasattr(head, "sep_bottleneck") or head.num_classes != len(PASCAL_AS_COCO):
            raise VosflowError(f"{config} is not DeepLabv3+ for PASCAL VOC. Name one that is.")
        self.model = revert_sync_batchnorm(model).eval()
        load_checkpoint(self.model, checkpoint)

    def __call__(self, frame: Frame) -> NDArray[np.uint8]:
        """Each pixel's class, as COCO numbers it. The background is 0."""
        labels = inference_model(self.model, to_bgr(frame)).pred_sem_seg.data[0].cpu().numpy()
        return np.array(PASCAL_AS_COCO, np.uint8)[labels]

    @torch.no_grad()
    def export(self, path: Path) -> None:
        """Save the parts as TorchScript, which `vosflow.models.deeplab` can load and train."""
        head, images = self.model.decode_head, torch.zeros(1, 3, 64, 96)
        encoder, context, refine = _Encoder(self.model), _Context(head), _Refine(head)
        detail, deepest = encoder(images)
        examples = {
            "encoder": (encoder, (images,)),
            "context": (context, (deepest,)),
            "refine": (refine, (context(deepest), detail)),
            "classifier": (head.conv_seg, (refine(context(deepest), detail),)),
        }
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", torch.jit.TracerWarning)
            parts = {name: torch.jit.trace(*example) for name, example in examples.items()}
        channels = json.dumps([detail.shape[1], deepest.shape[1]])
        torch.jit.save(torch.jit.script(nn.ModuleDict(parts)), str(path), {"channels": channels})


class _Encoder(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.backbone: nn.Module = model.get_submodule("backbone")

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        stages = self.backbone(images)
        return stages[0], stages[-1]


class _Context(nn.Module):
    """The first half of the head's `forward`, which fusion at the encoder must cut in two."""

    def __init__(self, head: nn.Module) -> None:
        super().__init__()
        self.pool, self.pyramid, self.bottleneck = map(
            head.get_submodule, ("image_pool", "aspp_modules", "bottleneck")
        )

    def forward(self, maps: Tensor) -> Tensor:
        pooled = self.pool(maps).expand(-1, -1, maps.size(2), maps.size(3))
        return self.bottleneck(torch.cat([pooled, *self.pyramid(maps)], dim=1))


class _Refine(nn.Module):
    def __init__(self, head: nn.Module) -> None:
        super().__init__()
        self.detail, self.fuse = map(head.get_submodule, ("c1_bottleneck", "sep_bottleneck"))

    def forward(self, bottleneck: Tensor, detail: Tensor) -> Tensor:
        context = interpolate(bottleneck, detail.shape[2:], mode="bilinear")
        return self.fuse(torch.cat([context, self.detail(detail)], dim=1))
