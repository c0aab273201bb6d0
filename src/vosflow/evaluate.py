"""Score a folder of anyone's masks, laid out as `<sequence>/<frame>.png`."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from tabulate import SEPARATING_LINE, tabulate
from tqdm.contrib.concurrent import thread_map

from vosflow.data.images import Frames
from vosflow.data.masks import read_mask
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.metrics.summary import KEYS, METRICS, Scores, score_sequence, scored_frames


def score_folder(
    masks: Path, sequences: Sequence[VideoSequence], metrics: Collection[str] = METRICS
) -> dict[str, dict[str, NDArray[np.float64]]]:
    """Each sequence's per-frame scores, by name."""
    _check_files(masks, sequences)
    # Threads are enough: decoding, OpenCV and T's kernels all release the interpreter lock.
    per_frame = thread_map(
        partial(_score_files, masks, metrics),
        sequences,
        max_workers=cv2.getNumberOfCPUs(),
        desc="Scoring",
        unit="sequence",
        leave=False,
        disable=None,
    )
    return {sequence.name: values for sequence, values in zip(sequences, per_frame, strict=True)}


def format_table(sequences: Mapping[str, Scores], overall: Scores) -> str:
    """Percentages, with a column for each measure that was scored."""
    keys = [key for key in KEYS if overall[key] is not None]

    def row(name: str, scores: Scores) -> list[str]:
        values = (scores[key] for key in keys)
        return [name, *("-" if value is None else f"{100 * value:z.1f}" for value in values)]

    return tabulate(
        [*map(row, sequences, sequences.values()), SEPARATING_LINE, row("mean", overall)],
        headers=["sequence", *keys],
        colalign=["left", *["right"] * len(keys)],
        disable_numparse=True,
    )


def _mask_paths(masks: Path, sequence: VideoSequence) -> list[Path]:
    return [masks / sequence.name / f"{frame.stem}.png" for frame in sequence.frames]


def _score_files(
    masks: Path, metrics: Collection[str], sequence: VideoSequence
) -> dict[str, NDArray[np.float64]]:
    paths, shape = _mask_paths(masks, sequence), Frames(sequence.frames).shape
    return score_sequence(sequence, lambda index: read_mask(paths[index], shape), metrics)


def _check_files(masks: Path, sequences: Sequence[VideoSequence]) -> None:
    """Find missing and misnumbered masks before any time goes into scoring."""
    if not masks.is_dir():
        raise VosflowError(
            f"There is no folder {masks}. Name the one that holds <sequence>/<frame>.png."
        )
    missing = []
    for sequence in sequences:
        paths = _mask_paths(masks, sequence)
        missing += [paths[i] for i in scored_frames(sequence) if not paths[i].is_file()]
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
            f"The mask {missing[0]} is missing{others}. Every frame but the first and last needs "
            "one: write an empty mask where nothing was found, and check the split."
        )
