"""Colour order, normalisation, resizing, flow scale and class lists, against each library's own."""

import json

import numpy as np
import pytest
import torch
from PIL import Image
from project import CUP

from vosflow.data import demo
from vosflow.models.deeplab import load_deeplab
from vosflow.models.hub import fetch
from vosflow.models.runtime import Runtime

(FRAME, _), (NEXT_FRAME, _), *_ = demo.render(CUP)
PASCAL_NAMES = {
    "background": "N/A",
    "aeroplane": "airplane",
    "diningtable": "dining table",
    "motorbike": "motorcycle",
    "pottedplant": "potted plant",
    "sofa": "couch",
    "tvmonitor": "tv",
}


@pytest.fixture
def compare(run_script, networks, tmp_path):
    files = [tmp_path / "first.png", tmp_path / "second.png"]
    for file, frame in zip(files, (FRAME, NEXT_FRAME), strict=True):
        Image.fromarray(frame).save(file)

    def run(network, check):
        output = tmp_path / "output.npz"
        run_script(
            network, "against_libraries.py", check, *networks[network].values(), *files, output
        )
        return np.load(output)

    return run


@pytest.fixture(scope="module")
def detr_names(defaults):
    config = fetch(defaults.proposals.detector).path / "config.json"
    return json.loads(config.read_bytes())["id2label"]


def test_flownet(compare):
    found = compare("flownet", "flow")
    error = abs(found["ours"] - found["library"]).max()
    assert error < 1e-4
    assert abs(found["swapped_colours"] - found["library"]).max() > 100 * error
    assert found["halved"].shape == (120, 216, 2)
    assert abs(found["halved"]).mean() == pytest.approx(abs(found["library"]).mean() / 2, rel=0.1)


@pytest.mark.parametrize("network", ["cascade", "mask_rcnn"])
def test_the_detectors(compare, detr_names, network):
    found = compare(network, "detections")
    assert found["masks"].shape == (5, *FRAME.shape[:2])
    assert found["masks"].any()
    for name in ("boxes", "scores", "masks"):
        np.testing.assert_array_equal(found[name], found[f"library_{name}"])
    assert [detr_names[str(id)] for id in found["classes"]] == found["library_names"].tolist()
    assert json.loads(found["all_names"].item()).items() <= detr_names.items()


def test_deeplab_and_its_export(compare, detr_names, tmp_path):
    found = compare("deeplab", "classes")
    assert len(np.unique(found["ours"])) > 1
    np.testing.assert_array_equal(found["ours"], found["library"])
    for id, name in json.loads(found["all_names"].item()).items():
        assert detr_names[id] == PASCAL_NAMES.get(name, name)

    encoder, decoder = load_deeplab(
        tmp_path / "output.safetensors", Runtime(torch.device("cpu"), torch.float32)
    )
    merged = decoder.classifier(decoder(encoder([FRAME[:112, :224]], patches=8 * 16)))
    logits = torch.tensor(found["logits"])
    expected = logits[:, 1:].logsumexp(1, keepdim=True) - logits[:, :1]
    torch.testing.assert_close(merged, expected, rtol=1e-3, atol=1e-3)
