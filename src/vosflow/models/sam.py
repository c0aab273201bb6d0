"""SAM 2 as a frozen tool that turns boxes into masks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import interpolate
from transformers import Sam2Config, Sam2Model

from vosflow.arrays import Boxes, Frame, Mask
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
    def __call__(self, frames: Sequence[Frame], boxes: Sequence[Boxes]) -> list[Mask]:
        """Give each frame's (n, height, width) masks for its n boxes."""
        masks = [np.zeros((0, *frame.shape[:2]), np.bool_) for frame in frames]
        if not (prompted := [index for index, each in enumerate(boxes) if len(each)]):
            return masks
        device = self.runtime.device
        batch = to_batch((frames[index] for index in prompted), (self.size, self.size), device)
        with self.runtime.autocast():
            levels = self.model.get_image_embeddings(batch)
        for place, index in enumerate(prompted):
            height, width = frames[index].shape[:2]
            prompts = torch.tensor(boxes[index]) * self.size / torch.tensor([width, height] * 2)
            with self.runtime.autocast():
                logits = self.model(
                    image_embeddings=[level[place, None] for level in levels],
                    input_boxes=prompts[None].to(device),
                    multimask_output=False,
                ).pred_masks[0]
            logits = interpolate(logits.float(), (height, width), mode="bilinear")
            masks[index] = (logits[:, 0] > 0).cpu().numpy()
        return masks
