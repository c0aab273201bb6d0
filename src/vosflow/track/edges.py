"""From SAM's coarse logits to a mask at the image's resolution."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Frame, Mask
from vosflow.settings import EdgeSettings


def outline_of(logits: NDArray[np.float32], image: Frame, settings: EdgeSettings) -> Mask:
    return (
        cv2.resize(logits, image.shape[1::-1], interpolation=cv2.INTER_LINEAR) > settings.threshold
    )
