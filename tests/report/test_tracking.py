import json
import subprocess
import sys
import traceback

import pytest
from mlflow import MlflowClient

from vosflow.errors import VosflowError
from vosflow.report.record import TABLE_SUFFIXES
from vosflow.report.table import write_table
from vosflow.report.tracking import log_table, sqlite_uri

TELEMETRY_PROBE = """
import os, sys

def refuse_traffic(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(3)

sys.addaudithook(refuse_traffic)
import vosflow.report.tracking
from mlflow.telemetry import get_telemetry_client
from mlflow.telemetry.utils import is_telemetry_disabled

assert is_telemetry_disabled() and get_telemetry_client() is None
del os.environ["MLFLOW_DISABLE_TELEMETRY"]
assert not is_telemetry_disabled(), "something else keeps telemetry off, so this proves nothing"
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One store serves every test, because making one is slow. Its path is an awkward one."""
    folder = tmp_path_factory.mktemp("store") / "résultats 100%20 ?#"
    folder.mkdir()
    return folder


@pytest.fixture(scope="module")
def client(results):
    return MlflowClient(sqlite_uri(results / "mlflow.db"))


@pytest.fixture
def log(table, results, client, tmp_path, monkeypatch):
    """Log the table to an experiment of this test's own, and give its live runs by row."""
    table.dataset = tmp_path.name
    monkeypatch.chdir(tmp_path)

    def log():
        write_table(table, tmp_path / "tables")
        log_table(table, tmp_path / "tables", client.tracking_uri, results / "artifacts")
        experiment = client.get_experiment_by_name(f"{table.dataset}/compare")
        runs = client.search_runs([experiment.experiment_id])
        return sorted(runs, key=lambda run: (run.info.run_name != "wang", run.info.start_time))

    return log


def history(client, run, key):
    return [point.value for point in client.get_metric_history(run.info.run_id, key)]


def test_a_row_is_a_run(table, log):
    wang, track = log()
    assert (wang.info.run_name, track.info.run_name) == ("wang", "track")
    assert wang.data.params == {"crf.iterations": "5", "crf.weights": "[3, 0.5]", "device": "None"}
    assert wang.data.metrics.items() >= table.rows[0].scores.items()
    assert wang.data.metrics["sequence.car-turn.J_mean"] == 0.5
    assert wang.data.metrics["published.F_mean"] == 0.797
    assert "T_mean" not in track.data.metrics
    tags = {
        "mlflow.source.git.commit": "c0ffee",
        "model.facebook/sam2.1-hiera-tiny": "abc",
        "dataset": table.dataset,
        "split": "val",
        "synthetic": "False",
        "format_version": str(table.format_version),
    }
    assert wang.data.tags.items() >= tags.items()


def test_everything_lands_in_the_results_folder(log, results, tmp_path):
    files = results / "artifacts" / log()[0].info.run_id / "artifacts/table"
    assert {path.name for path in files.iterdir()} == {f"compare{s}" for s in TABLE_SUFFIXES}
    assert (results / "mlflow.db").stat().st_size > 0
    assert list(results.parent.iterdir()) == [results]
    assert [path.name for path in tmp_path.iterdir()] == ["tables"]


def test_any_sequence_name_keeps_its_own_scores(table, log, results):
    names = ["a&b", "a?b", "a_b", "../up", "a//b", "x" * 255, "é 1"]
    table.rows[0].sequences = {name: {"J_mean": index / 7} for index, name in enumerate(names)}
    run = log()[0]
    logged = [value for key, value in run.data.metrics.items() if key.startswith("sequence.")]
    assert sorted(logged) == [index / 7 for index in range(7)]
    exact = results / "artifacts" / run.info.run_id / "artifacts/sequences.json"
    assert json.loads(exact.read_text()) == table.rows[0].sequences


def test_logging_twice_changes_nothing(log, client):
    first, second = log(), log()
    assert [run.to_dictionary() for run in second] == [run.to_dictionary() for run in first]
    assert history(client, second[0], "J_mean") == [0.81649]


def test_another_digest_or_split_is_another_run(table, log):
    log()
    table.rows[0].digest = "d2"
    assert len(log()) == 3
    table.split = "dev"
    assert len(log()) == 5


def test_a_recomputed_score_replaces_the_one_shown(table, log, client):
    log()
    table.digest, table.rows[0].scores["J_mean"] = "t2", 0.8
    wang, _ = log()
    assert wang.data.metrics["J_mean"] == 0.8
    assert history(client, wang, "F_mean") == [0.7]


@pytest.mark.parametrize("step", ["log_batch", "log_artifact", "set_terminated"])
def test_an_interrupted_call_is_completed_by_the_next(log, client, monkeypatch, step):
    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(MlflowClient, step, interrupt)
        log()
    wang, track = log()
    assert wang.info.status == track.info.status == "FINISHED"
    assert history(client, wang, "J_mean") == [0.81649]
    assert len(client.list_artifacts(wang.info.run_id, "table")) == len(TABLE_SUFFIXES)


def test_a_deleted_run_is_logged_anew(log, client):
    deleted = log()[0].info.run_id
    client.delete_run(deleted)
    wang, _ = log()
    assert wang.info.run_id != deleted
    assert wang.data.metrics["J_mean"] == 0.81649


def test_a_deleted_experiment_comes_back_without_its_runs(table, log, client):
    client.delete_experiment(log()[0].info.experiment_id)
    table.rows[0].digest = "d2"
    assert [run.info.run_name for run in log()] == ["wang", "track"]


def test_a_corrupt_store_is_named_with_the_remedy(table, tmp_path):
    (tmp_path / "broken.db").write_text("not a database" * 100)
    with pytest.raises(VosflowError, match=r"(?s)broken\.db.*MLFLOW_TRACKING_URI"):
        log_table(table, tmp_path, sqlite_uri(tmp_path / "broken.db"), tmp_path)


def test_a_failure_shows_no_credentials(table, tmp_path):
    # MLflow refuses the scheme before it opens any connection, and quotes the URI as it does.
    uri = "unknown://alice:hun@ter2@127.0.0.1/store?token=sesame"
    with pytest.raises(VosflowError, match=r"unknown://127\.0\.0\.1/store") as error:
        log_table(table, tmp_path, uri, None)
    shown = "".join(traceback.format_exception(error.value))
    assert not [secret for secret in ("alice", "hun@", "ter2", "sesame") if secret in shown]


def test_telemetry_is_off_outside_pytest_and_ci(tmp_path):
    command = [sys.executable, "-c", TELEMETRY_PROBE]
    probe = subprocess.run(command, env={"HOME": str(tmp_path)}, capture_output=True, text=True)
    assert probe.returncode == 0, probe.stderr
