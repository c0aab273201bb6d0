import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from shapes import rectangle

from vosflow.geometry import pixel_scale
from vosflow.metrics.region import region_similarity
from vosflow.models.crf import refine

TRUTH = rectangle(300, 200, 400, 300)
FRAME = np.where(TRUTH[..., None], (200, 30, 30), (20, 90, 20)).astype(np.uint8)
SHIFTED = np.where(rectangle(304, 203, 404, 303), 0.8, 0.2).astype(np.float32)


@pytest.fixture
def crf(defaults):
    return defaults.crf.for_mask(of_streams_alone=False)


def test_the_mask_snaps_to_the_colour_edge(crf):
    assert region_similarity(SHIFTED > 0.5, TRUTH) < 0.88
    assert region_similarity(refine(FRAME, SHIFTED, crf), TRUTH) > 0.99


def over_all_pairs(frame, probability, settings):
    """Krähenbühl and Koltun's Algorithm 1, with exact kernels that are normalised symmetrically."""
    places = np.indices(probability.shape).reshape(2, -1).T / pixel_scale(frame.shape)
    colours, pairwise = frame.reshape(-1, 3) / settings.theta_beta, 0
    for weight, features in [
        (settings.gaussian_weight, places / settings.theta_gamma),
        (settings.bilateral_weight, np.hstack([places / settings.theta_alpha, colours])),
    ]:
        kernel = np.exp(-cdist(features, features, "sqeuclidean") / 2)
        pairwise += weight * kernel / np.sqrt(np.outer(kernel.sum(0), kernel.sum(0)))
    beliefs = prior = np.column_stack([1 - probability.ravel(), probability.ravel()])
    for _ in range(settings.iterations):
        beliefs = softmax(np.log(prior) + pairwise @ beliefs, axis=1)
    return beliefs[:, 1].reshape(probability.shape) > 0.5


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_the_model_solved_over_all_pairs(crf, seed):
    rng = np.random.default_rng(seed)
    patches = np.kron(rng.integers(90, 130, (4, 6, 3)), np.ones((8, 8, 1)))
    frame = rng.normal(patches, 2).astype(np.uint8)
    leaning = np.kron(rng.uniform(0.3, 0.7, (8, 8)), np.ones((4, 6)))
    probability = (leaning + rng.uniform(-0.25, 0.25, leaning.shape)).astype(np.float32)
    wide = {"theta_alpha": 100, "theta_gamma": 20, "bilateral_weight": 2, "gaussian_weight": 1}
    settings = crf.model_copy(update=wide | {"margin": 1000})
    exact = over_all_pairs(frame, probability, settings)
    assert np.mean(exact != (probability > 0.5)) > 0.2
    assert np.mean(exact != refine(frame, probability, settings)) < 0.03


def test_switched_off_it_only_thresholds(crf):
    off = crf.model_copy(update={"enabled": False})
    assert np.array_equal(refine(FRAME, SHIFTED, off), SHIFTED > 0.5)


def test_an_empty_mask_stays_empty(crf):
    assert not refine(FRAME, 0 * SHIFTED, crf).any()
