"""Where DAVIS 2016 keeps its files. The Snakefile imports this, so it loads no image library."""

import re
from collections import defaultdict
from pathlib import Path

import yaml

from vosflow.data.limits import check_length
from vosflow.data.sequence import OfficialSplit, VideoSequence
from vosflow.data.text import read_text
from vosflow.errors import VosflowError

Listing = dict[str, list[tuple[Path, Path]]]
"""Each sequence's (frame, annotation) pairs."""

OFFICIAL_SEQUENCES = {"train": 30, "val": 20}
VAL_FRAMES = 1376

LISTS_2016 = "ImageSets/480p"
LISTS_2017 = "ImageSets/2016"
SEQUENCE_INFO = "Annotations/db_info.yml"
SYNTHETIC_LABEL = "SYNTHETIC.txt"
LISTED_FRAME = re.compile(r"/?(JPEGImages/.+?)\s+/?(Annotations/.+)")
NUMBERED = "[0-9]" * 5

UNZIP_AGAIN = "Unzip the DAVIS archive again."


def read_split(data: Path, split: OfficialSplit) -> list[VideoSequence]:
    """List a split's sequences. Every frame must exist, and no annotation need."""
    root = _root(data)
    if (root / LISTS_2016).is_dir():
        listing = _list_2016(root, root / LISTS_2016 / f"{split}.txt")
    else:
        listing = _list_2017(root, root / LISTS_2017 / f"{split}.txt")

    info = _sequence_info(root / SEQUENCE_INFO)
    sequences = []
    for name, pairs in listing.items():
        check_length(f"The sequence {name}", len(pairs))
        if name == ".." or "/" in name:
            raise VosflowError(f"The {split} list in {root} has {name!r}. List folders by name.")
        frames, annotations = zip(*sorted(set(pairs)), strict=True)
        for frame in frames:
            if not frame.is_file():
                raise VosflowError(f"The frame {frame} is missing. {UNZIP_AGAIN}")
        stable, attributes = info.get(name, (False, ()))
        by_frame = dict(enumerate(annotations))
        sequences.append(VideoSequence(name, frames, by_frame, stable, attributes))
    return sequences


def uses_2017_masks(data: Path) -> bool:
    """Whether the 2017 archive is here. Unzipped over that of 2016, it replaces the masks."""
    return (_root(data) / LISTS_2017).is_dir()


def is_synthetic(data: Path) -> bool:
    return (_root(data) / SYNTHETIC_LABEL).is_file()


def absence(data: Path) -> str | None:
    if _has_lists(data / "DAVIS") or _has_lists(data):
        return None
    fault = f"holds no DAVIS/{LISTS_2016}" if data.is_dir() else "does not exist"
    return (
        f"The data folder {data} {fault}. Name the folder into which DAVIS-data.zip was unzipped."
    )


def _has_lists(root: Path) -> bool:
    return (root / LISTS_2016).is_dir() or (root / LISTS_2017).is_dir()


def _root(data: Path) -> Path:
    if message := absence(data):
        raise VosflowError(message)
    return data / "DAVIS" if _has_lists(data / "DAVIS") else data


def _list_2016(root: Path, list_file: Path) -> Listing:
    """The 2016 archive lists a frame and its annotation on each line."""
    listing = defaultdict(list)
    for line in _lines(list_file):
        if not (paths := LISTED_FRAME.fullmatch(line)):
            raise VosflowError(
                f"{list_file} has the line {line!r}. Write each line as "
                "'/JPEGImages/480p/NAME/00000.jpg /Annotations/480p/NAME/00000.png'."
            )
        frame, annotation = root / paths[1], root / paths[2]
        listing[frame.parent.name].append((frame, annotation))
    return listing


def _list_2017(root: Path, list_file: Path) -> Listing:
    """The 2017 archive lists only names. Counting up to the last file exposes any gap."""
    listing = {}
    for name in (line.rstrip("/") for line in _lines(list_file)):
        frames, annotations = root / "JPEGImages/480p" / name, root / "Annotations/480p" / name
        present = [*frames.glob(f"{NUMBERED}.jpg"), *annotations.glob(f"{NUMBERED}.png")]
        last = max((int(path.stem) for path in present), default=0)
        listing[name] = [
            (frames / f"{index:05d}.jpg", annotations / f"{index:05d}.png")
            for index in range(last + 1)
        ]
    return listing


def _lines(list_file: Path) -> list[str]:
    if not list_file.is_file():
        raise VosflowError(f"The list {list_file} is missing. {UNZIP_AGAIN}")
    text = read_text(list_file)
    if not (lines := [line.strip() for line in text.splitlines() if line.strip()]):
        raise VosflowError(f"The list {list_file} is empty. {UNZIP_AGAIN}")
    return lines


def _sequence_info(info_file: Path) -> dict[str, tuple[bool, tuple[str, ...]]]:
    """Whether T counts on each sequence, and its attributes. The 2017 archive has no such file."""
    if not info_file.is_file():
        return {}
    try:
        return {
            str(entry["name"]): (
                bool(entry.get("eval_t")),
                tuple(map(str, entry.get("attributes") or ())),
            )
            for entry in yaml.safe_load(info_file.read_bytes())["sequences"]
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise VosflowError(f"{info_file} is not a list of sequences. {UNZIP_AGAIN}") from None
