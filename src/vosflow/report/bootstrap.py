"""How much of a difference between two rows could come from the choice of sequences."""

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 10_000


def paired_interval(differences: NDArray[np.float64]) -> tuple[float, float] | None:
    """The 95% percentile interval of their mean. One sequence says nothing of its spread."""
    if len(differences) < 2:
        return None
    # Seeded, so that the same scores always give the same table.
    resampled = np.random.default_rng(0).choice(differences, (RESAMPLES, len(differences)))
    low, high = np.quantile(resampled.mean(axis=1), [0.025, 0.975])
    return float(low), float(high)
