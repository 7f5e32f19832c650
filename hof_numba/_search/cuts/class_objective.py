"""The objective of a search for a class: any score of the true and false positives."""

import math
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
        self._curves: dict[int, tuple[float, Integers]] = {}  # the last for each order

    def score(self, true: Any, false: Any, size: Any = 0) -> Floats:
        true, false = np.broadcast_arrays(np.atleast_1d(true), false)
        counts = true, false, self.positive - true, self.negative - false
        scores = self.metric.of(*(count * self._unit for count in counts))
        if np.shape(scores) != true.shape:
            raise TypeError(
                f"counts of shape {true.shape} gave scores of shape {np.shape(scores)}."
            )
        return np.where(np.isnan(scores), -np.inf, scores)

    def allows(self, true: int, false: int, size: int = 0) -> bool:
        return true + false >= self.least_flagged and bool(self._is_good_enough(true, false))

    def is_perfect(self, flagged: NDArray[np.bool_]) -> bool:
        return self.counts_of(flagged)[:2] == (self.positive, 0)

    def highest_score(self, most_true: int, least_false: int) -> float:
        return self.score(most_true, least_false).item()

    def staircase(self, order: int, to_reach: ScoreToReach | None, known: Integers) -> Staircase:
        true, false = known.T
        unbeaten = np.append(false - 1, self.negative)[true.searchsorted(self.most_true)]
        if to_reach and self._curves.get(order, [None])[0] != to_reach.least:
            self._curves[order] = to_reach.least, self._level_curve(to_reach.least)
        most_false = np.minimum(self._curves[order][1] if to_reach else self._most_false, unbeaten)
        return Staircase(most_false, self.shift, true, false, self.least_flagged)

    @property
    def _most_false(self) -> int:
        wanted = (self.scope.min_specificity or 0) * self.negative
        return self.negative - math.ceil(wanted * (1 - ROUNDING))

    def _is_good_enough(self, true: Any, false: Any) -> NDArray[np.bool_]:
        """Whether all the constraints are met but coverage, which alone suffers if fp falls."""
        least_recall = (self.scope.min_recall or 0) * (1 - ROUNDING)
        least_precision = (self.scope.min_precision or 0) * (1 - ROUNDING)
        flagged = np.maximum(1, true + false)
        finds_enough = (true >= least_recall * self.positive) & (true >= least_precision * flagged)
        return finds_enough & (false <= self._most_false)

    def _level_curve(self, least_score: float) -> Integers:
        """For each step of true positives, the most false ones that are wanted, by bisection."""
        true = self.most_true

        def is_wanted(false: Integers) -> NDArray[np.bool_]:
            return (self.score(true, false) >= least_score) & self._is_good_enough(true, false)

        wanted, unwanted = np.full(len(true), -1), np.full(len(true), self.negative + 1)
        for _ in range(min(_MOST_HALVINGS, (self.negative + 1).bit_length())):
            middle = np.maximum(0, (wanted + unwanted) >> 1)
            holds = is_wanted(middle)
            wanted, unwanted = np.where(holds, middle, wanted), np.where(holds, unwanted, middle)
        most_false = np.where(is_wanted(0 * true) | (wanted >= 0), unwanted - 1, -1)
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
