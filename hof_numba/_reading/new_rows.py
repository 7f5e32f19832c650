"""The columns of a file that some rules need, read as the searched ones were."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_weights, sorted_values
from .._logic.answers import answers
from .._logic.rule import Rule
from .._logic.terms import Term
from .._packing.quantity import Quantity, is_meant_as_a_quantity
from .._packing.target import Classes
from .._tables import cells, kinds
from .._tables.conforming import conformed, respelled
from .._tables.description import Description
from .._tables.matching import KnownValues
from .._text import value_text, warn
from .._words.sentences import value_in_a_sentence
from .labelled import positive_label, whole_if_possible
from .layout import Grid
from .options import ReadingOptions
from .table import as_frame, find_column


class NewRows:
    """The rows to label. `table` has the rules' columns, under the names that the rules use.

    `labels` and `weights` are those of the rows that have the target. The first `n_rows` count,
    and any others are totals.
    """

    def __init__(
        self,
        file: Grid,
        options: ReadingOptions,
        names: list[str],
        rules: Sequence[Rule],
        target: Classes | Quantity | None,
        weight: str | None,
    ) -> None:
        self._file, self._options, self.target = file, options, target
        self._classes = target if isinstance(target, Classes) else None
        searched = _searched_columns(rules)
        in_file = {column: find_column(column, names) for column in searched}
        wanted = {in_file[column]: about for column, (about, _) in searched.items()}
        y_name = _name_among(target.name, names) if target else None
        weight = weight and find_column(weight, names)
        marks = {mark for about in wanted.values() if about for mark in about.missing or ()}
        if y_name:
            wanted.setdefault(y_name, _target_as_searched(self._classes, marks))
        if weight:
            wanted.setdefault(weight, None)
        read = as_frame(_without_sums(file, wanted, y_name), options, wanted)
        read.index += 1  # people count rows from 1

        columns = {c: _as_searched(read, in_file[c], *searched[c]) for c in searched}
        self.table = pd.DataFrame(columns, read.index)
        self.table.attrs = read.attrs
        self.n_rows = len(read) - len(file.totals)
        self.labels = pd.Series()
        if y_name:
            self.labels = _labels(read[y_name][: self.n_rows], self._classes, marks)
        self.weights = None
        if weight and len(self.labels):
            labelled = read.loc[self.labels.index]
            self.weights = as_weights(labelled[weight], labelled)

    def answers(self, term: Term) -> NDArray[np.bool_]:
        """Whether the term holds in each row."""
        if term.source and term.source.about:  # its column is in its terms already
            return term.meant._evaluate_on(self.table[term.meant.column])
        return answers([term], self.table)[:, 0]

    def flagged(self, rule: Rule) -> NDArray[np.bool_]:
        bits = np.array(list(map(self.answers, rule._terms)), bool)
        return rule._value(bits.reshape(len(bits), len(self.table)).T)

    def spellings_of_the_classes(self) -> list[str]:
        """The positive class and the other, as the file writes them. Without classes, 1 and 0."""
        words = []
        for label in self._classes.named() if self._classes else (1, 0):
            rows = self.labels.index[(self.labels == label).to_numpy(bool)]
            cell = (
                self._file.as_written()[self.labels.name].iloc[rows[0] - 1]
                if len(rows)
                else value_in_a_sentence(label)
            )
            words.append(str(cells.tidy(cell)))
        return words if len(words) == 2 else [words[0], f"not {words[0]}"]

    def spellings_of_numbers(self, numbers: NDArray) -> list[str]:
        """With decimal commas where a file with semicolons has those, or has no decimals at all."""
        mark = self._options.decimal or "."
        if self._file.separator == ";" and not self._options.decimal:
            written = pd.Series(self._file.as_written().to_numpy().ravel()).astype(str)
            commas, points = (written.str.contains(rf"\d[{m}]\d+\s*$").any() for m in ",.")
            mark = "," if commas or not points else "."
        return [value_text(float(number)).replace(".", mark) for number in numbers]


def target_in(
    file: Grid, options: ReadingOptions, target: str, positive: str | None
) -> Classes | Quantity:
    """What a column holds, for a rule that has no target of its own. Both names are as typed."""
    name = find_column(target, list(file.cells))
    rows = file._replace(cells=file.cells.drop(list(file.totals)))
    labels = sorted_values(whole_if_possible(as_frame(rows, options, {name: None})[name].dropna()))
    if is_meant_as_a_quantity(pd.Series(labels), way := positive and positive.lower()):
        return Quantity.of(name, way)
    labels.remove(label := positive_label(positive, labels, name))
    return Classes(name, label, labels[0] if len(labels) == 1 else None)


def _name_among(name: Hashable, names: list[str]) -> str | None:
    with suppress(ValueError):
        return None if name is None else find_column(name, names)
    return None


def _target_as_searched(classes: Classes | None, marks: set[str]) -> Description | None:
    """Labels that were text stay text, even if they now look like numbers or truths."""
    if not classes or not all(isinstance(label, str) for label in classes.named()):
        return None
    return Description(kinds.TEXT, tuple(classes.named()), missing=tuple(marks) or None)


def _labels(column: pd.Series, classes: Classes | None, marks: set[str]) -> pd.Series:
    """Without classes, they are the values of a quantity."""
    known, kind = classes.named() if classes else [], kinds.kind_of(column.dropna())
    marks = marks - {value_text(label).lower() for label in known}
    labels = Description(kind, missing=tuple(marks)).without_marks(column).dropna()
    if 0 < len(labels) < len(column):
        n_left_out = len(column) - len(labels)
        warn(f"The report leaves out {n_left_out:,} rows that have no {column.name!r}.")
    if not classes:
        return labels
    labels = KnownValues(known, expects_others=True).match(labels)
    is_one_against_the_rest = len(known) == 1  # whose other labels are not known
    return labels if is_one_against_the_rest else respelled(labels, known, known)


def _searched_columns(rules: Sequence[Rule]) -> dict[Hashable, tuple[Description | None, tuple]]:
    """For each column, all that the rules know of it, and the values that they compare it with."""
    terms = [term for rule in rules for term in rule._terms]
    columns: dict[Hashable, Any] = {term.meant.column: (None, ()) for term in terms}
    for source in (term.source for term in terms if term.source):
        condition, about = source.condition, source.about
        if not source.is_named:
            raise ValueError("The rules were found on an array, and name no columns.")
        if about is None:
            continue
        if about.kind in (kinds.INTERVALS, kinds.OTHER):
            raise ValueError(
                f"The rule takes {about.kind} in column {condition.column!r}, which are not "
                "read from a file. Apply it in Python, with from_dict."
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
