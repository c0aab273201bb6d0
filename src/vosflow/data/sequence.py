"""A video of a data set, as paths. Nothing here opens an image."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

OfficialSplit = Literal["train", "val"]

FRAME_RATE = 24
"""For frames that come without times."""


@dataclass(frozen=True)
class VideoSequence:
    name: str
    frames: tuple[Path, ...]
    annotations: dict[int, Path]
    """By frame. They need not exist until something trains on them or scores against them."""
    scores_stability: bool = False
    """Whether T counts. DAVIS leaves out sequences with occlusion or strong deformation."""
    attributes: tuple[str, ...] = ()
    """DAVIS's abbreviations for what makes the sequence hard."""
    fbms_threshold: float | None = None
    """Set if FBMS's protocol holds: the share of full scale above which grey is foreground."""
    full_shape: tuple[int, int] | None = None
    """Set for a user's video alone: the size of its masks, which `frames` may be shrunk from."""

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def mask_names(self) -> list[str]:
        return [f"{frame.stem}.png" for frame in self.frames]

    @property
    def is_fbms(self) -> bool:
        return self.fbms_threshold is not None

    @property
    def scored(self) -> list[int]:
        """DAVIS leaves out the first and the last frame. Elsewhere, every annotated one counts."""
        if self.is_fbms or self.full_shape:
            return sorted(self.annotations)
        return list(range(1, len(self.frames) - 1))
