"""The encoding that gives the paper's number of bits on all ten of its tables.

The paper names no thresholds, no order of categories and no treatment of missing values.
"""

from dataclasses import dataclass

import pandas as pd

from .. import datasets
from .._inputs import check_choice
from ..encoding._binarizer import Binarizer
from ..encoding._cuts import CUT_RULES
from ..encoding._encoders import BinaryEncoder, ThresholdEncoder


@dataclass(frozen=True)
class _Departure:
    """How one table departs from the common recipe."""

    every_column: BinaryEncoder | None = None
    fills_by_class: bool = False


_DEPARTURES = {
    # The score itself, 1 to 10, in four bits.
    "wbc1": _Departure(every_column=BinaryEncoder(range(11), missing="impute")),
    # This leaks the label, but no other treatment that we know gives the published row.
    "voting": _Departure(fills_by_class=True),
}


def encode(name: str, threshold: str = "entropy") -> tuple[pd.DataFrame, pd.Series]:
    """Turn a bundled two-class table into bits, as the paper's were.

    Nominal columns are written in binary, with missing as a value of its own. Numeric columns
    get one cut, with the mean in place of a missing value.

    Voting's missing votes are filled from the row's own class, which leaks the label. For
    held-out accuracy, use `Binarizer` on the raw table.

    Parameters
    ----------
    name : str
        One of the tables in `datasets.catalog`.
    threshold : {"entropy", "accuracy", "mean", "median", "midrange"}, default "entropy"
        Where to cut; see `hof_numba.encoding.ThresholdEncoder`.

    Returns
    -------
    bits : DataFrame
        A column of bools for each bit.
    y : Series
        The label of each row.

    Raises
    ------
    ValueError
        If there is no such table or cut rule, or the table does not have two classes.
    ModuleNotFoundError
        If the table is "pima", and the `paper` extra is not installed.

    Examples
    --------
    >>> import hof_numba as hof
    >>> bits, y = hof.paper.encode("heart")
    >>> bits.shape
    (270, 16)
    """
    binarizer, X, y = fit_recipe(name, threshold)
    return binarizer.transform(X), y


def fit_recipe(name: str, threshold: str = "entropy") -> tuple[Binarizer, pd.DataFrame, pd.Series]:
    """The fitted binarizer, with the table and the labels that it was fitted to."""
    check_choice("threshold", threshold, CUT_RULES)
    X, y = datasets.load(name)
    if y.nunique() != 2:
        raise ValueError(f"{name!r} has {y.nunique()} classes, and the recipe is for two.")
    departure = _DEPARTURES.get(name, _Departure())
    if departure.fills_by_class:
        X = X.fillna(X.groupby(y).transform(lambda votes: votes.mode()[0]))
    return recipe_for(X, threshold, departure.every_column).fit(X, y), X, y


def recipe_for(
    X: pd.DataFrame, threshold: str = "entropy", every_column: BinaryEncoder | None = None
) -> Binarizer:
    quantities = [column for column in X.select_dtypes("number") if X[column].nunique() > 2]
    encodings = dict.fromkeys(quantities, ThresholdEncoder(threshold, missing="impute"))
    if every_column:
        encodings = dict.fromkeys(X, every_column)
    return Binarizer(nominal="binary", encodings=encodings)
