from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from torch import tensor

from vosflow.wang.losses import current_frame_loss, pixel_loss, total_loss


def test_the_pixel_loss_keeps_the_hardest_share():
    # The right label gets probabilities 1/2, 3/4, 1/4 and 3/4.
    logits, labels = tensor([0, log(3), log(3), -log(3)]), tensor([1.0, 1, 0, 0])
    assert pixel_loss(logits, labels, 0.25).item() == pytest.approx(log(4))
    assert pixel_loss(logits, labels, 0.5).item() == pytest.approx((log(4) + log(2)) / 2)


def test_equation_5():
    assert current_frame_loss(tensor(2.0), tensor(0.5), 0.8).item() == pytest.approx(1.6 + 0.1)


def test_equation_5_without_hard_negatives():
    assert current_frame_loss(None, tensor(0.5), 0.8).item() == 0.5


def test_equation_6():
    assert total_loss(tensor(0.2), tensor(1.7), 0.95).item() == pytest.approx(0.19 + 0.085)


@given(st.lists(st.floats(0, 9), min_size=3, max_size=3), st.floats(0, 1), st.floats(0, 1))
def test_equations_5_and_6_give_a_mean_of_their_losses(losses, λ, α):
    first, hard, easy = tensor(losses)
    total = total_loss(first, current_frame_loss(hard, easy, λ), α)
    assert min(losses) - 1e-5 <= total <= max(losses) + 1e-5
