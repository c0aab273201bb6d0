"""results/report.html, which shows every table that is published in the results folder."""

from collections.abc import Sequence
from pathlib import Path

from vosflow.files import digest, write_text
from vosflow.pipeline.jobs.job import CommonJob, Job
from vosflow.pipeline.jobs.table import SECTION, built_folder, published_tables, report_code
from vosflow.pipeline.plan import DEFAULT_TARGET
from vosflow.pipeline.workspace import Workspace

REPORT = "report.html"


class PageJob(CommonJob):
    def __init__(self, space: Workspace, needs: Sequence[Job]) -> None:
        super().__init__(space, "html_report", "report", needs)
        self.path = space.run.results / REPORT

    def sections(self) -> dict[str, Path]:
        """Each published table's part of the page, by its place: `demo/compare`."""
        found = {
            (root.name, *name.parts): built_folder(root, record.target, record.digest) / SECTION
            for root in self.space.run.results.iterdir()
            for name, record in published_tables(root)
        }
        # The demo comes last, and within a data set the comparison comes first.
        places = sorted(found, key=lambda p: (p[0] == "demo", p[-1] != DEFAULT_TARGET, p))
        return {"/".join(place): found[place] for place in places if found[place].is_file()}

    def version(self) -> str:
        return digest([report_code(), {k: file.parent.name for k, file in self.sections().items()}])

    def outdated(self) -> str | None:
        # The page carries its own version, since runs with other targets rewrite it too.
        if self.path.is_file() and self.version().encode() in self.path.read_bytes():
            return None
        return "the page shows other tables"

    def run(self, threads: int) -> None:
        from vosflow.report.page import render_page

        sections = {k: file.read_text(encoding="utf-8") for k, file in self.sections().items()}
        write_text(self.path, render_page(sections, self.version()))
