"""One transformer for each code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .._inputs import check_choice, check_integer, listed, suggestion
from ._base import ColumnEncoder, InvertibleEncoder
from ._categories import (
    MISSING_RULES,
    BinaryCode,
    Code,
    NumericCode,
    OneHotCode,
    ThermometerCode,
    WithIndicator,
    handling_missing,
)
from ._columns import Column
from ._cuts import CUT_RULES
from ._quantities import BinCode, StandardCode, ThresholdCode
from ._scales import Scale


class _CategoryEncoder(InvertibleEncoder):
    def __init__(self, categories: Any = None, missing: str = "indicator") -> None:
        self.categories = categories
        self.missing = missing

    def _check_parameters(self) -> None:
        check_choice("missing", self.missing, MISSING_RULES)

    def _categories(self, column: Column) -> list[Any]:
        return column.categories(for_column("categories", self.categories, column, self._columns))


class OneHotEncoder(_CategoryEncoder):
    """One column for each value, 1 in the rows that have it. For values without an order.

    An unseen value is all zeros.

    Parameters
    ----------
    categories : list, list of lists, or dict, optional
        The values in order: one list for all columns, a list for each, or lists by column name.
        By default an ordered categorical keeps its own order, and other values are sorted.
    missing : {"indicator", "impute"}, default "indicator"
        "indicator" gives all zeros, and a column "x is missing" if `fit` saw a missing value.
        "impute" takes the most common value.

    Examples
    --------
    >>> import hof_numba as hof
    >>> hof.encoding.OneHotEncoder(["red", "blue", "green", "yellow"]).fit_transform([["green"]])
    array([[0., 0., 1., 0.]])
    """

    def _fit_code(self, column: Column) -> Code:
        return handling_missing(OneHotCode(self._categories(column)), column, self.missing)


class ThermometerEncoder(_CategoryEncoder):
    """One column for each value, 1 up to and including the row's own. For ordered values.

    An unseen number or date takes its place on the scale; any other unseen value is all zeros.

    Parameters
    ----------
    categories : list, list of lists, or dict, optional
        The values in order: one list for all columns, a list for each, or lists by column name.
        By default an ordered categorical keeps its own order, and other values are sorted.
    missing : {"indicator", "impute"}, default "indicator"
        "indicator" gives all zeros, and a column "x is missing" if `fit` saw a missing value.
        "impute" takes the most common value.

    Examples
    --------
    >>> import hof_numba as hof
    >>> hof.encoding.ThermometerEncoder([1, 2, 3, 4, 5]).fit_transform([[3]])
    array([[1., 1., 1., 0., 0.]])
    """

    def _fit_code(self, column: Column) -> Code:
        return handling_missing(ThermometerCode(self._categories(column)), column, self.missing)


class BinaryEncoder(_CategoryEncoder):
    """Values numbered from 0 and written in the fewest bits, lowest bit first.

    An unseen value takes the first number not in use or, if all are, counts as the most common
    value.

    Parameters
    ----------
    categories : list, list of lists, or dict, optional
        The values in order: one list for all columns, a list for each, or lists by column name.
        By default an ordered categorical keeps its own order, and other values are sorted.
    missing : {"indicator", "impute"}, default "indicator"
        With "indicator", a missing value is a value of its own, number 0, if `fit` saw one.
        Otherwise it counts as the most common value.

    Examples
    --------
    >>> import hof_numba as hof
    >>> hof.encoding.BinaryEncoder().fit_transform([["a"], ["b"], ["c"]])
    array([[0., 0.],
           [1., 0.],
           [0., 1.]])
    """

    def _fit_code(self, column: Column) -> Code:
        return BinaryCode.fit(column, self._categories(column), self.missing == "impute")


class NumericEncoder(_CategoryEncoder):
    """The k values as 1/k, 2/k, ..., 1. For values that stand for evenly spaced amounts.

    An unseen value is 0.

    Parameters
    ----------
    categories : list, list of lists, or dict, optional
        The values in order: one list for all columns, a list for each, or lists by column name.
        By default an ordered categorical keeps its own order, and other values are sorted.
    missing : {"keep", "impute"}, default "keep"
        "keep" leaves a missing value NaN, and "impute" takes the most common value.

    Examples
    --------
    >>> import hof_numba as hof
    >>> encoder = hof.encoding.NumericEncoder(["S", "M", "L", "XL"])
    >>> encoder.fit_transform([["S"], ["XL"], ["M"]]).ravel()
    array([0.25, 1.  , 0.5 ])
    """

    def __init__(self, categories: Any = None, missing: str = "keep") -> None:
        super().__init__(categories, missing)

    def _check_parameters(self) -> None:
        check_choice("missing", self.missing, ("keep", "impute"))

    def _fit_code(self, column: Column) -> Code:
        code = NumericCode(self._categories(column))
        return code if self.missing == "keep" else handling_missing(code, column, self.missing)


class ThresholdEncoder(ColumnEncoder):
    """One column for each cut, 1 where the value is strictly above it. It has no inverse.

    Takes numbers, dates and ordered categoricals.

    Parameters
    ----------
    threshold : str, value or list of values, default "entropy"
        The cuts themselves, or a rule. "entropy" leaves the least class entropy, and "accuracy"
        gets most rows right; both use squared error for a continuous `y` and the median without
        `y`. "mean", "median" and "midrange" ignore `y`.
    cuts : int, default 1
        At most how many cuts a rule makes. One cut gives its column even if that is constant.
    missing : {"indicator", "impute"}, default "indicator"
        "indicator" is above no cut, with a column "x is missing" if `fit` saw a missing value.
        "impute" takes the mean, or an ordered categorical's most common value.

    Examples
    --------
    >>> import hof_numba as hof
    >>> encoder = hof.encoding.ThresholdEncoder().fit([[20], [30], [50], [60]], [0, 0, 0, 1])
    >>> encoder.get_feature_names_out(["age"])
    array(['age > 55'], dtype=object)
    """

    def __init__(
        self, threshold: Any = "entropy", cuts: int = 1, missing: str = "indicator"
    ) -> None:
        self.threshold = threshold
        self.cuts = cuts
        self.missing = missing

    def _check_parameters(self) -> None:
        if isinstance(self.threshold, str):
            check_choice("threshold", self.threshold, CUT_RULES)
        check_integer("cuts", self.cuts, least=1)
        check_choice("missing", self.missing, MISSING_RULES)

    def _uses_labels(self) -> bool:
        return isinstance(self.threshold, str) and self.threshold in ("entropy", "accuracy")

    def _fit_code(self, column: Column) -> Code:
        scale, threshold = column.scale or Scale(), self.threshold
        if not isinstance(threshold, str):
            threshold = _points("threshold", threshold, column, self._columns, scale)
        return ThresholdCode.fit(column, threshold, self.cuts, self.missing)


class BinEncoder(ColumnEncoder):
    """One-hot intervals between given breakpoints. It has no inverse.

    A breakpoint belongs to the interval that it starts. A missing value is all zeros, with a
    column "x is missing" if `fit` saw one.

    Parameters
    ----------
    breakpoints : list, list of lists, or dict, default (0,)
        Rising values: one list for all columns, a list for each, or lists by column name.

    Examples
    --------
    >>> import hof_numba as hof
    >>> hof.encoding.BinEncoder([18, 21]).fit([[30]]).get_feature_names_out(["age"])
    array(['age < 18', '18 <= age < 21', 'age >= 21'], dtype=object)
    """

    def __init__(self, breakpoints: Any = (0,)) -> None:
        self.breakpoints = breakpoints

    def _fit_code(self, column: Column) -> Code:
        scale = column.scale or Scale()
        scale.numbers(column.values)  # refuses text now, not at transform
        points = _points("breakpoints", self.breakpoints, column, self._columns, scale)
        return WithIndicator.if_needed(BinCode(scale, points), column)


class Standardizer(InvertibleEncoder):
    """Standard scores: (x - mean) / standard deviation, the latter dividing by n.

    A missing value stays NaN. A column that is constant up to rounding is only centred.

    Examples
    --------
    >>> import hof_numba as hof
    >>> hof.encoding.Standardizer().fit_transform([[10], [30]]).ravel()
    array([-1.,  1.])
    """

    def _fit_code(self, column: Column) -> Code:
        return StandardCode.fit(column)


def for_column(parameter: str, given: Any, column: Column, names: tuple) -> Any:
    """A column's own list, out of one list for all, a list of lists, or a dict."""
    if isinstance(given, Mapping):
        for name in given.keys() - set(names):
            raise ValueError(f"{parameter} names no column {name!r}. {suggestion(name, names)}")
        return given.get(column.name)
    if given is None:
        return None
    if not pd.api.types.is_list_like(given, allow_sets=False):
        raise TypeError(f"{parameter} must be a list of values in order, not {given!r}.")
    if len(given) == 0 or not all(isinstance(item, list | range | np.ndarray) for item in given):
        return given
    if len(given) != len(names):
        raise ValueError(f"{parameter} has {len(given)} lists, but X has {len(names)} columns.")
    return given[names.index(column.name)]


def _points(parameter: str, given: Any, column: Column, names: tuple, scale: Scale) -> list[float]:
    """Given cuts or breakpoints, as numbers on the column's scale."""
    given = given if pd.api.types.is_list_like(given) else [given]
    values = for_column(parameter, given, column, names)
    values = [] if values is None else list(values)
    points = scale.numbers(pd.Series(values, name=parameter))
    if not len(points) or not scale.holds(points).all() or (np.diff(points) <= 0).any():
        raise ValueError(
            f"{parameter} must be rising values of column {column.name!r}, not [{listed(values)}]."
        )
    return points.tolist()
