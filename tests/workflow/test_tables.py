"""Every table, built for real on a tiny demo set at the smoke budget."""

import json

import pandas as pd
import pytest
from project import CHECKOUT, SEQUENCE, Project

from vosflow.report.tracking import MlflowClient, sqlite_uri

TARGETS = sorted(file.stem for file in CHECKOUT.glob("workflow/experiments/*.yaml"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("tables"), all_methods=True)
    # Most of a job's time goes on imports, so two at a time beat two threads.
    project.first_run = project.run("tables", "--max-threads", "1", budget="smoke")
    return project


def test_every_row_of_every_table_has_scores_and_one_run(built):
    client = MlflowClient(sqlite_uri(built.root / "results/mlflow.db"))
    for target in TARGETS:
        table = built.table(target)
        assert table["JF_mean"].between(0, 1).all(), target
        runs = client.search_runs([client.get_experiment_by_name(f"demo/{target}").experiment_id])
        assert sorted(run.info.run_name for run in runs) == sorted(table.index)
        assert table.filter(like="difference").empty
        assert "(synthetic data)" in (built.results / f"tables/{target}.tex").read_text()


def test_rows_that_share_a_stage_compute_it_once(built):
    jobs = built.first_run.jobs
    # One job for each of fit, dev and val where a training needs them, and else for val alone.
    assert (jobs["flow"], jobs["proposals"], jobs["train_streams"]) == (3, 1, 15)
    shared = built.table("wang_table3").loc["one-shot"], built.table("wang_table4").loc["PGT_MD"]
    assert shared[0]["digest"] == shared[1]["digest"]


def test_the_tables_own_columns(built):
    first = built.table("wang_table4")["first_J"]
    assert first["GT"] == 1 > first["PGT_M"] > first["erosion"]
    timed = built.table("choo_table7").loc["choo"]
    stages = timed.filter(like="seconds_").drop(
        ["seconds_per_frame", "published_seconds_per_frame"]
    )
    assert stages.sum() == pytest.approx(timed["seconds_per_frame"])
    assert "seconds_scores" not in stages

    ablation = built.table("wang_table3")
    assert ablation["change"][1:].tolist() == pytest.approx(ablation["J_mean"].diff()[1:].tolist())
    assert (ablation["change_low"] <= ablation["change_high"])[1:].all()


def test_seeds_give_a_mean_and_a_spread(built, tmp_path):
    project = built.copy(tmp_path / "project")
    project.run("choo_table1", "--until", "table", budget="smoke", rows="[GRU]", seeds="[0,1]")
    (row,) = json.loads((project.results / "tables/choo_table1.json").read_text())["rows"]
    scores = pd.Series({seed: each["J_mean"] for seed, each in row["seeds"].items()})
    assert scores["0"] == pytest.approx(built.table("choo_table1").loc["GRU", "J_mean"])
    assert scores["0"] != scores["1"]
    line = project.table("choo_table1").loc["GRU"]
    assert (line["J_mean"], line["spread_J_mean"]) == pytest.approx((scores.mean(), scores.std()))
    assert SEQUENCE in row["sequences"]
