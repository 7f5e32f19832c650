"""The columns of a file that stored rules need, read as the searched ones were."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from .. import Feature
from .._inputs import as_weights
from .._reading.layout import Grid
from .._reading.options import Options
from .._reading.table import as_frame, find_column
from .._rules import wording
from .._tables import cells, kinds
from .._tables.conforming import conformed, respelled
from .._tables.description import Description
from .._tables.matching import KnownValues
from .._text import warn


class NewRows:
    """`table` has the rules' columns under their own names. `labels` and `weights` are those of
    the rows that have the target."""

    def __init__(
        self,
        file: Grid,
        options: Options,
        names: list[str],
        rules: Sequence[Feature],
        weight: str | None,
    ) -> None:
        self._file, self._classes = file, rules[0]._classes
        searched = _searched_columns(rules)
        in_file = {column: find_column(column, names) for column in searched}
        wanted = {in_file[column]: about for column, (about, _) in searched.items()}
        target, weight = self._target_among(names), weight and find_column(weight, names)
        marks = {mark for about in wanted.values() if about for mark in about.missing or ()}
        if target:
            wanted.setdefault(target, self._target_as_searched(marks))
        if weight:
            wanted.setdefault(weight, None)
        read = as_frame(_without_sums(file, wanted, target), options, wanted)
        read.index += 1  # people count rows from 1

        columns = {c: _as_searched(read, in_file[c], *searched[c]) for c in searched}
        self.table = pd.DataFrame(columns, read.index)
        self.table.attrs = read.attrs
        self.n_rows = len(read) - len(file.totals)
        self.labels = self._labels(read[target][: self.n_rows], marks) if target else pd.Series()
        self.weights = None
        if weight and len(self.labels):
            labelled = read.loc[self.labels.index]
            self.weights = as_weights(labelled[weight], labelled)

    def _target_among(self, names: list[str]) -> str | None:
        with suppress(ValueError):
            return None if self._classes.name is None else find_column(self._classes.name, names)
        return None

    def _target_as_searched(self, marks: set[str]) -> Description | None:
        """Labels that were text stay text, even if they now look like more."""
        if not all(isinstance(label, str) for label in self._classes.named()):
            return None
        return Description(kinds.TEXT, tuple(self._classes.named()), missing=tuple(marks) or None)

    def _labels(self, column: pd.Series, marks: set[str]) -> pd.Series:
        known, kind = self._classes.named(), kinds.kind_of(column.dropna())
        marks = marks - {wording.value_text(label).lower() for label in known}
        labels = Description(kind, missing=tuple(marks)).without_marks(column).dropna()
        if 0 < len(labels) < len(column):
            n_left_out = len(column) - len(labels)
            warn(f"The report leaves out {n_left_out:,} rows that have no {column.name!r}.")
        labels = KnownValues(known, expects_others=True).match(labels)
        is_one_against_the_rest = len(known) == 1  # whose other labels are not known
        return labels if is_one_against_the_rest else respelled(labels, known, known)

    def spellings_of_the_classes(self) -> list[str]:
        """Of the positive class and the other: as the file writes them, if it does."""
        words = []
        for label in self._classes.named():
            rows = self.labels.index[(self.labels == label).to_numpy(bool)]
            written = (
                self._file.as_written()[self.labels.name].iloc[rows[0] - 1] if len(rows) else None
            )
            words.append(
                str(cells.tidy(wording.value_in_a_sentence(label) if written is None else written))
            )
        return words if len(words) == 2 else [words[0], f"not {words[0]}"]


def _searched_columns(rules: Sequence[Feature]) -> dict[Hashable, tuple[Description | None, tuple]]:
    """For each column, all that the rules know of it, and the values that they compare it with."""
    columns: dict[Hashable, Any] = {name: (None, ()) for rule in rules for name in rule.columns}
    for rule in rules:
        for condition, about in zip(rule._conditions, rule._descriptions, strict=True):
            if about.kind in (kinds.INTERVALS, kinds.OTHER):
                raise ValueError(
                    f"The rule takes {about.kind} in column {condition.column!r}, which are not "
                    "read from a file. Apply it in Python, with SearchResult.from_dict."
                )
            earlier, asked = columns[condition.column]
            if earlier and about.values is not None:
                values = tuple(dict.fromkeys((earlier.values or ()) + about.values))
                about = replace(about, values=values, spellings=earlier.spellings + about.spellings)
            columns[condition.column] = about, asked + condition._asked
    return columns


def _without_sums(file: Grid, wanted: dict[str, Description | None], target: str | None) -> Grid:
    """A row of totals is labelled too, but its word is no number, nor its sum a class."""
    if not file.totals:
        return file
    warn(f"From line {file.totals[0]} on, the file sums up its rows. The report leaves that out.")
    blanked = file.cells.copy()
    for name, about in wanted.items():
        for line in file.totals:
            is_word = not cells.is_number(cells.tidy(blanked.at[line, name]))
            if name == target or (is_word and not (about and about.kind == kinds.TEXT)):
                blanked.at[line, name] = ""
    return file._replace(cells=blanked)


def _as_searched(
    read: pd.DataFrame, name: str, about: Description | None, asked: tuple
) -> pd.Series:
    if read[name].isna().all():
        warn(f"Column {name!r} is empty, so the rule takes it as missing in every row.")
    elif about:
        return conformed(read, read.columns.get_loc(name), about, asked, respells=True)
    return read[name]
