"""Stratified folds of weighted rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import RepeatedStratifiedKFold

from .._inputs import are_copies, as_generator

_MOST_COPIES = 10**9  # that NumPy deals out


class Folds:
    """Whole weights are copies of a row, which fall into the folds as if they were written out.
    Any other row goes into one fold with all its weight."""

    def __init__(
        self, is_positive: NDArray[np.bool_], weights: NDArray, survey_weights: bool
    ) -> None:
        self._is_positive, self._weights = is_positive, weights
        self.splits_rows = (
            are_copies(weights, survey_weights)
            and weights.max() > 1
            and weights.sum(dtype=float) < _MOST_COPIES
        )
        self._counts = weights.astype(np.int64) if self.splits_rows else weights > 0

    @property
    def most(self) -> int:
        """How many folds can each have a row of both classes."""
        return min(int(self._counts[self._is_positive == side].sum()) for side in (False, True))

    def held_out(self, n_splits: int, n_repeats: int, seed: Any) -> Iterator[NDArray]:
        """For each fold, how much of each row's weight it holds out."""
        if self.splits_rows:
            rng = as_generator(seed)
            for _ in range(n_repeats):
                yield from self._dealt(n_splits, rng)
            return
        counted = np.flatnonzero(self._counts)
        folds = RepeatedStratifiedKFold(n_splits=n_splits, n_repeats=n_repeats, random_state=seed)
        for _, test in folds.split(counted, self._is_positive[counted]):
            weights = np.zeros_like(self._weights)
            weights[counted[test]] = self._weights[counted[test]]
            yield weights

    def _dealt(self, n_splits: int, rng: np.random.Generator) -> Iterator[NDArray]:
        left = self._counts.copy()
        for folds_left in range(n_splits, 0, -1):
            copies = np.zeros_like(left)
            for rows in (self._is_positive, ~self._is_positive):
                share = left[rows].sum() // folds_left
                copies[rows] = rng.multivariate_hypergeometric(left[rows], share)
            left -= copies
            yield copies
