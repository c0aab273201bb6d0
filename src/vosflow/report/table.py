"""Write a table's record as CSV for programs, and as Markdown and LaTeX for people."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from vosflow.files import write_text
from vosflow.report import escape
from vosflow.report.record import TABLE_SUFFIXES, Scores, TableRecord

HEADINGS = {
    "J_mean": "J mean",
    "J_recall": "J recall",
    "J_decay": "J decay",
    "F_mean": "F mean",
    "F_recall": "F recall",
    "F_decay": "F decay",
    "JF_mean": "J&F",
    "T_mean": "T",
}
PUBLISHED_HEADINGS = {
    "published_J_mean": "Published J",
    "published_F_mean": "Published F",
    "published_JF_mean": "Published J&F",
}


def write_table(table: TableRecord, folder: Path) -> None:
    """Write `folder`/<target> with each of TABLE_SUFFIXES."""
    texts = {
        ".csv": _csv(_by_row(table)),
        ".sequences.csv": _csv(_by_sequence(table)),
        ".md": _markdown(table),
        ".tex": _latex(table),
        ".json": table.model_dump_json(indent=2) + "\n",
    }
    for suffix in TABLE_SUFFIXES:
        write_text(folder / f"{table.target}{suffix}", texts[suffix])


def _by_row(table: TableRecord) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "row": row.name,
            **_metrics(row.scores),
            **_source(table),
            "sequences": len(row.sequences),
            "commit": " ".join(row.commits),
            "digest": row.digest,
            **{f"published_{key}": value for key, value in row.published.items()},
        }
        for row in table.rows
    )


def _by_sequence(table: TableRecord) -> pd.DataFrame:
    return pd.DataFrame(
        {"row": row.name, "sequence": sequence, **_metrics(scores), **_source(table)}
        for row in table.rows
        for sequence, scores in row.sequences.items()
    )


def _metrics(scores: Scores) -> Scores:
    return {key: scores.get(key) for key in HEADINGS}


def _source(table: TableRecord) -> dict[str, object]:
    return table.model_dump(include={"dataset", "split", "synthetic"})


def _csv(frame: pd.DataFrame) -> str:
    cells = frame.map(lambda cell: escape.spreadsheet(cell) if isinstance(cell, str) else cell)
    return cells.to_csv(index=False, lineterminator="\n")


def _markdown(table: TableRecord) -> str:
    cells = _printed(table, escape.markdown)
    alignment = ["left"] + ["right"] * (cells.shape[1] - 1)
    body = cells.to_markdown(index=False, colalign=alignment, disable_numparse=True)
    notes = "".join(f"- {escape.markdown(note)}\n" for note in table.notes)
    return f"# {escape.markdown(_title(table))}\n\n{body}\n\n{notes}".rstrip() + "\n"


def _latex(table: TableRecord) -> str:
    cells = _printed(table, escape.latex)
    alignment = "l" + "r" * (cells.shape[1] - 1)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\small",
        rf"\caption{{{escape.latex(_title(table))}}}",
        cells.to_latex(index=False, escape=False, column_format=alignment).rstrip(),
        r"\par\smallskip\raggedright\footnotesize",
        *map(escape.latex, table.notes),
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _title(table: TableRecord) -> str:
    return f"{table.title} (synthetic data)" if table.synthetic else table.title


def _printed(table: TableRecord, as_text: Callable[[str], str]) -> pd.DataFrame:
    """The cells that people read: percentages, then the paper's if any row has them."""
    rows, headings = _by_row(table), HEADINGS | PUBLISHED_HEADINGS
    cells = rows.filter(list(headings)).astype(float).map(_percentage).rename(columns=headings)
    cells.insert(0, "Row", rows["row"].map(as_text))
    return cells.rename(columns=as_text)


def _percentage(fraction: float) -> str:
    return "–" if pd.isna(fraction) else f"{100 * fraction:z.1f}"
