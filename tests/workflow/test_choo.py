"""`choo`, `chain` and `track` through the real workflow."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from project import CUP, SCENES, Project

from vosflow.data import demo
from vosflow.report.tracking import MlflowClient, sqlite_uri
from vosflow.weights import read_card

NO_MLFLOW = ("--omit-from", "mlflow")


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("compared"), all_methods=True)
    project.run(*NO_MLFLOW)
    return project


@pytest.fixture
def project(compared, tmp_path):
    return compared.copy(tmp_path / "project")


def test_all_methods_find_the_object_and_share_their_stages(compared):
    table = compared.table()
    assert table.index.tolist() == ["choo", "wang", "chain", "track"]
    assert table["J_mean"].min() > 0.8
    folders = [path.parent.name for path in compared.results.glob("artifacts/*/*/")]
    counts = {
        stage: folders.count(stage) for stage in ("proposals", "streams", "adaptation", "crf")
    }
    assert counts == {"proposals": 1, "streams": 1, "adaptation": 2, "crf": 3}


def test_every_part_of_choos_method_runs_from_the_reference_weights(project):
    rules = project.run("choo_parts").rules
    assert not {"proposals", "train_appearance", "train_streams", "train_objectness"} & rules
    parts = project.table("choo_parts")["J_mean"]
    assert parts["choo"] == project.table().loc["choo", "J_mean"]
    # The look-alike is the object pixel for pixel, so only motion can tell them apart.
    assert parts["fusion"] > parts["appearance"]
    assert "trained jointly" in (project.results / "tables/choo_parts.md").read_text()


def test_awkward_videos_all_get_masks(tmp_path):
    project = Project.create(tmp_path, all_methods=True)
    scenes = [
        replace(CUP, name="one frame", length=1),
        replace(CUP, name="odd size", length=3, size=(403, 211)),
        replace(CUP, name="portrait", length=3, size=(240, 432), start=(90, 200)),
        replace(CUP, name="still", length=3, velocity=(0, 0), pan=(0, 0)),
        replace(CUP, name="blank", length=3, size=(21, 3)),
    ]
    demo.generate(project.davis.parent, SCENES | {"val": scenes})
    for frame in project.davis.glob("JPEGImages/480p/blank/*"):
        Image.new("RGB", (21, 3)).save(frame)
    project.run(*NO_MLFLOW, rows="[choo,chain,track]", streams="{chunk: 2}")

    for row in ("choo", "chain", "track"):
        for scene in scenes:
            masks = sorted((project.results / "masks" / row / scene.name).iterdir())
            assert [Image.open(mask).size for mask in masks] == [scene.size] * scene.length
    assert np.isfinite(project.table()[["J_mean", "F_mean"]]).all(axis=None)
    assert "under 3 frames: one frame" in (project.results / "tables/compare.md").read_text()


def test_training_gives_weights_that_can_be_named_and_curves_in_mlflow(project):
    phase = "{size: 64, chunk: 2, batch: 1, steps: 4, rate: 0.001}"
    config = {
        "rows": "[choo]",
        "weights": "{streams: train, objectness: train}",
        "budget": "smoke",
        "budgets": f"{{smoke: {{streams: [{phase}, {phase}]}}}}",
    }
    assert {"train_streams", "train_objectness"} <= project.run(**config).rules
    assert not project.run("-n", **config).rules
    files = project.results.glob("artifacts/train_streams/*/streams.safetensors")
    last = max(files, key=lambda file: read_card(file).settings["steps"])
    assert read_card(last).train_sequences == ["helmet-sand"]
    assert "Step 4: loss" in next(project.results.glob("logs/train_streams/*")).read_text()

    project.run("--forcerun", "mlflow", **config)
    client = MlflowClient(sqlite_uri(project.root / "results/mlflow.db"))
    (run,) = client.search_runs([client.get_experiment_by_name("demo/compare").experiment_id])
    curve = client.get_metric_history(run.info.run_id, "training.streams.loss")
    assert [point.step for point in curve] == list(range(1, 9))
    assert {"training.streams.dev_J.fusion", "training.objectness.loss"} <= run.data.metrics.keys()

    named = project.run("-n", rows="[choo]", weights=f"{{streams: {last.parent}}}").rules
    assert "streams" in named
    assert "train_streams" not in named


def test_weights_that_do_not_fit_stop_only_the_table_that_needs_them(project):
    folder = shutil.copytree(project.root / "src/vosflow/weights", project.root / "mine")
    rows = "rows: {three: {set: {method: choo, streams: {motion_stream: {grus: 3}}}}}"
    (project.root / "workflow/experiments/grus.yaml").write_text(f"title: GRUs\n{rows}")
    project.run("-n", weights=folder)
    outcome = project.attempt("grus", weights=folder)
    assert outcome.code != 0
    assert "Traceback" not in outcome.output
    assert "streams.motion_stream.grus is 3, but they were trained with 5" in outcome.output
