import numpy as np
import pytest
from scipy.spatial.distance import cdist

from vosflow.models.lattice import Lattice


def averaged(lattice, values):
    return lattice.blur(values) / lattice.blur(np.ones_like(values))


@pytest.mark.parametrize("dimensions", [1, 2, 3, 5])
def test_it_is_closest_to_the_gaussian_with_a_deviation_of_one(dimensions):
    points = np.random.default_rng(dimensions).normal(0, 1.2, (2000, dimensions))
    values = np.sin(points[:, 0] + points[:, -1] / 2).astype(np.float32)
    ours, errors = averaged(Lattice(points), values), {}
    for deviation in (0.7, 1, 1.4):
        kernel = np.exp(-cdist(points, points, "sqeuclidean") / (2 * deviation**2))
        errors[deviation] = np.abs(ours - kernel @ values / kernel.sum(axis=1)).mean()
    assert errors[1] == min(errors.values())
    assert errors[1] < 0.03


@pytest.mark.parametrize("distance", [10, 2**12, 2**16, -(2**32)])
@pytest.mark.parametrize("axis", range(5))
def test_nothing_passes_between_distant_points(axis, distance):
    points = np.random.default_rng(0).random((100, 5))
    points[50:, axis] += distance
    values = np.repeat(np.float32([0, 1]), 50)
    assert np.array_equal(averaged(Lattice(points), values), values)
