"""`dataset=videos`: a folder of a user's videos and frame folders, with masks or without."""

import re
from dataclasses import replace
from pathlib import Path

from vosflow.data.frame_folder import images_in, refuse_namesakes, visible_entries
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError

MASKS = "masks"

VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi"),
    *(".mts", ".m2ts", ".ts", ".mpg", ".mpeg", ".flv", ".wmv", ".ogv", ".gif"),
}


def list_sources(data: Path | None) -> dict[str, Path]:
    """Each video file and each folder that holds images, by the name of its sequence."""
    if not data or not data.is_dir():
        raise VosflowError("dataset=videos needs data=DIR, the folder that holds the videos.")
    names = {}
    for path in visible_entries(data):
        if path.is_dir() and path.name != MASKS and images_in(path):
            names[path] = path.name
        elif path.is_file() and path.suffix.lower() in VIDEO_SUFFIXES:
            names[path] = path.stem
    if not names:
        raise VosflowError(
            f"{data} has no videos. Put video files in it, or a folder of frames for each video."
        )
    refuse_namesakes(names)
    sources = {name: path for path, name in names.items()}
    for folder in visible_entries(data / MASKS) if (data / MASKS).is_dir() else ():
        if folder.is_dir() and folder.name not in sources:
            raise VosflowError(f"The masks in {folder} have no video. Name their folder after it.")
    return sources


def with_masks(sequence: VideoSequence, data: Path) -> VideoSequence:
    """Any of the frames may have a mask, named after it. Zero padding may differ."""
    folder = data / MASKS / sequence.name
    exact = {frame.stem: index for index, frame in enumerate(sequence.frames)}
    unpadded = {_unpadded(stem): index for stem, index in exact.items()}
    annotations = {}
    for path in images_in(folder) if folder.is_dir() else ():
        index = exact.get(path.stem, unpadded.get(_unpadded(path.stem)))
        if index is None or index in annotations:
            first, last = sequence.frames[0].stem, sequence.frames[-1].stem
            raise VosflowError(
                f"The mask {path} has no frame of its own. Name masks after their frames, which "
                f"run from {first} to {last}."
            )
        annotations[index] = path
    return replace(sequence, annotations=dict(sorted(annotations.items())))


def _unpadded(stem: str) -> str:
    return re.sub(r"\d+", lambda digits: str(int(digits[0])), stem)
