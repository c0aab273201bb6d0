"""DeepLabv3+ through mmsegmentation: its class maps, and its export for training elsewhere."""

from pathlib import Path

import mmseg
import numpy as np
import torch
from mmengine.model import revert_sync_batchnorm
from mmseg.apis import inference_model, init_model
from numpy.typing import NDArray

from vosflow.arrays import Frame
from vosflow.errors import VosflowError
from vosflow.models.classes import PASCAL_AS_COCO
from vosflow.models.openmmlab.loading import config_file, load_checkpoint, to_bgr
from vosflow.models.storage import save_tensors

PARTS = {
    "encoder": "backbone",
    "decoder.context.pool": "decode_head.image_pool",
    "decoder.context.pyramid": "decode_head.aspp_modules",
    "decoder.context.bottleneck": "decode_head.bottleneck",
    "decoder.fuse.detail": "decode_head.c1_bottleneck",
    "decoder.fuse.fuse": "decode_head.sep_bottleneck",
    "decoder.classifier": "decode_head.conv_seg",
}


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

    def export(self, path: Path) -> None:
        """Save the weights as `vosflow.models.deeplab` lays them out."""
        weights = {
            f"{ours}.{name}": tensor
            for ours, theirs in PARTS.items()
            for name, tensor in self.model.get_submodule(theirs).state_dict().items()
        }
        save_tensors(path, weights, {})
