"""J, region similarity (Perazzi et al. 2016)."""

import numpy as np

from vosflow.arrays import Mask


def region_similarity(prediction: Mask, truth: Mask) -> float:
    """Intersection over union, and 1 if both masks are empty."""
    union = np.count_nonzero(prediction | truth)
    return float(np.count_nonzero(prediction & truth) / union) if union else 1.0
