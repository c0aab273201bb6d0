"""The workflow on a real Slurm. `make test-cluster` starts one, and runs these inside it."""

import json
import os
import re
import subprocess
import threading
import time

import pandas as pd
import pytest
from project import QUICK, Project

pytestmark = pytest.mark.skipif(
    "VOSFLOW_TEST_CLUSTER" not in os.environ, reason="needs the cluster of `make test-cluster`"
)

GPU_RULES = {
    "track",
    "proposals",
    "streams",
    "objectness",
    "instances",
    "pseudo_truth",
    "adaptation",
    "train_appearance",
    "train_streams",
    "train_objectness",
}
CPU_RULES = {"flow", "motion", "hard_negatives", "crf", "scores"}
SITE = {"partition": "plain", "gpu_partition": "accelerated", "gpu_model": "standin", "cpus": 1}
SMALL = {"dataset": "demo", "data": "my data", "models": "portable", "budget": "smoke", **QUICK}
QUICK_POLLING = (
    "--slurm-init-seconds-before-status-checks",
    "1",
    "--seconds-between-status-checks",
    "1",
)


def submit(project, *options, **config):
    settings = SMALL | {"cluster": SITE} | config
    pairs = [f"{k}={json.dumps(v) if isinstance(v, dict) else v}" for k, v in settings.items()]
    return project.launch("--profile", "slurm", *QUICK_POLLING, *options, "--config", *pairs)


def slurm_records(project):
    """What Slurm knows of the project's jobs, oldest first."""
    lines = subprocess.check_output(["scontrol", "--oneliner", "show", "jobs"], text=True)
    jobs = [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines.splitlines()]
    ours = [job for job in jobs if job.get("WorkDir") == str(project.root)]
    for job in ours:
        job["rule"] = re.match(r"rule_(\w+?)_wildcards", job["Comment"])[1]
    return sorted(ours, key=lambda job: int(job["JobId"]))


def gpu_request(job):
    return job.get("TresPerJob", "").removeprefix("gres:").removeprefix("gres/")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """`compare` with training. One job is cancelled midway, and config.yaml is broken under it."""
    project = Project.create(tmp_path_factory.mktemp("cluster"), all_methods=True)
    config = project.root / "config.yaml"
    settings, process = config.read_text(), submit(project, "compare", device="cpu")

    def interfere():
        while not (done := list(project.results.glob("artifacts/adaptation/*/*.npz"))):
            if process.poll() is not None:
                return
            time.sleep(0.01)
        digest = done[0].parent.name
        (victim,) = (job for job in slurm_records(project) if digest in job["Comment"])
        config.write_text("not: [YAML")
        subprocess.run(["scancel", "--signal=KILL", victim["JobId"]], check=True)
        subprocess.run(["scancel", victim["JobId"]], check=True)
        project.cancelled, project.kept = victim, {done[0]: done[0].stat().st_mtime_ns}

    interference = threading.Thread(target=interfere)
    interference.start()
    project.output, _ = process.communicate()
    interference.join()
    config.write_text(settings)
    assert process.returncode == 0, project.output
    return project


def test_the_cluster_gives_the_table_and_masks_of_a_local_run(run, tmp_path):
    local = Project.create(tmp_path, all_methods=True)
    local.run(
        "--cores", "1", "--omit-from", "mlflow", budget="smoke", weights="train", device="cpu"
    )
    assert run.table().index.tolist() == ["choo", "wang", "chain", "track"]
    pd.testing.assert_frame_equal(*(p.table().drop(columns="digest") for p in (run, local)))
    assert run.masks() == local.masks()
    assert (run.root / "results/mlflow.db").is_file()


def test_rules_ask_for_gpus_if_they_have_a_network_and_the_rest_stay_on_the_submit_host(run):
    requests = {(job["rule"], gpu_request(job), job["Partition"]) for job in slurm_records(run)}
    assert requests == {
        *((rule, "gpu:standin:1", "accelerated") for rule in GPU_RULES),
        *((rule, "", "plain") for rule in CPU_RULES),
    }


def test_a_cancelled_job_resumes_with_more_memory(run):
    first, second = (j for j in slurm_records(run) if j["Comment"] == run.cancelled["Comment"])
    assert first["JobState"] in {"CANCELLED", "FAILED"}
    assert second["JobState"] == "COMPLETED"
    assert [job["MinMemoryNode"] for job in (first, second)] == ["2500M", "5000M"]
    assert [job["TimeLimit"] for job in (first, second)] == ["08:00:00"] * 2
    assert run.kept.items() <= run.archives().items()


@pytest.fixture
def only_proposals(tmp_path):
    project = Project.create(tmp_path)
    project.run("--until", "motion")
    return project


def test_a_job_that_finds_no_gpu_fails_and_does_not_crawl(only_proposals):
    process = submit(only_proposals, "--until", "proposals", "--retries", "0", weights="reference")
    output, _ = process.communicate()
    assert process.returncode != 0, output
    (log,) = only_proposals.results.glob("logs/proposals/*")
    assert "This job expects a GPU, but torch finds none" in log.read_text()
    assert not list(only_proposals.results.glob("artifacts/proposals/*/*.npz"))


def test_a_sites_own_profile_on_a_cluster_without_gpus(only_proposals):
    site = only_proposals.root / "site"
    site.mkdir()
    (site / "config.yaml").write_text(
        "{executor: slurm, jobs: 2, slurm-status-command: squeue,"
        " default-resources: {slurm_partition: accelerated}}"
    )
    options = ("--profile", site, *QUICK_POLLING, "--until", "proposals")
    only_proposals.run(*options, cluster="{gpus: false, cpus: 1}")
    (job,) = slurm_records(only_proposals)
    assert (job["rule"], gpu_request(job), job["Partition"]) == ("proposals", "", "accelerated")
