"""Skipping the rules that are too weak, as a whole, to pass the test of evidence.

On noise, most of a search goes into proving which of the longest rules is luckiest, only for
`penalty="auto"` to drop it. If the best rule of an order is too weak, no rule of that order wins,
whichever it is. So the weak ones matter only where they could equal a winner that is as long.
"""

from typing import Self

import numpy as np

from ..._kernels.bitsets import Integers
from ..._kernels.staircase import Staircase
from ..._results.score import is_above
from .association import log_likelihood_gains
from .class_objective import ClassObjective
from .evidence import Evidence
from .incumbents import Found
from .objective import Objective

_LOWEST_ORDER = 3  # shorter rules are soon searched in full
_SAFE_SHARE = 1 - 1e-6  # of the gain that is needed, for rounding


class LuckyRules:
    def __init__(self, objective: ClassObjective, evidence: Evidence) -> None:
        self._objective, self._evidence = objective, evidence
        # By order, the most false positives of a rule that is not too weak, for each step.
        self._most_false: dict[int, Integers] = {}

    @classmethod
    def of(cls, objective: Objective, evidence: Evidence) -> Self | None:
        """None where the counts do not tell the evidence, or a rule can win without it."""
        can_win_anyway = objective.scope.constraints.keys() - {"min_coverage"}
        if isinstance(objective, ClassObjective) and evidence.table.sampling.is_plain:
            return None if can_win_anyway else cls(objective, evidence)
        return None

    def skipped_by(self, staircase: Staircase, order: int, shorter: list[Found]) -> Staircase:
        """The shortest rule needs no evidence. After a strong one, few weak ones could matter."""
        if order not in self._most_false:
            if order < _LOWEST_ORDER or not shorter:
                return staircase
            true, false = np.transpose([rule[:2] for rule in shorter])
            if self._is_strong(order, true, false).any():
                return staircase
            self._most_false[order] = self._curve(order)
        most_false = self._most_false[order]

        # A rule that does worse than chance may be strong too, so such steps stay as they are.
        objective, steps = self._objective, staircase.most_false
        least_recall = (np.arange(len(steps)) << objective.shift) / objective.positive
        steps = np.where(
            steps / objective.negative > least_recall, steps, most_false.clip(max=steps)
        )
        return staircase._replace(most_false=np.maximum.accumulate(steps))

    def best_cases(self, max_order: float) -> list[tuple[int, int]]:
        """The tp and fp of the best rule that may have been skipped, for each order."""
        objective, cases = self._objective, []
        for order, most_false in self._most_false.items():
            if order <= max_order:
                false = (most_false + 1).clip(max=objective.negative)
                step = objective.score(objective.most_true, false).argmax()
                cases.append((int(objective.most_true[step]), int(false[step])))
        return cases

    def could_equal(self, winner: Found) -> bool:
        score, cases = self._objective.score(*winner.counts).item(), self.best_cases(winner.order)
        return any(not is_above(score, self._objective.highest_score(*case)) for case in cases)

    def _curve(self, order: int) -> Integers:
        objective = self._objective

        def is_strong(true: Integers, false: Integers) -> np.ndarray:
            beats_chance = true / objective.positive > false / objective.negative
            is_perfect = (true == objective.positive) & (false == 0)
            return is_perfect | (beats_chance & self._is_strong(order, true, false))

        return objective.most_false_where(is_strong, 0 * objective.most_true)

    def _is_strong(self, order: int, true: Integers, false: Integers) -> np.ndarray:
        gains = log_likelihood_gains(
            true, false, self._objective.positive, self._objective.negative
        )
        return gains > _SAFE_SHARE * self._evidence.least_whole_gain(order)
