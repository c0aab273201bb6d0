"""A run's tables and rows, resolved from YAML before any job starts."""

from collections.abc import Collection, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from vosflow.data.datasets import Dataset, absence, split_name
from vosflow.errors import VosflowError
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.environments import Environment, plan_environments
from vosflow.pipeline.experiments import Benchmark, TableFile, find_tables, read_table
from vosflow.pipeline.wiring import Wiring, from_files, scores_of
from vosflow.provenance import commit
from vosflow.report.columns import DAVIS_COLUMNS, FBMS_COLUMNS, Column, Headline
from vosflow.settings.loading import Settings, load_settings
from vosflow.settings.method import MethodSettings
from vosflow.settings.run import RunSettings
from vosflow.settings.validation import merge, suggest
from vosflow.settings.values import Split

DEFAULT_TARGET = "compare"


class Row(BaseModel):
    name: str
    settings: MethodSettings | None
    """None for another method's masks."""
    published: dict[Column, float]
    baseline: str | None
    scores: Artifact
    repeats: dict[int, Artifact] = {}
    """The scores by seed, if the row is repeated. The first is also `scores`."""

    @property
    def masks(self) -> Artifact:
        return self.scores.inputs["masks"]

    @property
    def all_scores(self) -> list[Artifact]:
        return list(self.repeats.values()) or [self.scores]

    @property
    def artifacts(self) -> set[str]:
        """The digests of all that the row needs."""
        return {artifact.digest for scores in self.all_scores for artifact in scores.sources()}


class Table(BaseModel):
    target: str
    title: str
    dataset: Dataset
    split: Split
    published_on: Benchmark | None
    names_its_benchmark: bool
    columns: tuple[Column, ...]
    compare_by: Headline
    stage_times: bool
    rows: list[Row]
    quoted: dict[str, dict[Column, float]]
    notes: tuple[str, ...]


class Outline(BaseModel):
    """What the rules are declared from. Snakemake names the targets only after that."""

    run: RunSettings
    environments: dict[str, Environment]
    targets: list[str]
    """The name of every table."""
    default_target: str


class Plan(Outline):
    """Jobs read this from a file, so an edit to config.yaml cannot reach those already queued."""

    announcements: list[str]
    commit: str
    tables: list[Table]
    """Those that this run builds."""
    needed: list[str]
    """For `prune`: the digests of the artifacts that some table needs."""


class Planner:
    """Reads config.yaml and the tables under a root, and applies a run's overrides."""

    def __init__(self, root: Path, overrides: Mapping[str, Any]) -> None:
        overrides = _with_nulls(overrides)
        self._settings_for = cache(partial(load_settings, overrides, root / "config.yaml"))
        self.settings = settings = self._settings_for()
        self.files = find_tables(root / "workflow/experiments", settings.experiments)
        self.contents = {target: read_table(file) for target, file in self.files.items()}
        self.with_rows = [t for t, each in self.contents.items() if _chosen_rows(each, settings)]
        run = RunSettings(**settings.model_dump(include=set(RunSettings.model_fields)))
        self.outline = Outline(
            run=run,
            environments=plan_environments(root / "envs", run),
            targets=list(self.files),
            default_target=self.with_rows[0] if len(self.with_rows) == 1 else DEFAULT_TARGET,
        )

    def plan(self, targets: Collection[str] = ()) -> Plan:
        # A target may also be one of a table's files.
        named = {Path(target).name.partition(".")[0] for target in targets}
        wanted = [target for target in self.files if target in named]
        if not wanted and not named & {"tables", "prune"}:
            wanted = [self.outline.default_target]
        _check_rows(self.settings, self.contents, list(self.files) if "tables" in named else wanted)
        if empty := [target for target in wanted if target not in self.with_rows]:
            others = ", ".join(self.with_rows)
            raise VosflowError(f"{empty[0]} has none of the rows. They are in: {others}.")

        tables, skipped, data = [], [], self.settings.data
        for table in map(self._table, self.with_rows if "tables" in named else wanted):
            missing = data and absence(table.dataset, data, table.split)
            if missing and table.target not in wanted:
                skipped.append(f"Skipping {table.target}. {missing}")
            else:
                tables.append(table)
        if skipped and not tables:
            raise VosflowError(f"There is data for no table. {skipped[0]}")
        return Plan(
            **vars(self.outline),
            announcements=[self._headline(tables), *skipped],
            commit=commit(),
            tables=tables,
            needed=self._needed() if "prune" in named else [],
        )

    def _table(self, target: str, **changes: Any) -> Table:
        content = self.contents[target]
        settings = self._settings_for(content.dataset).model_copy(update=changes)
        return _table(self.files[target], content, settings)

    def _needed(self) -> list[str]:
        rows = [row for target in self.files for row in self._table(target, rows=None).rows]
        return sorted({digest for row in rows for digest in row.artifacts})

    def _headline(self, tables: list[Table]) -> str:
        settings = self.settings
        shown = {
            "dataset": ",".join(dict.fromkeys(t.dataset for t in tables)) or settings.dataset,
            "split": ",".join(dict.fromkeys(split_name(t.dataset, t.split) for t in tables)),
            "budget": settings.budget,
            "models": settings.models_in_words,
            "weights": settings.weights_in_words,
        }
        return "Running with " + " ".join(f"{k}={value}" for k, value in shown.items() if value)


def _with_nulls(value: Any) -> Any:
    """Snakemake hands over the null of `--config` as a word."""
    if isinstance(value, Mapping):
        return {key: _with_nulls(each) for key, each in value.items()}
    return None if value == "null" else value


def _chosen_rows(content: TableFile, settings: Settings) -> list[str]:
    return [name for name in content.rows if not settings.rows or name in settings.rows]


def _check_rows(settings: Settings, contents: dict[str, TableFile], wanted: list[str]) -> None:
    known = [name for content in contents.values() for name in content.rows]
    for name in settings.rows or ():
        if name not in known:
            raise VosflowError(f"In rows: no table has a row {name!r}. {suggest(name, known)}")
    shown = [name for target in wanted for name in _chosen_rows(contents[target], settings)]
    baselines = [settings.baseline] if settings.baseline else []
    for key, names in (("baseline", baselines), ("masks", settings.masks or ())):
        for name in names:
            if shown and name not in shown:
                hint = suggest(name, shown)
                raise VosflowError(f"In {key}: this run's tables have no row {name!r}. {hint}")


def _table(file: Path, content: TableFile, settings: Settings) -> Table:
    dataset = "demo" if settings.dataset == "demo" else content.dataset or settings.dataset
    own = content.dataset and Benchmark(dataset=content.dataset, split=content.split or "val")
    is_fbms = (content.dataset or dataset) == "fbms"
    return Table(
        target=file.stem,
        dataset=dataset,
        split=settings.split or content.split or "val",
        published_on=content.published_on or own,
        names_its_benchmark=bool(own),
        columns=content.columns or (FBMS_COLUMNS if is_fbms else DAVIS_COLUMNS),
        compare_by=content.compare_by or ("J_mean" if is_fbms else "JF_mean"),
        rows=[_row(name, file, content, settings) for name in _chosen_rows(content, settings)],
        **content.model_dump(include={"title", "stage_times", "quoted", "notes"}),
    )


def _row(name: str, file: Path, content: TableFile, settings: Settings) -> Row:
    row, shown = content.rows[name], _chosen_rows(content, settings)
    choices = (settings.baseline, row.builds_on or content.baseline or next(iter(content.rows)))
    baseline = next((choice for choice in choices if choice in shown), None)
    make = partial(
        Row, name=name, published=row.published, baseline=baseline if baseline != name else None
    )
    if row.masks:
        return make(settings=None, scores=scores_of(from_files("given_masks", row.masks, {})))

    def wire(seeded: Mapping[str, Any]) -> tuple[MethodSettings, Artifact]:
        overrides = merge(merge(content.set, row.set), seeded)
        method = settings.overridden(overrides, f"row {name!r} of {file}")
        return method, scores_of(Wiring(method).masks)

    by_seed = {seed: wire(_seeded(seed)) for seed in settings.seeds or ()}
    method, scores = next(iter(by_seed.values())) if by_seed else wire({})
    repeats = {seed: repeat for seed, (_, repeat) in by_seed.items()}
    # A row that trains nothing comes out the same for every seed.
    differ = len({repeat.digest for repeat in repeats.values()}) > 1
    return make(settings=method, scores=scores, repeats=repeats if differ else {})


def _seeded(seed: int) -> dict[str, Any]:
    trainings = ("training", "stream_training", "objectness_training", "adaptation")
    return {name: {"seed": seed} for name in trainings} | {
        "openmmlab": {"finetuning": {"seed": seed}}
    }
