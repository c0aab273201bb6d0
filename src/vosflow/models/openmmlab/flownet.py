"""FlowNet 2.0, through mmflow."""

from pathlib import Path

import mmflow
import torch
from mmflow.apis import inference_model, init_model
from mmflow.models.utils import CorrBlock

from vosflow.arrays import Flow, Frame
from vosflow.geometry import fit, resize
from vosflow.models.openmmlab.correlation import Correlation
from vosflow.models.openmmlab.loading import config_file, load_checkpoint, to_bgr


class FlowNet:
    def __init__(self, config: str, checkpoint: Path, size: int, device: torch.device) -> None:
        """Frames whose long side exceeds `size` are shrunk to it."""
        self.model, self.size = init_model(config_file(mmflow, config), device=device), size
        load_checkpoint(self.model, checkpoint)
        for block in self.model.modules():
            if isinstance(block, CorrBlock) and device.type == "cpu":
                # It sits in a plain list, where `modules` does not find it.
                kernel = block.corr_block[0]
                block.corr_block[0] = Correlation(kernel.max_displacement, kernel.dilation_patch)

    def __call__(self, pairs: list[tuple[Frame, Frame]]) -> list[Flow]:
        shape = pairs[0][0].shape
        shape = fit(shape, min(self.size, max(shape[:2])))
        sources, targets = (
            [to_bgr(resize(frame, shape)) for frame in side] for side in zip(*pairs, strict=True)
        )
        results = inference_model(self.model, sources, targets, valids=[None] * len(pairs))
        return [result["flow"] for result in results]
