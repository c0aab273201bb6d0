"""A row's final masks as PNG files, in the layout that the official DAVIS tools read."""

from collections.abc import Sequence

from vosflow.files import atomic, digest, folder_digest
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.plan import Row
from vosflow.pipeline.workspace import Workspace
from vosflow.setting_types import Split


class MasksJob(Job):
    def __init__(self, space: Workspace, row: Row, split: Split, needs: Sequence[Job]) -> None:
        super().__init__(space, "masks", row.name, needs)
        self.row, self.split, self.folder = row, split, space.root / "masks" / row.name

    def stamp(self) -> str:
        sources = {
            sequence.name: [
                self.space.stored(self.row.masks, sequence).identity,
                [frame.stem for frame in sequence.frames],
            ]
            for sequence in self.space.split(self.split)
        }
        return digest([sources, folder_digest(self.folder, "*/[!.]*.png")])

    def outdated(self) -> str | None:
        return self.unless_stamped(f"{self.folder} holds other masks")

    def run(self, threads: int) -> None:
        from vosflow.data.masks import write_mask

        # The whole folder is replaced, so that masks from two sets of settings never mix.
        with atomic(self.folder) as draft:
            for sequence in self.space.split(self.split):
                (draft / sequence.name).mkdir(parents=True)
                masks = self.space.archive(self.row.masks, sequence).series("mask")
                for frame, mask in zip(sequence.frames, masks, strict=True):
                    write_mask(draft / sequence.name / f"{frame.stem}.png", mask)
