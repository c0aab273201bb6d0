"""Frames with their annotations, for training."""

from collections.abc import Iterable

from vosflow.arrays import Frame, Mask
from vosflow.data.images import read_frame
from vosflow.data.masks import read_mask
from vosflow.data.sequence import VideoSequence


def read_annotated(sequence: VideoSequence, index: int) -> tuple[Frame, Mask]:
    frame = read_frame(sequence.frames[index])
    return frame, read_mask(sequence.annotations[index], (frame.shape[0], frame.shape[1]))


def spaced_frames(
    sequences: Iterable[VideoSequence], stride: int
) -> list[tuple[VideoSequence, int]]:
    return [(each, index) for each in sequences for index in range(0, len(each.frames), stride)]
