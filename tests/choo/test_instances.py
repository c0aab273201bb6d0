"""Eq. 5 to 7, the candidates and the Kalman gate."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from shapes import SHAPE, instances, rectangle

from vosflow.choo.boost import binarise, boost, instance_iou, instance_score
from vosflow.choo.candidates import Candidates, group
from vosflow.choo.kalman import KalmanGate
from vosflow.choo.objectness import detector_scores
from vosflow.choo.selection import InstanceSelector
from vosflow.instances import NO_CLASS
from vosflow.settings.loading import load_settings

PIXEL_MAP = np.array([[0.9, 0.6, 0.3, 0.8, 0.2]], np.float32)
INSTANCE = np.array([[True, True, True, False, False]])
RIDER, BICYCLE = rectangle(100, 100, 150, 200), rectangle(80, 202, 200, 280)
PARKED = rectangle(600, 100, 700, 200)


def test_equation_5_by_hand():
    # The instance holds 0.9 + 0.6 + 0.3, and its union with the pixels above 0.5 has four pixels.
    assert instance_iou(INSTANCE, PIXEL_MAP) == pytest.approx(1.8 / 4)


def test_equation_6_by_hand():
    assert instance_score(0.45, 0.8) == pytest.approx(0.36)


def test_equation_7_by_hand():
    # The mean inside is 0.6.
    assert boost(INSTANCE, PIXEL_MAP) == pytest.approx(np.array([[1, 1, 0.9, 0.4, 0.1]]))


@given(
    pixel_map=arrays(np.float32, (4, 5), elements=st.floats(0, 1, width=32)),
    instance=arrays(bool, (4, 5)).filter(np.any),
)
def test_a_boost_keeps_the_map_inside_the_instance_and_nothing_outside(pixel_map, instance):
    boosted = boost(instance, pixel_map)
    assert 0 <= instance_iou(instance, pixel_map) <= 1
    assert 0 <= boosted.min() <= boosted.max() <= 1
    assert not binarise(boosted)[~instance].any()
    assert (boosted >= pixel_map)[instance].all()


def test_a_binarised_boost_trims_only_an_instance_that_the_streams_doubt():
    believed = np.array([[1, 0.6, 0, 1, 1]], np.float32)
    assert np.array_equal(binarise(boost(INSTANCE, believed)), INSTANCE)
    doubted = np.array([[0.9, 0.3, 0, 1, 1]], np.float32)
    assert binarise(boost(INSTANCE, doubted)).tolist() == [[True, True, False, False, False]]


def groups(*masks, **changes):
    settings = load_settings({"objectness": {"unions": changes}}).objectness.unions
    return [np.flatnonzero(parts).tolist() for parts in group(instances(*masks), settings)]


def test_touching_proposals_are_also_offered_together():
    assert groups(RIDER, BICYCLE, PARKED) == [[0], [1], [2], [0, 1]]
    assert groups(RIDER, BICYCLE, PARKED, enabled=False) == [[0], [1], [2]]
    assert groups(RIDER, BICYCLE, gap=1) == [[0], [1]]


def test_a_union_is_connected_and_each_part_adds_to_it():
    trailer, helmet = rectangle(201, 220, 300, 280), rectangle(110, 100, 140, 120)
    assert groups(RIDER, BICYCLE, trailer, helmet)[4:] == [[0, 1], [1, 2], [0, 1, 2]]


def test_a_crowd_gives_a_bounded_number_of_unions_and_an_empty_mask_no_candidate():
    crowd = [rectangle(10 * i, 0, 10 * i + 200, 50) for i in range(0, 36, 3)]
    assert len(groups(*crowd, max_count=7)) == 12 + 7 + 7
    assert groups(np.zeros(SHAPE, bool), RIDER) == [[1]]
    assert groups() == []


def test_without_training_a_candidate_has_its_parts_mean_score():
    proposals = instances(RIDER, BICYCLE, scores=[0.9, 0], classes=[1, NO_CLASS])
    members = np.array([[1, 0], [0, 1], [1, 1]], bool)
    assert detector_scores(proposals, members) == pytest.approx([0.9, 0.5, 0.7])


def selector(**changes):
    return InstanceSelector(load_settings({"instances": changes}).instances, SHAPE)


def step(selector, pixel_map, *masks, objectness=None):
    scores = np.array(objectness or [1] * len(masks), np.float32)
    candidates = Candidates(np.eye(len(masks), dtype=bool), scores)
    return selector.step(pixel_map.astype(np.float32), instances(*masks), candidates)


def test_each_use_of_the_instances():
    head = rectangle(100, 100, 150, 130)
    pixel_map = 0.6 * (RIDER & ~head) + 0.3 * PARKED
    masks = {
        use: step(selector(use=use), pixel_map, RIDER, PARKED, objectness=[0.5, 0.9])
        for use in ("boost", "best", "only")
    }
    # The rider's mean of 0.42 does not lift its head from 0 to above a half.
    assert np.array_equal(masks["boost"], RIDER & ~head)
    assert np.array_equal(masks["best"], RIDER)
    assert np.array_equal(masks["only"], PARKED)


def test_with_no_proposal_on_it_the_pixel_map_stands():
    assert np.array_equal(step(selector(), 0.7 * RIDER), RIDER)
    assert np.array_equal(step(selector(), 0.7 * RIDER, PARKED), RIDER)


def box(left):
    return np.array([left, 100, left + 100, 200], np.float32)


def follow(gate, lefts):
    for left in lefts:
        assert gate.admits(box(left)[None] * gate.scale)
        gate.update(box(left) * gate.scale)


@pytest.mark.parametrize("scale", [1, 4.5])
def test_the_gate_expects_constant_velocity(defaults, scale):
    gate = KalmanGate(defaults.instances.kalman, scale)
    # Past the second frame, a box no longer overlaps its predecessor enough.
    follow(gate, [0, 50, 110, 175, 240])
    boxes = np.array([box(300), box(235), box(600)]) * scale
    assert gate.admits(boxes).tolist() == [True, False, False]


def test_the_gate_survives_a_box_that_shrinks_to_nothing(defaults):
    gate = KalmanGate(defaults.instances.kalman, 1)
    for half in (100, 60):
        gate.admits(box(0)[None])
        gate.update(np.array([-half, -half, half, half], np.float32))
    assert gate.admits(np.array([[-55, -55, 55, 55]], np.float32))


@pytest.mark.parametrize(("enabled", "expected"), [(True, RIDER), (False, PARKED)])
def test_the_gate_rejects_a_jump_to_a_better_scoring_instance(enabled, expected):
    tracker = selector(kalman={"enabled": enabled})
    for _ in range(3):
        step(tracker, 0.9 * RIDER, RIDER, PARKED)
    assert np.array_equal(step(tracker, 0.9 * (RIDER | PARKED), RIDER, PARKED), expected)


def test_the_track_restarts_after_three_frames_without_a_candidate():
    tracker, most_of_it = selector(), rectangle(600, 100, 700, 190)
    step(tracker, 0.9 * RIDER, RIDER)
    masks = [step(tracker, 0.9 * PARKED, most_of_it) for _ in range(4)]
    assert [np.array_equal(mask, most_of_it) for mask in masks] == [False, False, False, True]
    assert np.array_equal(masks[0], PARKED)


def test_the_chosen_instance_is_boosted_in_its_finer_outline():
    finer, drawn = rectangle(105, 100, 150, 200), []

    def outline(parts):
        drawn.append(parts.union())
        return finer

    candidates = Candidates(np.eye(2, dtype=bool), np.ones(2, np.float32))
    pixel_map = (0.7 * RIDER).astype(np.float32)
    mask = selector().step(pixel_map, instances(PARKED, RIDER), candidates, outline)
    assert np.array_equal(drawn, [RIDER])
    assert np.array_equal(mask, finer)
