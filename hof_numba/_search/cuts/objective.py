"""A score and its constraints, on the rows of one search."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._kernels.bitsets import Integers
from ..._results.scope import Scope
from ..._results.score import ROUNDING, SCORES, Floats, Score

# Coarse steps let through rules that do not matter, and fine ones take long to work out.
_USUAL_STEPS, _MOST_ROWS_FOR_A_STEP = 2048, 32
_MOST_HALVINGS = 24
_GRID = 17  # points on each side of the grid on which a user's score is checked


@dataclass(frozen=True)
class Objective:
    """A score with its constraints. Its methods take tp and fp as whole weights, or as arrays."""

    metric: Score
    scope: Scope
    positive: int  # the weight of each class
    negative: int
    unit: float  # a weight of 1, in the caller's scale
    n_rows: int

    def score(self, true: Any, false: Any) -> Floats:
        """The score of these true and false positives, or -inf where it is undefined, as 0 / 0."""
        true, false = np.broadcast_arrays(np.atleast_1d(true), false)
        counts = true, false, self.positive - true, self.negative - false
        is_own = self.metric in SCORES.values()
        scores = self.metric.of(*(c * (1.0 if is_own else self.unit) for c in counts))
        if np.shape(scores) != true.shape:
            raise TypeError(
                f"counts of shape {true.shape} gave scores of shape {np.shape(scores)}."
            )
        return np.where(np.isnan(scores), -np.inf, scores)

    def merit(self, true: Any, false: Any, order: int) -> Floats:
        return self.score(true, false) - self.scope.cost * order

    @property
    def least_flagged(self) -> int:
        wanted = (self.scope.min_coverage or 0) * (self.positive + self.negative)
        return math.ceil(wanted * (1 - ROUNDING))

    @property
    def most_false(self) -> int:
        wanted = (self.scope.min_specificity or 0) * self.negative
        return self.negative - math.ceil(wanted * (1 - ROUNDING))

    def is_good_enough(self, true: Any, false: Any) -> NDArray[np.bool_]:
        """Whether all the constraints are met but coverage, which alone suffers if fp falls."""
        least_recall = (self.scope.min_recall or 0) * (1 - ROUNDING)
        least_precision = (self.scope.min_precision or 0) * (1 - ROUNDING)
        flagged = np.maximum(1, true + false)
        finds_enough = (true >= least_recall * self.positive) & (true >= least_precision * flagged)
        return finds_enough & (false <= self.most_false)

    def allows(self, true: int, false: int) -> bool:
        return true + false >= self.least_flagged and bool(self.is_good_enough(true, false))

    def baseline(self) -> float:
        """The score of the best constant answer that meets the constraints, else of the worse."""
        constants = (0, 0), (self.positive, self.negative)
        scores = {counts: self.score(*counts).item() for counts in constants}
        allowed = [score for counts, score in scores.items() if self.allows(*counts)]
        return max(allowed, default=min(scores.values()))

    @property
    def shift(self) -> int:
        """A step of the staircase is 2^shift true positives wide."""
        most_steps = max(_USUAL_STEPS, self.n_rows // _MOST_ROWS_FOR_A_STEP)
        return (self.positive // most_steps).bit_length()

    @cached_property
    def most_true(self) -> Integers:
        """The most true positives in each step of the staircase."""
        steps = np.arange((self.positive >> self.shift) + 1)
        return np.minimum(((steps + 1) << self.shift) - 1, self.positive)

    def level_curve(self, is_wanted: Callable[[Any, Any], NDArray]) -> Integers:
        """For each step of true positives, the most false ones that are wanted.

        `is_wanted` must hold for more true and fewer false positives too, so bisection finds it.
        """
        true = self.most_true
        wanted, unwanted = np.full(len(true), -1), np.full(len(true), self.negative + 1)
        for _ in range(min(_MOST_HALVINGS, (self.negative + 1).bit_length())):
            middle = np.maximum(0, (wanted + unwanted) >> 1)
            holds = is_wanted(true, middle)
            wanted, unwanted = np.where(holds, middle, wanted), np.where(holds, unwanted, middle)
        most_false = np.where(is_wanted(true, 0 * true) | (wanted >= 0), unwanted - 1, -1)
        return np.maximum.accumulate(most_false)

    def check_is_monotone(self) -> None:
        """Refuse a score that rewards a mistake: its search would be wrong, yet marked proved."""
        sides = [np.linspace(0, total, _GRID).round() for total in (self.positive, self.negative)]
        true, false = np.meshgrid(*sides, indexing="ij")
        try:
            scores = self.score(true.ravel(), false.ravel()).reshape(true.shape)
        except (TypeError, ValueError) as error:
            raise TypeError(
                "score must take four arrays of counts (tp, fp, fn, tn), and return an array of "
                f"scores. In place of `if`, use numpy.where. It failed with: {error}"
            ) from error
        scores[~np.isfinite(scores)] = np.nan
        slack = 1e-9 * np.abs(np.nan_to_num(scores)).max()
        for axis, sign, fault in (0, 1, "true positives rise"), (1, -1, "false positives fall"):
            if (sign * np.diff(scores, axis=axis) < -slack).any():
                raise ValueError(
                    f"score gets worse somewhere as the {fault}, and the search relies on it "
                    "never doing so. Higher must be better: return a cost with a minus sign."
                )
