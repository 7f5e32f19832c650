"""From a file and flags to the columns, labels and weights that a command searches."""

from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import read_table
from .._inputs import as_weights, listed, looks_like_a_quantity, sorted_values
from .._reading.table import find_column
from .._rules.wording import value_text
from .._tables import cells
from .._tables.identifiers import is_identifier, numbers_the_rows
from .._tables.matching import KnownValues
from .._text import warn
from .flags import reading_options


@dataclass
class LabelledTable:
    X: pd.DataFrame
    y: pd.Series
    weights: NDArray | None
    labels: list[Any]  # those of the rows that count, sorted
    positive: Any


def read_labelled(flags: Namespace) -> LabelledTable:
    table = read_table(flags.file, nominal=flags.nominal, **reading_options(flags))
    table.index += 1  # people count rows from 1
    if flags.target.casefold() in map(str.casefold, [*flags.ignore, flags.sample_weight or ""]):
        raise ValueError(
            f"{flags.target!r} is the target, so it cannot be ignored or be the weight."
        )
    name = find_column(flags.target, list(table))
    if n_unlabelled := table[name].isna().sum():
        warn(f"{n_unlabelled:,} of {len(table):,} rows have no {name!r}, and are left out.")
    kept = [name, find_column(flags.sample_weight or name, list(table))]
    table = _without_identifiers(table, kept).dropna(subset=[name])
    y = table.pop(name)
    if y.dtype == float and (y % 1 == 0).all():
        y = y.astype(np.int64)  # only its gaps made it float

    weights = None
    if flags.sample_weight:
        weights = as_weights(table.pop(find_column(flags.sample_weight, list(table))), table)
    labels = sorted_values(y if weights is None else y[weights > 0])
    positive = _positive(flags.positive, labels, name)
    if table.columns.empty:
        raise ValueError(f"No column besides {name!r} is left. If there are more, set --separator.")
    return LabelledTable(table, y, weights, labels, positive)


def _without_identifiers(table: pd.DataFrame, kept: list[str]) -> pd.DataFrame:
    has_header = "column2" not in table
    for name, column in table.drop(columns=kept).items():
        if numbers_the_rows(name, column, has_header):
            warn(f"Column {name!r} only numbers the rows, and is left out. Rename it to keep it.")
        elif column.dtype.kind != "O" or not is_identifier(name, column, column.nunique()):
            continue
        table = table.drop(columns=name)
    return table


def _positive(typed: str | None, labels: list[Any], target: str) -> Any:
    if len(labels) < 2:
        found = f"only the value {listed(labels)}" if labels else "no values"
        raise ValueError(f"Column {target!r} has {found}. A target needs two classes.")
    if typed is None and looks_like_a_quantity(labels):
        median = labels[(len(labels) - 1) // 2]
        raise ValueError(
            f"Column {target!r} is a quantity, with {len(labels):,} different numbers, and a "
            "target needs two classes. Add a yes/no column, such as whether it is above "
            f"{value_text(median)}. Make that the --target, and --ignore this one."
        )
    if typed is None and len(labels) > 2:
        raise ValueError(
            f"Column {target!r} has {len(labels):,} classes: {listed(labels)}. "
            "Name the one to predict against the rest with --positive."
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
