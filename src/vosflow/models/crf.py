"""The fully connected CRF of Krähenbühl and Koltun, which snaps a mask to the image's edges."""

from collections.abc import Callable

import cv2
import numpy as np

from vosflow.arrays import Frame, Heatmap, Mask
from vosflow.geometry import bounding_box, pixel_scale, window
from vosflow.models.lattice import Lattice, Values
from vosflow.settings.shared import CrfSettings

Blur = Callable[[Values], Values]


def refine(frame: Frame, probability: Heatmap, settings: CrfSettings) -> Mask:
    """Label each pixel. Far from the mask nothing changes, so only its surroundings are solved."""
    mask = probability > 0.5
    if not settings.enabled or not mask.any():
        return mask
    scale = pixel_scale(frame.shape)
    region = window(bounding_box(mask), settings.margin * scale, frame.shape)
    foreground = probability[region].clip(1 - settings.certainty, settings.certainty)
    smooth = _by_place(settings.theta_gamma * scale)
    alike = _by_place_and_colour(frame[region], settings.theta_alpha * scale, settings.theta_beta)
    kernels = [(settings.gaussian_weight, smooth), (settings.bilateral_weight, alike)]
    unary = np.log(foreground / (1 - foreground))
    mask[region] = _mean_field(unary, kernels, settings.iterations) > 0
    return mask


def _mean_field(unary: Values, kernels: list[tuple[float, Blur]], iterations: int) -> Values:
    """Log odds in and out. With two labels, a pixel's vote is one number: Q(object) - Q(rest)."""
    normalised = [(weight, blur, blur(np.ones_like(unary)) ** -0.5) for weight, blur in kernels]
    odds = unary
    for _ in range(iterations):
        votes = np.tanh(odds / 2)
        odds = unary + sum(weight * norm * blur(norm * votes) for weight, blur, norm in normalised)
    return odds


def _by_place(reach: float) -> Blur:
    return lambda values: np.asarray(
        cv2.GaussianBlur(values, (0, 0), reach, borderType=cv2.BORDER_CONSTANT)
    )


def _by_place_and_colour(frame: Frame, reach: float, colour_range: float) -> Blur:
    rows, columns = np.indices(frame.shape[:2])
    points = np.dstack([columns / reach, rows / reach, frame / colour_range])
    lattice = Lattice(points.reshape(-1, 5))
    return lambda values: lattice.blur(values.ravel()).reshape(values.shape)
