"""What the inventory and the rules know about every job."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from vosflow.files import write_json
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.task import Task, import_stage
from vosflow.pipeline.workspace import COMMON, Workspace

CLUSTER_JOB = "VOSFLOW_CLUSTER_JOB"
"""The variable that is set in the jobs that a scheduler runs."""


def marker_path(results: Path, scope: str, rule: str, key: str) -> Path:
    return results / scope / "jobs" / rule / f"{key}.done"


class Job(ABC):
    """Snakemake sees only a job's marker. The real outputs survive a rerun, and so can resume."""

    def __init__(self, space: Workspace, rule: str, key: str, needs: Sequence["Job"] = ()) -> None:
        self.space, self.rule, self.key, self.needs = space, rule, key, needs

    @property
    def scope(self) -> str:
        return self.space.dataset

    @property
    def name(self) -> tuple[str, str, str]:
        return self.scope, self.rule, self.key

    @property
    def marker(self) -> Path:
        return marker_path(self.space.run.results, *self.name)

    @abstractmethod
    def outdated(self) -> str | None:
        """Say why the job must run, given that its needs are met."""

    @abstractmethod
    def run(self, threads: int) -> None: ...

    def load_libraries(self) -> None:  # noqa: B027
        """Import ahead what `run` would, if that is slow."""

    def stamp(self) -> str:
        """What the marker holds: for jobs whose outputs have no receipt of their own."""
        return ""

    def unless_stamped(self, reason: str) -> str | None:
        return None if self.marker.is_file() and self.marker.read_text() == self.stamp() else reason


class CommonJob(Job):
    """One that serves every data set."""

    @property
    def scope(self) -> str:
        return COMMON


class ArtifactJob(Job):
    """Runs a module of `stages`."""

    def __init__(
        self, space: Workspace, artifact: Artifact, needs: Sequence[Job], key_suffix: str = ""
    ) -> None:
        super().__init__(space, artifact.stage, artifact.digest + key_suffix, needs)
        self.artifact, self.folder = artifact, space.folder(artifact)

    def load_libraries(self) -> None:
        if self.outdated():
            import_stage(self.rule)

    def begin(self, threads: int) -> tuple[ModuleType, Task]:
        """Give the stage's module and its task."""
        import cv2

        cv2.setNumThreads(threads)
        space, artifact, device = self.space, self.artifact, self.space.run.device
        write_json(self.folder / "settings.json", artifact.describe())
        on_cluster = CLUSTER_JOB in os.environ
        # A job that was sent to a GPU must not crawl on the CPU for want of it.
        expects_gpu = on_cluster and space.run.cluster.gpus and device == "auto"
        task = Task(
            settings=artifact.settings,
            models={name: space.pretrained(name).path for name in artifact.models},
            weights=space.weights_path(artifact.weights) if artifact.weights else None,
            exported=space.exported_path(artifact.exported) if artifact.exported else None,
            files=artifact.files,
            device_setting="cuda" if expects_gpu else device,
            gpu_locks=None if on_cluster else space.run.results / ".gpus",
            threads=threads,
        )
        return import_stage(self.rule), task
