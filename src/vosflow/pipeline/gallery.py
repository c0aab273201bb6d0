"""The frames that a table's part of the report shows."""

import cv2
import numpy as np

from vosflow.arrays import Frame
from vosflow.data.annotated import read_annotated
from vosflow.data.images import read_frame
from vosflow.data.sequence import VideoSequence
from vosflow.geometry import fit, resize, resize_mask
from vosflow.overlay import BLUE, GREEN, ORANGE, PINK, WHITE, outline, tint
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.plan import Row
from vosflow.pipeline.results import Results, list_rows
from vosflow.report.page import Gallery, Picture, Strip
from vosflow.settings.wang import AdaptationSettings
from vosflow.wang.examples import Examples, select_examples

PICTURE_SIZE = 400
WORST_FRAMES = 8
"""Shared out between a table's rows, each of which has from one to three."""
EXAMPLE_FRAMES = 8


def make_gallery(results: Results) -> Gallery:
    return Gallery(worst=_worst_frames(results), examples=_wang_examples(results))


def _worst_frames(results: Results) -> list[Strip]:
    """Each row's worst frames, from different sequences, with all rows side by side on them."""
    rows, space = results.table.rows, results.space
    scores: dict[str, dict[VideoSequence, dict[int, float]]] = {}
    worst_for: dict[tuple[VideoSequence, int], list[str]] = {}
    for row in rows:
        scores[row.name] = {
            s: dict(zip(s.scored, space.archive(row.scores, s).read(0, "J"), strict=True))
            for s in results.scored
        }
        lows = sorted(scores[row.name].items(), key=lambda item: min(item[1].values()))
        for sequence, by_frame in lows[: np.clip(WORST_FRAMES // len(rows), 1, 3)]:
            index = min(by_frame, key=by_frame.__getitem__)
            worst_for.setdefault((sequence, index), []).append(row.name)

    strips = []
    for (sequence, index), names in worst_for.items():
        frame, truth = read_annotated(sequence, index)
        frame, pictures = _shrunk(frame), []
        truth = resize_mask(truth, frame.shape)
        for row in rows:
            mask = space.archive(row.masks, sequence).read(index, "mask")
            drawn = outline(tint(frame, resize_mask(mask, frame.shape), PINK), truth, WHITE)
            caption = f"{row.name}: J {100 * scores[row.name][sequence][index]:.1f}"
            pictures.append(Picture(caption, _jpeg(drawn)))
        title = f"{sequence.name}, frame {index}: among the worst of {list_rows(names)}"
        strips.append(Strip(title, pictures))
    return strips


def _wang_examples(results: Results) -> Strip | None:
    """What the table's last row that adapts online learned from, on the frames richest in them."""
    adapting = [(row, found) for row in results.table.rows if (found := _online_adaptation(row))]
    if not adapting:
        return None
    (row, adaptation), space = adapting[-1], results.space
    richest = []
    for sequence in results.sequences:
        starts = space.archive(adaptation.inputs["pseudo_truth"], sequence).indices
        hard = space.archive(adaptation.inputs["hard_negatives"], sequence).series("mask")
        later = range(starts[0] + 1, len(sequence.frames)) if starts else range(0)
        if areas := {index: hard[index].mean() for index in later[:: max(1, len(later) // 4)]}:
            richest.append((max(areas.values()), sequence, max(areas, key=areas.__getitem__)))

    pictures = []
    for _, sequence, index in sorted(richest, key=lambda each: -each[0])[:EXAMPLE_FRAMES]:
        if examples := _examples(results, adaptation, sequence, index):
            frame = _shrunk(read_frame(sequence.frames[index]))
            masks = examples.positives, examples.negatives, examples.hard_negatives
            for mask, colour in zip(masks, (GREEN, BLUE, ORANGE), strict=True):
                frame = tint(frame, resize_mask(mask, frame.shape), colour)
            pictures.append(Picture(f"{sequence.name}, frame {index}", _jpeg(frame)))
    return Strip(row.name, pictures) if pictures else None


def _online_adaptation(row: Row) -> Artifact | None:
    stages = (artifact for artifact in row.scores.lineage() if artifact.stage == "adaptation")
    return next((stage for stage in stages if stage.settings["adaptation"]["online"]), None)


def _examples(
    results: Results, adaptation: Artifact, sequence: VideoSequence, index: int
) -> Examples | None:
    inputs = results.space.inputs(adaptation, sequence)
    # What the network expected before its steps is not stored. Its mask after them is close.
    levels = results.space.archive(adaptation, sequence).series("probability")
    previous, expected = levels[index - 1] > 127, levels[index] > 127
    motion, hard = (inputs[name].read(index, "mask") for name in ("motion", "hard_negatives"))
    settings = AdaptationSettings(**adaptation.settings["adaptation"])
    return select_examples(previous, expected, motion, hard, settings)


def _shrunk(frame: Frame) -> Frame:
    return resize(frame, fit(frame.shape, PICTURE_SIZE))


def _jpeg(frame: Frame) -> bytes:
    return cv2.imencode(".jpg", frame[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()
