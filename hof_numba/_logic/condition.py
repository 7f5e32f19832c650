"""A yes/no question about one column of a raw table."""

import datetime
import numbers
import operator
import sys
from collections.abc import Callable, Hashable
from dataclasses import KW_ONLY, dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import _upward
from .._inputs import as_table, check_choice, listed, places_among, plain, select_columns
from .._tables import kinds
from .._tables.matching import KnownValues
from .._text import value_text
from .family import AND, OR, XOR

_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
ABOUT_MISSING = "is missing", "is not missing"
OPERATORS = (*_COMPARISONS, "in range", "=", "!=", "in", "not in", *ABOUT_MISSING)
_NEGATIONS = {">": "<=", ">=": "<", "=": "!=", "in": "not in", "is missing": "is not missing"}
_NEGATIONS |= {second: first for first, second in _NEGATIONS.items()}


def column_name(column: Hashable) -> str:
    return column if isinstance(column, str) else f"column {column}"


class Combinable:
    """The operators that make a rule of conditions, rules and text."""

    def __and__(self, other: Any) -> Any:
        return _upward.rules().combined(AND, [self, other])

    def __or__(self, other: Any) -> Any:
        return _upward.rules().combined(OR, [self, other])

    def __xor__(self, other: Any) -> Any:
        return _upward.rules().combined(XOR, [self, other])

    def __invert__(self) -> Any:
        return _upward.rules().negation(self)


@dataclass(frozen=True, repr=False)
class Condition(Combinable):
    """A yes/no question about one column, such as `age > 54.5`.

    Rules are made of them, and `Binarizer.conditions_` has one for each bit. They cannot change.
    The operators `&`, `|`, `^` and `~` combine them into a `Rule`.

    Parameters
    ----------
    column : hashable
        The column's name, or its position in an array.
    operator : str
        One of ">", ">=", "<", "<=", "=", "!=", "in", "not in", "in range", "is missing" and
        "is not missing".
    value : object, optional
        What the column is compared with. For "in" and "not in" it is a tuple of values. For
        "in range" it is a pair `(low, high)`, which stands for `low <= x < high`.
    if_missing : bool, default False
        The answer where the value is missing, unless that is what the operator asks.
    levels : tuple, optional
        The values of an ordered category, lowest first. Any other value is then neither above
        nor below `value`.

    Raises
    ------
    ValueError
        If the operator is unknown, or `value` does not suit it or is not among the `levels`.

    Examples
    --------
    >>> import pandas as pd
    >>> import hof_numba as hof
    >>> older = hof.Condition("age", ">", 54.5)
    >>> print(older)
    age > 54.5
    >>> older.evaluate(pd.DataFrame({"age": [40, 70, None]}))
    array([False,  True, False])
    """

    column: Hashable
    operator: str
    value: Any = None
    _: KW_ONLY
    if_missing: bool = False
    levels: tuple = ()

    def __post_init__(self) -> None:
        check_choice("operator", self.operator, OPERATORS)
        if self.operator in ABOUT_MISSING:
            needed, is_valid = "no value", self.value is None
        elif self.operator in ("in", "not in"):
            needed, is_valid = "a tuple of values", isinstance(self.value, tuple)
        elif self.operator == "in range":
            needed = "a tuple (low, high)"
            is_valid = isinstance(self.value, tuple) and len(self.value) == 2
        else:
            needed, is_valid = "a value", pd.isna(self.value) is False
        if not is_valid:
            raise ValueError(f"The operator {self.operator!r} takes {needed}, not {self.value!r}.")
        if any(type(value) is int and abs(value) > sys.float_info.max for value in self._values):
            raise ValueError(f"The number for column {self.column!r} is larger than any float.")
        object.__setattr__(self, "levels", tuple(self.levels))  # a list could be changed
        if self.levels and self._is_about_order:
            for bound in self.value if self.operator == "in range" else [self.value]:
                if bound not in self.levels:
                    raise ValueError(f"{bound!r} is not among the levels {listed(self.levels)}.")

    def evaluate(self, X: Any) -> NDArray[np.bool_]:
        """Answer the question for each row.

        A category matches in another type too: the text "yes" is True, and 7 is the code "07".

        Parameters
        ----------
        X : DataFrame or array
            A raw table that has the column.

        Returns
        -------
        ndarray of bool
            One answer for each row.

        Raises
        ------
        ValueError
            If the column is absent, or holds values that cannot be compared with `value`.
        """
        table = as_table(X)
        frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table, copy=False)
        values = select_columns(frame, [self.column]).iloc[:, 0]
        is_about_categories = self.levels or self.operator in ("=", "!=", "in", "not in")
        asked_kind = kinds.kind_of(pd.Series(self._asked, dtype=object))
        if is_about_categories and asked_kind != kinds.kind_of(values.dropna()):
            values = KnownValues(list(self._asked), expects_others=True).match(values)
        return self._evaluate_on(values)

    def _evaluate_on(self, values: pd.Series) -> NDArray[np.bool_]:
        is_missing = values.isna().to_numpy(bool)
        if self.operator in ABOUT_MISSING:
            return is_missing == (self.operator == "is missing")
        answers = np.full(len(values), bool(self.if_missing))
        try:
            if not is_missing.all():  # an empty column may have any type
                answers[~is_missing] = self._answer(values[~is_missing])
        except (TypeError, ValueError) as error:
            raise ValueError(f"Column {self.column!r} cannot answer {self}: {error}.") from None
        return answers

    def _answer(self, values: pd.Series) -> NDArray[np.bool_]:
        """The answer for each value. None of them may be missing."""
        if self.operator in _COMPARISONS:
            return self._compare(values, _COMPARISONS[self.operator], self.value)
        if self.operator == "in range":
            low, high = self.value
            is_high_enough = self._compare(values, operator.ge, low)
            return is_high_enough & self._compare(values, operator.lt, high)
        wanted, is_wanted = list(self._values), self.operator in ("=", "in")
        are_dates = wanted and all(isinstance(value, datetime.date) for value in wanted)
        if are_dates and not self.levels and kinds.kind_of(values) == kinds.DATES:
            # A day is the same day, whether it is kept as a date or as its midnight.
            return np.any([self._compare(values, operator.eq, v) for v in wanted], 0) == is_wanted
        # A number is the same in every type that holds it: 0.2 as a float32, or as a Decimal.
        if values.dtype == np.float32 and all(map(_is_number, wanted)):
            with np.errstate(over="ignore"):
                wanted = np.array(wanted, np.float32).tolist()
        elif values.dtype.kind == "f":
            wanted = [float(value) if isinstance(value, Decimal) else value for value in wanted]
        elif values.dtype == object:
            wanted = [*wanted, *(Decimal(repr(v)) for v in wanted if type(v) is float)]
        return (places_among(values, wanted) >= 0) == is_wanted

    def _compare(self, values: pd.Series, test: Callable, bound: Any) -> NDArray[np.bool_]:
        if self.levels:
            places = places_among(values, self.levels)
            return (places >= 0) & test(places, self.levels.index(bound))
        if isinstance(values.dtype, pd.PeriodDtype):
            values = values.dt.start_time
        if _is_number(bound) and values.dtype.kind not in "mM":
            array = as_numbers(values, exactly=not isinstance(bound, float))
            return test(array, float(bound) if array.dtype.kind == "f" else bound)
        if isinstance(bound, datetime.date) and values.dtype.kind not in "biuf":
            moments, moment = _as_moments(values), pd.Timestamp(bound)
            if (moments.tz is None) != (moment.tz is None):
                raise TypeError("only one of the two has a time zone")
            return test(moments, moment)
        return test(values.to_numpy(object), bound)

    @property
    def _values(self) -> tuple:
        """`value` as a tuple, whatever the operator."""
        if self.operator in ("in", "not in", "in range"):
            return self.value
        return () if self.value is None else (self.value,)

    @property
    def _asked(self) -> tuple:
        """The values that the column is compared with, and any levels."""
        return tuple(dict.fromkeys((*self._values, *self.levels)))

    @property
    def _is_about_order(self) -> bool:
        return self.operator in _COMPARISONS or self.operator == "in range"

    @property
    def _height(self) -> Any:
        """What sorts the cuts of one column from the lowest to the highest."""
        if self.levels:
            return self.levels.index(self.value)
        return pd.Timestamp(self.value) if isinstance(self.value, datetime.date) else self.value

    @property
    def _is_true_on_gaps(self) -> bool:
        """Whether a missing value makes a comparison true."""
        return bool(self.if_missing) and self.operator not in ABOUT_MISSING

    def _negation(self) -> "Condition | None":
        """What is true just where this is false, on gaps too. A range has no such condition."""
        if self.operator in ABOUT_MISSING:
            return replace(self, operator=_NEGATIONS[self.operator])
        if self.levels and self._is_about_order:
            levels = tuple(self._true_levels())
            return Condition(self.column, "not in", levels, if_missing=not self.if_missing)
        if self.operator == "in range":
            return None
        return replace(self, operator=_NEGATIONS[self.operator], if_missing=not self.if_missing)

    def _true_levels(self) -> list[Any]:
        answers = self._answer(pd.Series(self.levels, dtype=object))
        return [level for level, is_true in zip(self.levels, answers, strict=True) if is_true]

    def _in_symbols(self, name: str | None = None, write: Callable[[Any], str] = value_text) -> str:
        """The condition without what a missing value gives, as the name of a bit has it."""
        name = column_name(self.column) if name is None else name
        values = list(map(write, self._values))
        if self.operator == "in range":
            return f"{values[0]} <= {name} < {values[1]}"
        if self.operator in ("in", "not in"):
            return f"{name} {self.operator} {{{', '.join(values)}}}"
        return " ".join([name, self.operator, *values])

    def __str__(self) -> str:
        return self._in_symbols() + " or missing" * self._is_true_on_gaps

    def __repr__(self) -> str:
        return f"<Condition: {self}>"


def _as_moments(values: pd.Series) -> pd.DatetimeIndex:
    """Python's datetimes may each have another offset, as summer and winter time do."""
    has_offsets = values.dtype == object and all(getattr(v, "tzinfo", None) for v in values)
    return pd.DatetimeIndex(pd.to_datetime(values, utc=True) if has_offsets else values)


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real | Decimal)


def as_numbers(values: pd.Series, exactly: bool = False) -> NDArray:
    """Integers stay exact, and on request so do Python's own numbers. All else becomes float64,
    since float32 would round the bound too."""
    array = np.asarray(values)
    if array.dtype == object and any(isinstance(value, str) for value in array):
        raise TypeError("it holds text")
    if array.dtype == object and exactly:
        return np.fromiter(map(plain, array), object)
    return array if array.dtype.kind in "iu" else array.astype(np.float64)
