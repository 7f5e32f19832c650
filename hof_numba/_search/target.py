"""From labels and weights to one signed integer for each row."""

import math
import numbers
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_labels, as_weights, label_codes, listed, plain
from .._kernels.bitsets import Integers

_MAX_TOTAL = 2**59  # kernels add up to eight sums of weights in an int64
_DIGITS = 12


@dataclass(frozen=True)
class Classes:
    """What a rule predicts, in the caller's words."""

    name: Hashable  # of y, or None
    positive: Any
    negative: Any  # None for "all the other labels"

    def outcomes(self, positive_first: bool) -> tuple[str, str]:
        """Both classes in words. The first follows y's name: `disease = present`, `absent`."""
        negative = f"not {self.positive}" if self.negative is None else str(self.negative)
        first, second = (str(self.positive), negative)[:: 1 if positive_first else -1]
        return first if self.name is None else f"{self.name} = {first}", second

    def labels(self, is_positive: NDArray[np.bool_]) -> NDArray:
        if self.negative is None:
            return is_positive
        pair = [self.negative, self.positive]
        return pd.Series(pair).to_numpy()[is_positive.astype(np.intp)]


@dataclass(frozen=True)
class Target:
    classes: Classes
    weights: Integers  # above 0 for the positive class, below for the negative
    unit: Fraction  # a weight of 1 here, in the caller's scale


def read_target(
    X: Any, y: Any, sample_weight: Any = None, class_weight: Any = None, positive: Any = None
) -> Target:
    labels = as_labels(y, X)
    if labels.empty:
        raise ValueError("X and y have no rows, and so no classes. A search needs two classes.")
    codes, values = label_codes(labels)
    weights = None if sample_weight is None else as_weights(sample_weight, X)
    if isinstance(class_weight, Mapping):
        factors = _class_factors(class_weight, values)[codes]
        weights = factors if weights is None else weights * factors
    elif class_weight is not None and class_weight != "balanced":
        raise ValueError(f"class_weight must be 'balanced', a dict or None, not {class_weight!r}.")

    present = values if weights is None else [values[c] for c in np.unique(codes[weights > 0])]
    classes = _two_classes(plain(labels.name), list(present), positive)
    is_positive = codes == values.index(classes.positive)

    units, unit = (np.ones(len(codes), np.int64), Fraction(1))
    if weights is not None:
        units, unit = to_integers(weights)
    if class_weight == "balanced":
        units, unit = _balanced(units, unit, is_positive)
    units *= 2 * is_positive.view(np.int8) - 1
    return Target(classes, units, unit)


def _two_classes(name: Hashable, labels: list[Any], positive: Any) -> Classes:
    if len(labels) < 2:
        found = f"only one class, {listed(labels)}," if labels else "no class"
        raise ValueError(f"y has {found} among the rows that count. A search needs two classes.")
    if positive is None:
        if len(labels) > 2:
            raise ValueError(
                f"y has {len(labels):,} classes: {listed(labels)}. A search needs two classes; "
                f"to set one against the rest, name it, as in positive={labels[-1]!r}."
            )
        positive = labels[-1]
    if positive not in labels:
        raise ValueError(
            f"positive={positive!r} is not among the classes that count: {listed(labels)}."
        )
    positive = labels.pop(labels.index(positive))
    return Classes(name, positive, labels[0] if len(labels) == 1 else None)


def _class_factors(class_weight: Mapping, labels: list[Any]) -> NDArray[np.float64]:
    for label, weight in class_weight.items():
        if label not in labels:
            raise ValueError(f"class_weight names {label!r}, but y has {listed(labels)}.")
        if not isinstance(weight, numbers.Real) or not 0 <= float(weight) < math.inf:
            raise ValueError(
                f"class_weight is {weight!r} for {label!r}. Weights must be finite and at least 0."
            )
    return np.array([class_weight.get(label, 1) for label in labels], np.float64)


def to_integers(weights: NDArray) -> tuple[Integers, Fraction]:
    """Whole weights stay exact. Others keep 12 decimal digits of the largest, so 0.1 + 0.2 = 0.3.

    Fewer digits are kept where the total would not fit, and no positive weight becomes 0.
    """
    largest = float(weights.max())
    if not math.isfinite(largest):
        raise ValueError("sample_weight times class_weight overflows. Scale the weights down.")
    relative = weights / largest
    if largest * float(relative.sum()) < _MAX_TOTAL and (weights == np.round(weights)).all():
        return weights.astype(np.int64), Fraction(1)
    digits = min(_DIGITS, int(math.log10(_MAX_TOTAL / relative.sum())) - 1)
    unit = Fraction(10) ** (math.floor(math.log10(largest)) + 1 - digits)
    units = np.rint(relative * float(Fraction(largest) / unit)).astype(np.int64)
    units[(units == 0) & (weights > 0)] = 1
    common = int(np.gcd.reduce(units))
    return units // common, unit * common


def _balanced(
    units: Integers, unit: Fraction, is_positive: NDArray[np.bool_]
) -> tuple[Integers, Fraction]:
    """Give each class half of the total weight."""
    positive, negative = int(units[is_positive].sum()), int(units[~is_positive].sum())
    half, each = unit * (positive + negative) / 2, math.lcm(positive, negative)
    if 2 * each < _MAX_TOTAL:
        return units * np.where(is_positive, each // positive, each // negative), half / each
    units, share = to_integers(units / np.where(is_positive, positive, negative))
    return units, half * share
