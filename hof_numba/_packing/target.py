"""From labels and weights to one signed integer for each row."""

import math
import numbers
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import (
    as_labels,
    as_weights,
    could_be_amounts,
    label_codes,
    listed,
    looks_like_a_quantity,
    plain,
)
from .._spelling import option
from .weights import to_balanced_integers, to_integers

_NOT_OFFERED = object()


@dataclass(frozen=True)
class Classes:
    """What a rule predicts, in the caller's words."""

    name: Hashable  # the name of y, or None
    positive: Any
    negative: Any  # None for "all the other labels"

    def named(self) -> list[Any]:
        """The positive label, and the negative one unless that is all the others."""
        return [self.positive] if self.negative is None else [self.positive, self.negative]

    @property
    def has_other_labels(self) -> bool:
        """Whether the negative class stands for any other label, as None and "not cat" do."""
        return self.negative in (None, f"not {self.positive}")

    def labels(self, is_positive: NDArray[np.bool_]) -> NDArray:
        if self.negative is None:
            return is_positive
        pair = [self.negative, self.positive]
        return pd.Series(pair).to_numpy()[is_positive.astype(np.intp)]


class ClassWeights(Enum):
    """What the option `class_weight` was: None, "balanced" or a dict."""

    NONE = auto()
    BALANCED = auto()
    GIVEN = auto()


@dataclass(frozen=True, eq=False)
class Target:
    """The labels, as a signed weight for each row. Any class weights are multiplied in."""

    classes: Classes
    weights: NDArray[np.int64]  # above 0 for the positive class, below for the negative
    unit: Fraction  # a weight of 1 here, in the caller's scale
    class_weights: ClassWeights = ClassWeights.NONE
    sample_weight: NDArray | None = None  # as the caller gave it, without class weights

    @property
    def is_positive(self) -> NDArray[np.bool_]:
        return self.weights > 0

    def varies(self, weights: NDArray) -> bool:
        """Whether the rows with these signed weights are of both classes."""
        return bool(weights.max(initial=0) > 0 > weights.min(initial=0))

    def in_callers_scale(self, weight: int) -> int | float:
        numerator, denominator = self.unit.as_integer_ratio()
        return weight * numerator if denominator == 1 else weight * numerator / denominator

    def take(self, rows: NDArray) -> "Target":
        """The target of these rows. Balanced class weights are worked out anew for them."""
        given = None if self.sample_weight is None else self.sample_weight[rows]
        part = replace(self, weights=self.weights[rows], sample_weight=given)
        if self.class_weights is not ClassWeights.BALANCED:
            return part
        return part._weighing(*to_balanced_integers(part.row_counts(), part.is_positive))

    def with_copies(self, copies: NDArray[np.int64]) -> "Target":
        """The target with `copies[i]` copies of row i. No row of this target may have weight 0."""
        part = replace(self, sample_weight=copies)
        if self.class_weights is ClassWeights.BALANCED:
            return part._weighing(*to_balanced_integers(copies, self.is_positive))
        of_one_copy = np.abs(self.weights) * float(self.unit) / self.row_counts()
        return part._weighing(*to_integers(of_one_copy * copies))

    def without_class_weights(self) -> "Target":
        """The target with sample weights only, to count the rows that a rule flags or misses."""
        plain_target = self._weighing(*to_integers(self.row_counts()))
        return replace(plain_target, class_weights=ClassWeights.NONE)

    def weights_for_cuts(self) -> NDArray | None:
        """The weights for a binarizer, so that its cuts serve the score that is searched for."""
        if self.class_weights is ClassWeights.NONE:
            return self.sample_weight
        return np.abs(self.weights) * float(self.unit)

    def row_counts(self) -> NDArray:
        """The sample weights without class weights, and 0 for rows that do not count."""
        given = 1 if self.sample_weight is None else self.sample_weight
        return given * (self.weights != 0)

    def _weighing(self, units: NDArray[np.int64], unit: Fraction) -> "Target":
        return replace(self, weights=units * np.sign(self.weights), unit=unit)


def read_target(
    rows: Any,
    y: Any,
    sample_weight: Any = None,
    class_weight: Any = None,
    positive: Any = _NOT_OFFERED,
) -> Target:
    """Check `y` and weights against `rows_of`'s rows. Callers with no `positive` option omit it."""
    labels = as_labels(y, rows)
    if labels.empty:
        raise ValueError("X and y have no rows, and so no classes. A search needs two classes.")
    codes, values = label_codes(labels)
    weights = given = None if sample_weight is None else as_weights(sample_weight, rows)
    kind = kind_of_class_weight(class_weight)
    if kind is ClassWeights.GIVEN:
        factors = class_factors(class_weight, values)[codes]
        weights = factors if given is None else given * factors

    present = values if weights is None else [values[c] for c in np.unique(codes[weights > 0])]
    classes = _two_classes(plain(labels.name), list(present), positive)
    is_positive = codes == values.index(classes.positive)

    units, unit = np.ones(len(codes), np.int64), Fraction(1)
    if kind is ClassWeights.BALANCED:
        units, unit = to_balanced_integers(units if weights is None else weights, is_positive)
    elif weights is not None:
        units, unit = to_integers(weights)
    units *= 2 * is_positive.view(np.int8) - 1
    return Target(classes, units, unit, kind, given)


def _two_classes(name: Hashable, labels: list[Any], positive: Any) -> Classes:
    if len(labels) < 2:
        found = f"only one class, {listed(labels)}," if labels else "no class"
        raise ValueError(f"y has {found} among the rows that count. A search needs two classes.")
    if positive is None or positive is _NOT_OFFERED:
        if len(labels) > 2:
            raise ValueError(_too_many_classes(labels, has_option=positive is None))
        positive = labels[-1]
    if positive not in labels:
        raise ValueError(
            f"positive={positive!r} is not among the classes that count: {listed(labels)}."
        )
    positive = labels.pop(labels.index(positive))
    return Classes(name, positive, labels[0] if len(labels) == 1 else None)


def _too_many_classes(labels: list[Any], has_option: bool) -> str:
    if looks_like_a_quantity(labels):
        return (
            f"y is a quantity, with {len(labels):,} different numbers, and this needs two "
            f"classes. Ask a yes/no question, as in y > {labels[(len(labels) - 1) // 2]!r}. Or "
            "find where it is high, with find_rules and score='r2', 'mean' or 'total'; or predict "
            "it with HighOrderRegressor."
        )
    last = labels[-1]
    remedy = f"name it, as in positive={last!r}" if has_option else f"pass y == {last!r} for y"
    if has_option and all(isinstance(label, numbers.Real) for label in labels):
        remedy += ". If they are amounts, find_rules takes them with score='r2'"
    elif has_option and could_be_amounts(labels):
        remedy += ". If they are amounts, turn them into numbers"
    return (
        f"y has {len(labels):,} classes: {listed(labels)}. A search needs two classes; "
        f"to set one against the rest, {remedy}."
    )


def kind_of_class_weight(class_weight: Any) -> ClassWeights:
    if isinstance(class_weight, Mapping):
        return ClassWeights.GIVEN
    if class_weight is None or class_weight == "balanced":
        return ClassWeights.BALANCED if class_weight else ClassWeights.NONE
    raise ValueError(f"class_weight must be 'balanced', a dict or None, not {class_weight!r}.")


def class_factors(class_weight: Mapping, labels: list[Any]) -> NDArray[np.float64]:
    for label, weight in class_weight.items():
        if label not in labels:
            raise ValueError(f"class_weight names {label!r}, but y has {listed(labels)}.")
        if not isinstance(weight, numbers.Real) or not 0 <= float(weight) < math.inf:
            raise ValueError(
                f"{option('class_weight')} is {weight!r} for {label!r}. "
                "Weights must be finite and at least 0."
            )
    return np.array([class_weight.get(label, 1) for label in labels], np.float64)
