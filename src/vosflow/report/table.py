"""Write a table's record as CSV for programs, and as Markdown and LaTeX for people."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from vosflow.files import write_text
from vosflow.metrics import Scores
from vosflow.report import escape
from vosflow.report.cells import Block, blocks
from vosflow.report.columns import DAVIS_COLUMNS
from vosflow.report.record import TABLE_SUFFIXES, RowRecord, TableRecord


def write_table(table: TableRecord, folder: Path) -> None:
    """Write `folder`/<target> with each of TABLE_SUFFIXES."""
    by_sequence = [
        {"row": row.name, "sequence": sequence, **_metrics(table, scores), **_source(table)}
        for row in table.rows
        for sequence, scores in row.sequences.items()
    ]
    texts = {
        ".csv": _csv([_line(table, row) for row in table.rows]),
        ".sequences.csv": _csv(by_sequence),
        ".md": _markdown(table),
        ".tex": _latex(table),
        ".json": table.model_dump_json(indent=2) + "\n",
    }
    for suffix in TABLE_SUFFIXES:
        write_text(folder / f"{table.target}{suffix}", texts[suffix])


def _line(table: TableRecord, row: RowRecord) -> dict[str, object]:
    line: dict[str, object] = {"row": row.name, **_metrics(table, row.scores), **_source(table)}
    line |= {"sequences": len(row.sequences), "commit": " ".join(row.commits), "digest": row.digest}
    if row.published:
        line["comparable"] = table.comparable
    for key, value in row.published.items():
        line[f"published_{key}"] = value
        if (difference := table.difference(row, key)) is not None:
            line[f"difference_{key}"] = difference
    if change := row.change:
        low, high = change.interval or (None, None)
        line |= {"baseline": change.baseline, "change_in": table.compare_by}
        line |= {"change": change.mean, "change_low": low, "change_high": high}
    if row.seeds:
        line |= {"seeds": len(row.seeds)} | {f"spread_{k}": row.spread(k) for k in table.columns}
    if "seconds_per_frame" in table.columns:
        line["seconds_per_frame"] = row.seconds_per_frame
    if table.stage_times:
        line |= {f"seconds_{stage}": seconds for stage, seconds in row.stage_seconds.items()}
    return line


def _metrics(table: TableRecord, scores: Scores) -> Scores:
    """DAVIS's are always there, whichever the table prints."""
    keys = (*DAVIS_COLUMNS, *table.columns, *(["F_score"] if "F_score" in scores else []))
    return {key: scores.get(key) for key in keys if key != "seconds_per_frame"}


def _source(table: TableRecord) -> dict[str, object]:
    return table.model_dump(include={"dataset", "split", "synthetic"})


def _csv(lines: list[dict[str, object]]) -> str:
    cells = pd.DataFrame(lines).map(lambda c: escape.spreadsheet(c) if isinstance(c, str) else c)
    return cells.to_csv(index=False, lineterminator="\n")


def _markdown(table: TableRecord) -> str:
    parts = [f"# {escape.markdown(table.full_title)}"]
    for block in blocks(table):
        cells = _escaped(block, escape.markdown)
        alignment = ["left"] + ["right"] * (cells.shape[1] - 1)
        parts += [f"{escape.markdown(block.caption)}:"] if block.caption else []
        parts += [cells.to_markdown(index=False, colalign=alignment, disable_numparse=True)]
    parts += ["\n".join(f"- {escape.markdown(note)}" for note in table.notes)]
    return "\n\n".join(parts).rstrip() + "\n"


def _latex(table: TableRecord) -> str:
    lines = [
        r"% Needs \usepackage{booktabs} and \usepackage{adjustbox}.",
        r"\begin{table*}",
        r"\centering\small",
        rf"\caption{{{escape.latex(table.full_title)}}}",
    ]
    for block in blocks(table):
        cells = _escaped(block, escape.latex)
        alignment = "l" + "r" * (cells.shape[1] - 1)
        if block.caption:
            lines.append(rf"\par\medskip {escape.latex(block.caption)}\par\smallskip")
        body = cells.to_latex(index=False, escape=False, column_format=alignment).rstrip()
        lines += [r"\begin{adjustbox}{max width=\linewidth}", body, r"\end{adjustbox}"]
    lines += [r"\par\smallskip\raggedright\footnotesize", *map(escape.latex, table.notes)]
    return "\n".join([*lines, r"\end{table*}"]) + "\n"


def _escaped(block: Block, as_text: Callable[[str], str]) -> pd.DataFrame:
    def cell(text: str) -> str:
        # A signed number is left as it is, though a name with the same start would be escaped.
        return text if re.fullmatch(r"[-+][-+\d. ()to]+", text) else as_text(text)

    return block.cells.reset_index(allow_duplicates=True).map(cell).rename(columns=as_text)
