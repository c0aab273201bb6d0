import numpy as np
import pytest

from vosflow.metrics.region import region_similarity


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
