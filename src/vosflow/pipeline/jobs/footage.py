"""Laying out a user's videos as frame files, for `dataset=videos`."""

from pathlib import Path

from vosflow.data.frame_folder import list_frames
from vosflow.data.videos import list_sources
from vosflow.files import atomic, digest, is_sealed, seal, write_text
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.own_videos import FOOTAGE, OwnVideos
from vosflow.provenance import code_digest


class FootageJob(Job):
    space: OwnVideos

    def __init__(self, space: OwnVideos) -> None:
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
                seal(draft, made_from)

    def _is_laid_out(self, name: str, source: Path) -> bool:
        return is_sealed(self.space.footage_folder(name), self._fingerprint(source))

    def _fingerprint(self, source: Path) -> str:
        files = list_frames(source) if source.is_dir() else [source]
        contents = [[str(file.absolute()) for file in files], self.space.contents(files)]
        return digest([contents, self.space.run.footage.size, code_digest("vosflow.data.footage")])
