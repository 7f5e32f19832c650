"""The perceptron. `theta` holds one weight for each column, and then the offset."""

import numpy as np
from numpy.typing import NDArray

from .bitsets import Integers
from .jit import helper, unrolled_kernel

Floats = NDArray[np.float64]


@helper
def _score(row: Floats, theta: Floats) -> float:
    # Summed strictly in order: a score near 0 must get the same sign here and at prediction.
    total = 0.0
    for j in range(len(row)):
        total += theta[j] * row[j]
    return total + theta[len(row)]


@unrolled_kernel
def score_rows(X: Floats, theta: Floats, out: Floats) -> None:
    for r in range(len(X)):
        out[r] = _score(X[r], theta)


@unrolled_kernel
def train(
    X: Floats, signs: Floats, offset: bool, theta: Floats, counts: Integers, mistakes: Integers
) -> int:
    """Make up to `len(counts)` passes, ending after a clean one, and return how many were made.

    `counts` gets each pass's number of updates, and `mistakes` their rows, one after another.
    """
    n_updates = 0
    for p in range(len(counts)):
        n_before = n_updates
        for r in range(len(X)):
            row, sign = X[r], signs[r]
            if not sign * _score(row, theta) > 0:
                for j in range(len(row)):
                    theta[j] += sign * row[j]
                if offset:
                    theta[len(row)] += sign
                mistakes[n_updates] = r
                n_updates += 1
        counts[p] = n_updates - n_before
        if counts[p] == 0:
            return p + 1
    return len(counts)
