"""T, temporal instability (Perazzi et al. 2016): how far an outline deforms between frames."""

import math

import cv2
import numba
import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Mask

TOLERANCE = 3.0
"""Pixels by which the simplified outline may stray from the mask's."""
STEP = 3.0
"""The longest distance between neighbouring outline points, in pixels."""
ANGLES = 12
SECTOR_EDGES = tuple(1 / math.tan(math.tau * k / ANGLES) for k in range(1, ANGLES // 2))
"""The cotangents of the angles that divide half a turn into bins."""
RADII = (1 / 8, 1 / 4, 1 / 2, 1.0, 2.0)
"""The outer edge of each ring, in units of the mean distance between points."""
SCALE = 5.0
"""The benchmark's factor, which brings T into the range of J and F."""

Points = NDArray[np.float64]
"""(n, 2): x and y, in order around a closed outline."""
ShapeContexts = NDArray[np.float32]
"""(n, rings × angles): a histogram for each outline point, which sums to 1."""


def describe(mask: Mask) -> ShapeContexts | None:
    """All that T needs to know of a mask, or None if it is empty."""
    return shape_contexts(resample(outline(mask))) if mask.any() else None


def instability(before: ShapeContexts | None, after: ShapeContexts | None) -> float:
    """T for one pair of masks, or NaN if either is empty."""
    if before is None or after is None:
        return math.nan
    return SCALE * float(matched_costs(chi_squared(after, before)).mean())


def outline(mask: Mask) -> Points:
    """The corners of the mask's longest contour."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    corners = cv2.approxPolyDP(max(contours, key=len), TOLERANCE, closed=True)
    return corners[:, 0].astype(np.float64)


def resample(corners: Points) -> Points:
    """Cut each side of a polygon into the fewest equal parts that are no longer than STEP."""
    sides = np.roll(corners, -1, axis=0) - corners
    parts = np.ceil(np.hypot(*sides.T) / STEP).clip(min=1).astype(int)
    side = np.repeat(np.arange(len(corners)), parts)
    part = np.arange(len(side)) - (parts.cumsum() - parts)[side]
    return corners[side] + sides[side] * (part / parts[side])[:, None]


@numba.njit(cache=True, nogil=True)
def shape_contexts(points: Points) -> ShapeContexts:
    """Where each point sees all the points, by ring and angle (Belongie et al. 2002)."""
    count = len(points)
    mean_distance = 0.0
    for i in range(count):
        for j in range(count):
            x, y = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
            mean_distance += math.sqrt(x * x + y * y) / count**2

    histograms = np.empty((count, len(RADII) * ANGLES), np.float32)
    for i in range(count):
        seen = np.zeros((len(RADII) + 1, ANGLES))
        for j in range(count):
            x, y = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
            ring = 0
            for radius in RADII:
                ring += x * x + y * y > (radius * mean_distance) ** 2
            seen[ring, _sector(x, y)] += 1
        inside = seen[:-1].ravel()
        histograms[i] = inside / inside.sum()
    return histograms


@numba.njit(cache=True, nogil=True)
def _sector(x: float, y: float) -> int:
    """The angle bin of a direction. With atan2, this one step would take most of T's time."""
    sector = 0
    if y < 0 or (y == 0 and x < 0):
        sector, x, y = ANGLES // 2, -x, -y
    for cotangent in SECTOR_EDGES:
        sector += x < y * cotangent
    return sector


@numba.njit(cache=True, nogil=True, error_model="numpy")
def chi_squared(first: ShapeContexts, second: ShapeContexts) -> NDArray[np.float32]:
    """(n, m): half the sum of (a - b)² / (a + b) over the bins of each pair of histograms."""
    # With the points innermost, and no test for zero in the division, the loop is vectorised.
    bins = np.ascontiguousarray(second.T)
    tiny = np.float32(1e-12)
    costs = np.zeros((len(first), len(second)), np.float32)
    for i in range(len(first)):
        for k in range(len(bins)):
            a = first[i, k]
            for j in range(len(second)):
                b = bins[k, j]
                costs[i, j] += (a - b) * (a - b) / (a + b + tiny)
    costs /= 2
    return costs


def matched_costs(costs: NDArray[np.float32]) -> NDArray[np.float32]:
    """The costs of the pairs that match two closed outlines in order, one point to one point."""
    # The outlines start at unrelated points, so a first alignment only finds a pair to start from.
    path = align(costs)
    start = path[costs[tuple(path.T)].argmin()]
    costs = np.roll(costs, -start, axis=(0, 1))
    path = align(costs)

    pairs = path[costs[tuple(path.T)].argsort(kind="stable")]
    for side in (0, 1):
        _, cheapest = np.unique(pairs[:, side], return_index=True)
        pairs = pairs[np.sort(cheapest)]
    return costs[tuple(pairs.T)]


@numba.njit(cache=True, nogil=True)
def align(costs: NDArray[np.float32]) -> NDArray[np.int64]:
    """(steps, 2): the cheapest path from corner to corner that moves right, down or both."""
    rows, columns = costs.shape
    # total[i, j] is the cost from (i, j) to the end. The extra row and column close the edges.
    total = np.full((rows + 1, columns + 1), np.inf)
    total[rows, columns] = 0
    for i in range(rows - 1, -1, -1):
        for j in range(columns - 1, -1, -1):
            total[i, j] = costs[i, j] + min(total[i + 1, j + 1], total[i + 1, j], total[i, j + 1])

    path = []
    i = j = 0
    while i < rows:
        path.append((i, j))
        both, down, right = total[i + 1, j + 1], total[i + 1, j], total[i, j + 1]
        if both <= min(down, right):
            i, j = i + 1, j + 1
        elif down <= right:
            i += 1
        else:
            j += 1
    return np.array(path)
