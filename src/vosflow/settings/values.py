"""The kinds of value that settings take."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic import NonNegativeInt as Count
from pydantic import PositiveInt as Size

from vosflow.plugins import is_plugin


def _plain_name(name: str) -> str:
    if not name or name.startswith(".") or re.search(r"[/\\{}\x00-\x1f]", name):
        raise ValueError("a name becomes a folder: leave out slashes, braces and a leading dot")
    return name


def _without_braces(folder: Path) -> Path:
    if re.search("[{}]", str(folder)):
        raise ValueError("Snakemake reads braces as wildcards: choose a folder without them")
    return folder


def _number_as_text(value: object) -> object:
    """`--config data=2016` arrives as a number."""
    return str(value) if isinstance(value, int | float) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


def _distinct(values: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(values))


def _test_as_val(split: object) -> object:
    return "val" if split == "test" else split


def _odd(size: int) -> int:
    if size % 2 == 0:
        raise ValueError("must be odd, so that the kernel has a centre")
    return size


def _rising(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] >= pair[1]:
        raise ValueError("the first value must be below the second")
    return pair


Even = Annotated[Size, Field(multiple_of=2)]
Share = Annotated[float, Field(ge=0, le=1)]
Certainty = Annotated[float, Field(gt=0.5, lt=1)]
Name = Annotated[str, AfterValidator(_plain_name)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_as_list), Field(min_length=1)]
Folder = Annotated[Path, BeforeValidator(_number_as_text), AfterValidator(Path.expanduser)]
InputSize = Annotated[int, Field(ge=64, le=4096)]
SamSize = Annotated[InputSize, Field(multiple_of=32)]
Odd = Annotated[Size, AfterValidator(_odd)]
RisingShares = Annotated[tuple[Share, Share], AfterValidator(_rising)]
ResultsFolder = Annotated[Folder, AfterValidator(_without_braces)]
Seeds = Annotated[
    tuple[Count, ...], BeforeValidator(_as_list), Field(min_length=1), AfterValidator(_distinct)
]
Split = Annotated[Literal["train", "dev", "val"], BeforeValidator(_test_as_val)]
Download = Literal["davis2016", "fbms_train", "fbms_test"]
BudgetName = Literal["smoke", "cpu", "paper"]
Adapts = Literal["head", "network"]
Part = Literal["appearance", "streams", "objectness", "detector"]
"""What we train."""
Role = Literal["flow", "proposals", "objectness", "appearance", "semantic"]
Models = Literal["portable", "openmmlab"]


def _by_part(choice: object) -> object:
    """One word holds for every part. A mapping leaves the parts that it omits at `reference`."""
    if isinstance(choice, Mapping):
        return dict.fromkeys(get_args(Part), "reference") | dict(choice)
    return dict.fromkeys(get_args(Part), choice)


def _fillable(roles: dict[Role, str]) -> dict[Role, str]:
    for role, model in roles.items():
        takes_class = role in ("flow", "proposals", "appearance")
        if model in get_args(Models) or (takes_class and is_plugin(model)):
            continue
        if role != "flow" or not Path(model).expanduser().is_dir():
            others = ", module:Class" * takes_class + ", a folder of .flo files" * (role == "flow")
            raise ValueError(f"{role} is {model!r}, which is none of: portable, openmmlab{others}")
    return roles


Roles = Annotated[dict[Role, str], AfterValidator(_fillable)]
WeightsByPart = Annotated[dict[Part, str], BeforeValidator(_by_part)]
