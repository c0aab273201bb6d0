"""A video of a data set, as paths. Nothing here opens an image."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class VideoSequence:
    name: str
    frames: tuple[Path, ...]
    annotations: tuple[Path, ...]
    """One per frame. They need not exist until something trains on them or scores against them."""
    scores_stability: bool
    """Whether T counts. DAVIS leaves out sequences with occlusion or strong deformation."""

    @property
    def can_be_scored(self) -> bool:
        """The first and last frames do not count."""
        return len(self.frames) >= 3
