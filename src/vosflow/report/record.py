"""What a finished table knows. Its files and its MLflow runs are all made from this."""

from typing import Any

from pydantic import BaseModel

from vosflow.files import FORMAT_VERSION

TABLE_SUFFIXES = (".csv", ".sequences.csv", ".md", ".tex", ".json")
"""A table's files are named by its target and each of these."""

Scores = dict[str, float | None]
"""Fractions under J_mean, J_recall, J_decay, the same for F, JF_mean and T_mean.

T_mean is None where no sequence counts towards it.
"""


class RowRecord(BaseModel):
    name: str
    digest: str
    """Differs whenever the row's settings, code, models, weights or data differ."""
    settings: dict[str, Any]
    """Nested as in config.yaml."""
    models: dict[str, str]
    """The revision of each pretrained model and of our weights, by name."""
    commits: list[str]
    """The commits whose code computed the row's artifacts."""
    scores: Scores
    sequences: dict[str, Scores]
    published: dict[str, float]
    """The paper's own figures, as fractions. Empty where they are not comparable."""
    seconds_per_frame: float
    """Time inside the row's stages, summed over jobs that may have run side by side."""
    curves: dict[str, dict[int, float]] = {}
    """The loss and the dev scores of each training behind the row's weights, by step."""


class TableRecord(BaseModel):
    format_version: int = FORMAT_VERSION
    target: str
    title: str
    dataset: str
    split: str
    synthetic: bool
    digest: str
    notes: list[str]
    """The footer, a sentence each: data, models, budget, hardware, commit and any caveat."""
    rows: list[RowRecord]
