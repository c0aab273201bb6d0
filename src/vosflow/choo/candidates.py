"""The instances from which one is chosen: proposals, and unions of those that touch.

The paper's finetuned detector sees a rider and a bicycle as one object. A frozen one sees two.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Mask
from vosflow.geometry import dilate
from vosflow.instances import Instances
from vosflow.settings.choo import UnionSettings

Members = NDArray[np.bool_]
"""(candidates, proposals): which proposals each candidate is the union of."""

NESTED = 0.9
"""A proposal with this share inside another adds nothing to it."""


@dataclass(frozen=True)
class Candidates:
    members: Members
    objectness: NDArray[np.float32]


def group(proposals: Instances, settings: UnionSettings) -> Members:
    """Each proposal alone, then connected pairs, then triples, and so on up to the limits."""
    level = [frozenset([index]) for index, mask in enumerate(proposals.masks) if mask.any()]
    groups, unions = list(level), []
    if settings.enabled:
        touching, nested = _related_pairs(proposals.masks, settings.gap)
        for _ in range(settings.max_parts - 1):
            grown = {parts | pair for parts in level for pair in touching if len(parts & pair) == 1}
            useful = [parts for parts in grown if not any(pair <= parts for pair in nested)]
            # In a crowd there are too many, so the proposals that the detector is surest of win.
            useful.sort(key=lambda parts: (-proposals.scores[sorted(parts)].mean(), sorted(parts)))
            level = useful[: settings.max_count]
            unions += level
    members = [[index in parts for index in range(len(proposals))] for parts in groups + unions]
    return np.array(members, np.bool_).reshape(len(members), len(proposals))


def candidate_masks(proposals: Instances, members: Members) -> Iterator[Mask]:
    return (np.logical_or.reduce(proposals.masks[parts]) for parts in members)


def _related_pairs(masks: Mask, gap: float) -> tuple[set[frozenset[int]], set[frozenset[int]]]:
    """The pairs that lie within `gap` of each other, and those of which one holds the other."""
    reaches = [dilate(mask, 2 * gap) for mask in masks]
    areas = [np.count_nonzero(mask) for mask in masks]
    touching, nested = set(), set()
    for i, j in combinations(range(len(masks)), 2):
        if (reaches[i] & masks[j]).any():
            touching.add(frozenset([i, j]))
            if np.count_nonzero(masks[i] & masks[j]) >= NESTED * min(areas[i], areas[j]):
                nested.add(frozenset([i, j]))
    return touching, nested
