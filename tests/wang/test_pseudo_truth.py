import numpy as np
from shapes import instances, rectangle

from vosflow.instances import NO_CLASS
from vosflow.wang.pseudo_truth import first_moving_instances, moving_instances, with_semantic_masks

MOTION = rectangle(0, 0, 100, 100)
INSIDE = rectangle(10, 10, 20, 20)
MOSTLY = rectangle(93, 0, 103, 10)  # 70 of its 100 pixels move.
AT_THRESHOLD = rectangle(94, 20, 104, 30)  # 60 of 100
OUTSIDE = rectangle(200, 200, 300, 300)


def test_equation_1_unites_whole_proposals_whose_moving_share_exceeds_t():
    chosen = moving_instances(instances(INSIDE, MOSTLY, AT_THRESHOLD, OUTSIDE), MOTION, 0.6)
    assert np.array_equal(chosen.union(), INSIDE | MOSTLY)
    assert chosen.union().sum() == 200


def test_an_empty_proposal_is_never_chosen():
    assert len(moving_instances(instances(rectangle(0, 0, 0, 0)), MOTION, 0)) == 0


def test_the_start_is_the_first_frame_that_gives_anything():
    proposals = [instances(), instances(OUTSIDE), instances(MOSTLY), instances(INSIDE)]
    index, chosen = first_moving_instances(proposals, [MOTION] * 4, 0.6)
    assert index == 2
    assert np.array_equal(chosen.union(), MOSTLY)
    assert first_moving_instances(proposals[:2], [MOTION] * 2, 0.6) is None


def test_semantic_masks_replace_only_instances_that_are_alone_in_their_class():
    unknown, finer = rectangle(50, 50, 60, 60), rectangle(11, 11, 19, 19)
    proposals = instances(INSIDE, MOSTLY, unknown, OUTSIDE, classes=[1, 2, NO_CLASS, 2])
    chosen = moving_instances(proposals, MOTION, 0.6)

    def semantic_mask(asked):
        assert asked.classes.tolist() == [1]
        return finer

    mask = with_semantic_masks(chosen, proposals, semantic_mask)
    assert np.array_equal(mask, finer | MOSTLY | unknown)


def test_an_empty_semantic_mask_leaves_the_instance_mask():
    chosen = instances(INSIDE)
    mask = with_semantic_masks(chosen, chosen, lambda asked: np.zeros_like(INSIDE))
    assert np.array_equal(mask, INSIDE)
