"""DAVIS's J (Perazzi et al. 2016), and FBMS's F-score (Ochs et al. 2014)."""

import numpy as np

from vosflow.arrays import Mask


def region_similarity(prediction: Mask, truth: Mask) -> float:
    """Intersection over union, and 1 if both masks are empty."""
    union = np.count_nonzero(prediction | truth)
    return float(np.count_nonzero(prediction & truth) / union) if union else 1.0


def region_precision(prediction: Mask, truth: Mask) -> float:
    """The share of the predicted pixels that are true, and 1 if there are none."""
    predicted = np.count_nonzero(prediction)
    return float(np.count_nonzero(prediction & truth) / predicted) if predicted else 1.0


def region_recall(prediction: Mask, truth: Mask) -> float:
    return region_precision(truth, prediction)


def f_score(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
