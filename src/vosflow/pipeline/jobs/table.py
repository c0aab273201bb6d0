"""Building a table under its digest, and publishing it to its plain name."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

from pydantic import ValidationError

from vosflow.files import atomic, digest, file_digest, folder_digest, is_sealed, seal, write_text
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.plan import Table
from vosflow.pipeline.results import Results
from vosflow.pipeline.workspace import Workspace
from vosflow.provenance import PACKAGE, code_digest
from vosflow.report.record import TABLE_SUFFIXES, TableRecord

SECTION = "section.html"
"""The table's part of the report."""

BUILDERS = [
    *(f"vosflow.pipeline.{name}" for name in ("records", "gallery")),
    *(f"vosflow.report.{name}" for name in ("table", "figures", "page")),
]


def built_folder(root: Path, target: str, table_digest: str) -> Path:
    """Where a table stays when another takes over the plain name."""
    return root / "artifacts" / "tables" / f"{target}-{table_digest}"


def published_tables(root: Path) -> Iterator[tuple[Path, TableRecord]]:
    """The tables in a data set's folder, each with its path under tables/, without a suffix."""
    for file in (root / "tables").rglob("*.json"):
        with suppress(ValidationError):  # A file of the user's own
            record = TableRecord.model_validate_json(file.read_bytes())
            yield file.relative_to(root / "tables").with_suffix(""), record


@cache
def report_code() -> str:
    templates = folder_digest(PACKAGE / "report/templates", "*.html")
    return digest([templates, *map(code_digest, BUILDERS)])


class TableJob(Job):
    def __init__(self, space: Workspace, table: Table, needs: Sequence[Job]) -> None:
        super().__init__(space, "table", table.target, needs)
        self.results = Results(space, table)
        self.names = [f"{table.target}{suffix}" for suffix in TABLE_SUFFIXES]

    @cached_property
    def digest(self) -> str:
        return digest([self.results.digest(), report_code()])

    @property
    def folder(self) -> Path:
        return built_folder(self.space.root, self.key, self.digest)

    def outdated(self) -> str | None:
        if not is_sealed(self.folder):
            return "not yet built from these scores"
        for name in self.names:
            published = self.space.tables / name
            if not published.is_file() or file_digest(published) != file_digest(self.folder / name):
                return f"{published} is missing, or is another table"
        return None

    def load_libraries(self) -> None:
        for module in () if is_sealed(self.folder) else BUILDERS:
            import_module(module)

    def run(self, threads: int) -> None:
        if not is_sealed(self.folder):
            self._build()
        for name in self.names:
            with atomic(self.space.tables / name) as draft:
                shutil.copyfile(self.folder / name, draft)
        print((self.folder / f"{self.key}.md").read_text(encoding="utf-8"))

    def _build(self) -> None:
        from vosflow.pipeline.gallery import make_gallery
        from vosflow.pipeline.records import table_record
        from vosflow.report.figures import write_figures
        from vosflow.report.page import render_section
        from vosflow.report.table import write_table

        record = table_record(self.results, self.digest)
        with atomic(self.folder) as draft:
            write_table(record, draft)
            section = render_section(
                record, write_figures(record, draft), make_gallery(self.results)
            )
            write_text(draft / SECTION, section)
            seal(draft)
