import json
import os
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from vosflow import cli
from vosflow.data.davis import read_split
from vosflow.evaluate import score_folder
from vosflow.metrics.summary import KEYS, average, summarise_sequence


@pytest.fixture
def data(make_davis):
    return make_davis({"cat": 5, "dog": 3})


@pytest.fixture
def masks(data, tmp_path):
    return shutil.copytree(data / "DAVIS/Annotations/480p", tmp_path / "masks")


@pytest.fixture
def evaluate(masks, data, capsys):
    def evaluate(*options):
        command = ["evaluate", str(masks), "--dataset", "davis2016", "--data", str(data)]
        return cli.main([*command, *options]), *capsys.readouterr()

    return evaluate


def test_json_has_fractions_overall_and_by_sequence(evaluate, masks):
    Image.new("L", (32, 24)).save(masks / "dog/00001.png")
    status, out, err = evaluate("--json")
    result = json.loads(out)
    assert status == 0
    assert list(result) == [*KEYS, "sequences", "notes"]
    assert (result["JF_mean"], result["T_mean"]) == (0.5, 0)
    assert result["sequences"]["dog"] == {**dict.fromkeys(KEYS, 0), "T_mean": None}
    assert "partial" in err
    assert result["notes"] == err.splitlines()


def test_the_table_has_percentages_of_the_chosen_metrics(evaluate):
    lines = [line.split() for line in evaluate("--metrics", "J")[1].splitlines()]
    assert lines[0] == ["sequence", "J_mean", "J_recall", "J_decay"]
    assert lines[-1] == ["mean", "100.0", "100.0", "0.0"]


def test_the_first_and_last_masks_may_be_absent(evaluate, masks):
    complete = evaluate()
    (masks / "cat/00000.png").unlink()
    (masks / "cat/00004.png").unlink()
    assert evaluate() == complete


def lose_masks_after_a_corrupt_one(masks):
    (masks / "cat/00001.png").write_text("never opened")
    (masks / "cat/00003.png").unlink()
    shutil.rmtree(masks / "dog")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "There is no folder"),
        (lose_masks_after_a_corrupt_one, "cat/00003.png is missing, as are 1 more"),
        (lambda m: (m / "cat/00000.png").rename(m / "cat/00005.png"), "Number the masks from 0"),
        (lambda m: (m / "cat/00002.png").write_text(""), "cat/00002.png cannot be read"),
        (lambda m: Image.new("L", (9, 9)).save(m / "dog/00001.png"), "dog/00001.png is 9×9"),
        (
            lambda m: Image.linear_gradient("L").resize((32, 24)).save(m / "dog/00001.png"),
            "dog/00001.png looks soft",
        ),
        (
            lambda m: (m.parent / "data/DAVIS/Annotations/480p/dog/00001.png").unlink(),
            "Annotations/480p/dog/00001.png is missing",
        ),
    ],
)
def test_bad_input_gives_one_line_and_no_scores(evaluate, masks, damage, message):
    damage(masks)
    status, out, err = evaluate()
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_an_unknown_metric_is_named(evaluate):
    message = "vosflow: Cannot score the metrics 'J,X'. Choose from J,F,T.\n"
    assert evaluate("--metrics", "J,X") == (1, "", message)


def test_only_the_demo_set_has_a_default_folder(masks, data, tmp_path, monkeypatch, capsys):
    shutil.copytree(data, tmp_path / "results/demo/data")
    monkeypatch.chdir(tmp_path)
    assert cli.main(["evaluate", str(masks), "--dataset", "demo"]) == 0
    assert "synthetic" in capsys.readouterr().err
    assert cli.main(["evaluate", str(masks), "--dataset", "davis2016"]) == 1
    assert "needs --data" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [[], ["--help"], ["--cores", "2", "--", "a b"]])
def test_run_hands_every_argument_to_snakemake(monkeypatch, arguments):
    monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(command))
    with pytest.raises(SystemExit) as replaced:
        cli.main(["run", *arguments])
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(cli.SNAKEFILE.resolve())]
    assert replaced.value.code == snakemake + arguments


@pytest.mark.parametrize("method", ["osvos", "cut"])
def test_published_masks_get_their_published_scores(real_data, method):
    published = real_data / "published"
    per_frame = score_folder(published / method, read_split(real_data, "val"))

    frames = pd.read_csv(published / "per_frame.csv").query("method == @method")
    assert set(frames.sequence) == set(per_frame)
    for name, expected in frames.sort_values("frame").groupby("sequence"):
        for metric in "JF":
            np.testing.assert_allclose(per_frame[name][metric], expected[metric], atol=1e-3, rtol=0)

    scores = average([summarise_sequence(values) for values in per_frame.values()])
    overall = pd.read_csv(published / "overall.csv", index_col="method").loc[method]
    for column, expected in overall.drop("T").items():
        assert scores[f"{column[0]}_{column[1:]}"] == pytest.approx(expected, abs=1e-3)
    assert scores["T_mean"] == pytest.approx(overall["T"], abs=0.015)


def test_the_ground_truth_gets_its_published_t(real_data):
    stable = [sequence for sequence in read_split(real_data, "val") if sequence.scores_stability]
    per_frame = score_folder(real_data / "DAVIS/Annotations/480p", stable, ["T"])
    scores = average([summarise_sequence(values) for values in per_frame.values()])
    assert scores["T_mean"] == pytest.approx(0.088, abs=0.015)
