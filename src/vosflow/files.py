"""Writes that a kill cannot leave half done, and digests that name what was written."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FORMAT_VERSION = 1
"""Stamped on artifacts, weights, table records and MLflow runs."""

PARTIAL_PREFIX = ".partial-"
SEAL = ".seal"


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path to create, as a file or a folder, which replaces `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=PARTIAL_PREFIX) as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if target.is_dir():
            # Moved aside whole, because a kill during a delete would leave part of it in place.
            shutil.move(target, Path(scratch, f"{target.name}.old"))
        draft.replace(target)


def write_text(target: Path, text: str) -> None:
    with atomic(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_json(target: Path, value: object) -> None:
    write_text(target, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def digest(value: object) -> str:
    """Name a JSON value. The order of a mapping's keys does not matter."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    # hashlib.file_digest is too new for the Python in envs/.
    sha256 = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            sha256.update(block)
    return sha256.hexdigest()[:16]


def folder_digest(folder: Path, pattern: str) -> str:
    """Digest the names and contents of the files that match."""
    return digest({str(p.relative_to(folder)): file_digest(p) for p in folder.glob(pattern)})


def seal(folder: Path, made_from: str = "") -> None:
    """Record what a finished folder holds, so that a later change to it shows."""
    write_text(folder / SEAL, _seal_text(folder, made_from))


def is_sealed(folder: Path, made_from: str = "") -> bool:
    file = folder / SEAL
    return file.is_file() and file.read_text() == _seal_text(folder, made_from)


def _seal_text(folder: Path, made_from: str) -> str:
    return made_from + folder_digest(folder, "[!.]*")
