"""A folder of a user's frames, in the order that a person would put them in."""

from pathlib import Path

from natsort import natsorted, ns

from vosflow.data.limits import check_length
from vosflow.errors import VosflowError

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff"}


def visible_entries(folder: Path) -> list[Path]:
    """Leaves out `.DS_Store` and `._0001.jpg`, and puts `frame_2` before `frame_10`."""
    entries = [path for path in folder.iterdir() if not path.name.startswith(".")]
    check_length(folder, len(entries))
    return natsorted(sorted(entries), key=lambda path: path.stem, alg=ns.IGNORECASE)


def images_in(folder: Path) -> list[Path]:
    images = [path for path in visible_entries(folder) if path.suffix.lower() in IMAGE_SUFFIXES]
    refuse_namesakes({path: path.stem for path in images})
    return images


def list_frames(folder: Path) -> list[Path]:
    if frames := images_in(folder):
        return frames
    raise VosflowError(
        f"The folder {folder} has no frames. Name one with JPEG, PNG or BMP files, or a video."
    )


def refuse_namesakes(names: dict[Path, str]) -> None:
    """Their outputs would overwrite each other, on some file systems even if the case differs."""
    first: dict[str, Path] = {}
    for path, name in names.items():
        if (other := first.setdefault(name.casefold(), path)) != path:
            raise VosflowError(f"{other} and {path.name} have the same name. Remove or rename one.")
