import numpy as np
from shapes import rectangle

from vosflow.metrics.region import region_similarity
from vosflow.models.crf import refine

TRUTH = rectangle(300, 200, 400, 300)
FRAME = np.where(TRUTH[..., None], (200, 30, 30), (20, 90, 20)).astype(np.uint8)
SHIFTED = np.where(rectangle(304, 203, 404, 303), 0.8, 0.2).astype(np.float32)


def test_the_mask_snaps_to_the_colour_edge(defaults):
    assert region_similarity(SHIFTED > 0.5, TRUTH) < 0.88
    assert region_similarity(refine(FRAME, SHIFTED, defaults.crf), TRUTH) > 0.99


def test_switched_off_it_only_thresholds(defaults):
    off = defaults.crf.model_copy(update={"enabled": False})
    assert np.array_equal(refine(FRAME, SHIFTED, off), SHIFTED > 0.5)


def test_an_empty_mask_stays_empty(defaults):
    assert not refine(FRAME, 0 * SHIFTED, defaults.crf).any()
