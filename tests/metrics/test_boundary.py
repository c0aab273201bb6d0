import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from vosflow.metrics.boundary import boundary, contour_accuracy


def mask_of(region, shape=(30, 40)):
    """At the default size the diagonal is 50, so boundaries match within 1 px."""
    mask = np.zeros(shape, bool)
    mask[region] = True
    return mask


def test_a_pixel_marks_itself_and_its_left_upper_and_upper_left_neighbours():
    np.testing.assert_array_equal(boundary(mask_of((2, 2))), mask_of(np.s_[1:3, 1:3]))


def test_the_edge_of_the_frame_is_no_boundary():
    np.testing.assert_array_equal(boundary(mask_of(np.s_[:, 10:])), mask_of(np.s_[:, 9]))


def test_one_of_two_edges_found():
    # The prediction's one edge is right, and is half of the truth's: precision 1, recall 1/2.
    score = contour_accuracy(mask_of(np.s_[:, 10:]), mask_of(np.s_[:, 10:20]))
    assert score == pytest.approx(2 / 3)


def test_the_tolerance_is_a_disk():
    # The two 2×2 boundaries touch only at a corner, √2 apart.
    assert contour_accuracy(mask_of((5, 5)), mask_of((7, 7))) == 0
    assert contour_accuracy(mask_of((5, 5)), mask_of((5, 7))) == 0.5


@pytest.mark.parametrize(("shift", "expected"), [(8, 1), (9, 0)])
def test_the_tolerance_at_480p_is_8_pixels(shift, expected):
    halves = (mask_of(np.s_[:, left:], (480, 854)) for left in (400, 400 + shift))
    assert contour_accuracy(*halves) == expected


def test_masks_without_a_boundary():
    empty, full, dot = mask_of(np.s_[:0]), mask_of(np.s_[:]), mask_of((5, 5))
    assert contour_accuracy(empty, empty) == contour_accuracy(full, empty) == 1
    assert contour_accuracy(empty, dot) == contour_accuracy(dot, empty) == 0


@given(arrays(bool, (2, 5, 5)), st.integers(0, 4), st.integers(0, 4))
def test_cropping_and_dilation_agree_with_distances_between_all_pixels(patches, top, left):
    prediction, truth = np.pad(patches, ((0, 0), (top, 4 - top), (left, 4 - left)))
    predicted, true = np.argwhere(boundary(prediction)), np.argwhere(boundary(truth))
    near = np.linalg.norm(predicted[:, None] - true, axis=2) <= 1
    if near.any():
        expected = 2 / (1 / near.any(axis=1).mean() + 1 / near.any(axis=0).mean())
    else:
        expected = len(predicted) == len(true) == 0
    assert contour_accuracy(prediction, truth) == pytest.approx(float(expected))
