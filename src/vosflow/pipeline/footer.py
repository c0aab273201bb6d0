"""The sentences under a table that say what made its numbers."""

from vosflow.data.datasets import split_name
from vosflow.pipeline.plan import Row
from vosflow.pipeline.results import Results, list_rows
from vosflow.report.columns import HEADINGS
from vosflow.report.record import RowRecord
from vosflow.settings.method import MethodSettings
from vosflow.weights import REFERENCE, read_card


def footer(results: Results, rows: list[RowRecord]) -> list[str]:
    table = results.table
    receipts = results.receipts(*(a for row in table.rows for a in row.scores.lineage()))
    hardware = {receipt.hardware for receipt in receipts}
    # "X in float32" says all that "X" does.
    hardware -= {name.rpartition(" in ")[0] for name in hardware}
    notes = [*results.data_notes(), *_comparison_notes(results, rows), *table.notes]
    if "F_score" in table.columns:
        notes.append(
            "F-score: the harmonic mean of the merged foreground's precision and recall, each "
            "averaged over annotated frames and then sequences. It is scored on FBMS only."
        )
    if table.stage_times or "seconds_per_frame" in table.columns:
        threads = max(receipt.threads for receipt in receipts)
        notes.append(
            f"Seconds are those inside the stages, in jobs of up to {threads} "
            f"thread{'s' * (threads > 1)} each, without training, scoring or loading models."
        )
    return [
        *notes,
        *_model_notes(results),
        f"Hardware: {', '.join(sorted(hardware))}.",
        f"Commit: {', '.join(dict.fromkeys(c for row in rows for c in row.commits))}.",
        *results.run_notes(),
    ]


def _comparison_notes(results: Results, rows: list[RowRecord]) -> list[str]:
    table, notes = results.table, []
    if any(row.published for row in rows) and not results.is_comparable:
        on = table.published_on
        data = f"all of {on.dataset} {split_name(on.dataset, on.split)}" if on else "other data"
        notes.append(
            f"† The published figures are for {data}. They are not comparable with these scores, "
            "so no difference is given."
        )
    if any(row.change for row in rows):
        notes.append(
            f"Change: the difference in {HEADINGS[table.compare_by]} from the row named, with a "
            "95% interval from a paired bootstrap over the sequences."
        )
    return notes


def _model_notes(results: Results) -> list[str]:
    """A sentence for each distinct fact, naming its rows if it does not hold for all."""
    rows = results.table.rows
    names = (name for row in rows for a in row.scores.lineage() for name in a.models)
    short = (name.rpartition("/")[2] if name.endswith(".pth") else name for name in names)
    rows_by_fact: dict[str, list[str]] = {}
    for row in rows:
        for fact in dict.fromkeys(_facts(results, row)):
            rows_by_fact.setdefault(fact, []).append(row.name)
    return [f"Pretrained: {', '.join(dict.fromkeys(short)) or 'none'}."] + [
        f"{fact}." if len(names) == len(rows) else f"{fact} (rows: {list_rows(names)})."
        for fact, names in rows_by_fact.items()
    ]


def _facts(results: Results, row: Row) -> list[str]:
    if not (settings := row.settings):
        return ["Another method's masks, which vosflow only scored"]
    facts = [f"Models: {settings.models_used}"]
    if settings.method == "track":
        return [*facts, f"Nothing is trained. Quality: {settings.track.quality}"]
    facts.append(f"Budget: {settings.budget}")
    facts += _weights_facts(results, row, settings)
    return facts if settings.method == "choo" else facts + _wang_facts(settings)


def _weights_facts(results: Results, row: Row, settings: MethodSettings) -> list[str]:
    space, facts = results.space, []
    for weights in (artifact.weights for artifact in row.scores.lineage() if artifact.weights):
        path = space.weights_path(weights)
        card = read_card(path)
        if path.is_relative_to(space.trainer.root):
            origin = "this run's own"
        else:
            origin = "reference" if path.parent == REFERENCE else weights.digest
        facts.append(
            f"Weights of {path.stem}: {origin}, trained for {card.settings['steps']:,} steps on "
            f"{len(card.train_sequences)} {card.dataset} sequences"
        )
        seen = {sequence.name for sequence in results.sequences} & set(card.train_sequences)
        if seen:
            facts.append(f"The weights were trained on {len(seen)} of the scored sequences")
        if card.settings.get("streams", {}).get("appearance") and not settings.streams.appearance:
            facts.append("The motion stream was trained jointly with the appearance stream")
    return facts


def _wang_facts(settings: MethodSettings) -> list[str]:
    facts, source = [], settings.pseudo_truth.source
    if source == "annotation":
        facts.append("Semi-supervised: starts from the first frame's annotation")
    if source == "semantic" and not settings.is_openmmlab("semantic"):
        facts.append("SAM 2 stands in for the semantic segmentation of Wang's PGT_MD")
    if settings.adaptation.init == "pascal" and not settings.is_openmmlab("appearance"):
        facts.append("Adaptation starts from the DAVIS network, where Wang's starts from PASCAL's")
    return facts
