"""95% intervals for means and for figures like them, which hold up on skewed values.

A figure's *influences* say, for each row, how far the figure would move towards that row if it had
all the weight. Their spread gives the figure's standard error, and their skew shifts its interval.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._inputs import are_copies


class Estimate(NamedTuple):
    value: float
    influences: NDArray[np.float64]
    n_units: float  # the independent rows or groups that it rests on
    least_error: float = 0.0  # what one more row could do, since a few rows may all be alike

    def minus(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.value - other.value,
            self.influences - other.influences,
            min(self.n_units, other.n_units),
            math.hypot(self.least_error, other.least_error),
        )


@dataclass(frozen=True, eq=False)
class Units:
    """What was seen independently: each copy of a row, each row, or each group."""

    shares: NDArray[np.float64]  # each row's share of all the weight
    copies: NDArray[np.float64]  # how many units each row, or each group, stands for
    groups: NDArray[np.intp] | None

    @classmethod
    def of(cls, weights: NDArray, survey_weights: bool, groups: NDArray | None) -> "Units":
        shares = weights / weights.max()
        copies = np.ones(len(weights) if groups is None else groups.max() + 1)
        if groups is None and are_copies(weights, survey_weights):
            copies = np.maximum(weights, 1.0)
        return cls(shares / shares.sum(), copies, groups)

    def count(self, inside: NDArray) -> float:
        """How many equal units would tell as much as the rows inside do."""
        sizes = self._by_unit(inside)
        return float((self.copies @ sizes) ** 2 / (self.copies @ sizes**2))

    def interval(self, estimate: Estimate) -> NDArray[np.float64]:
        """The value, and the wider ends of Student's interval and of Hall's, for skewed values."""
        from scipy.special import stdtrit  # slow to load

        value, influences, n_units, least_error = estimate
        errors = self._by_unit(influences)
        second, third, fourth = (float(self.copies @ errors**power) for power in (2, 3, 4))
        variance = second * n_units / max(1, n_units - 1) + least_error**2
        if not variance > 0:
            return np.full(3, value)
        # A variance that comes from a few large rows is itself uncertain, as Satterthwaite's
        # freedom says. But that is a danger only on the side of those rows.
        skew, freedom = third / variance**1.5, np.full(2, n_units - 1)
        if fourth:
            freedom[int(skew >= 0)] = min(n_units - 1, 2 * variance**2 / fourth)
        ends = stdtrit(np.maximum(1, freedom), [0.975, 0.025])
        skewed = _before_halls_transformation(ends, skew)
        low, high = value - np.sqrt(variance) * np.array([ends, skewed]).T
        return np.array([value, low.min(), high.max()])

    def _by_unit(self, of_rows: NDArray) -> NDArray:
        if self.groups is None:
            return self.shares * of_rows / self.copies
        return np.bincount(self.groups, self.shares * of_rows)


def _before_halls_transformation(ends: NDArray, skew: float) -> NDArray:
    """The t at which `t + skew * (t**2 / 3 + 1 / 6) + skew**2 * t**3 / 27` has these values."""
    if abs(skew) < 1e-6:
        return ends
    return 3 * (np.cbrt(1 + skew * (ends - skew / 6)) - 1) / skew
