"""Gathering a table's record from its artifacts."""

from collections import defaultdict
from typing import cast

import numpy as np

from vosflow.data.archive import Arrays
from vosflow.data.datasets import is_synthetic, split_name
from vosflow.data.sequence import VideoSequence
from vosflow.metrics.summary import average
from vosflow.pipeline.footer import footer
from vosflow.pipeline.plan import Row
from vosflow.pipeline.results import Results, used_settings
from vosflow.pipeline.stages.scores import summarise
from vosflow.report.bootstrap import paired_interval
from vosflow.report.record import Change, RowRecord, TableRecord
from vosflow.weights import read_card

MOMENTS = 25
"""J over time is sampled at this many points from a sequence's start to its end."""


def table_record(results: Results, table_digest: str) -> TableRecord:
    table = results.table
    rows = {row.name: _row_record(results, row) for row in table.rows}
    for row in table.rows:
        if row.baseline and results.scored:
            rows[row.name].change = _change(rows[row.name], rows[row.baseline], table.compare_by)
    return TableRecord(
        **table.model_dump(include={"target", "title", "dataset", "compare_by", "stage_times"}),
        columns=list(table.columns),
        quoted=table.model_dump()["quoted"],
        split=split_name(table.dataset, table.split),
        synthetic=is_synthetic(table.dataset, results.space.data),
        comparable=results.is_comparable,
        digest=table_digest,
        attributes={sequence.name: list(sequence.attributes) for sequence in results.scored},
        rows=list(rows.values()),
        notes=footer(results, list(rows.values())),
    )


def _row_record(results: Results, row: Row) -> RowRecord:
    space, lineage = results.space, row.scores.lineage()
    per_frame = [{s: space.archive(a, s).arrays(0) for s in results.scored} for a in row.all_scores]
    repeats = [{s.name: summarise(values) for s, values in each.items()} for each in per_frame]
    sequences = {name: average([repeat[name] for repeat in repeats]) for name in repeats[0]}
    models = {name: space.pretrained(name).revision for a in lineage for name in a.models}
    weights = [space.weights_path(a.weights) for a in lineage if a.weights]
    receipts = results.receipts(*(a for scores in row.all_scores for a in scores.lineage()))
    shows_published = results.is_comparable or results.table.names_its_benchmark
    stages = _stage_seconds(results, row) if row.settings else {}
    return RowRecord(
        name=row.name,
        digest=results.row_digest(row),
        settings=used_settings(row),
        models=models | dict(zip((p.stem for p in weights), space.contents(weights), strict=True)),
        commits=list(dict.fromkeys(receipt.commit for receipt in receipts)),
        artifacts=sorted(row.artifacts),
        scores=average(list(sequences.values())),
        sequences=sequences,
        seeds={
            seed: average(list(r.values())) for seed, r in zip(row.repeats, repeats, strict=False)
        },
        published={str(k): v for k, v in row.published.items() if shows_published},
        seconds_per_frame=sum(stages.values()) if stages else None,
        stage_seconds=stages,
        j_over_time=_j_over_time(per_frame),
        curves={
            f"{path.stem}.{name}": curve
            for path in weights
            for name, curve in read_card(path).curves.items()
        },
    )


def _stage_seconds(results: Results, row: Row) -> dict[str, float]:
    seconds: dict[str, float] = defaultdict(float)
    for artifact in row.masks.lineage():
        total = sum(receipt.seconds for receipt in results.receipts(artifact))
        seconds[artifact.stage] += total / results.frame_count
    return dict(seconds)


def _j_over_time(per_frame: list[dict[VideoSequence, Arrays]]) -> list[float]:
    curves = [
        np.interp(np.linspace(0, len(sequence.frames) - 1, MOMENTS), values["frames"], values["J"])
        for repeat in per_frame
        for sequence, values in repeat.items()
    ]
    return np.mean(curves, axis=0).tolist() if curves else []


def _change(row: RowRecord, baseline: RowRecord, measure: str) -> Change:
    ours, theirs = (
        [cast(float, scores[measure]) for scores in each.sequences.values()]
        for each in (row, baseline)
    )
    differences = np.subtract(ours, theirs)
    return Change(
        baseline=baseline.name, mean=differences.mean(), interval=paired_interval(differences)
    )
