"""What the Snakefile and the rules see of the package."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vosflow.errors import VosflowError
from vosflow.files import PARTIAL_PREFIX, atomic, write_text
from vosflow.pipeline.graph import Graph
from vosflow.pipeline.inventory import take_inventory
from vosflow.pipeline.jobs.job import CLUSTER_JOB, ArtifactJob
from vosflow.pipeline.plan import Plan, Table, make_plan
from vosflow.pipeline.resources import Resources
from vosflow.provenance import PACKAGE

PLAN_FILE = "VOSFLOW_PLAN"
"""The variable through which a run tells its cluster jobs where its plan is."""


class Pipeline:
    def __init__(self, workflow: Any, overrides: Mapping[str, Any]) -> None:
        """Lay out the jobs of Snakemake's `workflow`, without touching the data or the results."""
        self.workflow = workflow
        if workflow.is_main_process:
            self.plan = make_plan(Path(workflow.basedir).resolve().parent, overrides)
        else:
            # A cluster job parses the Snakefile when it starts, by when config.yaml may differ.
            self.plan = Plan.model_validate_json(Path(os.environ[PLAN_FILE]).read_bytes())
            os.environ[CLUSTER_JOB] = "true"
        self.graph = Graph(self.plan)
        self.space = self.graph.space
        self.resources = Resources(self.plan.run.cluster)
        # The system frees this lock when the process dies, however it dies.
        self._lock = FileLock(self.plan.run.results / ".lock", blocking=False)
        # An import path that shows a conda environment our package, and none of its neighbours.
        self._package_alone = self.space.plan_file.with_name("imports")

    def start(self) -> list[str]:
        """Take the results folder for this run, and say what is stale in it."""
        run = self.plan.run
        if run.data:
            self.space.check_data()
        try:
            self._lock.acquire()
        except Timeout:
            raise VosflowError(
                f"Another run is using {run.results}. Wait for it, or set results=DIR."
            ) from None
        for folder in ("artifacts/*", "artifacts/*/*", "jobs", "masks", "tables", "tables/*"):
            for left_by_a_kill in self.space.root.glob(f"{folder}/{PARTIAL_PREFIX}*"):
                shutil.rmtree(left_by_a_kill)
        write_text(self.space.plan_file, self.plan.model_dump_json(indent=2))
        os.environ[PLAN_FILE] = str(self.space.plan_file.resolve())
        if any(job.rule == "environment" for job in self.graph):
            with atomic(self._package_alone) as draft:
                draft.mkdir()
                (draft / PACKAGE.name).symlink_to(PACKAGE)
        return take_inventory(self.graph)

    def marker(self, rule: str) -> Path:
        return self.space.marker(rule, "{key}")

    def log(self, rule: str) -> Path:
        return self.space.root / "logs" / rule / "{key}.log"

    def needs(self, rule: str) -> Callable[[Any], list[Path]]:
        """An input function: the markers of the jobs that come just before one of this rule's."""
        return lambda wildcards: [job.marker for job in self.graph.job(rule, wildcards.key).needs]

    def last_jobs(self, table: Table) -> Callable[[Any], list[Path]]:
        """An input function, which Snakemake calls only if the table is a target."""

        def markers(wildcards: Any) -> list[Path]:
            if table.obstacle:
                sys.exit(f"vosflow: {table.obstacle}")
            return [job.marker for job in self.graph.targets[table.target]]

        return markers

    def of_artifact(self, rule: str, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Turn a function of a job's artifact into one of its wildcards."""

        def call(wildcards: Any) -> Any:
            job = self.graph.job(rule, wildcards.key)
            assert isinstance(job, ArtifactJob)
            return function(job.artifact)

        return call

    def training_threads(self, wildcards: Any) -> int:
        return self._local_cores() or self.plan.run.cluster.cpus

    def shard_threads(self, wildcards: Any) -> int:
        cores = self._local_cores()
        return max(1, cores // self.plan.run.shards) if cores else self.plan.run.cluster.cpus

    @property
    def command(self) -> str:
        """The shell line of every rule. Sequence names are not in it, so no shell sees them."""
        return self._command(sys.executable)

    def command_in(self, environment: str) -> str:
        """The same, for a rule that runs in one of envs/."""
        python = str(self.plan.environments[environment].python)
        return self._command("env", f"PYTHONPATH={self._package_alone}", python, "-s")

    def _command(self, *python: str) -> str:
        start = shlex.join([*python, "-m", "vosflow.pipeline", str(self.space.plan_file)])
        literal = start.replace("{", "{{").replace("}", "}}")
        return literal + " {rule} --key={wildcards.key:q} --threads={threads} --log={log:q}"

    def _local_cores(self) -> int | None:
        is_local = self.workflow.is_main_process and self.workflow.local_exec
        return self.workflow.resource_settings.cores if is_local else None
