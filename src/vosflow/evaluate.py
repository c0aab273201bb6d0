"""Score a folder of anyone's masks, laid out as `<sequence>/<frame>.png`."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from tabulate import SEPARATING_LINE, tabulate
from tqdm.contrib.concurrent import process_map

from vosflow.data.annotated import mask_shape
from vosflow.data.mask_folder import check_masks, mask_paths
from vosflow.data.masks import read_mask
from vosflow.data.sequence import VideoSequence
from vosflow.metrics import Scores
from vosflow.metrics.summary import METRICS, score_sequence


def score_folder(
    masks: Path, sequences: Sequence[VideoSequence], metrics: Collection[str] = METRICS
) -> dict[str, dict[str, NDArray[np.float64]]]:
    """Each sequence's per-frame scores, by name."""
    check_masks(masks, sequences)
    # A frame's steps are so short that threads would spend their time on the interpreter lock.
    per_frame = process_map(
        partial(_score_files, masks, metrics),
        sequences,
        max_workers=min(cv2.getNumberOfCPUs(), len(sequences)),
        chunksize=1,
        desc="Scoring",
        unit="sequence",
        leave=False,
        disable=None,
    )
    return {sequence.name: values for sequence, values in zip(sequences, per_frame, strict=True)}


def format_table(sequences: Mapping[str, Scores], overall: Scores) -> str:
    """Percentages, with a column for each measure that was scored."""
    keys = [key for key, value in overall.items() if value is not None]

    def row(name: str, scores: Scores) -> list[str]:
        values = (scores[key] for key in keys)
        return [name, *("-" if value is None else f"{100 * value:z.1f}" for value in values)]

    return tabulate(
        [*map(row, sequences, sequences.values()), SEPARATING_LINE, row("mean", overall)],
        headers=["sequence", *keys],
        colalign=["left", *["right"] * len(keys)],
        disable_numparse=True,
    )


def _score_files(
    masks: Path, metrics: Collection[str], sequence: VideoSequence
) -> dict[str, NDArray[np.float64]]:
    paths, shape = mask_paths(masks, sequence), mask_shape(sequence)
    return score_sequence(sequence, lambda index: read_mask(paths[index], shape), metrics)
