"""The one boundary where users' tables, labels and weights are looked at."""

import difflib
import numbers
import traceback
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._frames import to_pandas
from ._spelling import option


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that prints and stores better."""
    if isinstance(value, np.datetime64):
        return pd.Timestamp(value)
    if isinstance(value, np.timedelta64):
        return pd.Timedelta(value)
    return value.item() if isinstance(value, np.generic) else value


def listed(values: Iterable[Any], most: int = 8) -> str:
    """Values for a message: `'a', 'b', 'c' and 5 more`."""
    values = list(values)
    text = ", ".join(repr(plain(value)) for value in values[:most])
    return text + (f" and {len(values) - most:,} more" if len(values) > most else "")


def suggestion(word: Any, known: Collection[Any]) -> str:
    """A sentence with the nearest of the known names, or else with the first few."""
    by_text = {str(name).lower(): name for name in known}
    nearest = difflib.get_close_matches(str(word).lower(), by_text, n=3)
    if nearest:
        return f"Did you mean {' or '.join(repr(by_text[text]) for text in nearest)}?"
    return f"Choose from {listed(known, most=20)}."


def check_choice(name: str, value: Any, choices: Collection[str], start: str = "") -> None:
    if not isinstance(value, str) or value not in choices:
        known = listed(choices, most=40)
        raise ValueError(f"{start}{option(name)} must be one of {known}, not {value!r}.")


def check_integer(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{option(name)} must be a whole number, not {value!r}.")
    if int(value) < least:
        raise ValueError(f"{option(name)} must be at least {least}, not {value}.")
    return int(value)


def as_generator(random_state: Any) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):  # NumPy takes one only from version 2.2
        return np.random.Generator(random_state._bit_generator)
    return np.random.default_rng(random_state)


def is_sparse(X: Any) -> bool:
    return type(X).__module__.startswith("scipy.sparse")


def as_table(X: Any) -> Any:
    """`X` as a DataFrame with distinct names, a 2-D array, or the sparse matrix that it is."""
    X = to_pandas(X)
    if isinstance(X, pd.DataFrame):
        if not X.columns.is_unique:
            repeated = listed(X.columns[X.columns.duplicated()].unique())
            raise ValueError(f"X repeats the column name {repeated}. Give each column its own.")
        return X
    if not is_sparse(X):
        X = _as_array(X)
    if X.ndim != 2:
        raise ValueError(
            f"X must be a table of rows and columns, but has shape {X.shape}. "
            "Reshape your data: one column is X.reshape(-1, 1), or frame[[name]]."
        )
    return X


def _as_array(values: Any) -> NDArray:
    if np.ma.is_masked(values):
        return np.where(values.mask, np.array(None), values.data)
    array = np.asarray(values)
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.array(values, dtype=object)  # NumPy has turned any numbers into text
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def rows_of(X: Any, table: Any) -> Any:
    """The rows that `y` and weights must line up with: `X` if a DataFrame, else just a length."""
    return X if isinstance(X, pd.DataFrame) else np.empty((table.shape[0], 0))


def column_names(table: Any) -> tuple[Hashable, ...]:
    """A frame's names, or an array's positions."""
    if isinstance(table, pd.DataFrame):
        return tuple(table.columns.tolist())
    return tuple(range(table.shape[1]))


def positions_of(
    wanted: Sequence[Hashable],
    names: Sequence[Hashable],
    other_names: Mapping[str, int] | None = None,
) -> list[int]:
    """Where each wanted column stands among the names. `other_names` has more ways to ask."""
    place_of: dict = {**(other_names or {}), **{name: place for place, name in enumerate(names)}}
    if absent := list(dict.fromkeys(name for name in wanted if name not in place_of)):
        raise ValueError(f"X lacks the column {listed(absent)}. {suggestion(absent[0], names)}")
    return [place_of[name] for name in wanted]


def select_columns(frame: pd.DataFrame, names: Sequence[Hashable]) -> pd.DataFrame:
    present = column_names(frame)
    return frame if tuple(names) == present else frame.iloc[:, positions_of(names, present)]


def as_column(name: str, values: Any, X: Any) -> pd.Series:
    """`y` or `sample_weight` as a Series, checked to line up with `X`, which is from `rows_of`."""
    has_index = isinstance(values, pd.Series | pd.DataFrame)
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        values = pd.Series(values)
    column = to_pandas(values)
    if isinstance(column, pd.DataFrame) and column.shape[1] == 1:
        column = column.iloc[:, 0]
    if not isinstance(column, pd.Series):
        array = _as_array(column)
        if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
            raise ValueError(f"{name} must have one value a row, but has shape {array.shape}.")
        column = pd.Series(array.ravel(), copy=False, name=getattr(values, "name", None) or None)

    if len(column) != len(X):
        raise ValueError(f"X has {len(X):,} rows but {name} has {len(column):,}.")
    is_misaligned = has_index and isinstance(X, pd.DataFrame) and not X.index.equals(column.index)
    if is_misaligned and not _in_scikit_learns_permutation_test():
        raise ValueError(
            f"X and {name} have different indexes, so their rows may not match. "
            f"Use {name}.loc[X.index] to match by index, or {name}.to_numpy() by position."
        )
    return column


def _in_scikit_learns_permutation_test() -> bool:
    """Whether scikit-learn's permutation test is calling: its shuffled `y` matches by position."""
    return any(
        frame.f_globals.get("__name__", "").startswith("sklearn.")
        and "permutation_test" in frame.f_code.co_name
        for frame, _ in traceback.walk_stack(None)
    )


def as_labels(y: Any, X: Any) -> pd.Series:
    labels = as_column("y", y, X)
    missing = pd.isna(labels.array)
    if missing.any():
        raise ValueError(
            f"y is missing in {missing.sum():,} of {len(labels):,} rows, first in row "
            f"{plain(labels.index[missing.argmax()])!r}. Drop those rows from X and y."
        )
    return labels


def as_weights(sample_weight: Any, X: Any) -> NDArray:
    """Finite weights, none negative and not all zero: int64 if given as integers, else float64."""
    column, name = as_column("sample_weight", sample_weight, X), option("sample_weight")
    try:
        weights = column.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}.") from None
    bad = ~np.isfinite(weights) | (weights < 0)
    if bad.any():
        raise ValueError(
            f"{name} is {weights[bad.argmax()]} in row "
            f"{plain(column.index[bad.argmax()])!r}. Weights must be finite and at least 0."
        )
    if not weights.any():
        raise ValueError(f"{name} is zero in every row. Some weight must be positive.")
    if column.dtype.kind in "iub" and weights.max() < 2.0**63:
        return column.to_numpy(dtype=np.int64)
    return weights


def are_copies(weights: NDArray, survey_weights: bool) -> bool:
    """Whether a weight of k stands for k rows that were seen, and not for one that counts more."""
    return not survey_weights and bool((weights % 1 == 0).all())


def has_copies(weights: NDArray, survey_weights: bool) -> bool:
    """Whether the weights are copies, and some row has more than one."""
    return are_copies(weights, survey_weights) and bool(weights.max() > 1)


def holds_plain_numbers(column: pd.Series | NDArray) -> bool:
    """Whether the column has a NumPy number dtype, and so can skip pandas' slow checks."""
    return _is_plain(column.dtype)


def _is_plain(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf" and dtype.itemsize <= 8


def columns_of(frame: pd.DataFrame) -> Iterator[tuple[Hashable, pd.Series | NDArray]]:
    """Each column's name and cells. Plain numbers of one type come as arrays, which is faster."""
    dtypes = set(frame.dtypes.to_numpy())
    is_one_array = len(dtypes) == 1 and _is_plain(*dtypes)
    cells = frame.to_numpy().T if is_one_array else (values for _, values in frame.items())
    return zip(column_names(frame), cells, strict=True)


def is_ordered(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) and bool(column.dtype.ordered)


def sorted_values(column: pd.Series) -> list[Any]:
    """The values that occur, in declared order if there is one. Text sorts by code point."""
    return sorted(map(plain, column.dropna().unique()), key=_ranking(column))


MISSING, UNSEEN = -1, -2


def places_among(values: pd.Series, categories: Sequence[Any]) -> NDArray[np.intp]:
    """Each value's place in `categories`, or MISSING or UNSEEN."""
    codes, uniques = pd.factorize(values)
    place_of = {value: place for place, value in enumerate(categories)}
    return np.array([*(place_of.get(plain(value), UNSEEN) for value in uniques), MISSING])[codes]


def looks_like_a_quantity(labels: Sequence[Any]) -> bool:
    """Whether distinct labels are amounts, such as prices, and not the names of classes."""
    if len(labels) <= 2 or not all(isinstance(label, numbers.Real | Decimal) for label in labels):
        return False
    return len(labels) > 20 or any(label % 1 for label in labels)


def could_be_amounts(labels: Sequence[Any]) -> bool:
    """Whether distinct labels are many and have digits, as prices in text or durations do."""
    return len(labels) > 20 and all(any(map(str.isdigit, str(label))) for label in labels[:20])


def label_codes(labels: pd.Series) -> tuple[NDArray[np.intp], list[Any]]:
    """Each row's index among the sorted labels, and those labels. No label may be missing."""
    if labels.dtype == bool and 0 < np.count_nonzero(flags := labels.to_numpy()) < len(flags):
        return flags.astype(np.intp), [False, True]
    codes, uniques = pd.factorize(labels)
    values, rank = [plain(value) for value in uniques], _ranking(labels)
    order = sorted(range(len(values)), key=lambda code: rank(values[code]))
    return np.argsort(order)[codes], [values[code] for code in order]


def _ranking(column: pd.Series) -> Callable[[Any], Any]:
    return column.cat.categories.get_loc if is_ordered(column) else _sort_key


def _sort_key(value: Any) -> tuple[str, Any]:
    """A sort key for values of mixed types: numbers first, then one type after another."""
    return ("" if isinstance(value, numbers.Real) else type(value).__name__, value)
