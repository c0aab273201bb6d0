"""The workspace of `dataset=videos`, whose sequences exist only once they have been decoded."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from vosflow.data.sequence import VideoSequence
from vosflow.data.videos import list_sources, with_masks
from vosflow.errors import VosflowError
from vosflow.pipeline.workspace import Workspace
from vosflow.settings.values import Split

if TYPE_CHECKING:
    from vosflow.data.footage import Footage

FOOTAGE = "footage.json"


class OwnVideos(Workspace):
    def check_data(self, split: Split, given_masks: Collection[Path] = ()) -> None:
        list_sources(self.run.data)
        if split != "val":
            raise VosflowError("dataset=videos has no splits. Leave split out.")

    def footage_folder(self, name: str) -> Path:
        return self.root / "frames" / name

    def footage(self, name: str) -> "Footage":
        from vosflow.data.footage import Footage

        return Footage.model_validate_json((self.footage_folder(name) / FOOTAGE).read_bytes())

    def _load(self, split: Split) -> list[VideoSequence]:
        return [
            with_masks(self.footage(name).sequence(name, self.footage_folder(name)), self.data)
            for name in list_sources(self.data)
        ]
