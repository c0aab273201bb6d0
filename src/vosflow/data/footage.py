"""A user's video, checked and laid out as frame files of a size that the methods can work at."""

from collections.abc import Iterable, Iterator
from operator import length_hint
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from vosflow.arrays import Frame
from vosflow.data.frame_folder import list_frames
from vosflow.data.images import read_frame
from vosflow.data.limits import check_length, check_same_size, check_size, dimensions
from vosflow.data.sequence import FRAME_RATE, VideoSequence
from vosflow.errors import VosflowError
from vosflow.files import FORMAT_VERSION
from vosflow.geometry import fit, resize
from vosflow.settings.run import FootageSettings

Source: TypeAlias = "str | PathLike[str] | Iterable[ArrayLike]"

MIN_SIDE = 32

NEARLY_LOSSLESS = [
    *(cv2.IMWRITE_JPEG_QUALITY, 97),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
]


class Footage(BaseModel):
    format_version: int = FORMAT_VERSION
    shape: tuple[int, int]
    """Of the frames as they came, and so of their masks."""
    files: list[str]
    """The frames to work on, by absolute path or by name in the footage's folder."""
    seconds: list[float]
    pixel_aspect: float = 1

    def sequence(self, name: str, folder: Path) -> VideoSequence:
        frames = tuple(folder / file for file in self.files)
        return VideoSequence(name, frames, annotations={}, full_shape=self.shape)


class Arrival(NamedTuple):
    stem: str
    seconds: float
    frame: Frame
    label: str
    """What a message calls it."""
    file: Path | None = None
    pixel_aspect: float = 1


def lay_out(source: Source, folder: Path, settings: FootageSettings) -> Footage:
    """Read every frame now, so that a bad one is found before any time goes into the others."""
    files: list[str] = []
    seconds, first = [], None
    folder.mkdir(parents=True, exist_ok=True)
    for arrival in _arrivals(source):
        first = first or arrival
        _check(arrival, first)
        check_length(_called(source), len(files) + 1)
        files.append(_working_file(arrival, folder, settings.size))
        seconds.append(arrival.seconds)
    if not first:
        raise VosflowError(f"{_called(source)} has no frames. Give at least one.")
    # AVI stamps H.264's frames in the order of decoding, which is not that of showing.
    seconds.sort()
    since_start = [each - seconds[0] for each in seconds]
    shape, aspect = first.frame.shape[:2], first.pixel_aspect
    return Footage(shape=shape, files=files, seconds=since_start, pixel_aspect=aspect)


def _arrivals(source: Source) -> Iterator[Arrival]:
    if not isinstance(source, str | PathLike):
        check_length(_called(source), length_hint(source))
        for index, pixels in enumerate(source):
            label = f"Frame {index}"
            yield Arrival(f"{index:05d}", index / FRAME_RATE, _as_frame(pixels, label), label)
    elif (path := Path(source).expanduser()).is_dir():
        for index, file in enumerate(list_frames(path)):
            yield Arrival(file.stem, index / FRAME_RATE, read_frame(file), str(file), file)
    elif path.is_file():
        from vosflow.data.video import read_video

        for index, (seconds, frame, aspect) in enumerate(read_video(path)):
            label = f"Frame {index} of {path}"
            yield Arrival(f"{index:05d}", seconds, frame, label, pixel_aspect=aspect)
    else:
        raise VosflowError(f"There is no {path}. Name a video file or a folder of frames.")


def _as_frame(pixels: ArrayLike, label: str) -> Frame:
    array = np.atleast_3d(np.asarray(pixels))
    is_image = np.ndim(pixels) in (2, 3) and array.shape[2] in (1, 3, 4) and array.size
    if array.dtype != np.uint8 or not is_image:
        raise VosflowError(
            f"{label} is {array.dtype} of shape {np.shape(pixels)}. Give a sequence of uint8 "
            "frames, each (height, width, 3) in RGB, or grey or RGBA."
        )
    check_size(label, array.shape)
    return np.ascontiguousarray(np.broadcast_to(array[..., :3], (*array.shape[:2], 3)))


def _check(arrival: Arrival, first: Arrival) -> None:
    shape = arrival.frame.shape
    check_same_size(arrival.label, shape, first.frame.shape)
    if min(shape[:2]) < MIN_SIDE:
        raise VosflowError(
            f"{arrival.label} is {dimensions(shape)}. Make each side at least {MIN_SIDE} pixels."
        )


def _called(source: Source) -> str:
    return str(source) if isinstance(source, str | PathLike) else "The input"


def _working_file(arrival: Arrival, folder: Path, size: int) -> str:
    frame = arrival.frame
    if max(frame.shape) > size:
        frame = resize(frame, fit(frame.shape, size))
    elif arrival.file:
        return str(arrival.file.absolute())
    path = folder / f"{arrival.stem}.jpg"
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(frame, cv2.COLOR_RGB2BGR), NEARLY_LOSSLESS)
    path.write_bytes(jpeg.tobytes())
    return path.name
