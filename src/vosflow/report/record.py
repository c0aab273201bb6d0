"""What a finished table knows. Its files, its figures and its MLflow runs all come from this."""

from statistics import stdev
from typing import Any

from pydantic import BaseModel

from vosflow.files import FORMAT_VERSION
from vosflow.metrics import Scores
from vosflow.report.columns import DAVIS_COLUMNS

TABLE_SUFFIXES = (".csv", ".sequences.csv", ".md", ".tex", ".json")
"""A table's files are named by its target and each of these."""


class Change(BaseModel):
    """A row's difference from another, in the table's `compare_by`."""

    baseline: str
    mean: float
    interval: tuple[float, float] | None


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
    artifacts: list[str] = []
    """Their digests. `prune` spares them while the table is published."""
    scores: Scores
    sequences: dict[str, Scores]
    seeds: dict[int, Scores] = {}
    """If the row was repeated, the scores of which those above are the means."""
    published: dict[str, float]
    """The paper's own figures. See the table's `comparable`."""
    change: Change | None = None
    seconds_per_frame: float | None
    """The sum of `stage_seconds`, which may have run side by side. None for given masks."""
    stage_seconds: dict[str, float] = {}
    j_over_time: list[float] = []
    """Mean J at even steps from the sequences' starts to their ends."""
    curves: dict[str, dict[int, float]] = {}
    """The loss and the dev scores of each training behind the row's weights, by step."""

    def value(self, column: str) -> float | None:
        return self.seconds_per_frame if column == "seconds_per_frame" else self.scores.get(column)

    def spread(self, column: str) -> float | None:
        """The sample standard deviation over the seeds."""
        values = [value for s in self.seeds.values() if (value := s.get(column)) is not None]
        return stdev(values) if len(values) > 1 else None


class TableRecord(BaseModel):
    format_version: int = FORMAT_VERSION
    target: str
    title: str
    dataset: str
    split: str
    synthetic: bool
    comparable: bool
    """Whether the published figures are for exactly this data."""
    digest: str
    notes: list[str]
    """The footer, a sentence each: data, models, budget, hardware, commit and any caveat."""
    rows: list[RowRecord]
    columns: list[str] = list(DAVIS_COLUMNS)
    compare_by: str = "JF_mean"
    stage_times: bool = False
    quoted: dict[str, dict[str, float]] = {}
    """Other authors' figures, as the paper prints them."""
    attributes: dict[str, list[str]] = {}
    """Each sequence's, on DAVIS."""

    @property
    def full_title(self) -> str:
        return f"{self.title} (synthetic data)" if self.synthetic else self.title

    def difference(self, row: RowRecord, column: str) -> float | None:
        """Ours less the published figure. Times on other hardware are never comparable."""
        ours, published = row.value(column), row.published.get(column)
        if not self.comparable or column == "seconds_per_frame":
            return None
        return None if ours is None or published is None else ours - published
