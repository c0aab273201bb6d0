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
    # Libraries complain of leaks if a process ends without letting them tidy up.
    assert "leaked" not in done.stderr
    return done.stdout


def install(requirement, home):
    """Give the folder of the packages."""
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
    call(home / "bin/python", "-m", "pip", "install", *offline, requirement)
    assert not (packages / "vosflow/workflow").is_symlink()
    return packages


def test_an_install_from_git_names_its_commit(tmp_path):
    if not (CHECKOUT / ".git").exists() or not shutil.which("git"):
        pytest.skip("needs git, and a checkout")
    install(f"git+{CHECKOUT.as_uri()}", tmp_path)
    script = "from vosflow.provenance import commit; print(commit())"
    named = call(tmp_path / "bin/python", "-c", script, cwd=tmp_path)
    assert named == call("git", "rev-parse", "HEAD", cwd=CHECKOUT)


def test_the_commands_work_from_an_installed_package(tmp_path):
    home, work = tmp_path / "venv", tmp_path / "my work"
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
    packages = install(next(tmp_path.glob("*.whl")), home)

    write_tiny_run(work)
    vosflow = home / "bin/vosflow"
    call(vosflow, "run", "--cores", "2", "--configfile", "quick.yaml", cwd=work)
    table = pd.read_csv(work / "results/demo/tables/compare.csv", index_col="row")
    assert table.index.tolist() == ["choo", "wang", "chain", "track"]
    assert table["commit"].str.startswith("v0.").all()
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
