"""Frames from image files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from vosflow.arrays import Frame
from vosflow.data.limits import MAX_SIDE, check_same_size, check_size
from vosflow.errors import VosflowError
from vosflow.streaming import read_ahead


@contextmanager
def open_image(path: Path, kind: str) -> Iterator[Image.Image]:
    """Yield an image that is not yet decoded, or say what is wrong with this `kind` of file."""
    try:
        with Image.open(path) as image:
            check_size(f"The {kind} {path}", image.size[::-1])
            yield image
    except FileNotFoundError:
        raise VosflowError(
            f"The {kind} {path} is missing. Restore it, or check the path."
        ) from None
    except Image.DecompressionBombError:
        raise VosflowError(
            f"The {kind} {path} is huge. Shrink it to at most {MAX_SIDE:,} pixels a side."
        ) from None
    # Pillow reports some broken PNG chunks as SyntaxError, and some bad headers as ValueError.
    except (OSError, SyntaxError, ValueError) as error:
        raise VosflowError(
            f"The {kind} {path} cannot be read ({error}). Replace it with an intact image."
        ) from None


def read_frame(path: Path) -> Frame:
    """Decode a frame the way a viewer shows it: upright, in 8-bit RGB."""
    with open_image(path, "frame") as image:
        upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I;16"):
        # Pillow's own conversion clips at 255, which turns 16-bit grey white.
        upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    return np.array(upright.convert("RGB"))


class Frames(Sequence[Frame]):
    """The frames of one video. Each is decoded when it is asked for, and none is kept."""

    def __init__(self, paths: tuple[Path, ...]) -> None:
        self.paths = paths

    @cached_property
    def shape(self) -> tuple[int, int]:
        """(height, width) of the first frame, which all the others must share."""
        height, width, _ = read_frame(self.paths[0]).shape
        return height, width

    def __len__(self) -> int:
        return len(self.paths)

    def __iter__(self) -> Iterator[Frame]:
        return read_ahead(self, range(len(self)))

    def __getitem__(self, index: int) -> Frame:  # type: ignore[override]
        frame = read_frame(self.paths[index])
        check_same_size(f"The frame {self.paths[index]}", frame.shape, self.shape)
        return frame
