"""Logging to a real `mlflow server` on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from project import clean_environment

from vosflow.report.tracking import MlflowClient


@contextmanager
def mlflow_server(folder, port):
    store = ["--backend-store-uri", "sqlite:///server.db", "--artifacts-destination", "files"]
    place = ["--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    variables = clean_environment() | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    command = [sys.executable, "-m", "mlflow", "server", *store, *place]
    with subprocess.Popen(command, cwd=folder, env=variables, start_new_session=True) as server:
        try:
            while True:
                assert server.poll() is None
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.2)
            yield
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def test_an_unreachable_server_loses_nothing(project, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    shutil.rmtree(project.results / "tables")
    (project.root / "results/report.html").unlink()
    with socket.socket() as reserved:
        # Ours, and not listening, so a connection to it is refused.
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        variables = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{port}"}
        failed = project.attempt(environment=variables)
    assert failed.code != 0
    assert "Could not log to the MLflow store" in failed.output
    assert project.table().index.tolist() == ["wang"]
    assert (project.root / "results/report.html").is_file()

    with mlflow_server(tmp_path, port):
        assert project.run(environment=variables).rules == {"mlflow", "compare"}
        client = MlflowClient(variables["MLFLOW_TRACKING_URI"])
        (run,) = client.search_runs([client.get_experiment_by_name("demo/compare").experiment_id])
        listed = [client.list_artifacts(run.info.run_id, place) for place in ("table", "figures")]
    assert {"table/compare.tex", "figures/sequences.svg"} <= {
        a.path for each in listed for a in each
    }
