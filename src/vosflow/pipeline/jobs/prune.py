"""Freeing the artifacts of one data set that no table needs, as published or as now set."""

import shutil
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from vosflow.files import PARTIAL_PREFIX
from vosflow.pipeline.jobs.job import CommonJob, Job
from vosflow.pipeline.jobs.table import published_tables
from vosflow.pipeline.workspace import Workspace

SPARED = ("train_", "scores", "tables")
"""Small, and either dear to make again or the record of a result."""


class PruneJob(CommonJob):
    def __init__(self, space: Workspace, needed: Collection[str], needs: Sequence[Job]) -> None:
        super().__init__(space, "prune", "prune", needs)
        self.needed = needed

    def unneeded(self) -> list[Path]:
        folders = (file.parent for file in self.space.root.glob("artifacts/*/*/settings.json"))
        rows = (row for _, table in published_tables(self.space.root) for row in table.rows)
        needed = {*self.needed, *(digest for row in rows for digest in row.artifacts)}
        return [
            folder
            for folder in folders
            if folder.name not in needed and not folder.parent.name.startswith(SPARED)
        ]

    def outdated(self) -> str | None:
        return f"would free {_size(self.unneeded())}"

    def run(self, threads: int) -> None:
        folders = self.unneeded()
        size = _size(folders)
        for folder in folders:
            # Moved aside whole, so that the next run clears whatever a kill leaves.
            with tempfile.TemporaryDirectory(dir=folder.parent, prefix=PARTIAL_PREFIX) as aside:
                shutil.move(folder, aside)
        print(f"Freed {size} from {self.space.root}.")


def _size(folders: list[Path]) -> str:
    size = sum(file.stat().st_size for folder in folders for file in folder.iterdir())
    return f"{len(folders)} artifacts, {size / 1e6:,.1f} MB"
