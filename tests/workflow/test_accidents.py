"""Kills, a full disk, a second run and damaged files. A rerun must give what a clean run does."""

import os
import random
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from clips import FRAMES, save_video
from PIL import Image
from project import AWKWARD_SEQUENCE, SEQUENCE, mlflow_runs
from safetensors.numpy import load_file

from vosflow.data import demo

DEMO_FRAMES = sum(scene.length for scenes in demo.SPLITS.values() for scene in scenes)
MOST_WRITES = {"crf": 12, "masks": 12, "scores": 12, "table": 60, "html_report": 4, "mlflow": 30}

INSTALLER = """#!/bin/sh -e
mkdir "$5"
test -e killed || { touch killed; kill -KILL 0; }
touch "$5/whole"
"""

ON_A_FULL_DISK = """
mv results kept && mkdir results && mount -t tmpfs -o size=40m none results && cp -a kept/. results
head -c 40m /dev/zero > results/filler; truncate -s -40k results/filler
"$@"
rm -r results/filler kept && cp -a results kept
"""


def suffer(project, kind, rule, count, *options, **config):
    shutil.copy(Path(__file__).with_name("accident.py"), project.root / "src/sitecustomize.py")
    outcome = project.attempt(
        *options, environment={"ACCIDENT": f"{kind} {rule} {count}"}, **config
    )
    assert outcome.code == (-signal.SIGKILL if kind == "kill" else 1), outcome.output
    assert "Traceback" not in outcome.output, outcome.output
    return outcome.output


def forget_from_the_crf_on(project):
    for folder in ("artifacts/crf", "artifacts/scores", "artifacts/tables", "masks", "tables"):
        shutil.rmtree(project.results / folder)
    for file in ("mlflow.db", "report.html"):
        (project.root / "results" / file).unlink()


def assert_recovers(project, finished):
    project.run()
    assert project.masks() == finished.masks()
    ours, clean = (each.table().filter(regex="^[JFT]") for each in (project, finished))
    assert ours.equals(clean)
    (run,) = mlflow_runs(project.root / "results/mlflow.db")
    assert (run.info.status, run.data.metrics["J_mean"]) == (
        "FINISHED",
        pytest.approx(clean.iat[0, 0]),
    )
    assert run.info.artifact_uri.startswith(project.root.resolve().as_uri())
    assert (project.root / "results/report.html").read_text().count("</html>") == 1
    assert not list(project.root.glob("results/**/.partial-*"))


def test_a_kill_in_each_kind_of_job(fresh, finished):
    rng = random.Random(0)
    suffer(fresh, "kill", "model", rng.randint(1, 4))
    # It has then finished one of the two sequences, which must not be computed again.
    suffer(fresh, "kill", "adaptation", 11)
    ((done, written),) = [x for x in fresh.archives().items() if x[0].parts[-3] == "adaptation"]
    for rule, most in [*MOST_WRITES.items(), ("mlflow", MOST_WRITES["mlflow"])]:
        # One at a time and in this order, or one would finish before its turn to be killed.
        until = ["--until", rule] * (rule in ("masks", "scores"))
        suffer(fresh, "kill", rule, rng.randint(1, most), *until)
    assert_recovers(fresh, finished)
    assert fresh.archives()[done] == written


def test_a_kill_in_training(project):
    arguments, config = ("--until", "train_appearance"), {"weights": "train", "budget": "smoke"}
    project.run(*arguments, **config)
    (file,) = project.results.glob("artifacts/train_appearance/*/appearance.safetensors")
    unbroken = load_file(file)
    os.truncate(file, 1000)
    suffer(project, "kill", "train_appearance", 20, *arguments, **config)
    project.run(*arguments, **config)
    assert "Resuming" in next(project.results.glob("logs/train_appearance/*")).read_text()
    assert all((load_file(file)[name] == tensor).all() for name, tensor in unbroken.items())


def test_a_kill_while_data_is_laid_out(fresh):
    (fresh.root / "quick.yaml").write_text("shards: 1")
    (fresh.root / "clips").mkdir()
    save_video(fresh.root / "clips/a.mp4", FRAMES)
    for config, count in ({"dataset": "videos", "data": "clips"}, len(FRAMES)), ({}, DEMO_FRAMES):
        folder = fresh.root / "results" / config.get("dataset", "demo")
        suffer(fresh, "kill", "dataset", 8, "--until", "dataset", **config)
        fresh.run("--until", "dataset", **config)
        assert len([Image.open(file).load() for file in folder.rglob("*.jpg")]) == count
    assert not list(fresh.root.glob("results/**/.partial-*"))


def test_an_environment_that_a_kill_cut_short_is_built_again(fresh):
    (installer := fresh.root / "bin/micromamba").parent.mkdir()
    installer.write_text(INSTALLER)
    installer.chmod(0o755)
    arguments, config = ("--until", "environment"), {"roles": "{flow: openmmlab}"}
    variables = {"PATH": f"{installer.parent}:{os.environ['PATH']}"}
    assert fresh.attempt(*arguments, environment=variables, **config).code == -signal.SIGKILL
    fresh.run(*arguments, environment=variables, **config)
    assert len(list(fresh.root.glob("results/envs/*/whole"))) == 1


def test_a_kill_in_pruning(project, finished):
    project.run("--until", "crf", crf="{enabled: false}")
    suffer(project, "kill", "prune", 2, "prune")
    project.run("prune")
    assert len(project.archives()) == len(finished.archives())
    assert not list(project.root.glob("results/**/.partial-*"))


def test_no_room_in_each_kind_of_job(project, finished):
    forget_from_the_crf_on(project)
    for rule in MOST_WRITES:
        assert "vosflow: " in suffer(project, "full", rule, 1, "--until", rule)
    assert_recovers(project, finished)


def test_a_disk_that_is_really_full(project, finished):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("needs Linux's user namespaces")
    forget_from_the_crf_on(project)
    outcome = project.attempt(within=[*private, "sh", "-c", ON_A_FULL_DISK, "sh"])
    assert "No space left" in outcome.output
    (project.root / "kept").replace(project.root / "results")
    assert_recovers(project, finished)


def test_of_two_runs_in_one_folder_one_is_refused(project, finished):
    forget_from_the_crf_on(project)
    runs = [project.start() for _ in range(2)]
    outputs = [run.communicate()[0] for run in runs]
    assert sorted(run.returncode for run in runs) == [0, 1]
    assert "Another run is using results" in "".join(outputs)
    assert_recovers(project, finished)


def test_truncated_files_are_made_again(project, finished):
    for pattern in (
        "models/*.json",
        f"demo/artifacts/flow/*/{AWKWARD_SEQUENCE}.npz",
        f"demo/artifacts/scores/*/{SEQUENCE}.npz",
        "demo/artifacts/tables/*/compare.json",
        "demo/masks/wang/*/00001.png",
        "common/jobs/plan.json",
        "report.html",
    ):
        os.truncate(next(project.root.glob(f"results/{pattern}")), 50)
    assert_recovers(project, finished)


@pytest.mark.parametrize("size", [0, 100_000])
def test_a_truncated_mlflow_store_is_named_and_left_alone(project, size):
    os.truncate(store := project.root / "results/mlflow.db", size)
    assert "mlflow.db is damaged. Restore it, or move it away" in project.attempt().output
    assert store.stat().st_size == size
