"""Building a conda environment from envs/, on the submit host.

Snakemake's own conda support is all or nothing: once a profile turns it on, a run needs conda
even if it uses only the portable models.
"""

import logging
import os
import shutil
import subprocess

from filelock import FileLock

from vosflow.errors import VosflowError
from vosflow.files import write_text
from vosflow.pipeline.environments import Environment
from vosflow.pipeline.jobs.job import CommonJob
from vosflow.pipeline.workspace import Workspace

log = logging.getLogger(__name__)

INSTALLERS = ("micromamba", "mamba", "conda")


class EnvironmentJob(CommonJob):
    def __init__(self, space: Workspace, environment: Environment) -> None:
        super().__init__(space, "environment", environment.spec.stem)
        self.spec, self.prefix = environment.spec, environment.prefix
        # An environment cannot be built elsewhere and moved, so this file says that it is whole.
        self.finished = self.prefix / "vosflow-finished"

    def outdated(self) -> str | None:
        return None if self.finished.exists() else f"{self.prefix} is missing"

    def run(self, threads: int) -> None:
        # Several results folders may share their environments.
        with FileLock(f"{self.prefix}.lock"):
            if self.outdated():
                self._build()

    def _build(self) -> None:
        if not (installer := next(filter(shutil.which, INSTALLERS), None)):
            raise VosflowError(
                f"The OpenMMLab models need one of {', '.join(INSTALLERS)} on the PATH. "
                "Install one, or set models=portable."
            )
        shutil.rmtree(self.prefix, ignore_errors=True)
        command = [installer, "env", "create", "-y", "-p", str(self.prefix), "-f", str(self.spec)]
        # The submit host need not have the driver that the compute nodes have.
        variables = {"CONDA_OVERRIDE_CUDA": "12.0", **os.environ, "PYTHONPATH": ""}
        print(f"Building {self.prefix}, which takes a few minutes.")
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        log.info("%s%s", done.stdout, done.stderr)
        if done.returncode:
            raise VosflowError(
                f"{installer} could not build {self.spec}. Its output is in this job's log."
            )
        write_text(self.finished, "")
