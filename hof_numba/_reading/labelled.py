"""From a file to the columns, labels and weights that a command searches."""

import numbers
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_weights, could_be_amounts, listed, looks_like_a_quantity, sorted_values
from .._packing.quantity import is_meant_as_a_quantity
from .._tables import cells
from .._tables.identifiers import is_identifier, numbers_the_rows
from .._tables.matching import KnownValues
from .._text import value_text, warn
from .table import find_column, read_table


@dataclass
class LabelledTable:
    X: pd.DataFrame
    y: pd.Series
    weights: NDArray | None
    labels: list[Any]  # those of the rows that count, sorted
    positive: Any
    groups: pd.Series | None


def read_labelled(
    path: Path,
    target: str,
    positive: str | None,
    weight: str | None,
    groups: str | None,
    is_quantity: bool | None,
    **reading: Any,
) -> LabelledTable:
    """The names and the label are as they were typed. `reading` is for `read_table`.

    If `is_quantity` is None, the column and the label decide that.
    """
    if groups:  # it is left out of the search anyway
        reading["ignore"] = [n for n in reading["ignore"] if n.casefold() != groups.casefold()]
    table = read_table(path, **reading)
    table.index += 1  # people count rows from 1
    if target.casefold() in map(str.casefold, [*reading["ignore"], weight or "", groups or ""]):
        raise ValueError(
            f"{target!r} is the target, so it cannot be ignored, or be the weight or the groups."
        )
    name = find_column(target, list(table))
    if n_unlabelled := table[name].isna().sum():
        warn(f"{n_unlabelled:,} of {len(table):,} rows have no {name!r}, and are left out.")
    set_aside = [find_column(typed or name, list(table)) for typed in (target, weight, groups)]
    table = _without_identifiers(table, set_aside).dropna(subset=[name])
    y, of_weights, of_groups = (table[column] for column in set_aside)
    y, table = whole_if_possible(y), table.drop(columns=set_aside)
    weights = as_weights(of_weights, table) if weight else None
    labels = sorted_values(y if weights is None else y[weights > 0])
    way = positive and positive.lower()
    if is_quantity is None:
        is_quantity = is_meant_as_a_quantity(pd.Series(labels), way)
    label = way if is_quantity else positive_label(positive, labels, name)
    if table.columns.empty:
        raise ValueError(f"No column besides {name!r} is left. If there are more, set --separator.")
    return LabelledTable(table, y, weights, labels, label, of_groups if groups else None)


def whole_if_possible(labels: pd.Series) -> pd.Series:
    """Labels without gaps, as integers if only the gaps had made them floats."""
    is_whole = labels.dtype == float and ((labels % 1 == 0) & (labels.abs() < 2**63)).all()
    return labels.astype(np.int64) if is_whole else labels


def _without_identifiers(table: pd.DataFrame, kept: list[str]) -> pd.DataFrame:
    has_header = "column2" not in table
    for name, column in table.drop(columns=kept).items():
        if numbers_the_rows(name, column, has_header):
            warn(f"Column {name!r} only numbers the rows, and is left out. Rename it to keep it.")
        elif column.dtype.kind != "O" or not is_identifier(name, column, column.nunique()):
            continue
        table = table.drop(columns=name)
    return table


def positive_label(typed: str | None, labels: list[Any], target: str) -> Any:
    if len(labels) < 2:
        found = f"only the value {listed(labels)}" if labels else "no values"
        raise ValueError(f"Column {target!r} has {found}. A target needs two classes.")
    if typed is None and looks_like_a_quantity(labels):
        median = labels[(len(labels) - 1) // 2]
        raise ValueError(
            f"Column {target!r} is a quantity, with {len(labels):,} different numbers, and this "
            "needs two classes. To see where it is high, use hof-numba find with --score r2, mean "
            f"or total. Or add a yes/no column, such as whether it is above {value_text(median)}; "
            "make that the --target, and --ignore this one."
        )
    if typed is None and len(labels) > 2:
        remedy = "Name the one to predict against the rest with --positive."
        if all(isinstance(label, numbers.Real) for label in labels):
            remedy += " If they are amounts, hof-numba find takes them with --positive high or low."
        elif could_be_amounts(labels):
            remedy += " If they are amounts, write them as plain numbers."
        raise ValueError(
            f"Column {target!r} has {len(labels):,} classes: {listed(labels)}. {remedy}"
        )
    return labels[-1] if typed is None else label_named(typed, labels)


def label_named(typed: str, labels: list[Any]) -> Any:
    """The label that the typed text would have become in the file."""
    text = cells.tidy(typed)
    for reading in (text, KnownValues(labels).nearest(text)):
        for label in labels:
            if reading in (label, value_text(label)):
                return label
    raise ValueError(f"The target has no class {typed!r}. Its classes are {listed(labels)}.")
