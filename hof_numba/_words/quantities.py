"""The figures of a rule for a quantity, in words."""

import math
from collections.abc import Hashable

from .._packing.quantity import HIGH, LOW, Quantity
from .._results.means import Means
from .._results.measurement import QuantityMeasurement
from .._results.scope import Scope
from .._spelling import is_for_the_command, setting
from .._text import amount, number


def name_of(quantity: Quantity) -> Hashable:
    return "y" if quantity.name is None else quantity.name


def two_means(means: Means) -> tuple[str, str]:
    return number(means.mean, means.mean_outside), number(means.mean_outside, means.mean)


def outcomes(measurement: QuantityMeasurement) -> tuple[str, str]:
    """What follows "then" and "else": `price averages 812`, `305`."""
    inside, outside = two_means(measurement.means)
    return f"{name_of(measurement.quantity)} averages {inside}", outside


def figures_of(means: Means) -> dict[str, str]:
    return {"flags": amount(means.weight), "coverage": f"{means.coverage():.1%}"}


def what_it_flags(means: Means) -> str:
    words = f"It flags {amount(means.weight)} of {amount(means.whole_weight())} rows"
    words += f" ({means.coverage():.1%})"
    if not (means.weight and means.weight_outside):
        return words + "."
    gap = means.mean - means.mean_outside
    return f"{words}, whose mean is {number(abs(gap))} {_side(gap)}er than that of the others."


def _side(gap: float) -> str:
    return LOW if gap < 0 else HIGH


def how_it_did(measurement: QuantityMeasurement) -> list[str]:
    """The figures of a measured rule. It may have been counted for the wrong side."""
    means, way = measurement.means, measurement.quantity.positive
    side = _side(gap := means.mean - means.mean_outside)
    advice = f"So it flags {side} values. If that is meant, set {setting('positive', side)}."
    return [what_it_flags(means), *[advice] * bool(gap and side != way)]


def added_figure(weight: float, total: float, measurement: QuantityMeasurement) -> tuple[str, str]:
    """The name and the value of what matters in the rows that a rule adds to a list."""
    if measurement.metric.of_quantity == "total":
        return "total", number(total)
    return "mean", number(total / weight if weight else math.nan, measurement.means.overall_mean())


def adds_poor_rows(measurement: QuantityMeasurement) -> bool:
    """Whether they lie on the wrong side of the table's mean. A total needs only their sign."""
    weight, total = measurement.added or (0, 0)
    excess = measurement.quantity.sign * (total - weight * measurement.means.overall_mean())
    return excess < 0 and measurement.metric.of_quantity != "total"


def on_extremes(measurement: QuantityMeasurement, scope: Scope) -> dict[str, str]:
    """The field of an account for a few rows that matter more than much of what a rule explains."""
    if (extremes := measurement.extremes) is None or extremes.share <= measurement.means.r2 / 2:
        return {}
    remedy = "cap the target" + ", as in y.clip(*y.quantile([0.01, 0.99]))" * (
        not is_for_the_command()
    )
    is_most = extremes.share > 0.5
    if measurement.quantity.positive == HIGH and not (scope.min_coverage or is_most):
        remedy += f", or try {setting('min_coverage', 0.05)}"
    words = (
        f"Just three rows hold {extremes.share:.0%} of the variance; in one, "
        f"{name_of(measurement.quantity)} is {number(extremes.value)}. They may decide which rule "
        f"wins.\nCheck those values. To see past them, {remedy}."
    )
    return {"caution" if is_most else "advice": words}
