"""Random changes to a frame and its mask, for training and for one-shot finetuning."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Frame, Mask
from vosflow.geometry import Shape


def flip_and_relight(
    frame: Frame, mask: Mask, gamma: float, rng: np.random.Generator
) -> tuple[Frame, Mask]:
    """Mirror half the time, and raise the brightness to a power within a factor e^gamma of 1."""
    if rng.random() < 0.5:
        frame, mask = frame[:, ::-1], mask[:, ::-1]
    levels = 255 * np.linspace(0, 1, 256) ** np.exp(rng.uniform(-gamma, gamma))
    return levels.round().astype(np.uint8)[frame], mask.copy()


def anchors_in(mask: Mask) -> Mask:
    """The pixels that a view may be cut around: the object's, or all if there is none."""
    return mask if mask.any() else ~mask


def random_view(
    frame: Frame,
    mask: Mask,
    anchor: NDArray[np.intp],
    shape: Shape,
    rng: np.random.Generator,
    zoom: tuple[float, float],
    degrees: float = 0,
) -> tuple[Frame, Mask]:
    """Cut a zoomed and turned view of this shape that holds the anchor, a (row, column)."""
    height, width = shape[:2]
    centre = anchor[::-1]
    scale = np.exp(rng.uniform(*np.log(zoom)))
    matrix = cv2.getRotationMatrix2D(centre.tolist(), rng.uniform(-degrees, degrees), scale)
    matrix[:, 2] = matrix[:, 2] + (rng.uniform(0.2, 0.8, 2) * (width, height) - centre)

    def warp(image: Frame) -> Frame:
        warped = cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
        return warped.astype(np.uint8)

    return warp(frame), warp(mask * np.uint8(255)) > 127
