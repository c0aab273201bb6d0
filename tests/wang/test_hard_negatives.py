import numpy as np
import pytest
from shapes import instances, rectangle, texture

from vosflow.wang.hard_negatives import match_block, sequence_hard_negatives

STILL = rectangle(0, 0, 0, 0)
PAN = 15


def frame(time, pan=PAN):
    """The camera pans, so that everything drifts to the right."""
    return np.dstack([np.roll(texture(), pan * time, axis=1)] * 3)


def parked(time, pan=PAN, width=50):
    return rectangle(300 + pan * time, 200, 300 + width + pan * time, 240)


def last_hard_negatives(defaults, proposals, motion=STILL, pan=PAN):
    frames = [frame(time, pan) for time in range(len(proposals))]
    masks = sequence_hard_negatives(
        frames, proposals, [motion] * len(frames), defaults.hard_negatives
    )
    return list(masks)[-1]


def test_block_matching_finds_where_a_box_was():
    earlier = texture()
    current = np.roll(earlier, (-4, 17), axis=(0, 1))
    box = np.array([100, 50, 140, 80], np.float32)
    assert match_block(box, current, earlier, 20).tolist() == [83, 54, 123, 84]


@pytest.mark.parametrize("box", [[0, 0, 854, 480], [850, 470, 854, 480], [10, 10, 10.2, 30]])
def test_block_matching_copes_with_borders_and_slivers(box):
    box = np.array(box, np.float32)
    assert np.array_equal(match_block(box, texture(), texture(), 20), box)


def test_equation_2_marks_a_static_object_seen_in_three_earlier_frames(defaults):
    # The third match is 45 px away: beyond one frame's 20, within three frames' 60.
    proposals = [instances(parked(time)) for time in range(4)]
    assert np.array_equal(last_hard_negatives(defaults, proposals), parked(3))


def test_a_block_beyond_the_search_window_is_not_found(defaults):
    proposals = [instances(parked(time, pan=60)) for time in range(4)]
    assert not last_hard_negatives(defaults, proposals, pan=60).any()


@pytest.mark.parametrize(("gap", "marked"), [(0, True), (1, False), (2, False), (3, False)])
def test_it_must_be_proposed_in_each_of_the_last_three_frames(defaults, gap, marked):
    proposals = [instances() if time == gap else instances(parked(time)) for time in range(5)]
    assert last_hard_negatives(defaults, proposals).any() == marked


@pytest.mark.parametrize(("width", "marked"), [(36, True), (34, False)])
def test_the_match_needs_an_iou_of_t2(defaults, width, marked):
    # 36/50 = 0.72 and 34/50 = 0.68
    proposals = [instances(parked(0, width=width)), instances(parked(1))]
    assert last_hard_negatives(defaults, proposals).any() == marked


@pytest.mark.parametrize(("moving_width", "marked"), [(9, True), (10, False)])
def test_less_than_t1_of_it_may_move(defaults, moving_width, marked):
    motion = parked(0, width=moving_width)
    assert last_hard_negatives(defaults, [instances(parked(0))], motion).any() == marked


@pytest.mark.parametrize(("score", "marked"), [(0.8, True), (0.79, False)])
def test_the_detector_must_be_confident(defaults, score, marked):
    assert last_hard_negatives(defaults, [instances(parked(0), scores=[score])]).any() == marked
