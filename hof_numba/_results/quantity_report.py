"""How a rule parts a quantity on some rows, with intervals."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_labels
from .._packing.quantity import Quantity, values_of
from .._packing.target import Classes
from .._text import RuleTable
from .mean_intervals import Estimate, Units
from .means import Means, standardised
from .report import COLUMNS, LabelledRows, positive_rows, weights_of
from .score import Score

FIGURES = "coverage", "mean", "mean_outside", "difference"


def rows_to_count(
    target: Classes | Quantity, y: Any, rows: Any, sample_weight: Any, survey_weights: bool
) -> "LabelledRows | ValuedRows":
    """For a rule about this target. `rows` is from `rows_of`."""
    if isinstance(target, Classes):
        is_positive = positive_rows(target, y, rows)
        return LabelledRows(is_positive, weights_of(sample_weight, rows), survey_weights)
    values = values_of(as_labels(y, rows))
    return ValuedRows(values, weights_of(sample_weight, rows), survey_weights)


def least_mean_of(values: NDArray) -> float:
    """Where no value is negative, as in costs, no interval of a mean need go below 0."""
    return 0.0 if values.min() >= 0 else -math.inf


class ValuedRows:
    """Like `LabelledRows`, for a quantity. Estimates are of the standardised values."""

    def __init__(
        self, values: NDArray, weights: NDArray, survey_weights: bool, groups: NDArray | None = None
    ) -> None:
        self._values, self._weights = values, weights.astype(np.float64)
        self._unlabelled = LabelledRows(np.ones(len(values), bool), weights, survey_weights, groups)
        self._units = Units.of(self._weights, survey_weights, groups)
        self._origin, self._scale, self._scaled = standardised(values, weights)
        self._squares = (self._scaled - self._units.shares @ self._scaled) ** 2
        self._variance = self._units.shares @ self._squares
        self._least_mean = least_mean_of(values)

    def report(self, flagged: NDArray) -> pd.DataFrame:
        """See `Feature.report`."""
        inside, outside = self._mean(flagged * 1.0), self._mean(1.0 - flagged)
        rows = [
            self._unlabelled.report(flagged).loc["coverage"].to_numpy(),
            *map(self._interval_of_a_mean, (inside, outside)),
            self._scale * self._units.interval(inside.minus(outside)),
        ]
        return pd.DataFrame(rows, list(FIGURES), COLUMNS)

    def report_of_a_list(self, flagged_by_each: Sequence[NDArray[np.bool_]]) -> pd.DataFrame:
        """See `SearchResult.report`."""
        so_far = np.logical_or.accumulate(flagged_by_each)
        table = self.added_by_rank(np.diff(so_far, axis=0, prepend=False))
        means = list(map(self.means, flagged_by_each))
        table.insert(0, "coverage", [each.coverage() for each in means])
        table.insert(1, "mean", [each.score("mean") for each in means])
        return table

    def added_by_rank(self, added_by_each: Iterable[NDArray]) -> pd.DataFrame:
        """From the rows that each rule of a list is the first to flag."""
        reports = map(self.report, added_by_each)
        rows = [[added.at["coverage", "value"], *added.loc["mean"]] for added in reports]
        names = [f"added_{name}" for name in ("coverage", "mean", "low", "high")]
        return RuleTable(rows, pd.RangeIndex(1, len(rows) + 1, name="rank"), names)

    def figures(self, metric: Score, flagged: NDArray[np.bool_]) -> dict[str, float]:
        """For `compare_rules`."""
        means = self.means(flagged)
        return {"score": means.score(metric.of_quantity), **means.figures()}

    def means(self, flagged: NDArray) -> Means:
        return Means.of(flagged, self._values, self._weights)

    def score(self, metric: Score, flagged: NDArray, errors: NDArray | None = None) -> NDArray:
        """With its interval. `errors` are root mean squares, if means from other rows predicted."""
        estimate, scale = self._score(metric, flagged * 1.0, errors)
        if metric.of_quantity == "mean":
            return self._interval_of_a_mean(estimate)
        if metric.is_share:
            return self._interval_of_a_share(estimate).clip(max=1)
        return scale * self._units.interval(estimate)

    def lead(self, metric: Score, flagged: NDArray, other: NDArray) -> NDArray:
        """One rule's score less another's, with the paired interval."""
        (ours, scale), (theirs, _) = (self._score(metric, f * 1.0, None) for f in (flagged, other))
        interval = self._interval_of_a_share if metric.is_share else self._units.interval
        return scale * interval(ours.minus(theirs))

    def _interval_of_a_share(self, share: Estimate) -> NDArray:
        """A sample usually understates a skewed variance, and so overstates any share of it."""
        variance = Estimate(self._variance, self._squares - self._variance, share.n_units)
        value, low, high = self._units.interval(share)
        shrunk = value * self._variance / (self._units.interval(variance)[-1] or 1)
        return np.array([value, min(low, shrunk), max(high, shrunk)])

    def _interval_of_a_mean(self, mean: Estimate) -> NDArray:
        return (self._origin + self._scale * self._units.interval(mean)).clip(min=self._least_mean)

    def _mean(self, inside: NDArray) -> Estimate:
        if not (share := self._units.shares @ inside):
            return Estimate(math.nan, np.full(len(inside), math.nan), 0)
        mean = self._units.shares @ (inside * self._scaled) / share
        n_units, influences = self._units.count(inside), inside * (self._scaled - mean) / share
        # So many rows would usually have one that lies this far out, but these may happen not to.
        far = np.quantile(
            abs(self._residuals(inside)[self._weights > 0]), max(0.5, 1 - 0.5 / n_units)
        )
        return Estimate(mean, influences, n_units, (far or math.sqrt(self._variance)) / n_units)

    def _residuals(self, inside: NDArray) -> NDArray:
        means = Means.of(inside, self._scaled, self._weights)
        return self._scaled - (inside * means.mean + (1 - inside) * means.mean_outside)

    def _score(
        self, metric: Score, inside: NDArray, errors: NDArray | None
    ) -> tuple[Estimate, float]:
        """An estimate, and what turns it into the caller's unit."""
        shares, n_units = self._units.shares, self._units.count(np.ones(len(inside)))
        if metric.of_quantity == "mean":
            return self._mean(inside), self._scale
        if metric.of_quantity == "total":
            scaled = self._values / (scale := abs(self._origin) + self._scale)
            total, usual = shares @ (inside * scaled), math.sqrt(shares @ scaled**2)
            estimate = Estimate(total, inside * scaled - total, n_units, usual / n_units)
            return estimate, scale * self._weights.sum()
        squares = (self._residuals(inside) if errors is None else errors / self._scale) ** 2
        with np.errstate(all="ignore"):
            left = shares @ squares / self._variance
            influences = (left * self._squares - squares) / self._variance
        return Estimate(1 - left, influences, n_units, 1 / n_units), 1.0
