"""Gaussian filtering in many dimensions, on the permutohedral lattice of Adams, Baek and Davis.

That lattice is a skewed integer grid. Each of its cubes splits into simplices, one for each order
of the axes, so a point's simplex and its weights follow from sorting its place in the cube.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import helmert
from scipy.sparse import csr_array

Values = NDArray[np.float32]


class Lattice:
    """Blurs values at the given (count, dimensions) points, with a deviation of about 1."""

    def __init__(self, points: NDArray[np.floating]) -> None:
        count, dimensions = points.shape
        onto_plane = np.sqrt(2 / 3) * helmert(dimensions + 1)
        skewed = points @ (onto_plane[:, :-1] - onto_plane[:, -1:])
        corners = np.floor(skewed)
        places = (skewed - corners).astype(np.float32)
        order = np.argsort(-places, axis=1)
        weights = -np.diff(np.take_along_axis(places, order, axis=1), prepend=1, append=0)

        # A vertex's key is linear in its coordinates, so a step along an axis adds a constant.
        # The sums wrap around at 64 bits, where two vertices practically never meet.
        steps = np.random.default_rng(0).integers(2**63, size=(dimensions,), dtype=np.int64)
        keys = np.column_stack([corners.astype(np.int64) @ steps, steps[order]]).cumsum(axis=1)
        numbers, vertices = pd.factorize(keys.ravel())
        starts = np.arange(0, keys.size + 1, dimensions + 1)
        # One vertex more, which stays at 0, stands for each neighbour that no point touches.
        shape = count, len(vertices) + 1
        self._shares = csr_array((weights.astype(np.float32).ravel(), numbers, starts), shape)
        find = pd.Index(vertices).get_indexer
        self._neighbours = [(find(vertices - s), find(vertices + s)) for s in (*steps, steps.sum())]

    def blur(self, values: Values) -> Values:
        """Right up to a constant factor."""
        at_vertices = values @ self._shares
        for before, after in self._neighbours:
            at_vertices[:-1] += (at_vertices[before] + at_vertices[after]) / 2
        return self._shares @ at_vertices
