"""Data sets and splits by name, and what a reader of their scores should be told."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal, get_args

from vosflow.data import davis, fbms
from vosflow.data.sequence import OfficialSplit, VideoSequence
from vosflow.errors import VosflowError

BuiltIn = Literal["davis2016", "fbms", "demo"]
"""The demo set is in the layout of DAVIS 2016."""

Dataset = Literal[BuiltIn, "videos"]

BUILT_IN = get_args(BuiltIn)

SPLITS: dict[str, OfficialSplit] = {"train": "train", "dev": "train", "val": "val", "test": "val"}
"""The official list from which each split comes. What DAVIS calls val, FBMS calls test."""


def split_name(dataset: str, split: str) -> str:
    return "test" if (dataset, split) == ("fbms", "val") else split


def absence(dataset: str, data: Path, split: str) -> str | None:
    """Say so if the split is not there at all, as opposed to there and damaged."""
    if dataset == "videos":
        return None
    return fbms.absence(data, SPLITS[split]) if dataset == "fbms" else davis.absence(data)


def load_sequences(
    dataset: str,
    data: Path,
    split: str,
    dev_names: Collection[str],
    fbms_thresholds: Mapping[str, float] | None = None,
) -> list[VideoSequence]:
    """List a split. `train` is the whole official list, and `dev` the part named in `dev_names`."""
    if dataset not in BUILT_IN:
        raise VosflowError(f"There is no data set {dataset!r}. Use one of {', '.join(BUILT_IN)}.")
    if split not in SPLITS:
        raise VosflowError(f"There is no split {split!r}. Use one of {', '.join(SPLITS)}.")
    if dataset == "fbms":
        sequences = fbms.read_split(data, SPLITS[split], fbms_thresholds or {})
    else:
        sequences = davis.read_split(data, SPLITS[split])
    if split != "dev":
        return sequences
    if not (dev := [sequence for sequence in sequences if sequence.name in dev_names]):
        raise VosflowError(
            f"The train list under {data} has none of the dev sequences ({', '.join(dev_names)}). "
            f"Name some of its sequences in dev_sequences.{dataset}."
        )
    return dev


def is_synthetic(dataset: str, data: Path) -> bool:
    """The demo set can also be read as DAVIS."""
    return dataset == "demo" or (dataset == "davis2016" and davis.is_synthetic(data))


def caveats(dataset: str, data: Path, split: str, sequences: Sequence[VideoSequence]) -> list[str]:
    """A sentence for each reason why scores on this data differ from the benchmark's."""
    if dataset == "videos":
        return []
    if is_synthetic(dataset, data):
        return ["The demo set is synthetic: its scores say nothing about real video."]
    notes, official = [], SPLITS[split]
    count = (fbms if dataset == "fbms" else davis).OFFICIAL_SEQUENCES[official]
    frames = sum(len(sequence.frames) for sequence in sequences)
    lacks_frames = (dataset, official) == ("davis2016", "val") and frames != davis.VAL_FRAMES
    if split == "dev":
        notes.append(f"The dev split is {len(sequences)} of the train sequences, used for tuning.")
    elif len(sequences) != count or lacks_frames:
        notes.append(
            f"The data is partial: {len(sequences)} of the {count} {split_name(dataset, split)} "
            f"sequences, with {frames:,} frames. Do not compare with published scores."
        )
    return notes if dataset == "fbms" else notes + _davis_caveats(data, sequences)


def _davis_caveats(data: Path, sequences: Sequence[VideoSequence]) -> list[str]:
    notes = []
    if davis.uses_2017_masks(data):
        notes.append(
            "The annotations are the merged object masks of DAVIS 2017, "
            "which are close to the official 2016 masks but not the same."
        )
    if not any(sequence.scores_stability for sequence in sequences):
        notes.append(f"T is not scored: no sequence has eval_t set in {davis.SEQUENCE_INFO}.")
    return notes
