"""Building a table under its digest, and publishing it to its plain name."""

import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from vosflow.files import atomic, digest, file_digest
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.plan import Table
from vosflow.pipeline.records import table_digest, table_record
from vosflow.pipeline.workspace import Workspace
from vosflow.report.record import TABLE_SUFFIXES


class TableJob(Job):
    def __init__(self, space: Workspace, table: Table, needs: Sequence[Job]) -> None:
        super().__init__(space, "table", table.target, needs)
        self.table = table
        self.names = [f"{table.target}{suffix}" for suffix in TABLE_SUFFIXES]

    @cached_property
    def folder(self) -> Path:
        """Where this table stays when another takes over the plain name."""
        name = f"{self.key}-{table_digest(self.space, self.table)}"
        return self.space.root / "artifacts" / "tables" / name

    def stamp(self) -> str:
        files = [f / name for f in (self.folder, self.space.tables) for name in self.names]
        return digest({str(file): file.is_file() and file_digest(file) for file in files})

    def outdated(self) -> str | None:
        return self.unless_stamped("another table is published")

    def run(self, threads: int) -> None:
        from vosflow.report.table import write_table

        with atomic(self.folder) as draft:
            write_table(table_record(self.space, self.table), draft)
        for name in self.names:
            with atomic(self.space.tables / name) as draft:
                shutil.copyfile(self.folder / name, draft)
        print((self.folder / f"{self.key}.md").read_text(encoding="utf-8"))
