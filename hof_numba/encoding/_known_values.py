"""Matching new values to those seen at `fit`, by what they mean.

A file's other rows decide a column's type: "Yes" is read as True in one file, and stays text in
another that also has "No service". The same befalls numbers and dates.
"""

import datetime
import numbers
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._inputs import listed, plain
from .._reading import cells
from .._text import warn

Meaning = tuple[str, Any]  # "truth", "number" or "date", and which


@dataclass
class KnownValues:
    values: list[Any]
    expects_others: bool = False  # whether the code makes sense of values that it has not seen

    def match(self, column: pd.Series) -> pd.Series:
        """The column, with each value written as the known one that means the same."""
        if column.dtype == bool and {False, True} <= self._set:
            return column
        codes, uniques = pd.factorize(column)
        found = [plain(value) for value in uniques]
        if self._set.issuperset(found):
            return column
        matched = [self._match(value, plain(column.name)) for value in found]
        if self._set.isdisjoint(matched):
            if not self.expects_others:
                warn(
                    f"No value of column {plain(column.name)!r} was seen at fit, so the column "
                    f"tells nothing. It has {listed(found, 4)}, and had {listed(self.values, 4)}."
                )
            return column
        values = np.fromiter([*matched, np.nan], object)[codes]
        return pd.Series(values, column.index, object, column.name).infer_objects()

    def _match(self, value: Any, name: Any) -> Any:
        if value in self._set:
            return value
        alike = {
            known: None
            for kind, which in _meanings(value)
            for known in self._by_meaning.get((kind, which), [])
            # As text, "01" and "1" are different codes, and so are "1.1" and "1.10".
            if kind == "truth" or not (isinstance(value, str) and isinstance(known, str))
        }
        if len(alike) > 1 and not all(isinstance(each, str) for each in (value, *alike)):
            raise ValueError(
                f"Column {name!r} holds {value!r}, which could be any of {listed(alike)} that it "
                "had at fit. Give it the same type both times, as with nominal= in read_table."
            )
        return next(iter(alike)) if len(alike) == 1 else value

    @cached_property
    def _set(self) -> set[Any]:
        return set(self.values)

    @cached_property
    def _by_meaning(self) -> dict[Meaning, list[Any]]:
        if self._set <= {0, 1}:  # Python takes these for False and True, and so must their text
            return {(kind, value): [value] for value in self._set for kind in ("truth", "number")}
        by_meaning = defaultdict(list)
        for value in dict.fromkeys(self.values):
            for meaning in _meanings(value):
                by_meaning[meaning].append(value)
        return by_meaning


def _meanings(value: Any) -> set[Meaning]:
    """Text can have two: "1,234" as a number, or "01/02/2024" as a date."""
    if isinstance(value, bool):
        return {("truth", value)}
    if isinstance(value, numbers.Number):
        return {("number", value)}
    if isinstance(value, datetime.date):
        return {("date", pd.Timestamp(value))}
    if not isinstance(value, str):
        return set()
    text = cells.tidy(value)
    readings: list[Meaning] = [("truth", cells.truth(text))]
    readings += [("number", cells.number(text, mark)) for mark in ".,"]
    if cells.is_date(text):
        texts = (cells.year_first(text, order) for order in cells.DATE_ORDERS)
        readings += [("date", pd.to_datetime(each, errors="coerce")) for each in texts]
    return {(kind, which) for kind, which in readings if not pd.isna(which)}
