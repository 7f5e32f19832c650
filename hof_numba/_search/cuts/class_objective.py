"""The objective of a search for a class: any score of the true and false positives."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._kernels.bitsets import Integers
from ..._kernels.staircase import Staircase
from ..._results.scope import Scope
from ..._results.score import ROUNDING, SCORES, Floats, Score
from .objective import Objective, ScoreToReach

_MOST_HALVINGS = 24
_GRID = 17  # points on each side of the grid on which a user's score is checked


class ClassObjective(Objective):
    def __init__(self, metric: Score, scope: Scope, signed_weights: Integers, unit: float) -> None:
        """`unit` is a weight of 1, in the caller's scale."""
        super().__init__(metric, scope, signed_weights)
        self._unit = 1.0 if metric in SCORES.values() else unit

    def score(self, true: Any, false: Any, size: Any = 0) -> Floats:
        true, false = np.atleast_1d(true, false)
        if true.shape != false.shape:
            true, false = np.broadcast_arrays(true, false)
        counts = true, false, self.positive - true, self.negative - false
        scores = self.metric.of(*(np.array(counts) * self._unit))
        if np.shape(scores) != true.shape:
            raise TypeError(
                f"counts of shape {true.shape} gave scores of shape {np.shape(scores)}."
            )
        return np.fmax(scores, -np.inf)

    def allows(self, true: int, false: int, size: int = 0) -> bool:
        return true + false >= self.least_flagged and bool(self._is_good_enough(true, false))

    def is_perfect(self, flagged: NDArray[np.bool_]) -> bool:
        return self.counts_of(flagged)[:2] == (self.positive, 0)

    def highest_score(self, most_true: int, least_false: int) -> float:
        return self.score(most_true, least_false).item()

    def staircase(self, to_reach: ScoreToReach | None, known: Integers) -> Staircase:
        true, false = known.T
        unbeaten = np.append(false - 1, self.negative)[true.searchsorted(self.most_true)]
        wanted = self._level_curve(to_reach.least) if to_reach else self._most_false
        return Staircase(np.minimum(wanted, unbeaten), self.shift, true, false, self.least_flagged)

    @cached_property
    def _most_false(self) -> int:
        wanted = (self.scope.min_specificity or 0) * self.negative
        return self.negative - math.ceil(wanted * (1 - ROUNDING))

    def _is_good_enough(self, true: Any, false: Any) -> Any:
        """Whether all the constraints are met but coverage, which alone suffers if fp falls."""
        if not self.scope.constraints:
            return np.True_
        least_recall = (self.scope.min_recall or 0) * (1 - ROUNDING)
        least_precision = (self.scope.min_precision or 0) * (1 - ROUNDING)
        flagged = np.maximum(1, true + false)
        finds_enough = (true >= least_recall * self.positive) & (true >= least_precision * flagged)
        return finds_enough & (false <= self._most_false)

    def _level_curve(self, least_score: float) -> Integers:
        """For each step of true positives, the most false ones with which a rule has this score."""
        highest, lowest, least = *self._ends_of_steps, np.float64(least_score)
        # Most scores change evenly with the false positives, or else their reciprocals do.
        with np.errstate(all="ignore"):
            if self.metric in (SCORES["f1"], SCORES["precision"]):
                highest, lowest, least = 1 / highest, 1 / lowest, 1 / np.fmax(least, 1e-300)
            guess = self.negative * (highest - least) / (highest - lowest)
        whole = np.floor(np.fmin(np.fmax(guess, -1), self.negative)).astype(np.int64)
        wanted = self.most_false_where(lambda tp, fp: self.score(tp, fp) >= least_score, whole)
        return np.minimum(wanted, self._most_allowed) if self.scope.constraints else wanted

    @cached_property
    def _ends_of_steps(self) -> tuple[Floats, Floats]:
        """For each step, the score with no false positive, and that with all of them."""
        true = self.most_true
        return self.score(true, 0 * true), self.score(true, 0 * true + self.negative)

    @cached_property
    def _most_allowed(self) -> Integers:
        return self.most_false_where(self._is_good_enough, self._most_false + 0 * self.most_true)

    def most_false_where(self, holds: Callable, guess: Integers) -> Integers:
        """For each step, the most false positives for which `holds(tp, fp)`; -1 if for none.

        It must hold for any fewer, too. Where the guess is wrong, bisection finds the answer.
        """
        true, n = self.most_true, len(guess)
        tried = np.minimum(np.maximum(np.concatenate([guess, guess + 1]), 0), self.negative)
        answers = holds(np.concatenate([true, true]), tried)
        below, above = np.where(answers, tried, -1), np.where(answers, self.negative + 1, tried)
        below, above = np.maximum(below[:n], below[n:]), np.minimum(above[:n], above[n:])
        for _ in range(_MOST_HALVINGS):
            if not len(unsure := np.flatnonzero(above - below > 1)):
                break
            middle = (below[unsure] + above[unsure]) >> 1
            answers = holds(true[unsure], middle)
            below[unsure[answers]], above[unsure[~answers]] = middle[answers], middle[~answers]
        return np.maximum.accumulate(above - 1)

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
