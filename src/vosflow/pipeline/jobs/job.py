"""What the inventory and the rules know about every job."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.task import Task
from vosflow.pipeline.workspace import Workspace
from vosflow.provenance import commit


class Job(ABC):
    """Snakemake sees only a job's marker. The real outputs survive a rerun, and so can resume."""

    def __init__(self, space: Workspace, rule: str, key: str, needs: Sequence["Job"] = ()) -> None:
        self.space, self.rule, self.key, self.needs = space, rule, key, needs

    @property
    def marker(self) -> Path:
        return self.space.marker(self.rule, self.key)

    @abstractmethod
    def outdated(self) -> str | None:
        """Say why the job must run again, given that it has run and that its needs are met."""

    @abstractmethod
    def run(self, threads: int) -> None: ...

    def stamp(self) -> str:
        """What the marker holds: for jobs whose outputs have no receipt of their own."""
        return ""

    def unless_stamped(self, reason: str) -> str | None:
        return None if self.marker.read_text() == self.stamp() else reason


def make_task(space: Workspace, artifact: Artifact, threads: int) -> Task:
    return Task(
        settings=artifact.settings,
        models={name: space.checkpoint(name).path for name in artifact.models},
        weights=space.weights_path(artifact.weights) if artifact.weights else None,
        device=space.run.device,
        threads=threads,
        commit=commit(),
    )
