"""The objective of a search for where a quantity is high.

A row's gain is its size, times how far its value lies above a centre. The *net* of a rule is the
sum of its rows' gains, and each score rests on that and on the rule's size. So to reach some score
is to lie above a curve of the net against the size, which is what the kernel is told.

The scores here are scaled to lie near 1, so that what counts as a tie depends on no unit.
"""

import math
from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._kernels.bitsets import Integers
from ..._kernels.staircase import BEYOND_ANY_NET, Curve, SizeCutoff, Staircase
from ..._packing.quantity import QuantityTarget, in_steps
from ..._packing.weights import to_integers
from ..._results.scope import Scope
from ..._results.score import ROUNDING, Floats, Score
from .objective import Objective, ScoreToReach

_TRUTH_TABLE_ROWS = 16
_NONE_KNOWN = np.empty(0, np.int64)


class QuantityObjective(Objective):
    def __init__(
        self, metric: Score, scope: Scope, target: QuantityTarget, weights: Integers
    ) -> None:
        """The rows of weight 0 are left out. The others must differ in their values."""
        rows, size_unit = np.flatnonzero(weights), int(np.gcd.reduce(weights))
        self._sign, sizes = target.quantity.sign, weights // size_unit
        self.way = target.quantity.positive
        self._values = self._sign * target.values
        steps, step, self._centre = self._centred(self._values[rows], sizes[rows])
        magnitudes, unit = to_integers(np.abs(steps) * sizes[rows].astype(float))
        gains = np.zeros_like(sizes)
        gains[rows] = np.sign(steps) * magnitudes
        super().__init__(metric, scope, gains, sizes)
        self._sizes, self._rows = sizes, rows
        self._gain_unit = step * float(unit)  # a gain of 1 in a row of size 1, as a value
        self._size_unit = size_unit * float(target.unit)
        self._total_net, self._total_gain = self.positive - self.negative, int(magnitudes.sum())
        self.cost /= self._scale

    def _centred(self, values: Floats, sizes: Integers) -> tuple[Integers, float, float]:
        """Each value's distance from a centre, in whole steps; the step; and the centre.

        Any centre gives the same scores, but the mean gives tight bounds.
        """
        median = float(np.quantile(values, 0.5, method="lower"))
        steps, step = in_steps(values, median)
        shift = round(np.average(steps, weights=sizes.astype(float)))
        return steps - shift, step, median + shift * step

    @property
    def _scale(self) -> float:
        """What a difference of 1 in the score is for the caller."""
        return 1.0

    @abstractmethod
    def _score(self, net: Floats, size: Floats, size_outside: Floats) -> Floats: ...

    @abstractmethod
    def _curve(self, score: float) -> Curve:
        """The net with which a rule of each size has this score."""

    _lowest_score = -1.0  # of any rule that counts

    def score(self, true: Any, false: Any, size: Any = 0) -> Floats:
        numbers = true - false, size, self.total_size - size
        with np.errstate(all="ignore"):
            return self._score(*(np.atleast_1d(each).astype(float) for each in numbers))

    def allows(self, true: int, false: int, size: int = 0) -> bool:
        reaches = self.score(true, false, size).item() >= self._lowest_score
        return reaches and size >= self.least_flagged

    def is_perfect(self, flagged: NDArray[np.bool_]) -> bool:
        """Only with two values. And one large value among zeros does not count, if it is rare."""
        values, flagged = self._values[self._rows], flagged[self._rows]
        if (flagged != (values > values.min())).any() or np.ptp(values[flagged]):
            return False
        inside = self._sizes[self._rows][flagged].sum()
        return min(inside, self.total_size - inside) > 1 or self.total_size <= _TRUTH_TABLE_ROWS

    def highest_score(self, most_true: int, least_false: int) -> float:
        sizes, nets = self._envelope
        return float(self.score(nets, 0, sizes).max())

    @cached_property
    def _envelope(self) -> tuple[Integers, Floats]:
        """The corners of a curve that no set of rows lies above: that of the highest values.

        Between two corners no score is above both of theirs. So only the corners need a look.
        """
        gains, sizes = self.gains[self._rows], self._sizes[self._rows]
        highest_first = np.argsort(-gains / sizes)
        nets, corners = (np.append(0, each[highest_first].cumsum()) for each in (gains, sizes))
        lightest, least = sizes.min(), self.least_flagged
        wanted = np.union1d(corners, [lightest, self.total_size - lightest, least])
        return wanted[wanted >= least], np.interp(wanted[wanted >= least], corners, nets)

    def staircase(self, to_reach: ScoreToReach | None, known: Integers) -> Staircase:
        """Known rules are of no use, since tp and fp do not tell a rule's size."""
        assert to_reach is not None
        least, (sizes, nets) = max(to_reach.least, self._lowest_score), self._envelope
        most_false, cutoff = np.full(len(self.most_true), -1), SizeCutoff()
        if len(could := np.flatnonzero(self.score(nets, 0, sizes) >= least - ROUNDING)):
            # A size just beyond these corners may do too, but none flags less than a whole row.
            first, last = could[0], could[-1]
            first -= first > 0 and sizes[first - 1] > 0
            last += last + 1 < len(sizes) and sizes[last + 1] < self.total_size
            curves = self._curve(least), self._curve(max(least, to_reach.least_if_no_larger))
            cutoff = SizeCutoff(int(sizes[first]), int(sizes[last]), to_reach.size_of_best, *curves)
            least_net = min(curves[0].at(size, self.total_size) for size in cutoff[:2])
            least_net = max(-BEYOND_ANY_NET, min(least_net, BEYOND_ANY_NET))
            most_false = (self.most_true - math.floor(least_net)).clip(-1, self.negative)
        return Staircase(most_false, self.shift, _NONE_KNOWN, _NONE_KNOWN, 0, cutoff)


class VarianceExplained(QuantityObjective):
    """The score is below 0 where the mean inside is the lower one. Such a rule does not count."""

    _lowest_score = -ROUNDING

    @cached_property
    def _mean(self) -> float:
        return self._total_net / self.total_size

    @cached_property
    def _variance(self) -> float:
        gains, sizes = self.gains[self._rows], self._sizes[self._rows].astype(float)
        return float(np.average((gains / sizes - self._mean) ** 2, weights=sizes))

    def _score(self, net: Floats, size: Floats, size_outside: Floats) -> Floats:
        excess, spread = net - self._mean * size, self._variance * size * size_outside
        return np.where(spread > 0, excess * abs(excess) / spread, 0)

    def _curve(self, score: float) -> Curve:
        bulge = math.copysign(math.sqrt(abs(score) * self._variance), score)
        # At 0 the constant rules count, and rounding must not shut them out.
        return Curve(-0.5 * (score <= 0), self._mean, bulge)


class HighestMean(QuantityObjective):
    @property
    def _usual_gain(self) -> float:
        return self._total_gain / self.total_size

    @property
    def _scale(self) -> float:
        return self._usual_gain * self._gain_unit

    @cached_property
    def _lowest_score(self) -> float:  # type: ignore[override]
        return float(self._score(self.gains[self._rows], self._sizes[self._rows], 0).min()) - 1

    def _score(self, net: Any, size: Any, size_outside: Any) -> Floats:
        return np.where(size > 0, net / size / self._usual_gain, -np.inf)

    def _curve(self, score: float) -> Curve:
        return Curve(slope=score * self._usual_gain)

    def for_the_caller(self, score: float) -> float:
        return self._sign * (self._centre + score * self._scale)


class LargestTotal(QuantityObjective):
    _lowest_score = -2.0

    def _centred(self, values: Floats, sizes: Integers) -> tuple[Integers, float, float]:
        return *in_steps(values, 0.0), 0.0

    @property
    def _scale(self) -> float:
        return self._total_gain * self._gain_unit * self._size_unit

    def _score(self, net: Floats, size: Floats, size_outside: Floats) -> Floats:
        return net / self._total_gain

    def _curve(self, score: float) -> Curve:
        return Curve(constant=score * self._total_gain)

    def for_the_caller(self, score: float) -> float:
        return self._sign * score * self._scale


OBJECTIVES: dict[str, type[QuantityObjective]] = {
    "r2": VarianceExplained,
    "mean": HighestMean,
    "total": LargestTotal,
}
