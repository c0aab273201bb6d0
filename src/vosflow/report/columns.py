"""What a table can show for a row."""

from typing import Literal, get_args

from vosflow.metrics import DavisMeasure

Column = Literal[DavisMeasure, "F_score", "first_J", "seconds_per_frame"]

DAVIS_COLUMNS: tuple[Column, ...] = get_args(DavisMeasure)
FBMS_COLUMNS: tuple[Column, ...] = ("J_mean", "F_score")

HEADINGS: dict[str, str] = {
    "J_mean": "J mean",
    "J_recall": "J recall",
    "J_decay": "J decay",
    "F_mean": "F mean",
    "F_recall": "F recall",
    "F_decay": "F decay",
    "JF_mean": "J&F",
    "T_mean": "T",
    "F_score": "F-score",
    "first_J": "First-frame J",
    "seconds_per_frame": "Seconds a frame",
}

Headline = Literal["J_mean", "F_mean", "JF_mean"]
"""The measures by which rows can be compared: each is a mean over all the sequences."""


def short_heading(column: str) -> str:
    return HEADINGS[column].removesuffix(" mean").replace("Seconds a frame", "seconds")
