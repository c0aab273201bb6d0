"""Laying out a user's videos as frame files, for `dataset=videos`."""

from pathlib import Path

from vosflow.data.frame_folder import list_frames
from vosflow.data.videos import list_sources
from vosflow.files import atomic, digest, folder_digest, write_text
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.workspace import FOOTAGE, Workspace
from vosflow.provenance import code_digest

SEAL = "contents.digest"
"""Of the source, and of the files that were made from it."""

MADE = "*.j*"
"""The JPEG frames, and their list in JSON."""


class FootageJob(Job):
    def __init__(self, space: Workspace) -> None:
        super().__init__(space, "dataset", "videos")

    def pending(self) -> dict[str, Path]:
        sources = list_sources(self.space.data)
        return {name: path for name, path in sources.items() if not self._is_laid_out(name, path)}

    def outdated(self) -> str | None:
        return f"new or changed: {', '.join(names)}" if (names := self.pending()) else None

    def run(self, threads: int) -> None:
        from vosflow.data.footage import lay_out

        for name, source in self.pending().items():
            with atomic(self.space.footage_folder(name)) as draft:
                made_from = self._fingerprint(source)
                footage = lay_out(source, draft, self.space.run.footage)
                write_text(draft / FOOTAGE, footage.model_dump_json())
                write_text(draft / SEAL, made_from + folder_digest(draft, MADE))

    def _is_laid_out(self, name: str, source: Path) -> bool:
        folder = self.space.footage_folder(name)
        expected = self._fingerprint(source) + folder_digest(folder, MADE)
        return (folder / SEAL).is_file() and (folder / SEAL).read_text() == expected

    def _fingerprint(self, source: Path) -> str:
        files = list_frames(source) if source.is_dir() else [source]
        contents = [[str(file.absolute()) for file in files], self.space.contents(files)]
        return digest([contents, self.space.run.footage.size, code_digest("vosflow.data.footage")])
