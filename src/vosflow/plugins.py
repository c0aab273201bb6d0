"""A user's own class, named as `module:Class`, from the working folder or an installed package."""

import re
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from vosflow.errors import VosflowError
from vosflow.files import digest, file_digest, folder_digest


def is_plugin(name: str) -> bool:
    return bool(re.fullmatch(r"\w+(\.\w+)*:\w+", name))


@cache
def plugin_digest(name: str) -> str:
    """Digest its module, or the whole package that holds it, without importing either."""
    _see_working_folder()
    top = re.split("[.:]", name)[0]
    if not (spec := find_spec(top)):
        raise VosflowError(
            f"There is no module {top}, for {name}. Put it in {Path.cwd()}, or install it."
        )
    if folders := spec.submodule_search_locations:
        return digest([folder_digest(Path(folder), "**/*.py") for folder in folders])
    return file_digest(Path(str(spec.origin)))


def load_plugin(name: str) -> Any:
    _see_working_folder()
    module, _, attribute = name.partition(":")
    if not (found := getattr(import_module(module), attribute, None)):
        raise VosflowError(f"The module {module} has no {attribute}. Check the name in roles.")
    return found


def _see_working_folder() -> None:
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
