"""One stage's output for one sequence: per-frame arrays and a receipt, in one file.

The file is an ordinary `.npz` with members such as `00012/flow.npy`. It is written a frame at a
time and read a frame at a time, and the receipt inside it cannot get parted from the arrays.
"""

import dataclasses
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from vosflow.errors import VosflowError
from vosflow.files import FORMAT_VERSION, atomic, digest
from vosflow.streaming import Series

Arrays = dict[str, NDArray[Any]]

RECEIPT = "receipt.json"

NOT_WHOLE = (FileNotFoundError, zipfile.BadZipFile, zlib.error, KeyError, ValueError)
"""What opening a missing or damaged archive raises."""


class Receipt(BaseModel):
    format_version: int = FORMAT_VERSION
    fingerprint: dict[str, str]
    """A digest of each thing that the arrays were computed from."""
    commit: str
    hardware: str
    seconds: float
    threads: int = 1


def write_archive(
    path: Path, entries: Iterable[tuple[int, Arrays]], receipt: Callable[[], Receipt]
) -> None:
    """Store (frame index, arrays) pairs in any order, then ask for the receipt."""
    with (
        atomic(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file,
    ):
        for index, arrays in entries:
            for name, array in _pack_masks(arrays).items():
                with file.open(f"{index:05d}/{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
        file.writestr(RECEIPT, receipt().model_dump_json(indent=2))


def _pack_masks(arrays: Arrays) -> Arrays:
    packed: Arrays = {}
    for name, array in arrays.items():
        if array.dtype == np.bool_:
            packed |= {f"{name}.bits": np.packbits(array), f"{name}.shape": np.array(array.shape)}
        else:
            packed[name] = array
    return packed


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = zipfile.ZipFile(path)
        self.receipt = Receipt.model_validate_json(self._file.read(RECEIPT))
        checksums = {m.filename: m.CRC for m in self._file.infolist() if m.filename != RECEIPT}
        self._members = checksums.keys()
        self.identity = digest([self.receipt.fingerprint, checksums])
        """Changes with the arrays and with what made them, but not with when they were made."""

    @property
    def indices(self) -> list[int]:
        return sorted({int(member.partition("/")[0]) for member in self._members})

    def read(self, index: int, name: str) -> NDArray[Any]:
        stem = f"{index:05d}/{name}"
        if f"{stem}.npy" in self._members:
            return self._load(stem)
        shape = self._load(f"{stem}.shape")
        return np.unpackbits(self._load(f"{stem}.bits"), count=shape.prod()).reshape(shape) > 0

    def arrays(self, index: int) -> Arrays:
        members = (member.partition("/") for member in self._members)
        names = {file.partition(".")[0] for folder, _, file in members if int(folder) == index}
        return {name: self.read(index, name) for name in names}

    def series(self, name: str) -> Series[NDArray[Any]]:
        return Series(len(self.indices), lambda index: self.read(index, name))

    def records(self, kind: Any) -> Series[Any]:
        """Rebuild a dataclass of arrays for each frame."""
        names = [field.name for field in dataclasses.fields(kind)]
        return Series(len(self.indices), lambda i: kind(**{n: self.read(i, n) for n in names}))

    def _load(self, stem: str) -> NDArray[Any]:
        try:
            return np.load(io.BytesIO(self._file.read(f"{stem}.npy")), allow_pickle=False)
        except (zipfile.BadZipFile, zlib.error) as error:
            raise VosflowError(f"{self.path} is damaged. Delete it and run again.") from error
