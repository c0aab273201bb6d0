"""The motion mask M: where the flow stands out once the camera's own motion is removed."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import reconstruction

from vosflow.arrays import Flow, Heatmap, Mask
from vosflow.geometry import Shape, fit, pixel_scale, resize
from vosflow.settings.shared import MotionSettings
from vosflow.streaming import Series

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


def residual_flow(flow: Flow, size: int) -> Flow:
    """The flow less the camera's, on a smaller grid, in pixels of an 854×480 frame."""
    small = resize(flow, fit(flow.shape, size, multiple=FIT_STRIDE)) / pixel_scale(flow.shape)
    return (small - camera_flow(small)).astype(np.float32)


def saliency(residual: Flow, noise: float) -> Heatmap:
    """Score what moves unlike its surroundings.

    Parallax that the camera model misses runs out to the border, and so is not prominent.
    """
    speed = np.hypot(*(prominence(a) + prominence(-a) for a in np.moveaxis(residual, -1, 0)))
    speed[speed < noise] = 0
    peak = max(np.quantile(speed, PEAK_QUANTILE), noise)
    # The root keeps a slow body with its fast limbs.
    return np.sqrt(speed / peak).clip(max=1).astype(np.float32)


def motion_masks(flows: Sequence[Flow], shape: Shape, settings: MotionSettings) -> Series[Mask]:
    """M for each frame, on demand: its saliency above Otsu's threshold, at the frame's size."""
    span = min(settings.span, len(flows))

    @lru_cache(maxsize=span)
    def residual(index: int) -> Flow:
        return residual_flow(flows[index].astype(np.float32), settings.size)

    def mask(index: int) -> Mask:
        # Over a few frames, ripples and flow errors cancel out and a steady drift does not.
        first = min(max(index - span // 2, 0), len(flows) - span)
        steady = np.mean([residual(first + step) for step in range(span)], axis=0)
        levels = (255 * resize(saliency(steady, settings.noise), shape)).astype(np.uint8)
        return cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[1] > 0

    return Series(len(flows), mask)
