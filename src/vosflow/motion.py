"""The motion mask M: where the flow stands out once the camera's own motion is removed."""

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import reconstruction

from vosflow.arrays import Flow, Heatmap, Mask
from vosflow.geometry import Shape, fit, pixel_scale, resize
from vosflow.settings import MotionSettings

FIT_STRIDE = 4
FIT_ROUNDS = 10

BORDER_QUANTILE = 0.85
"""The border counts as background up to this quantile, so an object may cross the rest of it."""

PEAK_QUANTILE = 0.997
"""Saliency is 1 from here up. The maximum itself is usually a flow error."""


def camera_flow(flow: Flow) -> Flow:
    """Fit a quadratic field, which covers pan, zoom, roll and a ground plane's parallax.

    Each round of least squares discounts the pixels that fitted badly in the round before.
    """
    height, width = flow.shape[:2]
    x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    grid = np.s_[FIT_STRIDE // 2 :: FIT_STRIDE, FIT_STRIDE // 2 :: FIT_STRIDE]
    design, observed = terms[grid].reshape(-1, 6), flow[grid].reshape(-1, 2)
    # People keep their subject near the centre, so the edges say most about the camera.
    outwardness = np.maximum(abs(x), abs(y))[grid].ravel().clip(min=0.2)
    fitted = np.median(observed[outwardness >= np.median(outwardness)], axis=0)
    for _ in range(FIT_ROUNDS):
        errors = np.linalg.norm(observed - fitted, axis=1)
        weights = (outwardness / (1 + (errors / (1.5 * np.median(errors) + 0.01)) ** 2))[:, None]
        coefficients = np.linalg.lstsq(design * weights, observed * weights)[0]
        fitted = design @ coefficients
    return (terms @ coefficients).astype(np.float32)


def prominence(field: NDArray[np.float32]) -> NDArray[np.float32]:
    """How far one must descend from each pixel on the best path to the image's border."""
    border = np.ones(field.shape, np.bool_)
    border[1:-1, 1:-1] = False
    seed = np.full_like(field, field.min())
    seed[border] = field[border].clip(max=np.quantile(field[border], BORDER_QUANTILE))
    return field - reconstruction(seed, field)


def saliency(flow: Flow, settings: MotionSettings) -> Heatmap:
    """Score what moves unlike the camera and unlike its surroundings.

    Parallax that the camera model misses runs out to the border, and so is not prominent.
    """
    shape = fit(flow.shape, settings.size, multiple=FIT_STRIDE)
    # In pixels of an 854×480 frame, whatever the size of the flow.
    small = resize(flow, shape) / pixel_scale(flow.shape)
    residual = np.moveaxis(small - camera_flow(small), -1, 0)
    speed = np.hypot(*(prominence(axis) + prominence(-axis) for axis in residual))
    speed[speed < settings.noise] = 0
    peak = max(np.quantile(speed, PEAK_QUANTILE), settings.noise)
    # The root keeps a slow body with its fast limbs.
    return np.sqrt(speed / peak).clip(max=1).astype(np.float32)


def motion_mask(flow: Flow, shape: Shape, settings: MotionSettings) -> Mask:
    """Threshold the saliency by Otsu's method, at the size of the frame."""
    levels = (255 * resize(saliency(flow, settings), shape)).astype(np.uint8)
    return cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[1] > 0
