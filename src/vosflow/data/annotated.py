"""A sequence's annotations as masks, with all objects merged."""

from collections.abc import Iterable

import numpy as np

from vosflow.arrays import Frame, Mask
from vosflow.data.images import Frames, read_frame
from vosflow.data.masks import open_mask, read_mask
from vosflow.data.sequence import VideoSequence
from vosflow.geometry import resize_mask


def mask_shape(sequence: VideoSequence) -> tuple[int, int]:
    """That of the frames as they came, before any shrinking."""
    return sequence.full_shape or Frames(sequence.frames).shape


def read_truth(sequence: VideoSequence, index: int, shape: tuple[int, int]) -> Mask:
    path = sequence.annotations[index]
    if sequence.fbms_threshold is None:
        return resize_mask(read_mask(path, sequence.full_shape or shape), shape)
    with open_mask(path, shape) as image:
        # FBMS has grey masks on black, and colour masks on white.
        if image.mode == "L":
            return np.asarray(image) > 255 * sequence.fbms_threshold
        return np.logical_or.reduce(np.asarray(image.convert("RGB")) != 255, axis=2)


def read_annotated(sequence: VideoSequence, index: int) -> tuple[Frame, Mask]:
    frame = read_frame(sequence.frames[index])
    return frame, read_truth(sequence, index, (frame.shape[0], frame.shape[1]))


def spaced_frames(
    sequences: Iterable[VideoSequence], stride: int
) -> list[tuple[VideoSequence, int]]:
    return [(each, index) for each in sequences for index in range(0, len(each.frames), stride)]
