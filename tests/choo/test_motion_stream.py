"""The fast motion stream against plain transcriptions of the paper, with the same weights."""

import pytest
import torch
from algorithm_1 import algorithm_1, conv_gru

from vosflow.choo.layers import ConvGRU, PlainConv
from vosflow.choo.motion_stream import AT_REST, MotionStream
from vosflow.settings.loading import load_settings

NARROW = {"widths": [4, 6, 8], "output_width": 3}


def randomised(module):
    """Norms start at gain 1 and bias 0, which would hide a mix-up between them."""
    torch.manual_seed(0)
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return module.double()


def stream(**changes):
    settings = load_settings({"streams": {"motion_stream": NARROW | changes}})
    return randomised(MotionStream(settings.streams.motion_stream))


def random_flows(count, batch=1):
    return list(torch.randn(count, batch, 2, 16, 24, dtype=torch.float64))


@pytest.mark.parametrize("stride", [1, 2])
def test_the_conv_gru_is_equations_1_to_4(stride):
    gru = randomised(ConvGRU(2, 6, 7, stride))
    frames, state, expected = random_flows(3, batch=2), None, []
    for frame in frames:
        expected.append(state := conv_gru(gru, frame, state, stride))
    torch.testing.assert_close(gru(torch.cat(frames), None, 2), (torch.cat(expected), state))


def test_the_stream_is_algorithm_1_from_chunk_to_chunk_in_values_and_gradients():
    network, fast_state, plain_state, fast, plain = stream(), AT_REST, AT_REST, [], []
    for length in (3, 3, 1):
        flows = random_flows(length, batch=2)
        output, _, fast_state = network(torch.cat(flows), fast_state, batch=2)
        expected, plain_state = algorithm_1(network, flows, plain_state)
        fast.append(output)
        plain += expected
        torch.testing.assert_close(list(fast_state), plain_state)
    results = [torch.cat(outputs) for outputs in (fast, plain)]
    torch.testing.assert_close(*results)
    weights = list(network.parameters())
    torch.testing.assert_close(*(torch.autograd.grad(r.square().mean(), weights) for r in results))


def test_a_lead_in_gives_the_state_that_its_chunk_would():
    network, flow = stream(), torch.cat(random_flows(3))
    torch.testing.assert_close(network.states_after(flow, 1), network(flow, AT_REST, 1).states)
    assert network.states_after(flow[:0], 1) == AT_REST


def test_the_default_sizes_are_the_papers(defaults):
    network = MotionStream(defaults.streams.motion_stream)
    output, _, states = network(torch.zeros(1, 2, 208, 376), AT_REST, 1)
    assert output.shape == (1, 32, 208, 376)
    sizes = [(state.shape[1], 376 // state.shape[3]) for state in states]
    assert sizes == [(16, 2), (64, 4), (128, 8), (64, 4), (16, 2)]


@pytest.mark.parametrize(
    ("variant", "reached"),
    [
        ({"grus": 0, "direction": "forward"}, [6]),
        ({"grus": 0, "direction": "forward", "convolution": "3d"}, range(1, 8)),
        ({"grus": 1, "direction": "forward"}, range(6, 10)),
        ({"direction": "forward"}, range(6, 10)),
        ({"direction": "independent"}, range(10)),
        ({}, range(10)),
        ({"stateful": False}, range(8)),
    ],
)
def test_which_frames_hear_of_a_change_in_the_seventh(variant, reached):
    """There is a chunk of eight frames, then one of two."""
    network, flow = stream(**variant), torch.cat(random_flows(10))

    def run(flow):
        first = network(flow[:8], AT_REST, 1)
        return torch.cat([first.output, network(flow[8:], first.states, 1).output])

    changed = flow.clone()
    changed[6] *= -1
    differs = (run(flow) != run(changed)).flatten(1).any(1)
    assert differs.nonzero().flatten().tolist() == list(reached)


@pytest.mark.parametrize(
    ("grus", "kinds"), [(0, "....."), (1, "..G.."), (3, ".GGG."), (5, "GGGGG")]
)
def test_the_innermost_levels_keep_their_grus(grus, kinds):
    layers = stream(grus=grus).forwards.layers
    assert [type(layer) for layer in layers] == [ConvGRU if k == "G" else PlainConv for k in kinds]


def test_only_the_cascade_lets_the_backward_network_read_the_forward_one():
    for direction, reads in (("independent", False), ("cascaded", True)):
        network = stream(direction=direction)
        network(torch.cat(random_flows(2)), AT_REST, 1).output[:, 3:].sum().backward()
        assert any(p.grad.any() for p in network.forwards.parameters()) == reads
