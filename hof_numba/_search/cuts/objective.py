"""A score and its constraints, on the rows of one search."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._kernels.bitsets import Integers
from ..._kernels.staircase import Staircase
from ..._results.scope import Scope
from ..._results.score import ROUNDING, Floats, Score

# Coarse steps let through rules that do not matter, and fine ones take long to work out.
_USUAL_STEPS, _MOST_ROWS_FOR_A_STEP = 2048, 8


class ScoreToReach(NamedTuple):
    """What a rule of one order must score, in order to matter."""

    least: float
    size_of_best: int = -1
    least_if_no_larger: float = -math.inf  # than the best rule, to which it then loses a tie


class Objective(ABC):
    """Its methods take a rule's *counts*: its tp, fp and size, as whole numbers or as arrays.

    See `_kernels/staircase.py` for what they are where the target is a quantity.
    """

    def __init__(
        self, metric: Score, scope: Scope, gains: Integers, sizes: Integers | None = None
    ) -> None:
        """A flagged row adds its gain to tp or, if that is below 0, its loss to fp."""
        self.metric, self.scope, self.gains, self.sizes = metric, scope, gains, sizes
        self.positive, self.negative = _gain_and_loss(gains)
        self.cost = scope.cost  # of a condition, in the units of `score`

    @abstractmethod
    def score(self, true: Any, false: Any, size: Any = 0) -> Floats:
        """Higher is better. It is -inf where the score is undefined, as 0 / 0 is."""

    @abstractmethod
    def allows(self, true: int, false: int, size: int = 0) -> bool:
        """Whether the constraints are met."""

    @abstractmethod
    def is_perfect(self, flagged: NDArray[np.bool_]) -> bool:
        """Whether a rule that flags these rows makes no mistake."""

    @abstractmethod
    def highest_score(self, most_true: int, least_false: int) -> float:
        """A score that no rule within these bounds exceeds."""

    @abstractmethod
    def staircase(self, to_reach: ScoreToReach | None, known: Integers) -> Staircase:
        """What a rule must pass. `known` has the tp and fp of rules that are no longer."""

    def for_the_caller(self, score: float) -> float:
        """The figure that users see for one of these scores."""
        return score

    def merit(self, true: Any, false: Any, size: Any, order: int) -> Floats:
        return self.score(true, false, size) - self.cost * order

    def counts_of(self, flagged: NDArray[np.bool_]) -> tuple[int, int, int]:
        gains, size = self.gains[flagged], 0 if self.sizes is None else self.sizes[flagged].sum()
        return *_gain_and_loss(gains), int(size)

    @cached_property
    def total_size(self) -> int:
        return 0 if self.sizes is None else int(self.sizes.sum())

    @cached_property
    def least_flagged(self) -> int:
        whole = self.total_size or self.positive + self.negative
        return math.ceil((self.scope.min_coverage or 0) * whole * (1 - ROUNDING))

    def baseline(self) -> float:
        """The score of the best constant answer that meets the constraints, else of the worse."""
        constants = (0, 0, 0), (self.positive, self.negative, self.total_size)
        scores = {counts: self.score(*counts).item() for counts in constants}
        allowed = [score for counts, score in scores.items() if self.allows(*counts)]
        return max(allowed, default=min(scores.values()))

    @cached_property
    def shift(self) -> int:
        """A step of the staircase is 2^shift true positives wide."""
        most_steps = max(_USUAL_STEPS, len(self.gains) // _MOST_ROWS_FOR_A_STEP)
        return (self.positive // most_steps).bit_length()

    @cached_property
    def most_true(self) -> Integers:
        """The most true positives in each step of the staircase."""
        steps = np.arange((self.positive >> self.shift) + 1)
        return np.minimum(((steps + 1) << self.shift) - 1, self.positive)


def _gain_and_loss(gains: Integers) -> tuple[int, int]:
    gain = int(np.maximum(gains, 0).sum())
    return gain, gain - int(gains.sum())
