"""Where FBMS-59 keeps its files. The Snakefile imports this, so it loads no image library."""

import re
from collections.abc import Mapping
from pathlib import Path

from vosflow.data.limits import check_length
from vosflow.data.sequence import OfficialSplit, VideoSequence
from vosflow.data.text import read_text
from vosflow.errors import VosflowError

FOLDERS: dict[OfficialSplit, str] = {"train": "Trainingset", "val": "Testset"}
OFFICIAL_SEQUENCES = {"train": 29, "val": 30}
GREY_THRESHOLD = 0.1

LABELLED_COUNT = re.compile(r"labeled frames for this shot:\s*(\d{1,9})\s")
LABELLED_FRAME = re.compile(r"Frame number:\s*(\d{1,9})\s+File name:\s*(\S.*)\s+Input file name:")

UNZIP_AGAIN = "Unzip the FBMS archive again."


def split_folder(data: Path, split: OfficialSplit) -> Path:
    return (data / "FBMS" if (data / "FBMS").is_dir() else data) / FOLDERS[split]


def absence(data: Path, split: OfficialSplit) -> str | None:
    if split_folder(data, split).is_dir():
        return None
    if not data.is_dir():
        return f"The data folder {data} does not exist. Name the one that holds FBMS/."
    has_train = split_folder(data, "train").is_dir()
    return (
        f"The data folder {data} holds no FBMS/{FOLDERS[split]}. Unzip FBMS_{FOLDERS[split]}.zip "
        f"into FBMS/{', or choose the train split' if has_train else ''}."
    )


def read_split(
    data: Path, split: OfficialSplit, thresholds: Mapping[str, float]
) -> list[VideoSequence]:
    """`thresholds` has the sequences whose grey masks the benchmark cuts at another level."""
    if message := absence(data, split):
        raise VosflowError(message)
    root = split_folder(data, split)
    folders = sorted(path for path in root.glob("[!.]*") if path.is_dir())
    if not folders:
        raise VosflowError(f"{root} holds no sequence. {UNZIP_AGAIN}")
    sequences = []
    for folder in folders:
        frames = _listed_frames(_only_file(folder, "*.bmf"))
        annotations = read_definition(_only_file(folder / "GroundTruth", "*Def.dat"), len(frames))
        threshold = thresholds.get(folder.name, GREY_THRESHOLD)
        sequences.append(VideoSequence(folder.name, frames, annotations, fbms_threshold=threshold))
    return sequences


def read_definition(file: Path, length: int) -> dict[int, Path]:
    """The mask of each annotated frame, by the frame's place in a sequence of this length."""
    text = read_text(file)
    count = LABELLED_COUNT.search(text)
    masks = {int(index): file.parent / name.strip() for index, name in LABELLED_FRAME.findall(text)}
    if not masks or not count or int(count[1]) != len(masks):
        raise VosflowError(f"{file} does not list the annotated frames it promises. {UNZIP_AGAIN}")
    if max(masks) >= length:
        raise VosflowError(
            f"{file} annotates frame {max(masks)}, but there are {length} frames. {UNZIP_AGAIN}"
        )
    return masks


def _listed_frames(list_file: Path) -> tuple[Path, ...]:
    """After a header, the list names a .ppm for each frame. The archive has them as .jpg."""
    header, *names = [line.strip() for line in read_text(list_file).strip().split("\n")]
    check_length(list_file, len(names))
    if not names or header.split()[:1] != [str(len(names))]:
        raise VosflowError(f"{list_file} does not list the frames it promises. {UNZIP_AGAIN}")
    frames = tuple(list_file.parent / f"{Path(name).stem}.jpg" for name in names)
    for frame in frames:
        if not frame.is_file():
            raise VosflowError(f"The frame {frame} is missing. {UNZIP_AGAIN}")
    return frames


def _only_file(folder: Path, pattern: str) -> Path:
    files = [file for file in folder.glob(pattern) if not file.name.startswith(".")]
    if len(files) != 1:
        raise VosflowError(f"{folder} should hold one {pattern}, not {len(files)}. {UNZIP_AGAIN}")
    return files[0]
