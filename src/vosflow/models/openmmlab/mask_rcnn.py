"""Mask R-CNN and Cascade Mask R-CNN through mmdet, for COCO's classes or for one."""

from pathlib import Path
from typing import Any

import mmdet
import numpy as np
import torch
from mmcv.transforms import Compose
from mmdet.registry import MODELS
from mmdet.structures.bbox import HorizontalBoxes
from mmdet.structures.mask import BitmapMasks
from mmengine import Config, init_default_scope
from mmengine.dataset import pseudo_collate
from torch import Tensor

from vosflow.arrays import Frame, Mask
from vosflow.geometry import bounding_box
from vosflow.instances import NO_CLASS, Instances
from vosflow.models.classes import COCO_IDS
from vosflow.models.openmmlab.loading import config_file, load_checkpoint, to_bgr
from vosflow.settings.openmmlab import DetectorSettings

CLASS_LAYERS = ("fc_cls", "conv_logits")
"""The layers whose size depends on the number of classes."""


class MaskRcnn:
    def __init__(
        self,
        settings: DetectorSettings,
        checkpoint: Path,
        device: torch.device,
        anchor_thresholds: tuple[float, float] | None = None,
    ) -> None:
        """`anchor_thresholds` are for training: the IoU above which an anchor is positive, and
        the one below which it is negative.
        """
        init_default_scope("mmdet")
        config = Config.fromfile(config_file(mmdet, settings.config)).model
        config.test_cfg.rcnn.update(score_thr=settings.min_score, max_per_img=settings.max_count)
        if settings.single_class:
            boxes = config.roi_head.bbox_head
            for head in [
                config.roi_head.mask_head,
                *(boxes if isinstance(boxes, list) else [boxes]),
            ]:
                head.num_classes = 1
        if anchor_thresholds:
            positive, negative = anchor_thresholds
            config.train_cfg.rpn.assigner.update(pos_iou_thr=positive, neg_iou_thr=negative)
        self.model, self.settings = MODELS.build(config), settings
        load_checkpoint(self.model, checkpoint, fresh=CLASS_LAYERS * settings.single_class)
        self.model.to(device).eval()

    @torch.no_grad()
    def __call__(self, frames: list[Frame]) -> list[Instances]:
        samples = [self._sample(frame, shrink=1) for frame in frames]
        results = self.model.eval().test_step(pseudo_collate(samples))
        return [self._instances(result.pred_instances.cpu().numpy()) for result in results]

    def loss(self, examples: list[tuple[Frame, Mask]], shrink: float) -> Tensor:
        """All of a frame's foreground is one instance, as DAVIS 2016 has it."""
        samples = []
        for frame, mask in examples:
            count = int(mask.any())
            truth = {
                "gt_bboxes": HorizontalBoxes(bounding_box(mask)[None][:count]),
                "gt_bboxes_labels": np.zeros(count, np.int64),
                "gt_ignore_flags": np.zeros(count, np.bool_),
                "gt_masks": BitmapMasks(mask[None][:count].astype(np.uint8), *mask.shape),
            }
            samples.append(self._sample(frame, shrink, **truth))
        batch = self.model.data_preprocessor(pseudo_collate(samples), training=True)
        return self.model.parse_losses(self.model.train()(**batch, mode="loss"))[0]

    def _sample(self, frame: Frame, shrink: float, **truth: Any) -> Any:
        scale = tuple(round(side * shrink) for side in self.settings.size)
        steps = [
            {"type": "LoadImageFromNDArray"},
            {"type": "Resize", "scale": scale, "keep_ratio": True},
            {"type": "PackDetInputs"},
        ]
        return Compose(steps)({"img": to_bgr(frame), **truth})

    def _instances(self, found: Any) -> Instances:
        # mmdet numbers COCO's classes without its gaps.
        ids = np.array([NO_CLASS] if self.settings.single_class else COCO_IDS, np.int64)
        return Instances(
            found.masks.astype(np.bool_), found.bboxes, found.scores, ids[found.labels]
        )
