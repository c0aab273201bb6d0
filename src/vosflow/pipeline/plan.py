"""A run's tables and rows, resolved from YAML before any job starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from vosflow.data.datasets import Dataset
from vosflow.errors import VosflowError
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.environments import Environment, plan_environments
from vosflow.pipeline.wiring import Wiring
from vosflow.provenance import commit
from vosflow.settings import (
    MethodSettings,
    Name,
    RunSettings,
    Settings,
    Share,
    Split,
    load_settings,
)
from vosflow.validation import Section, read_yaml, suggest, validate

Published = dict[Literal["J_mean", "F_mean", "JF_mean"], Share]


class RowFile(Section):
    set: dict[str, Any] = Field(default_factory=dict)
    published: Published = Field(default_factory=dict)


class Benchmark(Section):
    dataset: Dataset
    split: Split


class TableFile(Section):
    """The contents of workflow/experiments/<target>.yaml."""

    title: str
    # A row that overrides nothing is a bare `name:`, which YAML reads as null.
    rows: dict[Name, Annotated[RowFile, BeforeValidator(lambda row: row or {})]]
    published_on: Benchmark | None = None


class Row(BaseModel):
    name: str
    settings: MethodSettings
    published: Published
    masks: Artifact
    scores: Artifact


class Table(BaseModel):
    target: str
    title: str
    rows: list[Row]
    obstacle: str | None = None
    """Why it cannot be built. That stops a run only if the table is one of its targets."""


class Plan(BaseModel):
    """Jobs read this from a file, so an edit to config.yaml cannot reach those already queued."""

    headline: str
    commit: str
    run: RunSettings
    environments: dict[str, Environment]
    tables: list[Table]


def make_plan(root: Path, overrides: Mapping[str, Any]) -> Plan:
    """Read config.yaml and workflow/experiments/ under a root, and apply a run's overrides."""
    settings = load_settings(overrides, root / "config.yaml")
    # Editors and macOS leave hidden files beside the real ones.
    files = sorted((root / "workflow/experiments").glob("[!.]*.yaml"))
    contents = {file: validate(TableFile, read_yaml(file), str(file)) for file in files}
    known = [name for content in contents.values() for name in content.rows]
    for name in settings.rows or ():
        if name not in known:
            raise VosflowError(f"In rows: no table has a row {name!r}. {suggest(name, known)}")
    run = RunSettings(**settings.model_dump(include=set(RunSettings.model_fields)))
    tables = [_table(file, content, settings) for file, content in contents.items()]
    shown = [f"{key}={getattr(settings, key)}" for key in ("dataset", "split", "budget")]
    shown += [f"models={settings.models_in_words}", f"weights={settings.weights_in_words}"]
    headline = f"Running with {' '.join(shown)}"
    return Plan(
        headline=headline,
        commit=commit(),
        run=run,
        environments=plan_environments(root / "envs", run),
        tables=[t for t in tables if t.rows or t.obstacle],
    )


def _table(file: Path, content: TableFile, settings: Settings) -> Table:
    comparable = content.published_on == Benchmark(dataset=settings.dataset, split=settings.split)
    rows = []
    for name, row in content.rows.items():
        if settings.rows and name not in settings.rows:
            continue
        method = settings.for_row(row.set, f"row {name!r} of {file}")
        wiring = Wiring(method)
        try:
            masks = wiring.masks
        except VosflowError as error:
            return Table(target=file.stem, title=content.title, rows=[], obstacle=str(error))
        rows.append(
            Row(
                name=name,
                settings=method,
                published=row.published if comparable else {},
                masks=masks,
                scores=wiring.scores,
            )
        )
    return Table(target=file.stem, title=content.title, rows=rows)
