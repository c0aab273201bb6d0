"""Finding a library's config, and loading its checkpoints without leaving any weight random."""

import difflib
from pathlib import Path
from types import ModuleType

import numpy as np
import torch
from torch import nn

from vosflow.arrays import Frame
from vosflow.errors import VosflowError


def config_file(library: ModuleType, name: str) -> str:
    """`name` is that of a config that ships with the library."""
    folder = Path(library.__path__[0], ".mim", "configs")
    files = {file.stem: file for file in folder.glob("[!_]*/*.py")}
    if name not in files:
        nearest = ", ".join(difflib.get_close_matches(name, files, cutoff=0))
        raise VosflowError(f"{library.__name__} has no config {name!r}. The nearest are {nearest}.")
    return str(files[name])


def load_checkpoint(model: nn.Module, path: Path, fresh: tuple[str, ...] = ()) -> None:
    """The libraries' own loaders only warn of a gap. Layers named in `fresh` are left alone."""

    def is_fresh(key: str) -> bool:
        return any(layer in key.split(".") for layer in fresh)

    try:
        checkpoint = torch.load(path, map_location="cpu")
        stored = checkpoint.get("state_dict", checkpoint)
        weights = {k.removeprefix("module."): v for k, v in stored.items() if not is_fresh(k)}
        missing = model.load_state_dict(weights, strict=False).missing_keys
    except Exception as error:  # Unpickling can raise anything.
        raise VosflowError(
            f"The checkpoint {path} is damaged, or is not for a {type(model).__name__} of this "
            f"config ({type(error).__name__}). Download it again, or name its own config."
        ) from error
    if missing := [key for key in missing if not is_fresh(key)]:
        raise VosflowError(
            f"The checkpoint {path} lacks {len(missing)} of the weights of a "
            f"{type(model).__name__}, such as {missing[0]}. Name its own config."
        )


def to_bgr(frame: Frame) -> Frame:
    """All three libraries take arrays as OpenCV reads them."""
    return np.ascontiguousarray(frame[..., ::-1])
