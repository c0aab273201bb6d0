"""A table's charts, as SVG files."""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vosflow.report.columns import short_heading
from vosflow.report.record import TableRecord

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "svg.fonttype": "none",
    "svg.hashsalt": "vosflow",  # With no date either, the same table gives the same file.
    "text.parse_math": False,  # A user's $ is a dollar.
}
# Matplotlib's ten colours, and then their paler versions.
COLOURS = [mpl.colormaps["tab20"](index) for index in (*range(0, 20, 2), *range(1, 20, 2))]

MOST_LABELS = 80
"""More would overlap."""


class Chart(NamedTuple):
    caption: str
    path: Path
    is_wide: bool


def write_figures(table: TableRecord, folder: Path) -> list[Chart]:
    """Draw each chart for which the table has the data."""
    measure, rows = short_heading(table.compare_by), table.rows
    if not rows[0].sequences:
        return []
    has_attributes = any(table.attributes.values())
    has_times = any(row.seconds_per_frame for row in rows)
    charts: list[tuple[bool, str, str, bool, Callable[[Axes, TableRecord], list[Any]]]] = [
        (True, "sequences", f"{measure} on each sequence", True, _by_sequence),
        (has_attributes, "attributes", f"{measure} by DAVIS attribute", True, _by_attribute),
        (True, "over_time", "J over time, averaged over the sequences", False, _over_time),
        (has_times, "speed", f"{measure} against time a frame", False, _against_time),
    ]
    written = []
    with mpl.rc_context(STYLE):
        for _, name, caption, is_wide, draw in (chart for chart in charts if chart[0]):
            figure = Figure((11 if is_wide else 5.5, 3))
            axes = figure.add_subplot(ylabel=measure)
            marks = draw(axes, table)
            # The names are passed by hand, as Matplotlib would drop one that starts with "_".
            named = [(mark, row.name) for mark, row in zip(marks, rows, strict=True) if mark]
            place: Any = {"loc": "lower left", "bbox_to_anchor": (0, 1), "frameon": False}
            axes.legend(*zip(*named, strict=True), ncols=6 if is_wide else 3, **place)
            path = folder / f"{name}.svg"
            figure.savefig(path, metadata={"Date": None}, bbox_inches="tight")
            written.append(Chart(caption, path, is_wide))
    return written


def _by_sequence(axes: Axes, table: TableRecord) -> list[Any]:
    return _bars(axes, table, {name: [name] for name in table.rows[0].sequences})


def _by_attribute(axes: Axes, table: TableRecord) -> list[Any]:
    groups = {}
    for attribute in sorted({each for listed in table.attributes.values() for each in listed}):
        names = [name for name, listed in table.attributes.items() if attribute in listed]
        groups[f"{attribute} ({len(names)})"] = names
    return _bars(axes, table, groups)


def _bars(axes: Axes, table: TableRecord, groups: dict[str, list[str]]) -> list[Any]:
    """For each group of sequences, a bar a row."""
    places, width, marks = np.arange(len(groups)), 0.8 / len(table.rows), []
    for index, row in enumerate(table.rows):
        scores = {name: each[table.compare_by] or 0 for name, each in row.sequences.items()}
        heights = [100 * fmean(scores[name] for name in names) for names in groups.values()]
        offset = (index + 0.5) * width - 0.4
        marks.append(axes.bar(places + offset, heights, width, color=_colour(index)))
    if len(groups) <= MOST_LABELS:
        axes.set_xticks(places, list(groups), rotation=35, ha="right", rotation_mode="anchor")
    else:
        axes.set_xlabel("Sequences, in the order of the table's .sequences.csv")
    axes.set(ylim=(0, 100), xlim=(-0.6, len(groups) - 0.4))
    axes.grid(axis="x", visible=False)
    return marks


def _over_time(axes: Axes, table: TableRecord) -> list[Any]:
    axes.set(xlabel="Share of the sequence (%)", ylabel="J")
    curves = (100 * np.array(row.j_over_time) for row in table.rows)
    return [
        axes.plot(np.linspace(0, 100, len(curve)), curve, color=_colour(index))[0]
        for index, curve in enumerate(curves)
    ]


def _against_time(axes: Axes, table: TableRecord) -> list[Any]:
    points = [(row.seconds_per_frame, row.scores[table.compare_by] or 0) for row in table.rows]
    marks = [
        seconds and axes.scatter(seconds, 100 * score, color=_colour(index))
        for index, (seconds, score) in enumerate(points)
    ]
    axes.set(xlabel="Seconds a frame", xlim=(0, 1.1 * max(s or 0 for s, _ in points)))
    return marks


def _colour(index: int) -> Any:
    return COLOURS[index % len(COLOURS)]
