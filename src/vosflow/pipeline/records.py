"""Gathering a table's scores, and the account of what made them, from its artifacts."""

from typing import Any

from vosflow.data.archive import Receipt
from vosflow.data.datasets import caveats
from vosflow.files import digest, file_digest
from vosflow.pipeline.plan import Row, Table
from vosflow.pipeline.workspace import Workspace
from vosflow.provenance import code_digest
from vosflow.report.record import RowRecord, TableRecord
from vosflow.weights import REFERENCE, read_card


def used_settings(row: Row) -> dict[str, Any]:
    """The settings that reached a stage. Others must not make one result look like two."""
    lineage = row.scores.lineage()
    used = row.settings.model_dump(include={"method", "budget"})
    used |= {"models": row.settings.models_in_words, "weights": row.settings.weights_in_words}
    for artifact in lineage:
        for key, value in artifact.settings.items():
            # Two stages may hold different values under one key, as `chain`'s two detectors do.
            used[key if used.get(key, value) == value else f"{key}_of_{artifact.digest}"] = value
    return used | {t.stage: t.settings for artifact in lineage for t in artifact.trainings()}


def row_digest(space: Workspace, row: Row) -> str:
    """The scores' identities stand for everything before them, as each names its inputs'."""
    scores = {s.name: space.archive(row.scores, s).identity for s in space.sequences}
    return digest([used_settings(row), scores])


def table_digest(space: Workspace, table: Table) -> str:
    rows = [(row.name, row.published, row_digest(space, row)) for row in table.rows]
    code = [code_digest(module) for module in (__name__, "vosflow.report.table")]
    return digest([table.title, rows, _data_notes(space), _run_notes(space, table), code])


def table_record(space: Workspace, table: Table) -> TableRecord:
    run = space.run
    rows = [_row_record(space, row) for row in table.rows]
    hardware = {receipt.hardware for row in table.rows for receipt in _receipts(space, row)}
    # "X in float32" says all that "X" does.
    hardware -= {name.rpartition(" in ")[0] for name in hardware}
    return TableRecord(
        target=table.target,
        title=table.title,
        dataset=run.dataset,
        split=run.split,
        synthetic=run.dataset == "demo",
        digest=table_digest(space, table),
        rows=rows,
        notes=[
            *_data_notes(space),
            *_model_notes(space, table),
            f"Hardware: {', '.join(sorted(hardware))}.",
            f"Commit: {', '.join(dict.fromkeys(c for row in rows for c in row.commits))}.",
            *_run_notes(space, table),
        ],
    )


def _row_record(space: Workspace, row: Row) -> RowRecord:
    # Imported here: the inventory wants only the digests, and these bring in OpenCV.
    from vosflow.metrics.summary import average
    from vosflow.pipeline.stages.scores import summarise

    scored = [sequence for sequence in space.sequences if sequence.can_be_scored]
    sequences = {s.name: summarise(space.archive(row.scores, s)) for s in scored}
    receipts, lineage = _receipts(space, row), row.scores.lineage()
    models = {name: space.checkpoint(name).revision for a in lineage for name in a.models}
    weights = [space.weights_path(a.weights) for a in lineage if a.weights]
    frames = sum(len(sequence.frames) for sequence in space.sequences)
    is_comparable = not caveats(space.run.dataset, space.data, space.run.split, space.sequences)
    return RowRecord(
        name=row.name,
        digest=row_digest(space, row),
        settings=used_settings(row),
        models=models | {path.stem: file_digest(path) for path in weights},
        commits=list(dict.fromkeys(receipt.commit for receipt in receipts)),
        scores=average(list(sequences.values())),
        sequences=sequences,
        published={str(k): v for k, v in row.published.items() if is_comparable},
        seconds_per_frame=sum(receipt.seconds for receipt in receipts) / frames,
        curves={
            f"{path.stem}.{name}": curve
            for path in weights
            for name, curve in read_card(path).curves.items()
        },
    )


def _receipts(space: Workspace, row: Row) -> list[Receipt]:
    return [space.archive(a, s).receipt for a in row.scores.lineage() for s in space.sequences]


def _data_notes(space: Workspace) -> list[str]:
    run, sequences = space.run, space.sequences
    frames = sum(len(sequence.frames) for sequence in sequences)
    short = ", ".join(sequence.name for sequence in sequences if not sequence.can_be_scored)
    return [
        f"Data: {run.dataset}, {run.split} split, {len(sequences)} sequences, {frames:,} frames.",
        *caveats(run.dataset, space.data, run.split, sequences),
        *([f"Segmented but not scored, as they have under 3 frames: {short}."] if short else []),
    ]


def _model_notes(space: Workspace, table: Table) -> list[str]:
    """A sentence for each distinct fact, naming its rows if it does not hold for all."""
    names = (name for row in table.rows for a in row.scores.lineage() for name in a.models)
    short = (name.rpartition("/")[2] if name.endswith(".pth") else name for name in names)
    pretrained = ", ".join(dict.fromkeys(short)) or "none"
    rows_by_fact: dict[str, list[str]] = {}
    for row in table.rows:
        chosen = [f"Models: {row.settings.models_in_words}", f"Budget: {row.settings.budget}"]
        for fact in dict.fromkeys(chosen + _model_facts(space, row)):
            rows_by_fact.setdefault(fact, []).append(row.name)
    return [f"Pretrained: {pretrained}."] + [
        f"{fact}." if len(names) == len(table.rows) else f"{fact} (rows: {', '.join(names)})."
        for fact, names in rows_by_fact.items()
    ]


def _model_facts(space: Workspace, row: Row) -> list[str]:
    lineage, settings = row.scores.lineage(), row.settings
    facts = []
    for path in (space.weights_path(a.weights) for a in lineage if a.weights):
        card = read_card(path)
        facts.append(
            f"Weights of {path.stem}: "
            f"{'reference' if path.parent == REFERENCE else file_digest(path)}, "
            f"trained for {card.settings['steps']:,} steps on {len(card.train_sequences)} "
            f"{card.dataset} sequences"
        )
        if seen := {s.name for s in space.sequences} & set(card.train_sequences):
            facts.append(f"The weights were trained on {len(seen)} of the scored sequences")
        if card.settings.get("streams", {}).get("appearance") and not settings.streams.appearance:
            facts.append("The motion stream was trained jointly with the appearance stream")
    if settings.method == "choo":
        return facts
    if settings.pseudo_truth.source == "annotation":
        facts.append("Semi-supervised: starts from the first frame's annotation")
    if settings.pseudo_truth.source == "semantic" and settings.is_portable("semantic"):
        facts.append("SAM 2 stands in for the semantic segmentation of Wang's PGT_MD")
    return facts


def _run_notes(space: Workspace, table: Table) -> list[str]:
    notes = []
    if space.run.rows:
        notes.append(f"Restricted to the rows {', '.join(row.name for row in table.rows)}.")
    if space.run.ignore_code_changes:
        notes.append("With ignore_code_changes: results may come from earlier code.")
    return notes
