"""Loading frozen models from downloaded folders, and feeding them frames."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor

from vosflow.arrays import Frame
from vosflow.errors import VosflowError
from vosflow.geometry import Shape, resize
from vosflow.models.attention import BLOCKED

# DETR, SAM 2, DINOv2, timm's ResNets and DeepLabv3+ all expect ImageNet's colour statistics.
IMAGENET_MEAN = torch.tensor([0.485, 0.456, 0.406])
IMAGENET_STD = torch.tensor([0.229, 0.224, 0.225])

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_pretrained(model_class: Any, folder: Path, **options: Any) -> Any:
    """Load every weight or fail: left alone, transformers fills the gaps with random values."""
    model, report = model_class.from_pretrained(
        folder,
        dtype=torch.float32,
        output_loading_info=True,
        attn_implementation=BLOCKED,
        **options,
    )
    if report["missing_keys"]:
        raise VosflowError(
            f"{folder} lacks {len(report['missing_keys'])} of the weights of a "
            f"{model_class.__name__}. Name a model of that kind in the settings."
        )
    return model


def to_batch(frames: Iterable[Frame], shape: Shape, device: torch.device) -> Tensor:
    """Resize frames into a normalised (n, 3, height, width) batch, channels last."""
    pixels = torch.tensor(np.stack([resize(frame, shape) for frame in frames]), device=device)
    return ((pixels / 255 - IMAGENET_MEAN.to(device)) / IMAGENET_STD.to(device)).permute(0, 3, 1, 2)
