"""A table's finished artifacts: the digests that name them, and notes on their data and run."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from vosflow.data.archive import Receipt
from vosflow.data.datasets import caveats, split_name
from vosflow.data.sequence import VideoSequence
from vosflow.files import digest
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.experiments import Benchmark
from vosflow.pipeline.plan import Row, Table
from vosflow.pipeline.workspace import Workspace


def list_rows(names: Iterable[str]) -> str:
    """For a sentence. With commas alone, "wang, one-shot" would read as two rows."""
    names = list(names)
    return ("; " if any("," in name for name in names) else ", ").join(names)


def used_settings(row: Row) -> dict[str, Any]:
    """The settings that reached a stage. Others must not make one result look like two."""
    lineage = row.scores.lineage()
    used: dict[str, Any] = {}
    if settings := row.settings:
        used = {"method": settings.method, "models": settings.models_used}
        if settings.method != "track":
            used |= {"budget": settings.budget, "weights": settings.weights_in_words}
    if row.repeats:
        used["seeds"] = list(row.repeats)
    for artifact in lineage:
        for key, value in artifact.settings.items():
            # Two stages may hold different values under one key, as `chain`'s two detectors do.
            used[key if used.get(key, value) == value else f"{key}_of_{artifact.digest}"] = value
    return used | {t.stage: t.settings for artifact in lineage for t in artifact.trainings()}


class Results:
    """The inventory uses this, so it opens no array and no image."""

    def __init__(self, space: Workspace, table: Table) -> None:
        self.space, self.table = space, table

    @property
    def sequences(self) -> list[VideoSequence]:
        return self.space.split(self.table.split)

    @property
    def scored(self) -> list[VideoSequence]:
        return [sequence for sequence in self.sequences if sequence.scored]

    @property
    def frame_count(self) -> int:
        return sum(len(sequence.frames) for sequence in self.sequences)

    @cached_property
    def caveats(self) -> list[str]:
        return caveats(self.table.dataset, self.space.data, self.table.split, self.sequences)

    @property
    def is_comparable(self) -> bool:
        """Whether the scores are for the very data that the published figures are for."""
        here = Benchmark(dataset=self.table.dataset, split=self.table.split)
        return self.table.published_on == here and not self.caveats

    def receipts(self, *artifacts: Artifact) -> list[Receipt]:
        return [self.space.stored(a, s).receipt for a in artifacts for s in self.sequences]

    def row_digest(self, row: Row) -> str:
        """The scores' identities stand for everything before them, as each names its inputs'."""
        identities = [
            {s.name: self.space.stored(scores, s).identity for s in self.sequences}
            for scores in row.all_scores
        ]
        return digest([used_settings(row), identities])

    def digest(self) -> str:
        table = self.table
        rows = [(r.name, r.published, r.baseline, self.row_digest(r)) for r in table.rows]
        layout = table.model_dump(mode="json", exclude={"rows"})
        attributes = [sequence.attributes for sequence in self.sequences]
        return digest([layout, rows, attributes, self.data_notes(), self.run_notes()])

    def data_notes(self) -> list[str]:
        table, sequences = self.table, self.sequences
        short = ", ".join(sequence.name for sequence in sequences if not sequence.scored)
        is_own = table.dataset == "videos"
        split = "" if is_own else f"{split_name(table.dataset, table.split)} split, "
        reason = "no masks" if is_own else "under 3 frames"
        return [
            f"Data: {table.dataset}, {split}{len(sequences)} sequences, "
            f"{self.frame_count:,} frames.",
            *self.caveats,
            *([f"Segmented but not scored, as they have {reason}: {short}."] if short else []),
        ]

    def run_notes(self) -> list[str]:
        run, rows, notes = self.space.run, self.table.rows, []
        if run.rows:
            notes.append(f"Restricted to the rows {list_rows(row.name for row in rows)}.")
        if run.seeds and len(run.seeds) > 1:
            once = list_rows(row.name for row in rows if not row.repeats)
            seeds = ", ".join(map(str, run.seeds))
            notes.append(f"Seeds: {seeds}. A score is their mean, and ± their standard deviation.")
            notes += [f"These rows train nothing, and ran once: {once}."] if once else []
        if run.ignore_code_changes:
            notes.append("With ignore_code_changes: results may come from earlier code.")
        return notes
