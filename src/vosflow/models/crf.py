"""The fully connected CRF of Krähenbühl and Koltun, which snaps a mask to the image's edges."""

import numpy as np
from pydensecrf.densecrf import DenseCRF2D

from vosflow.arrays import Frame, Heatmap, Mask
from vosflow.geometry import bounding_box, pixel_scale, window
from vosflow.settings.shared import CrfSettings


def refine(frame: Frame, probability: Heatmap, settings: CrfSettings) -> Mask:
    """Label each pixel. Far from the mask nothing changes, so only its surroundings are solved."""
    mask = probability > 0.5
    if not settings.enabled or not mask.any():
        return mask
    scale = pixel_scale(frame.shape)
    region = window(bounding_box(mask), settings.margin * scale, frame.shape)
    foreground = probability[region].clip(1 - settings.certainty, settings.certainty)
    height, width = foreground.shape

    crf = DenseCRF2D(width, height, 2)
    crf.setUnaryEnergy(-np.log(np.stack([1 - foreground, foreground])).reshape(2, -1))
    crf.addPairwiseGaussian(sxy=settings.theta_gamma * scale, compat=settings.gaussian_weight)
    crf.addPairwiseBilateral(
        sxy=settings.theta_alpha * scale,
        srgb=settings.theta_beta,
        rgbim=frame[region].copy(),
        compat=settings.bilateral_weight,
    )
    mask[region] = np.asarray(crf.inference(settings.iterations))[1].reshape(height, width) > 0.5
    return mask
