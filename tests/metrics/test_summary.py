from dataclasses import replace

import numpy as np
import pytest

from vosflow.data.davis import read_split
from vosflow.data.masks import read_mask
from vosflow.errors import VosflowError
from vosflow.metrics.summary import (
    KEYS,
    average,
    decay,
    recall,
    score_sequence,
    summarise_sequence,
)


@pytest.fixture
def sequence(make_davis):
    return read_split(make_davis({"cat": 5}), "val")[0]


def test_recall_counts_frames_strictly_above_a_half():
    assert recall(np.array([0.4, 0.5, 0.6, 1])) == 0.5


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([7], 0),
        ([7, 3], 7 - 3),
        ([8, 4, 2], (8 + 4) / 2 - 2),
        # The edges 1, 2.5, 4, 5.5, 7 round to 1, 3, 4, 6, 7.
        ([9, 8, 4, 0, 0, 3, 1], (9 + 8 + 4) / 3 - (3 + 1) / 2),
        # Past 256 frames: the bins are 0..100 and 300..400.
        (range(401), 50 - 350),
    ],
)
def test_decay(values, expected):
    assert decay(np.array(values, float)) == pytest.approx(expected)


def test_a_sequence_is_summarised_in_plain_floats():
    scores = summarise_sequence(
        {"J": np.array([1, 0.5]), "F": np.array([0.0, 0.5]), "T": np.array([np.nan, 0.2])}
    )
    assert scores == dict(zip(KEYS, [0.75, 0.5, 0.5, 0.25, 0, -0.5, 0.5, 0.2], strict=True))
    assert {type(value) for value in scores.values()} == {float}


def test_sequences_weigh_the_same_and_t_averages_only_where_it_counts():
    long = summarise_sequence({"J": np.ones(90), "T": np.full(90, np.nan)})
    short = summarise_sequence({"J": np.zeros(1), "T": np.array([0.3])})
    overall = average([long, short])
    assert long["T_mean"] is None
    assert (overall["J_mean"], overall["T_mean"], overall["JF_mean"]) == (0.5, 0.3, None)


def test_only_inner_frames_are_asked_for_and_t_starts_from_the_truth(sequence):
    square = read_mask(sequence.annotations[0])
    half = square & (np.arange(32) < 10)
    waiting = {1: half, 2: half, 3: np.zeros_like(square)}
    per_frame = score_sequence(sequence, waiting.pop)
    assert not waiting
    assert per_frame["J"].tolist() == [0.5, 0.5, 0]
    assert per_frame["T"][0] > 0
    np.testing.assert_array_equal(per_frame["T"][1:], [0, np.nan])


def test_t_is_left_out_where_it_does_not_count(sequence):
    unstable = replace(sequence, scores_stability=False)
    assert list(score_sequence(unstable, lambda _: np.ones((24, 32), bool))) == ["J", "F"]


def test_a_prediction_that_would_broadcast_is_refused(sequence):
    with pytest.raises(VosflowError, match=r"00001\.jpg is 32×1, but the frame is 32×24"):
        score_sequence(sequence, lambda _: np.ones((1, 32), bool))


def test_two_frames_are_too_few(make_davis):
    (sequence,) = read_split(make_davis({"cat": 2}), "val")
    with pytest.raises(VosflowError, match="cat is too short"):
        score_sequence(sequence, {}.pop)
