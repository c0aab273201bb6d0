"""A table's cells as people read them, in plain text. Markdown, LaTeX and HTML all print these."""

from typing import NamedTuple

import pandas as pd

from vosflow.report.columns import HEADINGS, short_heading
from vosflow.report.record import Change, RowRecord, TableRecord

NOTHING = "–"


class Block(NamedTuple):
    caption: str
    cells: pd.DataFrame
    """The index and its name make the first column."""


def blocks(table: TableRecord) -> list[Block]:
    found = [Block("", _measured(table))]
    if table.stage_times:
        times = {row.name: row.stage_seconds for row in table.rows}
        cells = _frame(times, "Row").map(lambda seconds: f"{seconds:.3f}", na_action="ignore")
        found.append(Block("Seconds a frame, by stage", cells.fillna(NOTHING)))
    if table.quoted:
        order = dict.fromkeys([*table.columns, *HEADINGS])
        columns = [key for key in order if any(key in each for each in table.quoted.values())]
        quoted = {
            name: {HEADINGS[key]: number(key, figures.get(key)) for key in columns}
            for name, figures in table.quoted.items()
        }
        caution = "" if table.comparable else ", and not comparable with the scores above"
        found.append(
            Block(f"Quoted from the paper: not run here{caution}", _frame(quoted, "Method"))
        )
    return found


def number(column: str, value: float | None, sign: str = "") -> str:
    if value is None:
        return NOTHING
    return f"{value:.2f}" if column == "seconds_per_frame" else f"{100 * value:{sign}z.1f}"


def _measured(table: TableRecord) -> pd.DataFrame:
    first, *others = table.rows
    if not others and len(first.published) > 3:
        # Across the page, three columns for each of so many measures would not fit.
        by_measure = {HEADINGS[key]: _beside(table, first, key) for key in table.columns}
        return _frame(by_measure, "Measure").rename(columns={"": first.name}).fillna(NOTHING)
    lines: dict[str, dict[str, str]] = {}
    for row in table.rows:
        lines[row.name] = line = {}
        for key in table.columns:
            for kind, cell in _beside(table, row, key).items():
                line[f"{kind} {short_heading(key)}" if kind else HEADINGS[key]] = cell
        if any(each.change for each in table.rows):
            line[f"Change in {short_heading(table.compare_by)}"] = _change(row.change)
            line["From"] = row.change.baseline if row.change else NOTHING
    return _frame(lines, "Row")


def _beside(table: TableRecord, row: RowRecord, key: str) -> dict[str, str]:
    """Our value, then the published one and the difference if any row has them."""
    spread = row.spread(key)
    cells = {
        "": number(key, row.value(key)) + ("" if spread is None else f" ± {number(key, spread)}")
    }
    if any(key in each.published for each in table.rows):
        label = "Published" if table.comparable else "Published†"
        cells[label] = number(key, row.published.get(key))
    if any(table.difference(each, key) is not None for each in table.rows):
        cells["Diff."] = number(key, table.difference(row, key), "+")
    return cells


def _change(change: Change | None) -> str:
    if not change:
        return NOTHING
    # An end keeps its sign when it rounds to zero: it says whether the interval holds zero.
    mean, *ends = (f"{100 * value:+.1f}" for value in (change.mean, *(change.interval or ())))
    return f"{mean} ({ends[0]} to {ends[1]})" if ends else mean


def _frame(
    lines: dict[str, dict[str, str]] | dict[str, dict[str, float]], label: str
) -> pd.DataFrame:
    return pd.DataFrame(list(lines.values()), index=pd.Index(list(lines), name=label))
