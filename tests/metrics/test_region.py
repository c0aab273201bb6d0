import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays

from vosflow.metrics.region import f_score, region_precision, region_recall, region_similarity


@pytest.mark.parametrize(
    ("prediction", "truth", "expected"),
    [
        ([1, 1, 1, 0, 0], [0, 1, 1, 1, 0], 2 / 4),
        ([1, 1], [1, 1], 1),
        ([1, 0], [0, 1], 0),
        ([0, 0], [0, 1], 0),
        ([0, 0], [0, 0], 1),
    ],
)
def test_intersection_over_union(prediction, truth, expected):
    assert region_similarity(np.array([prediction], bool), np.array([truth], bool)) == expected


@given(arrays(bool, (5, 6)), arrays(bool, (5, 6)))
def test_j_is_symmetric_and_fixes_the_f_score(first, second):
    j = region_similarity(first, second)
    assert j == region_similarity(second, first)
    assert (j == 1) == np.array_equal(first, second)
    score = f_score(region_precision(first, second), region_recall(first, second))
    assert score == pytest.approx(2 * j / (1 + j))
