"""Training clips, and their augmentation.

The encoder is frozen and slow, so each frame is encoded once, and its features are then cropped,
turned and mixed like any other map.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import affine_grid, grid_sample, interpolate, max_pool2d

from vosflow.choo.two_streams import StreamInputs, normalise
from vosflow.models.appearance import upsample
from vosflow.settings.choo import StreamTrainingSettings

FRAME_STEPS = (-2, -1, 1, 2)
"""Clips play forwards or backwards, at normal or double speed."""

FLOW_SPILL = 0.05
"""How far an object's estimated flow reaches past its outline, as a share of the frame's height."""


class Clip(NamedTuple):
    """The fields of `StreamInputs`, and the share of foreground on the flow's grid."""

    flow: Tensor
    detail: Tensor
    context: Tensor
    target: Tensor

    @property
    def inputs(self) -> StreamInputs:
        return StreamInputs(*self[:-1])

    def frames(self) -> list["Clip"]:
        return [Clip(*maps) for maps in zip(*(m.split(1) for m in self), strict=True)]


class Example(NamedTuple):
    lead_in: Tensor
    """The flow of the frames before the chunk, from which its starting state comes."""
    chunk: Clip


def draw(
    sequences: Sequence[Clip],
    lead_in: int,
    chunk: int,
    settings: StreamTrainingSettings,
    rng: np.random.Generator,
    distractors: bool,
    device: torch.device,
) -> Example:
    """A random view of random frames, at times with another sequence's object laid over them.

    That object either brings its flow and is foreground, or lies still and is a distractor. Few
    training videos hold a still object, and without one the fusion would ignore the motion.
    """

    def random_view(zoom: tuple[float, float], reach: float) -> Clip:
        sequence = sequences[int(rng.integers(len(sequences)))]
        view = _random_matrix(sequence, zoom, reach, settings.degrees, rng)
        frames = _random_frames(sequence, lead_in, chunk, rng)
        return warp(Clip(*(_sent(maps, device) for maps in frames)), view, sequences[0])

    clip = random_view(settings.zoom, reach=0)
    if rng.random() < settings.pasting:
        moves = not distractors or rng.random() < settings.pasted_moving
        other = random_view(settings.pasted_zoom, reach=0.7)
        clip = paste(clip, other, rng.uniform(0.5, 1.5) if moves else 0)
    context = _drop_channels(clip.context, rng.uniform(0, settings.feature_dropout), rng)
    last = Clip(clip.flow[lead_in:], clip.detail, context, clip.target[lead_in:])
    return Example(clip.flow[:lead_in], last)


def warp(clip: Clip, matrix: Tensor, like: Clip) -> Clip:
    """Resample onto the grids of `like`. The 2×3 matrix is `affine_grid`'s: from new to old."""

    def resample(maps: Tensor, shape: torch.Size) -> Tensor:
        grid = affine_grid(_sent(matrix[None], maps.device), [1, 1, *shape], align_corners=False)
        grid = grid.expand(len(maps), -1, -1, -1)
        return grid_sample(maps.float(), grid, padding_mode="border", align_corners=False)

    warped = Clip(*(resample(m, model.shape[2:]) for m, model in zip(clip, like, strict=True)))
    # The vectors are mirrored, turned and stretched with the picture.
    old, new = (torch.tensor(flow.shape[:1:-1]) for flow in (clip.flow, warped.flow))
    vectors = _sent(new[:, None] * matrix[:, :2].inverse() / old, warped.flow.device)
    return warped._replace(flow=torch.einsum("ij,tjhw->tihw", vectors, warped.flow))


def paste(clip: Clip, other: Clip, speed: float) -> Clip:
    """Add the other clip's object, behind this one's. With a speed of 0 it is background."""
    visible = other.target * (1 - clip.target)

    def mix(maps: Tensor, others: Tensor) -> Tensor:
        return maps.lerp(others, interpolate(visible[-len(maps) :], maps.shape[2:], mode="area"))

    clip = clip._replace(
        detail=mix(clip.detail, other.detail), context=mix(clip.context, other.context)
    )
    if not speed:
        return clip
    height, width = visible.shape[2:]
    cell = math.ceil(FLOW_SPILL * height)
    near = upsample(max_pool2d(other.target, 2 * cell + 1, cell, cell), (height, width))
    added = speed * normalise(other.flow) * near * (1 - clip.target)
    return clip._replace(flow=normalise(clip.flow) + added, target=clip.target + visible)


def _drop_channels(maps: Tensor, share: float, rng: np.random.Generator) -> Tensor:
    """The decoder already knows the training objects. Unhindered, it would earn too much trust."""
    kept = _sent(torch.tensor(rng.random(maps.shape[1]) >= share), maps.device)
    return maps * (kept / (1 - share))[:, None, None]


def _sent(tensor: Tensor, device: torch.device) -> Tensor:
    """A step makes some thirty small copies, and each would otherwise wait for the GPU."""
    return tensor.to(device, non_blocking=True)


def _random_frames(sequence: Clip, lead_in: int, chunk: int, rng: np.random.Generator) -> Clip:
    """The lead-in feeds only the motion stream, so it has no features."""
    step, length = int(rng.choice(FRAME_STEPS)), len(sequence.flow)
    offsets = step * np.arange(lead_in + chunk)
    first = rng.integers(max(length - int(np.ptp(offsets)), 1))
    # A sequence that is too short repeats its last frame.
    chosen = torch.tensor((first + offsets - offsets.min()).clip(max=length - 1))
    return Clip(
        sequence.flow[chosen] * np.sign(step),
        sequence.detail[chosen[lead_in:]],
        sequence.context[chosen[lead_in:]],
        sequence.target[chosen],
    )


def _random_matrix(
    sequence: Clip,
    zoom: tuple[float, float],
    reach: float,
    degrees: float,
    rng: np.random.Generator,
) -> Tensor:
    """A mirrored, turned and zoomed crop, whose centre may stray `reach` past where it fits."""
    height, width = sequence.flow.shape[2:]
    extent = 1 / np.exp(rng.uniform(*np.log(zoom)))
    angle = math.radians(rng.uniform(-degrees, degrees))
    cos, sin = math.cos(angle), math.sin(angle)
    turn = np.array([[cos, -sin * height / width], [sin * width / height, cos]])
    centre = rng.uniform(-1, 1, 2) * (abs(1 - extent) + reach * np.array([1, 0.3]))
    linear = extent * turn * [rng.choice([-1, 1]), 1]
    return torch.tensor(np.column_stack([linear, centre]), dtype=torch.float32)
