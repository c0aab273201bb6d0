"""Scoring a sequence, and summing up the scores over frames and over sequences."""

from collections.abc import Callable, Collection, Mapping, Sequence
from statistics import fmean
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Mask
from vosflow.data.annotated import mask_shape, read_truth
from vosflow.data.limits import dimensions
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.metrics import DavisMeasure, Scores
from vosflow.metrics.boundary import contour_accuracy
from vosflow.metrics.region import f_score, region_precision, region_recall, region_similarity

METRICS = ("J", "F", "T")
KEYS = get_args(DavisMeasure)
AGAINST_TRUTH = {"J": region_similarity, "F": contour_accuracy}
FOR_F_SCORE = {"region_precision": region_precision, "region_recall": region_recall}


def score_sequence(
    sequence: VideoSequence, prediction: Callable[[int], Mask], metrics: Collection[str] = METRICS
) -> dict[str, NDArray[np.float64]]:
    """Each measure on each scored frame. `prediction` is called once for each, in order.

    T is left out where the sequence does not count towards it, and is NaN beside an empty mask.
    """
    if not metrics or not set(metrics) <= set(METRICS):
        raise VosflowError(
            f"Cannot score the metrics {','.join(metrics)!r}. Choose from {','.join(METRICS)}."
        )
    if not sequence.scored:
        raise VosflowError(
            f"The sequence {sequence.frames[0].parent} is too short to score, because the first "
            "and last frames do not count. Give it at least 3 frames, or take it off the list."
        )
    shape = mask_shape(sequence)
    measures = {name: measure for name, measure in AGAINST_TRUTH.items() if name in metrics}
    measures |= FOR_F_SCORE if sequence.is_fbms and "J" in metrics else {}
    values: dict[str, list[float]] = {name: [] for name in measures}
    if "T" in metrics and sequence.scores_stability:
        from vosflow.metrics import stability  # Importing numba outlasts a sequence's J and F.

        values["T"] = []
        # The official code compares the first scored mask with the truth of the frame before.
        before = stability.describe(read_truth(sequence, 0, shape))

    for index in sequence.scored:
        mask, truth = prediction(index), read_truth(sequence, index, shape)
        if mask.shape != shape:
            raise VosflowError(
                f"The prediction for {sequence.frames[index]} is {dimensions(mask.shape)}, but "
                f"the frame is {dimensions(shape)}. Make masks at the size of the frame."
            )
        for name, measure in measures.items():
            values[name].append(measure(mask, truth))
        if "T" in values:
            after = stability.describe(mask)
            values["T"].append(stability.instability(before, after))
            before = after
    return {name: np.array(series) for name, series in values.items()}


def recall(values: NDArray[np.float64]) -> float:
    """The share of frames that score above 0.5."""
    return float(np.mean(values > 0.5))


def decay(values: NDArray[np.float64]) -> float:
    """The mean of the first of four bins, minus that of the last. Bins share their edge frames."""
    # Halves round up, as in MATLAB. NumPy would round them to even.
    edges = np.floor(np.linspace(0, len(values) - 1, 5) + 0.5).astype(int)
    return float(values[: edges[1] + 1].mean() - values[edges[3] :].mean())


def summarise_sequence(per_frame: Mapping[str, NDArray[np.float64]]) -> Scores:
    scores: Scores = dict.fromkeys(KEYS)
    for name in AGAINST_TRUTH.keys() & per_frame.keys():
        scores[f"{name}_mean"] = fmean(per_frame[name])
        scores[f"{name}_recall"] = recall(per_frame[name])
        scores[f"{name}_decay"] = decay(per_frame[name])
    if "J" in per_frame and "F" in per_frame:
        scores["JF_mean"] = fmean((per_frame["J"] + per_frame["F"]) / 2)
    if "T" in per_frame:
        scores["T_mean"] = _mean([value for value in per_frame["T"] if not np.isnan(value)])
    return _with_f_score(scores | {k: fmean(per_frame[k]) for k in FOR_F_SCORE if k in per_frame})


def average(sequences: Sequence[Scores]) -> Scores:
    """Each key's mean over the sequences that have it, whatever their lengths."""
    means = {
        key: _mean([value for scores in sequences if (value := scores[key]) is not None])
        for key in (sequences[0] if sequences else KEYS)
    }
    return _with_f_score(means)


def _with_f_score(scores: Scores) -> Scores:
    """As in Ochs et al., it comes from the mean precision and recall, and is not itself a mean."""
    precision, recall = map(scores.get, FOR_F_SCORE)
    if precision is None or recall is None:
        return scores
    return scores | {"F_score": f_score(precision, recall)}


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
