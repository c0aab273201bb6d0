"""SAM 2 as a frozen tool that turns boxes into masks."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import interpolate
from transformers import Sam2Config, Sam2Model

from vosflow.arrays import Boxes, Frame, Mask
from vosflow.geometry import resize
from vosflow.models.pretrained import load_pretrained, to_batch
from vosflow.models.runtime import Runtime


class BoxSegmenter:
    def __init__(self, folder: Path, size: int, runtime: Runtime) -> None:
        """`size` is the side of SAM's square input. It was trained at 1024."""
        config: Any = Sam2Config.from_pretrained(folder)
        config.prompt_encoder_config.image_size = size
        config.vision_config.backbone_feature_sizes = [[size // s] * 2 for s in (4, 8, 16)]
        self.model = runtime.freeze(load_pretrained(Sam2Model, folder, config=config))
        self.size, self.runtime = size, runtime

    @torch.no_grad()
    def __call__(self, frame: Frame, boxes: Boxes) -> Mask:
        """Give (n, height, width) masks for n boxes."""
        height, width = frame.shape[:2]
        if not len(boxes):
            return np.zeros((0, height, width), np.bool_)
        device = self.runtime.device
        prompts = torch.tensor(boxes) * self.size / torch.tensor([width, height, width, height])
        with self.runtime.autocast():
            logits = self.model(
                pixel_values=to_batch(resize(frame, (self.size, self.size)), device),
                input_boxes=prompts[None].to(device),
                multimask_output=False,
            ).pred_masks[0]
        return (
            (interpolate(logits.float(), (height, width), mode="bilinear")[:, 0] > 0).cpu().numpy()
        )
