"""What the Snakefile and the rules see of the package."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vosflow.errors import VosflowError
from vosflow.files import PARTIAL_PREFIX, atomic, write_text
from vosflow.pipeline import launcher
from vosflow.pipeline.graph import Graph
from vosflow.pipeline.inventory import check_inputs, take_inventory
from vosflow.pipeline.jobs.job import CLUSTER_JOB, ArtifactJob, Job, marker_path
from vosflow.pipeline.jobs.page import PageJob
from vosflow.pipeline.jobs.table import TableJob
from vosflow.pipeline.plan import Plan, Planner
from vosflow.pipeline.resources import Resources
from vosflow.pipeline.workspace import COMMON, tables_folder
from vosflow.provenance import PACKAGE

PLAN_FILE = "VOSFLOW_PLAN"
"""The variable through which a run tells its cluster jobs where its plan is."""

STEADY_THREADS = {"OPENCV_FOR_OPENMP_DYNAMIC_DISABLE": "1"}
"""conda's OpenCV would let OpenMP start fewer threads than torch counts on when the machine is
busy. A convolution then comes out wrong, and a backward pass waits for ever."""

WRITTEN_IN = (
    *("", "*/", "*/*/"),
    *("*/jobs/*/", "*/tables/*/", "*/artifacts/*/", "*/artifacts/*/*/"),
)
"""The folders under results/ in which a kill may leave a draft. A full search would be slow."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the run with our message, where Snakemake would add a traceback."""
    try:
        yield
    except (VosflowError, OSError) as error:
        sys.exit(f"vosflow: {error}")


class Pipeline:
    @plain_errors()
    def __init__(self, workflow: Any, overrides: Mapping[str, Any]) -> None:
        """Read the settings of Snakemake's `workflow`, without touching the data or the results."""
        self.workflow = workflow
        if workflow.is_main_process:
            self._planner = Planner(Path(workflow.basedir).resolve().parent, overrides)
            self.outline = self._planner.outline
        else:
            # A cluster job parses the Snakefile when it starts, by when config.yaml may differ.
            self.outline = Plan.model_validate_json(Path(os.environ[PLAN_FILE]).read_bytes())
            os.environ[CLUSTER_JOB] = "true"
        self.run, self.results = self.outline.run, self.outline.run.results
        self.resources = Resources(self.run.cluster)
        self._plan_file = self.results / COMMON / "jobs" / "plan.json"
        self._started_file = self._plan_file.with_name("started")
        # The system frees this lock when the process dies, however it dies.
        self._lock = FileLock(self.results / ".lock", blocking=False)
        # An import path that shows a conda environment our package, and none of its neighbours.
        self._package_alone = self._plan_file.with_name("imports")

    @cached_property
    @plain_errors()
    def graph(self) -> Graph:
        """Made when Snakemake first asks for a job's inputs, by when it knows the targets."""
        if isinstance(self.outline, Plan):
            # A cluster job must neither scan the data nor take the lock.
            return Graph(self.outline)
        graph = Graph(self._planner.plan(self.workflow.dag_settings.targets))
        print(*graph.plan.announcements, sep="\n", file=sys.stderr)
        check_inputs(graph)
        self._take_results(graph)
        for reason in take_inventory(graph, explain_all=self.workflow.output_settings.dryrun):
            print(reason, file=sys.stderr)
        return graph

    def _take_results(self, graph: Graph) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise VosflowError(
                f"Another run is using {self.results}. Wait for it, or set results=DIR."
            ) from None
        for folder in WRITTEN_IN:
            for left_by_a_kill in list(self.results.glob(f"{folder}{PARTIAL_PREFIX}*")):
                shutil.rmtree(left_by_a_kill, ignore_errors=True)
        write_text(self._plan_file, graph.plan.model_dump_json())
        write_text(self._started_file, datetime.now().isoformat())
        os.environ[PLAN_FILE] = str(self._plan_file.resolve())
        if any(job.rule == "environment" for job in graph):
            with atomic(self._package_alone) as draft:
                draft.mkdir()
                (draft / PACKAGE.name).symlink_to(PACKAGE)

    def start_launcher(self) -> None:
        """Without one, each job runs in its own command, which only takes longer to start."""
        os.environ[launcher.ADDRESS] = ""
        if self.workflow.local_exec and launcher.can_fork(self.run.device):
            with suppress(OSError):  # A socket's path may be too long.
                self._launcher = launcher.Launcher()

    def marker(self, rule: str, scope: str = "{scope}", key: str = "{key}") -> Path:
        return marker_path(self.results, scope, rule, key)

    def log(self, rule: str, scope: str = "{scope}", key: str = "{key}") -> Path:
        return self.results / scope / "logs" / rule / f"{key}.log"

    @property
    def table_files(self) -> str:
        """Their path without a suffix."""
        return str(tables_folder(self.run, "{scope}") / "{key}")

    def needs(self, rule: str, **fixed: str) -> Callable[[Any], list[Path]]:
        """An input function: the markers of the jobs that come just before one of this rule's."""

        @plain_errors()
        def inputs(wildcards: Any) -> list[Path]:
            job = self.graph.job(rule=rule, **wildcards, **fixed)
            # Asked for a file by its path, Snakemake would overlook a withdrawn marker beside it.
            is_overlooked = isinstance(job, TableJob | PageJob) and not job.marker.exists()
            return _markers(job.needs) + [self._started_file] * is_overlooked

        return inputs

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
        return self._local_cores() or self.run.cluster.cpus

    def shard_threads(self, wildcards: Any) -> int:
        cores = self._local_cores()
        return max(1, cores // self.run.shards) if cores else self.run.cluster.cpus

    @property
    def command(self) -> str:
        """The shell line of every rule. Sequence names are not in it, so no shell sees them."""
        return self._command(sys.executable)

    def command_in(self, environment: str) -> str:
        """The same, for a rule that runs in one of envs/."""
        python = str(self.outline.environments[environment].python)
        variables = {launcher.ADDRESS: "", "PYTHONPATH": self._package_alone, **STEADY_THREADS}
        return self._command("env", *(f"{k}={v}" for k, v in variables.items()), python, "-s")

    def _command(self, *python: str) -> str:
        start = shlex.join([*python, "-m", "vosflow.pipeline", str(self._plan_file)])
        literal = start.replace("{", "{{").replace("}", "}}")
        return literal + " --marker={output[0]:q} --threads={threads} --log={log:q}"

    def _local_cores(self) -> int | None:
        is_local = self.workflow.is_main_process and self.workflow.local_exec
        return self.workflow.resource_settings.cores if is_local else None


def _markers(jobs: Sequence[Job]) -> list[Path]:
    return list(dict.fromkeys(job.marker for job in jobs))
