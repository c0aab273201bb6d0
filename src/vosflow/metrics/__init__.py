"""The DAVIS measures: region similarity J, boundary accuracy F and temporal stability T."""

from typing import Literal

DavisMeasure = Literal[
    "J_mean", "J_recall", "J_decay", "F_mean", "F_recall", "F_decay", "JF_mean", "T_mean"
]

Scores = dict[str, float | None]
"""Fractions, by measure. None marks one that was not asked for, or does not count."""
