"""Finding a pretrained model's files, and naming their revision."""

import os
from pathlib import Path

from pydantic import BaseModel

from vosflow.errors import VosflowError
from vosflow.files import digest, file_digest


class Checkpoint(BaseModel):
    name: str
    path: Path
    revision: str
    """The hub's commit, or a local folder's checksum."""


def local_folder(name: str) -> Path | None:
    folder = Path(name).expanduser()
    return folder.resolve() if folder.is_dir() else None


def checksum(folder: Path) -> str:
    files = [folder / "config.json", *sorted(folder.glob("*.safetensors"))]
    return digest([file_digest(file) for file in files])


def is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob("*.safetensors"))


def fetch(name: str, revision: str | None = None) -> Checkpoint:
    """Use a local folder as it is, and download a hub id into Hugging Face's cache."""
    local = local_folder(name)
    folder = local or _download(name, revision)
    if not is_whole(folder):
        raise VosflowError(
            f"The model {name} has no config.json with a .safetensors file beside it. "
            "Name one that is saved in that format."
        )
    return Checkpoint(name=name, path=folder, revision=checksum(local) if local else folder.name)


def _download(name: str, revision: str | None) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    try:
        patterns = ["*.json", "*.safetensors"]
        return Path(snapshot_download(name, revision=revision, allow_patterns=patterns))
    except Exception as error:  # The hub's client passes on its HTTP library's own errors.
        raise VosflowError(
            f"The model {name} is not a folder, and Hugging Face did not give it "
            f"({type(error).__name__}). Check the name and the network, or name a local folder."
        ) from error
