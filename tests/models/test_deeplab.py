"""`make test-openmmlab` checks the network's output against mmsegmentation's own."""

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch import nn

from vosflow.models.deeplab import DeepLabDecoder, DeepLabEncoder, load_deeplab
from vosflow.models.runtime import Runtime
from vosflow.models.storage import load_weights

CPU = Runtime(torch.device("cpu"), torch.float32)


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    torch.manual_seed(0)
    parts = nn.ModuleDict({"encoder": DeepLabEncoder(2, CPU), "decoder": DeepLabDecoder()})
    save_file(parts.state_dict(), path := tmp_path_factory.mktemp("deeplab") / "net.safetensors")
    return load_deeplab(path, CPU)


def test_all_of_the_decoder_learns_and_its_statistics_stay(network):
    encoder, decoder = network
    with torch.no_grad():
        features = encoder([np.full((56, 112, 3), 200, np.uint8)], patches=32)
    assert [maps.shape[1:] for maps in features] == [(256, 14, 28), (2048, 7, 14)]
    before = [statistic.clone() for statistic in decoder.buffers()]
    decoder.classifier(decoder.train()(features)).sum().backward()
    assert all(weight.grad.any() for weight in decoder.parameters())
    assert all(map(torch.equal, decoder.buffers(), before, strict=True))


def test_a_decoder_that_was_stored_with_its_parts_as_graphs_loads(network, tmp_path):
    weights = network[1].state_dict()
    nested = {
        name if name.startswith("classifier") else name.replace(".", ".graph.", 1): tensor
        for name, tensor in weights.items()
    }
    save_file(nested, path := tmp_path / "appearance.safetensors")
    torch.testing.assert_close(load_weights(DeepLabDecoder(), path).state_dict(), weights)
