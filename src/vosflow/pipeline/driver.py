"""What the Snakefile and the rules see of the package."""

import shlex
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vosflow.errors import VosflowError
from vosflow.files import PARTIAL_PREFIX, write_text
from vosflow.pipeline.graph import Graph
from vosflow.pipeline.inventory import take_inventory
from vosflow.pipeline.jobs.training import TrainingJob
from vosflow.pipeline.plan import Table, make_plan


class Pipeline:
    def __init__(self, root: Path, overrides: Mapping[str, Any]) -> None:
        """Validate the settings and lay out the jobs, without touching the data or the results."""
        self.plan = make_plan(root, overrides)
        self.graph = Graph(self.plan)
        self.space = self.graph.space
        # The system frees this lock when the process dies, however it dies.
        self._lock = FileLock(self.plan.run.results / ".lock", blocking=False)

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
        for folder in ("artifacts/*", "artifacts/*/*", "masks", "tables", "tables/*"):
            for left_by_a_kill in self.space.root.glob(f"{folder}/{PARTIAL_PREFIX}*"):
                shutil.rmtree(left_by_a_kill)
        write_text(self.space.plan_file, self.plan.model_dump_json(indent=2))
        return take_inventory(self.graph)

    def marker(self, rule: str) -> Path:
        return self.space.marker(rule, "{key}")

    def log(self, rule: str) -> Path:
        return self.space.root / "logs" / rule / "{key}.log"

    def needs(self, rule: str) -> Callable[[Any], list[Path]]:
        """An input function: the markers of the jobs that come just before one of this rule's."""
        return lambda wildcards: [job.marker for job in self.graph.job(rule, wildcards.key).needs]

    def training_settings(self, rule: str, key: str) -> dict[str, Any]:
        job = self.graph.job(rule, key)
        assert isinstance(job, TrainingJob)
        return job.artifact.settings

    def last_jobs(self, table: Table) -> Callable[[Any], list[Path]]:
        """An input function, which Snakemake calls only if the table is a target."""

        def markers(wildcards: Any) -> list[Path]:
            if table.obstacle:
                sys.exit(f"vosflow: {table.obstacle}")
            return [job.marker for job in self.graph.targets[table.target]]

        return markers

    @property
    def command(self) -> str:
        """The shell line of every rule. Sequence names are not in it, so no shell sees them."""
        start = shlex.join([sys.executable, "-m", "vosflow.pipeline", str(self.space.plan_file)])
        literal = start.replace("{", "{{").replace("}", "}}")
        return literal + " {rule} --key={wildcards.key:q} --threads={threads} --log={log:q}"
