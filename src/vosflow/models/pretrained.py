"""Loading frozen models from downloaded folders, and feeding them frames."""

from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from vosflow.arrays import Frame
from vosflow.errors import VosflowError

# DETR, SAM 2, DINOv2 and timm's ResNets were all trained on ImageNet's colour statistics.
IMAGENET_MEAN = torch.tensor([0.485, 0.456, 0.406])
IMAGENET_STD = torch.tensor([0.229, 0.224, 0.225])

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_pretrained(model_class: Any, folder: Path, **options: Any) -> Any:
    """Load every weight or fail: left alone, transformers fills the gaps with random values."""
    model, report = model_class.from_pretrained(folder, output_loading_info=True, **options)
    if report["missing_keys"]:
        raise VosflowError(
            f"{folder} lacks {len(report['missing_keys'])} of the weights of a "
            f"{model_class.__name__}. Name a model of that kind in the settings."
        )
    return model


def to_batch(frame: Frame, device: torch.device) -> Tensor:
    """(height, width, 3) bytes to a normalised (1, 3, height, width) batch, channels last."""
    pixels = (torch.tensor(frame) / 255 - IMAGENET_MEAN) / IMAGENET_STD
    return pixels[None].permute(0, 3, 1, 2).to(device)
