from dataclasses import replace

import torch
from safetensors.torch import load_file

from vosflow.data import demo
from vosflow.data.archive import Archive, Receipt, write_archive
from vosflow.data.davis import read_split
from vosflow.models.hub import fetch
from vosflow.pipeline.stages import flow, streams, train_streams
from vosflow.pipeline.task import Task
from vosflow.pipeline.wiring import Wiring
from vosflow.settings.loading import load_settings


def test_joint_training_changes_the_decoder_and_leaves_the_encoder(tmp_path, monkeypatch):
    changes = {"budget": "smoke", "weights": {"streams": "train"}, "streams": {"patches": 40}}
    wiring = Wiring(load_settings(changes))
    artifact = wiring.stream_weights()
    models = {name: fetch(name).path for name in artifact.models}
    task = Task(artifact.settings, models, artifact.weights.path, threads=2)

    demo.generate(tmp_path, {"train": [replace(demo.SPLITS["train"][0], length=3)]})
    (sequence,) = read_split(tmp_path, "train")
    flows = flow.prepare(replace(task, settings=wiring.flow.settings))(sequence, {})
    receipt = Receipt(fingerprint={}, commit="", hardware="", seconds=0)
    write_archive(tmp_path / "flow.npz", flows, lambda: receipt)
    sources = {sequence: {"flow": Archive(tmp_path / "flow.npz")}}

    used, untouched = streams.Streams(task), streams.Streams(task)
    monkeypatch.setattr(train_streams, "Streams", lambda task: used)
    weights, _ = train_streams.train(task, sources, sources, tmp_path / "checkpoint")

    encoders = used.encoder.state_dict(), untouched.encoder.state_dict()
    torch.testing.assert_close(*encoders, rtol=0, atol=0)
    assert {name.split(".")[0] for name in weights} == {
        "decoder",
        "motion",
        "motion_classifier",
        "fusion",
    }
    start = load_file(artifact.weights.path)["classifier.weight"]
    assert not torch.equal(weights["decoder.classifier.weight"].cpu(), start)
