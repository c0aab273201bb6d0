import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from vosflow.report.bootstrap import paired_interval


def test_two_sequences_by_hand():
    # A resample's mean is 0, 0.05 or 0.1, and each end has a quarter of them.
    assert paired_interval(np.array([0, 0.1])) == (0, 0.1)


def test_one_sequence_has_no_interval():
    assert paired_interval(np.array([0.3])) is None


def test_it_agrees_with_scipy():
    differences = np.random.default_rng(1).normal(0.02, 0.05, 20)
    theirs = stats.bootstrap([differences], np.mean, method="percentile", rng=2)
    assert paired_interval(differences) == pytest.approx(theirs.confidence_interval, abs=1.5e-3)


@given(st.lists(st.floats(-1, 1), min_size=2, max_size=30).map(np.array))
def test_it_holds_the_mean_and_mirrors_when_the_rows_swap(differences):
    low, high = paired_interval(differences)
    assert low - 1e-12 <= differences.mean() <= high + 1e-12
    assert paired_interval(-differences) == pytest.approx((-high, -low))
