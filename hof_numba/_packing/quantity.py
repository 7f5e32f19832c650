"""A quantity as the target: its numbers, checked, and as whole steps for an exact search."""

import math
import numbers
from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_labels, as_weights, check_choice, looks_like_a_quantity, plain
from .._spelling import is_for_the_command
from .weights import to_integers

HIGH, LOW = WAYS = "high", "low"
_LARGEST = 1e100  # so that no sum of squares overflows
_DIGITS = 10  # of the usual distance between values
_MOST_STEPS = 2**57  # in all the rows


@dataclass(frozen=True)
class Quantity:
    """What a rule looks for, in the caller's words."""

    name: Hashable  # the name of y, or None
    positive: str  # HIGH or LOW

    @classmethod
    def of(cls, name: Hashable, positive: Any) -> "Quantity":
        if positive is not None:
            check_choice("positive", positive, WAYS, "For a quantity, ")
        return cls(name, positive or HIGH)

    @property
    def sign(self) -> int:
        return 1 if self.positive == HIGH else -1


@dataclass(frozen=True, eq=False)
class QuantityTarget:
    """A value and a whole weight for each row. The other fields are as in `Target`."""

    quantity: Quantity
    values: NDArray[np.float64]
    weights: NDArray[np.int64]
    unit: Fraction
    sample_weight: NDArray | None = None

    @property
    def weights_as_given(self) -> NDArray:
        return self.weights if self.unit == 1 else self.weights * float(self.unit)

    def take(self, rows: NDArray) -> "QuantityTarget":
        given = None if self.sample_weight is None else self.sample_weight[rows]
        return replace(
            self, values=self.values[rows], weights=self.weights[rows], sample_weight=given
        )

    def varies(self, weights: NDArray) -> bool:
        """Whether the rows with these weights have two values or more."""
        values = self.values[weights != 0]
        return bool(len(values) and values.min() < values.max())


def read_quantity(rows: Any, y: Any, sample_weight: Any, positive: Any) -> QuantityTarget:
    """Check `y` and weights against `rows_of`'s rows."""
    column = as_labels(y, rows)
    quantity, values = Quantity.of(plain(column.name), positive), values_of(column)
    given = None if sample_weight is None else as_weights(sample_weight, rows)
    if column.empty:
        raise ValueError("X and y have no rows.")
    weights, unit = to_integers(np.ones(len(values)) if given is None else given)
    target = QuantityTarget(quantity, values, weights, unit, given)
    if not target.varies(weights):
        raise ValueError(
            f"{_called(column)} is {values[weights.argmax()]:g} in every row that counts, so "
            "no rule can tell where it is high or low."
        )
    return target


def values_of(column: pd.Series) -> NDArray[np.float64]:
    """A quantity that has no gaps, as finite floats."""
    if column.dtype.kind in "mM":
        raise ValueError(
            f"{_called(column)} holds times, and a quantity must be numbers. Choose a unit, as in "
            "y / pandas.Timedelta(hours=1) for durations."
        )
    if column.dtype.kind not in "biuf":
        for value in map(plain, column.unique()):
            if not isinstance(value, numbers.Number) or isinstance(value, complex):
                kind = "the text " * isinstance(value, str)
                raise ValueError(
                    f"{_called(column)} holds {kind}{value!r}, but a quantity must be real numbers."
                )
    values = column.to_numpy(np.float64)
    if len(bad := np.flatnonzero(~(abs(values) <= _LARGEST))):
        where = (
            f"{len(bad):,} of {len(values):,} rows, first in row {plain(column.index[bad[0]])!r}"
        )
        if np.isinf(values[bad[0]]):
            raise ValueError(f"{_called(column)} is infinite in {where}. Drop those rows.")
        raise ValueError(
            f"{_called(column)} is beyond the limit of {_LARGEST:g} in {where}. Use a larger unit."
        )
    if column.dtype.kind in "iu" and len(values) and _are_blurred_as_floats(values):
        raise ValueError(
            f"{_called(column)} has whole numbers so large that their differences would be "
            "rounded away. Subtract the least of them from all."
        )
    return values


def _are_blurred_as_floats(whole: NDArray[np.float64]) -> bool:
    blur = np.spacing(abs(whole).max())
    return bool(blur > 1 and blur * 10**_DIGITS > np.ptp(whole))


def _called(column: pd.Series) -> str:
    return f"Column {column.name!r}" if is_for_the_command() else "y"


def in_steps(values: NDArray[np.float64], origin: float) -> tuple[NDArray[np.int64], float]:
    """Each value's distance from the origin as a whole number of steps, and the size of a step.

    Short decimals stay exact, so their ties do, even after a large number is added to them all.
    """
    distances = values - origin
    usual, total = np.median(abs(distances[distances != 0])), abs(distances).sum()
    blur = 4 * np.spacing(abs(origin))  # finer digits than this come from the origin's rounding
    finest = max(usual / 10**_DIGITS, total / _MOST_STEPS, min(blur, usual), 1e-300)
    step = 10.0 ** math.ceil(math.log10(finest))
    if (distances % 1 == 0).all() and total < _MOST_STEPS:
        step = 1.0
    steps = np.rint(distances / step).astype(np.int64)
    common = int(np.gcd.reduce(steps))
    return steps // common, step * common


def is_meant_as_a_quantity(labels: pd.Series, positive: Any) -> bool:
    """Where no score says what `y` is. A label for `positive` makes classes of any numbers."""
    some = [plain(label) for label in labels.unique()[:100]]
    if positive is None:
        return looks_like_a_quantity(some)
    if not isinstance(positive, str) or not all(isinstance(n, numbers.Number) for n in some):
        return False
    return positive in WAYS or (positive.isalpha() and looks_like_a_quantity(some))  # or misspelt
