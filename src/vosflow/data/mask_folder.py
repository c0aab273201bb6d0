"""A folder of any method's masks, laid out as `<sequence>/<frame>.png`."""

from collections.abc import Sequence
from pathlib import Path

from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError


def mask_paths(masks: Path, sequence: VideoSequence) -> list[Path]:
    return [masks / sequence.name / name for name in sequence.mask_names]


def check_masks(masks: Path, sequences: Sequence[VideoSequence]) -> None:
    """Find missing and misnumbered masks before any time goes into scoring."""
    if not masks.is_dir():
        raise VosflowError(
            f"There is no folder {masks}. Name the one that holds <sequence>/<frame>.png."
        )
    missing = []
    for sequence in sequences:
        paths = mask_paths(masks, sequence)
        missing += [paths[i] for i in sequence.scored if not paths[i].is_file()]
        # Masks numbered from 1 cover every scored frame, and would each be scored a frame late.
        late = paths[-1].with_stem(f"{len(paths):05d}")
        if late not in paths and late.is_file() and not paths[0].is_file():
            raise VosflowError(
                f"The mask {late} has no frame, and {paths[0].name} is absent. "
                "Number the masks from 0, like the frames."
            )
    if missing:
        others = f", as are {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise VosflowError(
            f"The mask {missing[0]} is missing{others}. Every scored frame needs "
            "one: write an empty mask where nothing was found, and check the split."
        )
