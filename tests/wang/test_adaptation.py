"""Online adaptation with the real encoder and the reference weights."""

import copy
from dataclasses import replace

import numpy as np
import pytest
import torch
from shapes import instances

from vosflow.data import demo
from vosflow.geometry import share_inside
from vosflow.metrics.region import region_similarity
from vosflow.models.appearance import SmallDecoder
from vosflow.models.storage import load_weights
from vosflow.settings.loading import load_settings
from vosflow.wang.adaptation import OnlineAdaptation
from vosflow.wang.hard_negatives import sequence_hard_negatives
from vosflow.wang.network import AdaptiveNetwork, look_at
from vosflow.weights import REFERENCE, file_name

FRAMES, TRUTH = zip(*demo.render(replace(demo.SPLITS["val"][1], length=4)), strict=True)
NOTHING = [np.zeros_like(mask) for mask in TRUTH]
QUICK = {"augmented": 0, "views": {"whole_patches": 200, "close_up_patches": 150}}


@pytest.fixture(scope="module")
def decoder(defaults, encoder, runtime):
    decoder = SmallDecoder(*encoder.channels, defaults.appearance.width)
    return load_weights(decoder, REFERENCE / file_name("appearance")).to(runtime.device).eval()


@pytest.fixture
def segment(encoder, decoder):
    def run(
        frames=FRAMES, motion=TRUTH, hard=NOTHING, start=0, truth=None, scope="head", **changes
    ):
        settings = load_settings({"adaptation": QUICK | changes}).adaptation
        method = OnlineAdaptation(encoder, decoder, scope, settings)
        truth = TRUTH[start] if truth is None else truth
        return dict(method.segment(frames, motion, hard, start, truth))

    return run


def test_a_late_start_covers_the_earlier_frames_backwards(segment):
    probabilities = segment(start=2)
    assert list(probabilities) == [2, 3, 1, 0]
    for index, truth in enumerate(TRUTH):
        assert region_similarity(probabilities[index] > 0.5, truth) > 0.85


def test_a_frame_without_positives_gets_the_one_shot_weights_and_teaches_nothing(segment):
    # With no close-up, a prediction depends on the weights alone and not on the previous mask.
    whole = {"views": {"whole_patches": 200, "close_up_patches": 0}}
    one_shot = segment(online=False, **whole)
    paused = segment(motion=[TRUTH[0], TRUTH[1], NOTHING[2], TRUTH[3]], **whole)
    assert not np.array_equal(paused[1], one_shot[1])
    assert np.array_equal(paused[2], one_shot[2])
    assert not np.array_equal(paused[3], one_shot[3])


@pytest.mark.parametrize("scope", ["head", "network"])
def test_every_sequence_starts_from_the_same_weights(segment, encoder, decoder, scope):
    before = copy.deepcopy([encoder.state_dict(), decoder.state_dict()])
    short = {"one_shot_steps": 1, "steps": 1, "current_steps": 1}
    first, second = (segment(FRAMES[:2], scope=scope, **short)[1] for _ in range(2))
    assert np.array_equal(first, second)
    torch.testing.assert_close([encoder.state_dict(), decoder.state_dict()], before, rtol=0, atol=0)


@pytest.mark.parametrize(("scope", "reached"), [("head", False), ("network", True)])
def test_gradients_reach_the_encoder_only_when_the_whole_network_adapts(
    defaults, encoder, decoder, scope, reached
):
    network = AdaptiveNetwork(encoder, decoder, scope, 8)
    view = replace(look_at(FRAMES[0], TRUTH[0], defaults.adaptation.views)[0], patches=50)
    network.logits_at(view, torch.tensor([9]), torch.tensor([9])).sum().backward()
    assert network.head.classifier.weight.grad.any()
    assert any(p.grad is not None for p in network.encoder.transformer.parameters()) == reached


def test_sampled_pixels_get_the_logits_of_the_dense_prediction(defaults, encoder, decoder):
    network = AdaptiveNetwork(encoder, decoder, "head", 8)
    _, close_up = views = look_at(FRAMES[0], TRUTH[0], defaults.adaptation.views)
    rows, columns = torch.tensor([0, 17, 60, 90]), torch.tensor([5, 80, 31, 100])
    sampled = network.logits_at(close_up, rows, columns).sigmoid().detach().cpu()
    dense = network.predict(views)[close_up.region][rows, columns]
    assert sampled.numpy() == pytest.approx(dense, abs=1e-3)


def test_hard_negatives_suppress_a_look_alike_that_is_otherwise_kept(defaults, segment):
    # The twin starts hidden behind the cup, so the first frame teaches nothing against it.
    scene = demo.Scene("", demo.CUP, demo.GRASS, 80, (150, 70), (150, 70), (9, 0), (4, 0), 13)
    frames, truth = zip(*demo.render(scene), strict=True)
    parked = demo.render(replace(scene, velocity=(0, 0)))
    twin = [whole & ~mask for (_, whole), mask in zip(parked, truth, strict=True)]
    proposals = [instances(*pair) for pair in zip(truth, twin, strict=True)]
    hard = list(sequence_hard_negatives(frames, proposals, truth, defaults.hard_negatives))

    def kept(**switches):
        """The shares of the cup and of its twin, on each frame."""
        found = segment(frames, truth, hard, truth=truth[0], **switches)
        return np.array(
            [share_inside(np.array([truth[i], twin[i]]), found[i] > 0.5) for i in found]
        ).T

    assert kept(hard_negatives=False)[:, -1].min() > 0.9
    cup_kept, twin_kept = kept()
    assert cup_kept.min() > 0.6
    assert cup_kept[-1] > 0.9
    assert twin_kept[-1] < 0.1
    # The twin is the cup pixel for pixel, so the steps alone suppress both.
    assert kept(drop_negatives=False)[1, 1:].min() < 0.1


@pytest.mark.parametrize("scope", ["head", "network"])
def test_adaptation_runs_in_bfloat16(segment, encoder, monkeypatch, scope):
    monkeypatch.setattr(encoder, "runtime", replace(encoder.runtime, dtype=torch.bfloat16))
    tiny = {"one_shot_steps": 1, "steps": 1, "current_steps": 1}
    views = {"whole_patches": 12, "close_up_patches": 0}
    probability = segment(FRAMES[:2], scope=scope, views=views, **tiny)[1]
    assert probability.dtype == np.float32
    assert probability.min() < probability.max() <= 1


def test_averaging_the_head_brings_two_seeds_closer(segment):
    def apart(averaging):
        first, second = (segment(seed=seed, averaging=averaging) for seed in range(2))
        return sum(abs(first[index] - second[index]).mean() for index in first)

    assert apart(0.95) < 0.8 * apart(0)


@pytest.mark.parametrize("seed", range(10))
def test_a_close_up_holds_the_mask_and_seldom_moves_with_one_pixel(defaults, seed):
    frame, rng = np.zeros((480, 854, 3), np.uint8), np.random.default_rng(seed)
    top, left, height, width = rng.integers(1, 400, 4)
    close_ups = set()
    for shift in range(16):
        mask = np.zeros(frame.shape[:2], bool)
        mask[top : top + height, left + shift : left + shift + width] = True
        rows, columns = look_at(frame, mask, defaults.adaptation.views)[1].region
        assert mask[rows, columns].sum() == mask.sum()
        close_ups.add((rows, columns))
    assert len(close_ups) <= 3
