"""Turning users' YAML into validated models, or into one message that says what to mend."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from vosflow.data.text import read_text
from vosflow.errors import VosflowError

Model = TypeVar("Model", bound=BaseModel)


class Section(BaseModel):
    """An immutable mapping with fixed keys."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _reject_unknown_keys(cls, values: object) -> object:
        for key in values if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggest(key, list(cls.model_fields))}")
        return values


def suggest(word: object, choices: list[str]) -> str:
    if close := difflib.get_close_matches(str(word), choices, n=1):
        return f"Did you mean {close[0]!r}?"
    # Quoted, as a row's name may hold a comma. Several tables may share one.
    return f"Choose from: {', '.join(map(repr, dict.fromkeys(choices)))}."


def read_yaml(file: Path) -> dict[str, Any]:
    # Unlike PyYAML, it reads 1e-4 as a number and `no` as a word, and refuses a repeated key.
    # It is imported here, as the jobs in envs/ read no YAML.
    from ruamel.yaml import YAML, YAMLError
    from ruamel.yaml.constructor import DuplicateKeyError

    try:
        content = YAML(typ="safe").load(read_text(file))
    except DuplicateKeyError as error:
        line = error.problem_mark.line + 1
        raise VosflowError(f"{file} repeats a key on line {line}. Remove or rename it.") from None
    except YAMLError as error:
        where = str(error).replace('"<unicode string>"', file.name)
        raise VosflowError(f"{file} is not valid YAML. Mend it here:\n{where}") from error
    if not isinstance(content, dict):
        raise VosflowError(f"{file} must hold `key: value` lines.")
    return content


def merge(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Override key by key at every depth, so that a section keeps the keys that are not named."""
    merged = dict(base)
    for key, value in overrides.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if nested else value
    return merged


def validate(model: type[Model], values: Mapping[str, Any], origin: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        reason = problem["msg"].removeprefix("Value error, ")
        if not isinstance(problem["input"], Mapping):
            reason += f" (got {problem['input']!r})"
        raise VosflowError(f"In {origin}{f', under {key}' if key else ''}: {reason}") from error
