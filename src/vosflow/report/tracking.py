"""Log a table to MLflow: an experiment for the table, and a run for each row."""

import os
import re
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote

# MLflow reads this as it is imported.
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
# By default MLflow keeps trying an unreachable server for four minutes.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "30")

from mlflow import MlflowClient
from mlflow.entities import LifecycleStage, Metric, Param, Run, RunTag
from mlflow.exceptions import MlflowException
from sqlalchemy import URL
from sqlalchemy.exc import SQLAlchemyError

from vosflow.errors import VosflowError
from vosflow.files import atomic, digest
from vosflow.report.record import TABLE_SUFFIXES, RowRecord, TableRecord

IDENTITY_TAG = "identity"
LOGGED_TAG = "table_digest"
"""Set last, so a run that has it is whole."""


def sqlite_uri(path: Path) -> str:
    """The tracking URI of a SQLite store at `path`, whose folder must exist."""
    # Only SQLite's own file: form can hold a "?". The slashes are quoted as well, or MLflow would
    # take "file:/..." for a relative path and make its folders in the working directory.
    database = f"file:{quote(str(path.resolve()), safe='')}"
    return URL.create("sqlite", database=database, query={"uri": "true"}).render_as_string()


def create_store(path: Path) -> None:
    """Make an empty store whole or not at all: MLflow cannot finish one that a kill cut short."""
    try:
        with atomic(path) as draft:
            MlflowClient(sqlite_uri(draft)).search_experiments()
    except (MlflowException, SQLAlchemyError) as error:
        reason = str(error).partition("\n")[0]
        raise VosflowError(f"Could not make {path} ({reason}). Is the disk full?") from error


def point_to_artifacts(path: Path, artifact_root: Path) -> None:
    """MLflow stores absolute paths, so a store that was moved would write to its old place."""
    values = {"new": artifact_root.resolve().as_uri(), "ours": f"file:%/{artifact_root.name}"}
    updates = (
        "UPDATE experiments SET artifact_location = :new WHERE artifact_location LIKE :ours",
        "UPDATE runs SET artifact_uri = :new || '/' || run_uuid || '/artifacts'"
        " WHERE artifact_uri LIKE :ours || '/%'",
    )
    try:
        with closing(sqlite3.connect(path)) as store, store:
            for update in updates:
                store.execute(update, values)
    except sqlite3.Error as error:
        raise VosflowError(f"Could not write to {path} ({error}). Is the disk full?") from error


def log_table(
    table: TableRecord, folder: Path, tracking_uri: str, artifact_root: Path | None
) -> None:
    """Add whatever the store lacks of `table`, whose files are in `folder`.

    A new experiment keeps its artifacts under `artifact_root`. None leaves the choice to a
    tracking server; a bare database has nobody to choose, and MLflow would use ./mlruns.
    """
    files = {folder / f"{table.target}{suffix}": "table" for suffix in TABLE_SUFFIXES}
    files |= dict.fromkeys(folder.glob("*.svg"), "figures")
    try:
        client = MlflowClient(tracking_uri)
        experiment = _experiment(client, f"{table.dataset}/{table.target}", artifact_root)
        for row in table.rows:
            run = _run(client, experiment, row, table.split)
            if run.data.tags.get(LOGGED_TAG) != table.digest:
                _complete(client, run, table, row, files)
    except Exception as error:  # Each database driver and artifact store has errors of its own.
        message = (
            f"Could not log to the MLflow store at {tracking_uri} ({error}). The tables are"
            " written. Mend the store, or name another in MLFLOW_TRACKING_URI, and run again."
        )
        # Not chained, because the cause may quote the URI in full.
        raise VosflowError(_without_credentials(message)) from None


def _experiment(client: MlflowClient, name: str, artifact_root: Path | None) -> str:
    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        location = artifact_root.resolve().as_uri() if artifact_root else None
        # Untagged, an experiment opens in the UI's view for language models, and not on its runs.
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return client.create_experiment(name, location, kind)
    if experiment.lifecycle_stage == LifecycleStage.DELETED:
        # A deleted experiment keeps its name, so no new one can take its place.
        client.restore_experiment(experiment.experiment_id)
        # That has brought back all its runs, even those that were deleted one by one.
        while runs := client.search_runs([experiment.experiment_id]):
            for run in runs:
                client.delete_run(run.info.run_id)
    return experiment.experiment_id


def _run(client: MlflowClient, experiment: str, row: RowRecord, split: str) -> Run:
    identity = digest([row.name, row.digest, split])
    if found := client.search_runs([experiment], f"tags.{IDENTITY_TAG} = '{identity}'"):
        return found[0]
    # Tagged as it is created, so that a kill cannot leave a run that we would not find again.
    return client.create_run(experiment, tags={IDENTITY_TAG: identity}, run_name=row.name)


def _complete(
    client: MlflowClient, run: Run, table: TableRecord, row: RowRecord, files: dict[Path, str]
) -> None:
    """Tags and artifacts overwrite, but a metric would gain a point and a param cannot change."""
    run_id, now = run.info.run_id, int(1000 * time.time())
    metrics = [
        Metric(key, value, now, step=0)
        for key, value in _flatten(_metrics(table, row))
        if value is not None and value != run.data.metrics.get(key)
    ]
    for name, curve in row.curves.items():
        key = f"training.{name}"
        logged = {point.step for point in client.get_metric_history(run_id, key)}
        metrics += [Metric(key, curve[step], now, step) for step in sorted(curve.keys() - logged)]
    params = [
        Param(key, str(value))
        for key, value in _flatten(row.settings)
        if key not in run.data.params
    ]
    tags = [RunTag(key, str(value)) for key, value in _flatten(_tags(table, row))]
    client.log_batch(run_id, metrics, params, tags, synchronous=True)
    client.log_dict(run_id, row.sequences, "sequences.json")
    for file, place in files.items():
        client.log_artifact(run_id, str(file), place)
    if run.info.status != "FINISHED":
        client.set_terminated(run_id)
    client.set_tag(run_id, LOGGED_TAG, table.digest)


def _metrics(table: TableRecord, row: RowRecord) -> dict[str, Any]:
    changes = {}
    if change := row.change:
        low, high = change.interval or (None, None)
        # Under its baseline's name, since another run may compare the same row with another.
        changes[change.baseline] = {table.compare_by: change.mean, "low": low, "high": high}
    return {
        **row.scores,
        "seconds_per_frame": row.seconds_per_frame,
        "seconds": row.stage_seconds,
        "published": row.published if table.comparable else {},
        "change_from": changes,
        "seed": {str(seed): scores for seed, scores in row.seeds.items()},
        "spread": {key: row.spread(key) for key in row.scores},
        "sequence": row.sequences,
    }


def _tags(table: TableRecord, row: RowRecord) -> dict[str, Any]:
    return {
        **table.model_dump(include={"dataset", "split", "synthetic", "format_version"}),
        **({"mlflow.source.git.commit": row.commits[-1]} if row.commits else {}),
        "commits": " ".join(row.commits),
        "table": table.target,
        "row": row.name,
        "digest": row.digest,
        "model": row.models,
    }


def _flatten(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        key = prefix + _safe_name(name)
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{key}.")
        else:
            yield key, value


def _safe_name(name: str, limit: int = 100) -> str:
    """`name` if MLflow accepts it in a key, or else a likeness that a digest keeps distinct."""
    if len(name) <= limit and re.fullmatch(r"[\w-]+([./ ][\w-]+)*", name):
        return name
    likeness = re.sub(r"[^\w-]", "_", name[:limit])
    return f"{likeness}-{digest(name)}"


def _without_credentials(text: str) -> str:
    """Drop the user, password and query from every address in `text`."""
    text = re.sub(r"(?<=://)\S*@", "", text)
    # But for that of `sqlite_uri`, without which an address that MLflow says to upgrade is wrong.
    return re.sub(r"\?(?!uri=true\b(?!&))[\w.-]+=\S*", "", text)
