import copy

import torch
from torch import nn

from vosflow.models.runtime import Runtime


def test_freezing_does_not_change_what_a_model_computes():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(8, 16), nn.GELU(), nn.Linear(16, 4, bias=False))
    frozen = Runtime(torch.device("cpu"), torch.float32).freeze(copy.deepcopy(model))
    inputs = torch.randn(5, 3, 8).transpose(0, 1)
    torch.testing.assert_close(frozen(inputs), model(inputs))
    assert not any(parameter.requires_grad for parameter in frozen.parameters())
