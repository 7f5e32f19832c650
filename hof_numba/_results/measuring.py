"""From a rule and labelled rows to a `Feature` that claims nothing."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs import as_labels, as_table, listed, rows_of
from .._logic.family import AND
from .._logic.family.formula import Gate
from .._logic.rule import Rule
from .._packing.quantity import Quantity, QuantityTarget, is_meant_as_a_quantity, read_quantity
from .._packing.target import Classes, Target, read_target
from .confusion import Confusion
from .feature import Feature
from .measurement import ClassMeasurement, Measurement, QuantityMeasurement
from .score import Score, score_of, usual_score


def target_and_metric(
    rows: Any, y: Any, positive: Any, score: Any, sample_weight: Any = None
) -> tuple[Target | QuantityTarget, Score]:
    """`rows` is from `rows_of`. A score says whether `y` is a quantity; without one, `y` does."""
    metric = score_of(score) or usual_score(is_meant_as_a_quantity(as_labels(y, rows), positive))
    if metric.of_quantity:
        return read_quantity(rows, y, sample_weight, positive), metric
    return read_target(rows, y, sample_weight, positive=positive), metric


def measured(rule: Rule, X: Any, y: Any, positive: Any, score: Any, sample_weight: Any) -> Feature:
    """See `Rule.measure`."""
    table = as_table(X)
    target, metric = target_and_metric(rows_of(X, table), y, positive, score, sample_weight)
    rule = rule._on(table)
    measurement = _measurement_of(rule.evaluate(table), target, metric)
    # A negated gate would make the feature an inverted one, whose `evaluate` is not the rule's.
    if not isinstance(rule._formula, Gate) or rule._formula.is_negated:
        rule = Rule(Gate(AND, (rule._formula,)))
    return Feature(rule, measurement)


def _measurement_of(
    flagged: NDArray, target: Target | QuantityTarget, metric: Score
) -> Measurement:
    if isinstance(target, QuantityTarget):
        return QuantityMeasurement.of(flagged, target, metric)
    whole = Confusion.of(flagged, target.is_positive, np.abs(target.weights))
    counts = Confusion(*map(target.in_callers_scale, whole))
    return ClassMeasurement.of(counts, target.classes, metric, metric.of_rule(counts))


def common_target(features: Iterable[Feature], positive: Any = None) -> Classes | Quantity | None:
    """What all these features are about, if there are any. `positive` must then agree."""
    each = [feature._measurement.target for feature in features]
    if len(set(map(type, each))) > 1:
        raise ValueError("Some of the rules predict a class, and others a quantity.")
    flagged = dict.fromkeys(
        [*(target.positive for target in each), *[positive] * (positive is not None)]
    )
    if len(flagged) > 1:
        raise ValueError(f"All the rules must predict the same class, and not {listed(flagged)}.")
    return each[0] if each else None
