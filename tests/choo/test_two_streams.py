"""Fusion, augmentation and joint training, on small networks and made-up features."""

import numpy as np
import pytest
import torch
from torch.nn.functional import conv2d, interpolate

from vosflow.choo import training
from vosflow.choo.clips import Clip, draw, paste, warp
from vosflow.choo.motion_stream import AT_REST
from vosflow.choo.two_streams import (
    StreamInputs,
    TwoStreams,
    flow_input,
    network_shape,
    normalise,
    run_in_chunks,
)
from vosflow.errors import VosflowError
from vosflow.models.appearance import SmallDecoder, upsample
from vosflow.models.encoder import Features
from vosflow.models.runtime import Runtime
from vosflow.settings.loading import load_settings
from vosflow.settings.shared import Phase

NARROW = {"widths": [4, 6, 8], "output_width": 3}
FLOAT32 = Runtime(torch.device("cpu"), torch.float32)


def network(motion_stream=(), **changes):
    streams = changes | {"motion_stream": NARROW | dict(motion_stream)}
    settings = load_settings({"streams": streams}).streams
    torch.manual_seed(0)
    return TwoStreams(settings, SmallDecoder(3, 6, 8) if settings.appearance else None).eval()


def moving_square(length=6, left=4, top=8, velocity=(2, 1), shape=(32, 48)):
    target = torch.zeros(length, 1, *shape)
    for index in range(length):
        x, y = left + index * velocity[0], top + index * velocity[1]
        target[index, :, y : y + 12, x : x + 12] = 1
    detail, context = (
        interpolate(target, scale_factor=scale, mode="area").expand(-1, channels, -1, -1)
        for scale, channels in ((1 / 2, 3), (1 / 4, 6))
    )
    return Clip(target * torch.tensor(velocity)[:, None, None], detail, context, target)


def test_flow_is_divided_by_each_frames_largest_magnitude():
    flow = torch.tensor([[[[3.0, 0]], [[4, -1]]], [[[0, 0]], [[0, 0]]]])
    expected = torch.tensor([[[[0.6, 0]], [[0.8, -0.2]]], [[[0, 0]], [[0, 0]]]])
    torch.testing.assert_close(normalise(flow), expected)


def test_a_resize_scales_the_vectors_and_a_pan_can_be_removed():
    flow = np.full((240, 427, 2), (427, 24), np.float16)
    shape = network_shape((480, 854), 376)
    assert (shape, network_shape((854, 480), 376)) == ((208, 376), (376, 208))
    assert flow_input(flow, shape, False)[0, :, 9, 9].tolist() == pytest.approx([376, 20.8])
    assert flow_input(flow, shape, True).abs().max() < 1e-2


def test_fusion_is_a_1x1_convolution_of_the_concatenated_streams_and_flow():
    net, inputs = network(), moving_square().inputs
    flow = normalise(inputs.flow)
    appearance = upsample(net.decoder(Features(*inputs[1:])), flow.shape[2:])
    streams = torch.cat([net.motion(flow, AT_REST, 1).output, flow, appearance], dim=1)
    parts = net.fusion, net.decoder.classifier
    expected = conv2d(streams, torch.cat([p.weight for p in parts], 1), sum(p.bias for p in parts))
    torch.testing.assert_close(net(inputs, AT_REST, 1)[0]["fusion"], expected)


@pytest.mark.parametrize(
    ("changes", "read"),
    [
        ({}, {"flow", "detail", "context"}),
        ({"fusion": "encoder"}, {"flow", "detail", "context"}),
        ({"appearance": False}, {"flow"}),
        ({"motion": False}, {"detail", "context"}),
    ],
)
def test_what_each_variant_reads(changes, read):
    inputs = StreamInputs(
        *(torch.randn_like(maps).requires_grad_() for maps in moving_square().inputs)
    )
    *_, answer = network(**changes)(inputs, AT_REST, 1)[0].values()
    answer.sum().backward()
    assert {name for name, maps in inputs._asdict().items() if maps.grad is not None} == read


def test_chunks_carry_the_state_and_are_read_one_at_a_time():
    net, clip = network({"direction": "forward"}), moving_square(7)
    frames = iter([frame.inputs for frame in clip.frames()])
    outputs = run_in_chunks(net, frames, 3, FLOAT32)
    first = next(outputs)
    assert frames.__length_hint__() == 4
    whole = net(clip.inputs, AT_REST, 1)[0]["fusion"]
    torch.testing.assert_close(torch.cat([o["fusion"] for o in (first, *outputs)]), whole)


def centre(target):
    return target[0].nonzero()[:, [1, 0]].float().mean(0)


@pytest.mark.parametrize("seed", range(8))
def test_augmented_flow_still_carries_the_object_to_its_next_place(seed):
    changes = {"pasting": 0, "zoom": [0.7, 1], "degrees": 40}
    settings = load_settings({"stream_training": changes}).stream_training
    sequence = moving_square(3, left=85, top=55, velocity=(6, 3), shape=(128, 192))
    lead_in, clip = draw(
        [sequence], 0, 2, settings, np.random.default_rng(seed), True, FLOAT32.device
    )
    assert not len(lead_in)
    inside = clip.target > 0.5
    shift, vector = centre(inside[1]) - centre(inside[0]), clip.flow[0][:, inside[0, 0]].mean(1)
    assert torch.cosine_similarity(shift, vector, dim=0) > 0.98


def test_a_mirror_and_a_zoom_act_on_the_vectors():
    clip = moving_square(1, left=18, top=10)
    warped = warp(clip, torch.tensor([[-0.5, 0, 0], [0, 0.5, 0]]), clip)
    assert warped.flow[0, :, 16, 24].tolist() == pytest.approx([-4, 2])


@pytest.mark.parametrize("speed", [0, 1])
def test_a_pasted_object_is_foreground_only_if_it_moves(speed):
    pasted = paste(moving_square(1), moving_square(1, left=32), speed)
    assert pasted.context[0, 0, 3, 9] == 1
    assert pasted.target[0, 0, 14, 38] == speed
    assert pasted.flow[0, :, 14, 38].norm() == pytest.approx(speed)


@pytest.fixture
def train(tmp_path):
    def run(net, steps=30, name="checkpoint", sequences=None, runtime=FLOAT32):
        # This decoder starts from nothing, so it needs the full rate.
        recipe = {"validations": 3, "decoder_rate": 1, "feature_dropout": 0, "pasting": 0.2}
        settings = load_settings({"stream_training": recipe}).stream_training
        phase = Phase(size=64, chunk=2, batch=2, steps=steps, rate=0.02)
        sequences = sequences or [*(moving_square(left=x) for x in (4, 14, 24)), moving_square(1)]
        dev = [Clip(*(maps.half() for maps in moving_square(left=20, velocity=(-2, 1))))]
        return training.fit_streams(net, sequences, dev, phase, settings, runtime, tmp_path / name)

    return run


def test_both_streams_learn_jointly(train):
    net = network()
    before = {name: parameter.clone() for name, parameter in net.named_parameters()}
    history = train(net, steps=150).history
    # Calling everything foreground would score 0.09.
    assert min(history.dev_scores[history.best_step].values()) > 0.5
    changed = {name for name, p in net.named_parameters() if not torch.equal(p, before[name])}
    assert {"decoder.classifier.weight", "fusion.weight"} <= changed
    assert {name for name in before if name.startswith("motion")} <= changed


@pytest.mark.parametrize(
    "changes",
    [
        {"motion": False},
        {"appearance": False, "motion_stream": {"grus": 0, "convolution": "3d"}},
        {"fusion": "encoder"},
        {"motion_stream": {"grus": 3, "direction": "independent", "stateful": False}},
    ],
)
def test_every_variant_trains_in_mixed_precision(train, changes):
    history = train(network(**changes), runtime=Runtime(FLOAT32.device, torch.bfloat16)).history
    assert np.mean(history.losses[-5:]) < np.mean(history.losses[:5])


def test_a_killed_and_resumed_training_equals_an_unbroken_one(train, monkeypatch):
    unbroken = train(network(), steps=12, name="unbroken")
    draws = iter(range(2 * 6))
    with monkeypatch.context() as patch:
        patch.setattr(training, "draw", lambda *a, **k: (next(draws), draw(*a, **k))[1])
        with pytest.raises(StopIteration):
            train(network(), steps=12)
        # Enough for the steps after the checkpoint at 4, and not for a fresh start.
        draws = iter(range(2 * 8))
        resumed = train(network(), steps=12)
    assert resumed.history == unbroken.history
    torch.testing.assert_close(resumed.weights, unbroken.weights, rtol=0, atol=0)


def test_a_nan_loss_stops_the_training(train):
    clip = moving_square()
    with pytest.raises(VosflowError, match="NaN at step 1"):
        train(network(), sequences=[clip._replace(flow=clip.flow * torch.nan)])
