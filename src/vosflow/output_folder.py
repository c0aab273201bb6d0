"""A folder that we share with its owner: we replace what we wrote there, and nothing else."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from vosflow.errors import VosflowError
from vosflow.files import FORMAT_VERSION, file_digest, write_json

OWN = ".vosflow"
"""Holds the lock, the work in progress and the list of what we wrote."""


class OutputFolder:
    def __init__(self, root: Path) -> None:
        self.root, self.scratch = root, root / OWN / "scratch"
        self._manifest = root / OWN / "written.json"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the folder, with an empty `scratch` in it. A system's own may be in memory."""
        self.scratch.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.root / OWN / "lock", blocking=False).acquire()
        except Timeout:
            raise VosflowError(
                f"Another run is writing to {self.root}. Wait for it, or choose another folder."
            ) from None
        with lock:
            shutil.rmtree(self.scratch, ignore_errors=True)
            try:
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)

    def check_free(self, names: Iterable[str]) -> None:
        """A file of ours that has since been edited is its owner's work."""
        ours = self._ours()
        for name in names:
            if (self.root / name).exists() and name not in ours:
                raise VosflowError(
                    f"{self.root / name} is in the way: vosflow did not write it, or it has been "
                    "edited since. Move it, or choose another folder."
                )

    def publish(self, draft: Path, names: list[str]) -> None:
        """Swap all our earlier files for these. Only a whole output has the last of them."""
        self.check_free(names)
        for name in reversed(self._ours()):
            (self.root / name).unlink()
        files = {name: file_digest(draft / name) for name in names}
        write_json(self._manifest, {"format_version": FORMAT_VERSION, "files": files})
        for name in names:
            (self.root / name).parent.mkdir(exist_ok=True)
            shutil.move(draft / name, self.root / name)

    def _ours(self) -> list[str]:
        if not self._manifest.exists():
            return []
        try:
            written = json.loads(self._manifest.read_bytes())["files"]
        except (ValueError, KeyError):
            raise VosflowError(f"{self._manifest} is damaged. Choose another folder.") from None
        # A folder that came from elsewhere must not make us delete anything outside it.
        inside = (n for n in written if not Path(n).is_absolute() and ".." not in Path(n).parts)
        paths = {name: self.root / name for name in inside}
        return [
            n for n, path in paths.items() if path.is_file() and file_digest(path) == written[n]
        ]
