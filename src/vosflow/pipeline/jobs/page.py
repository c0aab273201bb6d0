"""results/report.html, which shows every table that is published in the results folder."""

import json
from collections.abc import Sequence
from pathlib import Path

from vosflow.files import digest, write_text
from vosflow.pipeline.jobs.job import CommonJob, Job
from vosflow.pipeline.jobs.table import SECTION, built_folder, report_code
from vosflow.pipeline.plan import DEFAULT_TARGET
from vosflow.pipeline.workspace import Workspace

REPORT = "report.html"


class PageJob(CommonJob):
    def __init__(self, space: Workspace, needs: Sequence[Job]) -> None:
        super().__init__(space, "html_report", "report", needs)
        self.path = space.run.results / REPORT

    def sections(self) -> dict[str, Path]:
        """Each published table's part of the page, by its place: `demo/compare`."""
        results, found = self.space.run.results, {}
        records = results.glob("*/tables/**/*.json")
        # The demo comes last, and within a data set the comparison comes first.
        for file in sorted(records, key=lambda f: ("demo" in f.parts, f.stem != DEFAULT_TARGET, f)):
            dataset, _, *name = file.relative_to(results).with_suffix("").parts
            try:
                built = built_folder(
                    results / dataset, name[-1], json.loads(file.read_bytes())["digest"]
                )
            except (ValueError, KeyError, TypeError):  # A file of the user's own
                continue
            if (built / SECTION).is_file():
                found["/".join([dataset, *name])] = built / SECTION
        return found

    def version(self) -> str:
        return digest([report_code(), {k: file.parent.name for k, file in self.sections().items()}])

    def outdated(self) -> str | None:
        # The page carries its own version, since runs with other targets rewrite it too.
        if self.path.is_file() and self.version().encode() in self.path.read_bytes()[-200:]:
            return None
        return "the page shows other tables"

    def run(self, threads: int) -> None:
        from vosflow.report.page import render_page

        sections = {k: file.read_text(encoding="utf-8") for k, file in self.sections().items()}
        write_text(self.path, render_page(sections, self.version()))
