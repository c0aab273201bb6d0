import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapes import SHAPE, instances, rectangle

from vosflow.data import demo
from vosflow.geometry import bounding_box, dilate
from vosflow.instances import NO_CLASS
from vosflow.metrics.region import region_similarity
from vosflow.models.sam_memory import Sighting
from vosflow.track.agenda import Agenda
from vosflow.track.between import masks_between
from vosflow.track.consensus import vote
from vosflow.track.coverage import Coverage
from vosflow.track.following import steadiest
from vosflow.track.keyframes import choose_keyframes, spaced
from vosflow.track.movers import Keyframe, Mover, find_movers
from vosflow.track.packed import PackedMasks
from vosflow.track.shots import find_shots
from vosflow.track.trails import best_trail, box_at, by_promise
from vosflow.track.window import ZoomWindow, is_cut_off

PERSON = 1
SLIDING_CUP = demo.Scene("", demo.CUP, demo.GRASS, 90, (100, 70), (0, 0), (6, 0), (0, 0), 2)
CUP_FRAMES, CUP = zip(*demo.render(demo.SPLITS["val"][1]), strict=True)


def mover(index, evidence, left, side=100, label=PERSON, velocity=(4, 0)):
    mask = rectangle(left, 100, left + side, 100 + side)
    box = bounding_box(mask)
    details = box[None], np.ones(1, np.float32), np.array([label])
    return Mover(
        index,
        evidence,
        label,
        box,
        side**2,
        np.array(velocity),
        PackedMasks.of(mask[None]),
        details,
    )


@given(st.integers(0, 3), st.integers(1, 20), st.integers(1, 20), st.integers(0, 99))
def test_packing_loses_nothing(count, height, width, seed):
    masks = np.random.default_rng(seed).random((count, height, width)) > 0.5
    assert np.array_equal(PackedMasks.of(masks).unpack(), masks)


@given(st.integers(0, 3000), st.integers(1, 30), st.integers(1, 8))
def test_keyframes_are_distinct_and_leave_no_long_gap(count, gap, fewest):
    chosen = spaced(count, gap, fewest)
    assert len(set(chosen)) == len(chosen) >= min(fewest, count)
    assert set(chosen) <= set(range(count))
    assert np.diff([0, *chosen, count]).max() <= 1.5 * gap + 1


@pytest.mark.parametrize("repeats", [2, 3])
def test_keyframes_avoid_repeated_frames(repeats):
    frames = [frame for frame in CUP_FRAMES for _ in range(repeats)]
    chosen = choose_keyframes(frames, 6, 4)
    assert len(chosen) >= 4
    assert all(frames[index] is not frames[index + 1] for index in chosen[:-1])


def test_steady_evidence_outweighs_one_strong_keyframe():
    steady = [mover(index, 0.3, 100 + 5 * index) for index in (0, 10, 20)]
    assert best_trail([[steady[0]], [mover(10, 0.8, 700), steady[1]], [steady[2]]]) == steady


def test_one_keyframe_among_several_is_no_evidence():
    assert best_trail([[], [mover(10, 0.9, 100)], []]) == []


def test_a_mover_that_has_taken_in_a_bystander_is_not_the_seed():
    trail = [
        mover(0, 0.5, 100),
        mover(10, 0.55, 100, side=130),
        mover(20, 0.52, 100),
        mover(30, 0.4, 100),
    ]
    assert by_promise(trail)[0] is trail[2]


def test_the_witnesses_outvote_whole_parts_and_leave_the_edge(defaults):
    body, bicycle = rectangle(100, 100, 200, 300), rectangle(60, 300, 240, 380)
    bystander, antenna = rectangle(200, 120, 260, 280), rectangle(150, 40, 152, 100)
    theirs = [dilate(body, 3) | bicycle] * 3 + [body | bystander, np.zeros_like(body)]
    voted = vote(body | bystander | antenna, theirs, defaults.track.consensus)
    assert region_similarity(voted, body | bicycle) > 0.98
    assert (voted[antenna].all(), voted[100:280, 99].any()) == (True, False)
    assert np.array_equal(vote(body, theirs[:1], defaults.track.consensus), body)


def test_a_trails_box_is_interpolated_and_then_held():
    trail = [mover(10, 1, 100), mover(20, 1, 200)]
    assert [box_at(trail, index)[0] for index in (0, 15, 99)] == [100, 150, 200]


@pytest.mark.parametrize(
    ("second", "present", "is_followed"),
    [
        ({"evidence": 0.3}, 2, True),
        ({"evidence": 0.3}, 1, False),
        ({"evidence": 0.05, "side": 30}, 2, False),
        ({"evidence": 0.05, "side": 30}, 4, True),
        ({"evidence": 0.05, "side": 30, "velocity": (0, 1)}, 6, False),
        ({"evidence": 0.05, "side": 30, "velocity": (-4, 0)}, 6, True),
        ({"evidence": 0.05, "side": 30, "velocity": (-4, 0)}, 4, False),
        ({"evidence": 0.09, "side": 200, "label": NO_CLASS}, 6, False),
    ],
    ids=[
        "a while",
        "one keyframe",
        "slight",
        "a companion",
        "an onlooker",
        "a second traveller",
        "a passer-by",
        "ripples",
    ],
)
def test_which_further_objects_count(defaults, second, present, is_followed):
    main = [mover(index, 0.3, 100) for index in range(6)]
    others = [[mover(index, left=600, **second)] * (index < present) for index in range(6)]
    movers = {index: [main[index], *others[index]] for index in range(6)}
    agenda = Agenda(movers, movers.get, 6, Coverage(SHAPE), defaults.track.selection)
    assert agenda.next_trail() == main
    follow(agenda, main, main)
    assert bool(agenda.next_trail()) == is_followed


def follow(agenda, trail, reached):
    for each in reached:
        agenda.coverage.add(each.index, each.parts.union())
    agenda.check_off(trail, trail[0], [each.index for each in reached])


def test_an_object_that_got_away_is_seeded_again_from_one_keyframe(defaults):
    trail = [mover(index, 0.5, 100) for index in range(3)]
    agenda = Agenda(range(3), lambda i: [trail[i]], 3, Coverage(SHAPE), defaults.track.selection)
    follow(agenda, trail, trail[:2])
    assert agenda.next_trail() == trail[2:]
    assert set(agenda.witnesses(trail[2:], trail[2])) == set(trail[:2])
    follow(agenda, trail[2:], trail[2:])
    assert agenda.next_trail() == []


@pytest.mark.parametrize(("seen_on", "expected"), [(range(14, 19), [15, 17]), ([15], [])])
def test_one_keyframe_gets_a_second_opinion(defaults, seen_on, expected):
    def movers_on(index):
        return [mover(index, 0.5, 100)] * (index in seen_on)

    agenda = Agenda([5, 15, 25], movers_on, 30, Coverage(SHAPE), defaults.track.selection)
    assert [each.index for each in agenda.next_trail()] == expected


def test_a_still_neighbour_in_the_flows_bleed_is_not_restless():
    (frame, cup), (following, _) = demo.render(SLIDING_CUP)
    neighbour = rectangle(110, 165, 170, 190, shape=cup.shape)
    flow = (cup | neighbour)[..., None] * np.array([6, 0], np.float32)
    moving, still = Keyframe(0, frame, following, flow, cup).restlessness(
        np.array([cup, neighbour])
    )
    assert moving > 1 > 0 > still


def test_a_swimmer_outweighs_the_ripples_that_fill_the_motion_mask(defaults):
    (frame, cup), (following, _) = demo.render(SLIDING_CUP)
    water = rectangle(190, 20, 420, 220, shape=cup.shape)
    frayed = water & (np.random.default_rng(0).random(cup.shape) > 0.01)
    flow = np.float32([1, 0]) * (6 * cup + water)[..., None]
    # The water drifts by a pixel, and glitters, so that no flow explains it well.
    following[water] = np.roll(frame, 1, axis=1)[water]
    following[water] += np.random.default_rng(1).integers(0, 8, (water.sum(), 3), np.uint8)
    motion = water | cup & (np.arange(cup.shape[0]) % 4 == 0)[:, None]
    proposals = instances(cup, frayed, scores=[1, 0], classes=[PERSON, NO_CLASS])
    keyframe = Keyframe(0, frame, following, flow.astype(np.float32), motion)
    swimmer, ripples = find_movers(keyframe, proposals, defaults.track.selection)
    assert (swimmer.label, ripples.label) == (PERSON, NO_CLASS)


def test_a_small_object_may_travel_further_between_distant_keyframes():
    start = mover(0, 0.5, 100, side=30)
    assert len(best_trail([[start], [mover(24, 0.5, 300, side=30)]])) == 2
    assert not best_trail([[start], [mover(4, 0.5, 300, side=30)]])


corners = st.tuples(st.integers(0, 850), st.integers(0, 476))


@given(corners, st.integers(1, 900), st.integers(1, 500), corners)
def test_the_window_holds_the_object_and_lies_in_the_frame(defaults, corner, width, height, far):
    mask = rectangle(*corner, corner[0] + width, corner[1] + height)
    hint = np.array([*far, far[0] + 4, far[1] + 4], np.float32)
    region = ZoomWindow(mask, defaults.track.following.window).region(hint)
    assert mask[region].sum() == mask.sum()
    assert not is_cut_off(mask, region)


def test_the_window_takes_in_a_hint_only_if_it_agrees(defaults):
    zoom = ZoomWindow(rectangle(300, 100, 400, 200), defaults.track.following.window)
    assert zoom.region(np.array([300, 100, 600, 200]))[1].stop > 600
    assert zoom.region(np.array([500, 100, 600, 200]))[1].stop < 450


@pytest.mark.parametrize(("start", "end", "between"), [(0, 3, [1, 2]), (3, 0, [2, 1]), (0, 1, [])])
def test_flow_carries_masks_to_the_frames_between(start, end, between):
    carried = list(masks_between(CUP_FRAMES, (start, CUP[start]), (end, CUP[end])))
    assert [index for index, *_ in carried] == between
    assert all(region_similarity(mask, CUP[index]) > 0.96 for index, mask, _ in carried)


def test_a_sure_guess_at_one_part_loses_to_one_at_the_whole():
    whole, part = np.ones((10, 10)), np.ones((10, 10))
    whole[5:], part[3:] = -1, -1
    guesses = [Sighting(part, 0.95, None), Sighting(whole, 0.85, None)]
    assert steadiest(guesses, expected_share=0.5, weight=0.5) is guesses[1]
    assert steadiest(guesses, expected_share=0.5, weight=0) is guesses[0]


def test_cuts_are_found_and_a_change_of_exposure_is_none(defaults):
    other = [frame for frame, _ in demo.render(demo.SPLITS["val"][0])]
    darker = [(0.8 * frame).astype(np.uint8) for frame in CUP_FRAMES[6:]]
    frames = [*CUP_FRAMES[:6], *darker, *other]
    assert find_shots(frames, defaults.track.cuts) == [range(12), range(12, 24)]
