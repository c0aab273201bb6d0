"""A video's masks as the files that people look at."""

from collections.abc import Iterable
from pathlib import Path

from vosflow.arrays import Mask
from vosflow.data.footage import Footage
from vosflow.data.images import Frames
from vosflow.data.masks import write_mask
from vosflow.data.sequence import VideoSequence
from vosflow.geometry import resize_mask
from vosflow.overlay import PINK, WHITE, outline, tint


def write_masks(folder: Path, sequence: VideoSequence, masks: Iterable[Mask]) -> None:
    folder.mkdir(parents=True)
    for name, mask in zip(sequence.mask_names, masks, strict=True):
        write_mask(folder / name, resize_mask(mask, sequence.full_shape or mask.shape))


def write_overlay(
    path: Path, sequence: VideoSequence, masks: Iterable[Mask], footage: Footage
) -> None:
    from vosflow.data.video import write_video

    frames = Frames(sequence.frames)
    drawn = (outline(tint(f, m, PINK), m, WHITE) for f, m in zip(frames, masks, strict=True))
    timed = zip(footage.seconds, drawn, strict=True)
    write_video(path, timed, frames.shape, footage.pixel_aspect)
