"""A row's final masks as PNG files, in the layout that the official DAVIS tools read."""

from collections.abc import Sequence

from vosflow.arrays import Mask
from vosflow.data.sequence import VideoSequence
from vosflow.files import atomic, digest, folder_digest
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.own_videos import OwnVideos
from vosflow.pipeline.plan import Row
from vosflow.pipeline.workspace import Workspace
from vosflow.settings.values import Split


class MasksJob(Job):
    def __init__(self, space: Workspace, row: Row, split: Split, needs: Sequence[Job]) -> None:
        super().__init__(space, "masks", row.name, needs)
        self.row, self.split, self.folder = row, split, space.root / "masks" / row.name
        self.overlays = space.root / "overlays" / row.name

    def stamp(self) -> str:
        sources = {
            sequence.name: [
                self.space.stored(self.row.masks, sequence).identity,
                [frame.stem for frame in sequence.frames],
            ]
            for sequence in self.space.split(self.split)
        }
        overlays = folder_digest(self.overlays, "*.mp4")
        return digest([sources, folder_digest(self.folder, "*/[!.]*.png"), overlays])

    def outdated(self) -> str | None:
        return self.unless_stamped(f"{self.folder} holds other masks")

    def run(self, threads: int) -> None:
        from vosflow.export import write_masks, write_overlay

        space, sequences = self.space, self.space.split(self.split)

        def masks(sequence: VideoSequence) -> Sequence[Mask]:
            return space.archive(self.row.masks, sequence).series("mask")

        # A folder is replaced whole, so that masks from two sets of settings never mix.
        with atomic(self.folder) as draft:
            for sequence in sequences:
                write_masks(draft / sequence.name, sequence, masks(sequence))
        if isinstance(space, OwnVideos):
            with atomic(self.overlays) as draft:
                draft.mkdir()
                for each in sequences:
                    footage = space.footage(each.name)
                    write_overlay(draft / f"{each.name}.mp4", each, masks(each), footage)
