import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from shapes import rectangle

from vosflow.wang.examples import negatives, positives, select_examples

PREVIOUS = rectangle(100, 100, 200, 200)
NOTHING = np.zeros_like(PREVIOUS)
LEFT_HALF = rectangle(0, 0, 150, 480)
DISTRACTOR = rectangle(140, 150, 300, 200)


def test_equation_3_is_euclidean_and_strict():
    far = negatives(rectangle(0, 0, 1, 1), 220)
    # 132² + 176² = 220²
    assert [far[0, 220], far[0, 221], far[132, 176], far[132, 177]] == [False, True, False, True]


def test_distances_scale_with_the_diagonal():
    far = negatives(rectangle(0, 0, 1, 1, shape=(240, 427)), 220)
    assert far[0].argmax() == 111


def test_equation_4_erodes_seven_pixels_a_side_and_keeps_what_moves():
    assert np.array_equal(positives(PREVIOUS, LEFT_HALF, 15), rectangle(107, 107, 150, 193))


def test_without_positives_there_are_no_examples(defaults):
    elsewhere = rectangle(500, 0, 600, 100)
    assert select_examples(PREVIOUS, PREVIOUS, elsewhere, DISTRACTOR, defaults.adaptation) is None


def test_the_switches_of_table_3(defaults):
    def select(**switches):
        settings = defaults.adaptation.model_copy(update=switches)
        return select_examples(PREVIOUS, PREVIOUS, LEFT_HALF, DISTRACTOR, settings)

    assert select().hard_negatives.sum() == 160 * 50 - 10 * 43
    assert not select(hard_negatives=False).hard_negatives.any()
    assert np.array_equal(select(motion_positives=False).positives, rectangle(107, 107, 193, 193))


corners = st.tuples(st.integers(0, 60), st.integers(0, 30))
blocks = corners.map(lambda c: rectangle(*c, c[0] + 45, c[1] + 30, shape=(60, 107)))


@given(previous=blocks, expected=blocks, motion=blocks, hard=blocks)
def test_no_pixel_is_labelled_both_ways(defaults, previous, expected, motion, hard):
    examples = select_examples(previous, expected, motion, hard, defaults.adaptation)
    if examples is None:
        assert not (positives(previous, motion, 15) & expected).any()
    else:
        assert not (examples.positives & (examples.negatives | examples.hard_negatives)).any()
        assert not (examples.positives & ~(previous & motion)).any()


def test_a_hard_negative_that_touches_the_positives_is_not_certain(defaults):
    apart = rectangle(220, 100, 260, 140)
    examples = select_examples(
        PREVIOUS, PREVIOUS, LEFT_HALF, DISTRACTOR | apart, defaults.adaptation
    )
    assert np.array_equal(examples.certain_background(), examples.negatives | apart)


def test_the_background_that_an_object_has_just_left_is_no_positive(defaults):
    moved, bleeding = rectangle(140, 100, 240, 200), rectangle(90, 90, 260, 210)

    def found(confirm):
        settings = defaults.adaptation.model_copy(update={"confirm_positives": confirm})
        return select_examples(PREVIOUS, moved, bleeding, NOTHING, settings).positives

    assert np.array_equal(found(False), rectangle(107, 107, 193, 193))
    assert np.array_equal(found(True), rectangle(140, 107, 193, 193))


def test_a_static_neighbour_is_a_negative_but_where_the_object_has_moved_to_is_not(defaults):
    moved, neighbour = rectangle(160, 100, 260, 200), rectangle(100, 230, 200, 300)

    def far(reach):
        settings = defaults.adaptation.model_copy(update={"reach": reach})
        return select_examples(PREVIOUS, moved | neighbour, moved, NOTHING, settings).negatives

    assert not far(None)[neighbour].any()
    assert far(20)[neighbour].all()
    assert not far(20)[PREVIOUS | moved].any()
