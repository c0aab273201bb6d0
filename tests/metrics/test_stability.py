import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from vosflow.metrics.stability import (
    align,
    chi_squared,
    describe,
    instability,
    matched_costs,
    outline,
    resample,
    shape_contexts,
)


def box(top, left, height, width):
    mask = np.zeros((120, 160), bool)
    mask[top : top + height, left : left + width] = True
    return mask


def test_the_outline_is_the_longest_contour_without_its_small_dents():
    mask = box(10, 20, 31, 41) & ~box(10, 40, 1, 2) | box(100, 100, 5, 5)
    assert sorted(outline(mask).tolist()) == [[20, 10], [20, 40], [60, 10], [60, 40]]


def test_sides_of_3_4_and_5_pixels_are_cut_into_1_2_and_2_parts():
    points = resample(np.array([[0.0, 0], [3, 0], [3, 4]]))
    assert points.tolist() == [[0, 0], [3, 0], [3, 2], [3, 4], [1.5, 2]]


def test_shape_context_of_a_right_triangle():
    # The 9 distances have a mean of 24/9, so 3 and 4 fall in the outer ring and 0 in the inner.
    expected = np.zeros((5, 12))
    expected[0, 0] = expected[4, 0] = expected[4, 3] = 1 / 3
    contexts = shape_contexts(np.array([[0.0, 0], [3, 0], [0, 4]]))
    np.testing.assert_allclose(contexts[0].reshape(5, 12), expected)


@pytest.mark.parametrize("sector", range(12))
@pytest.mark.parametrize("degrees", [1, 29])
def test_angle_bins_are_30_degrees_wide(sector, degrees):
    angle = math.radians(30 * sector + degrees)
    far = [math.cos(angle), math.sin(angle)]
    # A third point halfway keeps that point's distance within twice the mean.
    contexts = shape_contexts(np.array([[0, 0], np.divide(far, 2), far]))
    assert np.flatnonzero(contexts[0]).tolist() == [0, 4 * 12 + sector]


def test_chi_squared():
    first, second = np.float32([[1, 0]]), np.float32([[1, 0], [0.5, 0.5], [0, 1]])
    half_overlap = (0.25 / 1.5 + 0.25 / 0.5) / 2
    np.testing.assert_allclose(chi_squared(first, second), [[0, half_overlap, 1]], rtol=1e-6)


def test_alignment_takes_the_cheapest_ordered_path():
    costs = np.float32([[1, 1, 9, 9], [9, 9, 1, 9], [0, 9, 9, 1]])
    assert align(costs).tolist() == [[0, 0], [0, 1], [1, 2], [2, 3]]


def test_a_point_matched_twice_keeps_its_cheaper_pair():
    assert matched_costs(np.float32([[1, 2, 9], [9, 9, 3]])).tolist() == [1, 3]


def test_outlines_that_start_at_different_points_are_realigned():
    costs = np.roll(1 - np.eye(8, dtype=np.float32), 3, axis=1)
    assert matched_costs(costs).tolist() == [0] * 8


def test_two_points_against_one():
    # The dot's histogram is (1, 0) and the better of the others (1/2, 1/2), at a χ² cost of 1/3.
    assert instability(np.float32([[1, 0]]), np.float32([[0, 1], [0.5, 0.5]])) == pytest.approx(
        5 / 3
    )


def test_moving_costs_nothing_and_deforming_costs_more_as_it_grows():
    before = describe(box(10, 10, 40, 40))
    moved, wider, widest = (
        instability(before, describe(box(50, 30, 40, w))) for w in (40, 60, 120)
    )
    assert moved == pytest.approx(0, abs=0.01)
    assert 0.05 < wider < widest


def test_a_pair_with_an_empty_mask_has_no_value():
    empty, square = describe(box(0, 0, 0, 0)), describe(box(0, 0, 9, 9))
    assert np.isnan([instability(empty, square), instability(square, empty)]).all()


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12), fill=st.nothing()))
def test_any_speck_is_stable_against_itself_and_bounded_against_another(mask):
    mask[0, 0] = True
    assert instability(describe(mask), describe(mask)) == 0
    assert 0 <= instability(describe(mask), describe(box(0, 0, 9, 9))) <= 5
