"""An installed vosflow works far from the checkout. Only its dependencies come from this venv."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pandas as pd
import pytest
from project import CHECKOUT, Outcome, clean_environment, write_tiny_run


def call(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, env=clean_environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT)
    return next(folder.glob("*.whl")), "v0."


def git_address(folder):
    if not (CHECKOUT / ".git").exists() or not shutil.which("git"):
        pytest.skip("needs git, and a checkout")
    return f"git+{CHECKOUT.as_uri()}", call("git", "rev-parse", "HEAD", cwd=CHECKOUT).strip()


@pytest.mark.parametrize("source", [wheel, git_address])
def test_the_commands_work_from_an_installed_package(source, tmp_path):
    requirement, commit = source(tmp_path / "dist")
    home, work = tmp_path / "venv", tmp_path / "my work"
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
    call(home / "bin/python", "-m", "pip", "install", *offline, requirement)
    assert not (packages / "vosflow/workflow").is_symlink()

    write_tiny_run(work)
    vosflow = home / "bin/vosflow"
    call(vosflow, "run", "--cores", "2", "--configfile", "quick.yaml", cwd=work)
    table = pd.read_csv(work / "results/demo/tables/compare.csv", index_col="row")
    assert table.index.tolist() == ["choo", "wang", "chain", "track"]
    assert table["commit"].str.startswith(commit).all()
    assert table["J_mean"].min() > 0.8

    evaluate = ["evaluate", "results/demo/masks/wang", "--dataset", "demo", "--data", "my data"]
    scores = json.loads(call(vosflow, *evaluate, "--json", cwd=work))
    assert scores["J_mean"] == pytest.approx(table.loc["wang", "J_mean"])

    call(vosflow, "segment", "my data/DAVIS/JPEGImages/480p/cup", "-o", "out", cwd=work)
    assert json.loads((work / "out/summary.json").read_bytes())["frames_with_object"] == 4

    plan = call(vosflow, "run", "--profile", "slurm", "--dry-run", cwd=work)
    assert {"environment", "mmflow", "mmdet", "mmseg"} <= Outcome(0, plan).rules
    jobs = json.loads((work / "results/common/jobs/plan.json").read_bytes())
    assert Path(jobs["environments"]["mmdet"]["spec"]).is_relative_to(packages.resolve())
