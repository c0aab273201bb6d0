"""Finding a pretrained model's files, and naming their revision.

A model is a Hugging Face id or a folder in that format, or the address or path of a `.pth` file.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from vosflow.errors import VosflowError
from vosflow.files import atomic, digest, file_digest


class PretrainedModel(BaseModel):
    name: str
    path: Path
    revision: str
    """The hub's commit, or else a checksum."""


def local_path(name: str) -> Path | None:
    path = Path(name).expanduser()
    return path.resolve() if (path.is_file() if _is_pth(name) else path.is_dir()) else None


def checksum(path: Path) -> str:
    if path.is_file():
        return file_digest(path)
    files = [path / "config.json", *sorted(path.glob("*.safetensors"))]
    return digest([file_digest(file) for file in files])


def is_whole(path: Path) -> bool:
    return path.is_file() or ((path / "config.json").is_file() and any(path.glob("*.safetensors")))


def fetch(name: str, revision: str | None = None) -> PretrainedModel:
    """Use a local model as it is, and download any other into the user's cache."""
    if local := local_path(name):
        model = PretrainedModel(name=name, path=local, revision="")
    elif _is_pth(name):
        model = PretrainedModel(name=name, path=_download_file(name), revision="")
    else:
        folder = _download_from_hub(name, revision)
        model = PretrainedModel(name=name, path=folder, revision=folder.name)
    if not is_whole(model.path):
        raise VosflowError(
            f"The model {name} has no config.json with a .safetensors file beside it. "
            "Name one that is saved in that format."
        )
    model.revision = model.revision or checksum(model.path)
    return model


def cached_or_fetched(name: str) -> PretrainedModel:
    """Ask the hub only for a model that is not here yet, so that a start waits for no network."""
    if not local_path(name):
        from huggingface_hub import try_to_load_from_cache

        # A name that is no valid id raises ValueError here, and gets its message from `fetch`.
        with suppress(ValueError):
            config = try_to_load_from_cache(name, "config.json")
            if isinstance(config, str) and is_whole(folder := Path(config).parent):
                return PretrainedModel(name=name, path=folder, revision=folder.name)
    return fetch(name)


def _is_pth(name: str) -> bool:
    return name.endswith(".pth")


def _download_from_hub(name: str, revision: str | None) -> Path:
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


def _download_file(url: str) -> Path:
    from platformdirs import user_cache_path

    from vosflow.data.download import download

    if not url.startswith(("https://", "http://")):
        raise VosflowError(f"The checkpoint {url} does not exist. Name a file or an address.")
    path = user_cache_path("vosflow") / digest(url) / url.rpartition("/")[2]
    if path.exists():
        return path
    try:
        with atomic(path) as draft:
            download(url, draft)
            # OpenMMLab ends most file names with the start of their SHA-256.
            promised = re.search(r"-([0-9a-f]{8})\.pth$", url)
            if promised and not file_digest(draft).startswith(promised[1]):
                raise OSError("its checksum is not the one in its name")
    except OSError as error:
        raise VosflowError(
            f"Could not download {url}: {error}. Run again, or download it yourself and name the "
            "file in the settings."
        ) from error
    return path
