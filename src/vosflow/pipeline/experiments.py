"""Table files: a title, and rows that each override some settings."""

import re
from functools import reduce
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from typing_extensions import Self

from vosflow.data.datasets import Dataset
from vosflow.errors import VosflowError
from vosflow.report.columns import Column, Headline
from vosflow.settings.validation import Section, merge, read_yaml, suggest, validate
from vosflow.settings.values import Folder, Name, Split

RESERVED = ("tables", "prune")


def _fractions(scores: dict[Column, float]) -> dict[Column, float]:
    for key, value in scores.items():
        if key != "seconds_per_frame" and abs(value) > 1:
            raise ValueError(f"write {key} as a fraction, not a percentage")
    return scores


Published = Annotated[dict[Column, float], AfterValidator(_fractions)]


class RowFile(Section):
    set: dict[str, Any] = Field(default_factory=dict)
    masks: Folder | None = None
    builds_on: Name | None = None
    published: Published = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_run_or_given(self) -> Self:
        if self.masks and self.set:
            raise ValueError("a row of given masks runs nothing, so it takes no `set`")
        return self


class Sweep(Section):
    setting: str
    values: Annotated[list[Any], Field(min_length=1)]

    def rows(self) -> dict[str, dict[str, Any]]:
        keys = self.setting.split(".")
        return {
            # A name becomes a folder, and a value may be a path or a mapping.
            re.sub(r"[/\\{}]", "_", f"{keys[-1]}={value}"): {
                "set": reduce(lambda inner, key: {key: inner}, reversed(keys), value)
            }
            for value in self.values
        }


class Benchmark(Section):
    dataset: Dataset
    split: Split


class TableFile(Section):
    title: str
    dataset: Dataset | None = None
    split: Split | None = None
    published_on: Benchmark | None = None
    set: dict[str, Any] = Field(default_factory=dict)
    # A row that overrides nothing is a bare `name:`, which YAML reads as null.
    rows: dict[Name, Annotated[RowFile, BeforeValidator(lambda row: row or {})]] = Field(
        min_length=1
    )
    sweep: Sweep | None = None
    columns: tuple[Column, ...] = ()
    compare_by: Headline | None = None
    baseline: Name | None = None
    stage_times: bool = False
    quoted: dict[str, Published] = Field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _with_swept_rows(cls, values: Any) -> Any:
        if not values.get("sweep"):
            return values
        swept = validate(Sweep, values["sweep"], "a table's sweep").rows()
        return values | {"rows": merge(values.get("rows") or {}, swept)}

    @model_validator(mode="after")
    def _builds_on_its_own_rows(self) -> Self:
        for name, row in self.rows.items():
            others = [other for other in self.rows if other != name]
            if row.builds_on and row.builds_on not in others:
                hint = suggest(row.builds_on, others)
                raise ValueError(f"{name!r} builds on {row.builds_on!r}, which is no row. {hint}")
        if self.baseline and self.baseline not in self.rows:
            hint = suggest(self.baseline, list(self.rows))
            raise ValueError(f"the baseline {self.baseline!r} is no row. {hint}")
        return self


def find_tables(*folders: Path) -> dict[str, Path]:
    """Each target's file. One in a later folder replaces one of the same name."""
    # Editors and macOS leave hidden files beside the real ones.
    files = [file for folder in folders for file in sorted(folder.glob("[!.]*.y*ml"))]
    for file in files:
        if not re.fullmatch(r"\w[\w-]*", file.stem) or file.stem in RESERVED:
            raise VosflowError(
                f"The name of {file} becomes a target. Use letters, digits, _ and -, "
                f"and neither {' nor '.join(RESERVED)}."
            )
    return {file.stem: file for file in files}


def read_table(file: Path) -> TableFile:
    return validate(TableFile, read_yaml(file), str(file))
