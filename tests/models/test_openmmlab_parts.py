"""What of the OpenMMLab path runs without its environments. tests/openmmlab/ has the rest."""

import hashlib

import numpy as np
import pytest
import torch
from shapes import instances, rectangle
from torch import nn

from vosflow.errors import VosflowError
from vosflow.models.deeplab import MergedClasses
from vosflow.models.hub import fetch
from vosflow.models.openmmlab.correlation import Correlation
from vosflow.models.openmmlab.loading import load_checkpoint
from vosflow.models.semantic import class_mask


def test_the_correlation_peaks_at_the_displacement():
    first = torch.zeros(1, 2, 9, 9)
    first[0, :, 4, 4] = torch.tensor([1.0, 2])
    two_down_four_left = first.roll((2, -4), (2, 3))
    expected = torch.zeros(5, 5, 9, 9)
    expected[3, 0, 4, 4] = 1 + 2 * 2
    output = Correlation(max_displacement=2, dilation=2)(first, two_down_four_left)
    assert torch.equal(output.view(5, 5, 9, 9), expected)


def test_merged_classes_give_the_probability_of_any_but_the_background():
    merged, maps = MergedClasses(3, 21, 1), torch.randn(2, 3, 4, 4)
    background = nn.Conv2d.forward(merged, maps).softmax(1)[:, :1]
    torch.testing.assert_close(merged(maps).sigmoid(), 1 - background)


def test_a_class_outside_pascal_keeps_its_instance_mask():
    horse, cup, car = (rectangle(left, 0, left + 50, 50) for left in (0, 100, 200))
    classes = (19 * horse + 3 * car).astype(np.uint8)
    found = class_mask(classes, instances(rectangle(5, 5, 40, 40), cup, classes=[19, 47]))
    assert np.array_equal(found, horse | cup)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (nn.Sequential(nn.Linear(2, 2)), "lacks 2 of the weights .* such as 1.weight"),
        (nn.Sequential(nn.Linear(2, 3), nn.Linear(3, 2)), "is not for a Sequential"),
    ],
)
def test_a_checkpoint_of_another_network_is_refused(tmp_path, saved, message):
    torch.save({"meta": {}, "state_dict": saved.state_dict()}, tmp_path / "other.pth")
    with pytest.raises(VosflowError, match=message):
        load_checkpoint(nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2)), tmp_path / "other.pth")


def test_a_checkpoint_is_downloaded_once_and_only_if_it_matches_its_name(
    tmp_path, monkeypatch, served
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    sha256 = hashlib.sha256(b"weights").hexdigest()
    file = tmp_path / f"model-{sha256[:8]}.pth"
    url = f"{served}/{file.name}"
    file.write_bytes(b"weig")
    with pytest.raises(VosflowError, match="checksum"):
        fetch(url)
    file.write_bytes(b"weights")
    checkpoint = fetch(url)
    file.write_bytes(b"changed")
    assert fetch(url) == checkpoint
    assert checkpoint.revision == fetch(str(checkpoint.path)).revision == sha256[:16]
    with pytest.raises(VosflowError, match=r"gone\.pth does not exist"):
        fetch(str(tmp_path / "gone.pth"))
