"""What the Snakefile and the rules see of the package."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vosflow.data.mask_folder import check_masks
from vosflow.errors import VosflowError
from vosflow.files import PARTIAL_PREFIX, atomic, write_text
from vosflow.pipeline.graph import Graph
from vosflow.pipeline.inventory import take_inventory
from vosflow.pipeline.jobs.job import CLUSTER_JOB, ArtifactJob, Job, marker_path
from vosflow.pipeline.jobs.training import TrainingJob
from vosflow.pipeline.plan import Plan, make_plan
from vosflow.pipeline.resources import Resources
from vosflow.pipeline.workspace import COMMON
from vosflow.plugins import plugin_digest
from vosflow.provenance import PACKAGE

PLAN_FILE = "VOSFLOW_PLAN"
"""The variable through which a run tells its cluster jobs where its plan is."""


class Pipeline:
    def __init__(self, workflow: Any, overrides: Mapping[str, Any]) -> None:
        """Lay out the jobs of Snakemake's `workflow`, without touching the data or the results."""
        self.workflow = workflow
        if workflow.is_main_process:
            root, dag = Path(workflow.basedir).resolve().parent, workflow.dag_settings
            self.plan = make_plan(root, overrides, dag.targets if dag else ())
        else:
            # A cluster job parses the Snakefile when it starts, by when config.yaml may differ.
            self.plan = Plan.model_validate_json(Path(os.environ[PLAN_FILE]).read_bytes())
            os.environ[CLUSTER_JOB] = "true"
        self.graph = Graph(self.plan)
        self.results = self.plan.run.results
        self.plan_file = self.results / COMMON / "jobs" / "plan.json"
        self.resources = Resources(self.plan.run.cluster)
        # The system frees this lock when the process dies, however it dies.
        self._lock = FileLock(self.results / ".lock", blocking=False)
        # An import path that shows a conda environment our package, and none of its neighbours.
        self._package_alone = self.plan_file.with_name("imports")

    def start(self) -> list[str]:
        """Take the results folder for this run, and say what is stale in it."""
        run = self.plan.run
        self._check_inputs()
        try:
            self._lock.acquire()
        except Timeout:
            raise VosflowError(
                f"Another run is using {run.results}. Wait for it, or set results=DIR."
            ) from None
        for folder in ("artifacts/*", "artifacts/*/*", "jobs", "masks", "tables", "tables/*"):
            for left_by_a_kill in self.results.glob(f"*/{folder}/{PARTIAL_PREFIX}*"):
                shutil.rmtree(left_by_a_kill)
        write_text(self.plan_file, self.plan.model_dump_json(indent=2))
        os.environ[PLAN_FILE] = str(self.plan_file.resolve())
        if any(job.rule == "environment" for job in self.graph):
            with atomic(self._package_alone) as draft:
                draft.mkdir()
                (draft / PACKAGE.name).symlink_to(PACKAGE)
        return take_inventory(self.graph, explain_all=self.workflow.output_settings.dryrun)

    def marker(self, rule: str, scope: str = "{scope}", key: str = "{key}") -> Path:
        return marker_path(self.results, scope, rule, key)

    def log(self, rule: str, scope: str = "{scope}", key: str = "{key}") -> Path:
        return self.results / scope / "logs" / rule / f"{key}.log"

    @property
    def table_files(self) -> str:
        """Their path without a suffix."""
        return str(self.results / "{scope}" / "tables" / (self.plan.run.name or "") / "{key}")

    def needs(self, rule: str, **fixed: str) -> Callable[[Any], list[Path]]:
        """An input function: the markers of the jobs that come just before one of this rule's."""
        return lambda wildcards: _markers(self.graph.job(rule=rule, **wildcards, **fixed).needs)

    def last_jobs(self, wildcards: Any) -> list[Path]:
        return _markers(self.graph.last)

    def of_artifact(self, rule: str, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Turn a function of a job's artifact into one of its wildcards."""

        def call(wildcards: Any) -> Any:
            job = self.graph.job(rule=rule, **wildcards)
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

    def _check_inputs(self) -> None:
        """Refuse now what is plainly missing, not after all the other work."""
        for job in self.graph:
            if isinstance(job, ArtifactJob) and job.artifact.plugin:
                plugin_digest(job.artifact.plugin)
            if isinstance(job, TrainingJob) and self.plan.run.data:
                job.space.split("dev")
        for table in self.plan.tables if self.plan.run.data else ():
            space = self.graph.spaces[table.dataset]
            space.check_data(table.split)
            for folder in (row.masks.files for row in table.rows if row.masks.files):
                check_masks(folder, space.split(table.split))

    def _command(self, *python: str) -> str:
        start = shlex.join([*python, "-m", "vosflow.pipeline", str(self.plan_file)])
        literal = start.replace("{", "{{").replace("}", "}}")
        return literal + " --marker={output[0]:q} --threads={threads} --log={log:q}"

    def _local_cores(self) -> int | None:
        is_local = self.workflow.is_main_process and self.workflow.local_exec
        return self.workflow.resource_settings.cores if is_local else None


def _markers(jobs: Sequence[Job]) -> list[Path]:
    return list(dict.fromkeys(job.marker for job in jobs))
