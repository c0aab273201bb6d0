import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from project import AWKWARD_SEQUENCE, PUBLISHING, SEQUENCE, mlflow_runs

from vosflow.weights import read_card


def test_the_table_scores_the_moving_object_and_says_that_it_is_synthetic(finished):
    assert finished.table().loc["wang", "J_mean"] > 0.8
    for suffix in ("md", "tex"):
        assert "synthetic" in (finished.results / f"tables/compare.{suffix}").read_text()
    assert "| wang" in finished.first_run.output


def test_every_frame_has_a_mask_and_evaluate_agrees_with_the_table(finished):
    masks = finished.results / "masks/wang"
    for name in (SEQUENCE, AWKWARD_SEQUENCE):
        assert sorted(p.name for p in (masks / name).iterdir()) == [
            f"0000{i}.png" for i in range(4)
        ]
    command = ["evaluate", masks, "--dataset", "demo", "--data", finished.davis, "--json"]
    scores = json.loads(subprocess.check_output([sys.executable, "-m", "vosflow", *command]))
    for key in ("J_mean", "F_mean", "T_mean"):
        assert scores[key] == pytest.approx(finished.table().loc["wang", key])


def test_the_row_is_in_mlflow_with_what_made_it(finished):
    (run,) = mlflow_runs(finished.root / "results/mlflow.db")
    assert run.data.metrics["J_mean"] == pytest.approx(finished.table().loc["wang", "J_mean"])
    assert f"sequence.{SEQUENCE}.J_mean" in run.data.metrics
    assert run.data.params["adaptation.steps"] == "3"
    assert len(run.data.tags["model.facebook/detr-resnet-50"]) == 40
    assert run.data.tags["mlflow.source.git.commit"]
    assert not (finished.root / "mlruns").exists()


def test_logging_again_adds_no_run_and_a_lost_store_is_rebuilt(project):
    database = project.root / "results/mlflow.db"
    assert "mlflow" in project.run("--forcerun", "mlflow").rules
    assert len(mlflow_runs(database)) == 1
    database.unlink()
    assert project.run().rules == {"mlflow", "compare"}
    assert len(mlflow_runs(shutil.copy(database, project.root / "rebuilt.db"))) == 1


def test_a_row_is_added_in_yaml_and_shares_the_stages_that_it_leaves_alone(project):
    table = project.root / "workflow/experiments/compare.yaml"
    rows = "rows:\n  wang:\n  no CRF:\n    set: {crf: {enabled: false}}\n"
    table.write_text(f"title: Mine\n{rows}")
    before = project.archives()
    assert project.run().rules == {"crf", "scores", "masks", *PUBLISHING}
    assert {stage for stage, _ in project.written_since(before)} == {"crf", "scores"}
    assert project.table().index.tolist() == ["wang", "no CRF"]

    project.run("--until", "table", rows="[wang]", name="only")
    assert "Restricted to the rows wang" in (project.results / "tables/only/compare.md").read_text()
    assert len(project.table()) == 2


def test_a_footer_keeps_apart_the_rows_whose_names_have_commas(project):
    rows = "rows: {wang: , 'wang, again': , left out: }"
    (project.root / "workflow/experiments/compare.yaml").write_text(f"title: Mine\n{rows}")
    project.run("--until", "table", rows="[wang, 'wang, again']")
    table = (project.results / "tables/compare.md").read_text()
    assert "Restricted to the rows wang; wang, again." in table


def test_a_new_yaml_file_is_a_target(project):
    (project.root / "workflow/experiments/mine.yaml").write_text("title: Mine\nrows: {plain: }")
    assert project.run("mine").rules == {"table", "html_report", "mlflow", "mine"}
    assert "| plain" in (project.results / "tables/mine.md").read_text()
    assert not project.run().rules


def test_masks_do_not_depend_on_the_val_annotations(finished, fresh):
    rng = np.random.default_rng(0)
    for name in (SEQUENCE, AWKWARD_SEQUENCE):
        for path in (fresh.davis / "Annotations/480p" / name).iterdir():
            Image.fromarray(rng.permutation(np.array(Image.open(path)), axis=1)).save(path)
    fresh.run("--omit-from", "mlflow")
    assert fresh.masks() == finished.masks()
    assert fresh.table().loc["wang", "J_mean"] < 0.3


def test_weights_are_trained_on_train_and_can_be_named_later(project):
    assert (
        "train_appearance"
        in project.run("--omit-from", "mlflow", weights="train", budget="smoke").rules
    )
    (weights,) = project.results.glob("artifacts/train_appearance/*/*.safetensors")
    card = read_card(weights)
    assert (card.train_sequences, card.dev_sequences) == (["helmet-sand"], ["dev-pan"])
    assert "10 steps on 1 demo" in (project.results / "tables/compare.md").read_text()
    assert not project.run("-n", "--omit-from", "mlflow", weights="train", budget="smoke").rules

    planned = project.run("-n", weights=weights.parent).rules
    assert "adaptation" in planned
    assert "train_appearance" not in planned
