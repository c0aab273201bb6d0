"""The real environments, and randomly initialised checkpoints in the official formats."""

import os
import subprocess
from pathlib import Path

import pytest
from project import CHECKOUT, Project, make_plan

from vosflow.pipeline.driver import STEADY_THREADS

ENVIRONMENTS = Path(os.environ.get("VOSFLOW_TEST_ENVIRONMENTS", CHECKOUT / "results/envs"))
"""Kept between runs, as they take minutes to build."""
LIBRARIES = {"flownet": "mmflow", "cascade": "mmdet", "mask_rcnn": "mmdet", "deeplab": "mmseg"}
SHARED = {"models": "openmmlab", "device": "cpu", "environments": str(ENVIRONMENTS)}


@pytest.fixture(scope="session")
def shared_settings():
    return SHARED


@pytest.fixture(scope="session")
def run_script(tmp_path_factory):
    """Build the environments through the workflow. Give a way to run one of our scripts in one."""
    project = Project.create(tmp_path_factory.mktemp("environments"))
    project.run("--until", "environment", **SHARED)
    environments = make_plan(project.root, SHARED).environments

    def run(network, script, *arguments):
        python = environments["mmflow" if network == "flownet" else "mmdet"].python
        variables = os.environ | STEADY_THREADS | {"PYTHONPATH": str(project.root / "src")}
        command = [python, Path(__file__).with_name(script), *arguments]
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


@pytest.fixture(scope="session")
def networks(run_script, defaults, tmp_path_factory):
    """The `openmmlab` settings for each of the four."""
    folder, networks = tmp_path_factory.mktemp("checkpoints"), {}
    for name, library in LIBRARIES.items():
        config, file = getattr(defaults.openmmlab, name).config, folder / f"{name}.pth"
        run_script(name, "make_checkpoints.py", library, config, file)
        networks[name] = {"config": config, "checkpoint": str(file)}
    return networks
