"""The user's table and labels, read once for any number of searches."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from ..._inputs import as_table, column_names, columns_of, is_sparse, plain, rows_of
from ..._kernels.bitsets import Integers
from ..._logic.answers import typed_positions
from ..._logic.condition import Condition, column_name
from ..._logic.terms import Term
from ..._packing.quantity import QuantityTarget
from ..._packing.target import Classes, Target
from ..._results.measuring import target_and_metric
from ..._results.score import Score
from ..._tables import kinds
from ..._tables.description import Description, attached
from ..._tables.identifiers import is_identifier
from .columns import Chain, Pick, RankedColumn, required_columns
from .sampling import Sampling


@dataclass(frozen=True)
class RawTable:
    """The table to search. Rows of weight 0 are dropped, so they have no effect at all."""

    _frame: pd.DataFrame  # for a part, that of the whole
    named: bool
    target: Target | QuantityTarget
    sampling: Sampling
    columns: dict[int, RankedColumn]  # by position, without the identifiers
    required: tuple[RankedColumn, ...] = ()  # every rule has a condition from each of these
    _whole: "RawTable | None" = None  # the table that this is a part of
    _rows: NDArray | None = None  # and its rows there

    @classmethod
    def read(
        cls,
        X: Any,
        y: Any,
        *,
        positive: Any,
        score: Any,
        sample_weight: Any,
        groups: Any = None,
        survey_weights: bool = False,
    ) -> tuple["RawTable", Score]:
        """The table, and the score that goes with its target."""
        if is_sparse(X):
            raise TypeError("Sparse input is not supported here. Pass X.toarray().")
        table = as_table(X)
        target, metric = target_and_metric(rows_of(X, table), y, positive, score, sample_weight)
        sampling = Sampling.read(rows_of(X, table), target, groups, survey_weights)
        named = isinstance(table, pd.DataFrame)
        frame = table if named else pd.DataFrame(table, copy=False)
        if not target.weights.all():
            counts = target.weights != 0
            frame, target, sampling = frame[counts], target.take(counts), sampling.take(counts)

        columns = {}
        for position, (name, values) in enumerate(columns_of(frame)):
            if values.dtype.kind == "c":
                raise ValueError(f"Column {name!r} holds complex numbers, which have no order.")
            column = RankedColumn.of(position, name, values)
            if column.is_ordered or not is_identifier(name, values, column.n_ranks):
                columns[position] = column
        return cls(frame, named, target, sampling, columns), metric

    def part(
        self, rows: NDArray, target: Target | QuantityTarget, sampling: Sampling
    ) -> "RawTable":
        """Some of the rows, as if they had been read alone. The other two are of those rows."""
        columns = {place: column.take(rows) for place, column in self.columns.items()}
        required = tuple(column.take(rows) for column in self.required)
        return RawTable(self.frame, self.named, target, sampling, columns, required, self, rows)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Made only if it is asked for, since a search needs just the ranks."""
        return self._frame if self._rows is None else self._frame.iloc[self._rows]

    def without(self, position: int) -> "RawTable":
        """The table without one column, and without what is required of it."""
        columns = {place: column for place, column in self.columns.items() if place != position}
        required = tuple(column for column in self.required if column.position != position)
        return replace(self, columns=columns, required=required)

    @cached_property
    def chains(self) -> list[Chain]:
        """All the conditions on offer, column by column."""
        columns = (*self.required, *self.columns.values())
        return [chain for column in columns for chain in column.chains(self.weights)]

    @property
    def has_rules(self) -> bool:
        """Whether some column offers a condition, and each required one does."""
        return bool(self.chains) and len(required_columns(self.chains)) == len(self.required)

    @property
    def weights(self) -> Integers:
        """The rows' weights: below 0 for the negative class, and else above."""
        return self.target.weights

    @property
    def classes(self) -> Classes:
        assert isinstance(self.target, Target)
        return self.target.classes

    @property
    def is_of_a_quantity(self) -> bool:
        return isinstance(self.target, QuantityTarget)

    @property
    def has_copies(self) -> bool:
        """Whether some row stands for several that were seen."""
        return self.sampling.are_copies and bool(abs(self.weights).max() > 1)

    @cached_property
    def terms(self) -> dict[Pick, Term]:
        """Those that were made so far. Many rules share them."""
        return {}

    @cached_property
    def _described(self) -> dict[tuple, Description]:
        return {}

    def term(self, column: RankedColumn, condition: Condition) -> Term:
        """The condition, with what a rule keeps of its column. Many rules share that."""
        if self._whole is not None:  # so that no value of a held-out row is strange to the rule
            return self._whole.term(self._whole.columns[column.position], condition)
        asked = condition._asked if column.kind == kinds.TEXT else ()
        if (key := (column.position, asked)) not in self._described:
            read = attached(self.frame, column.name, column.kind)
            self._described[key] = read.of_searched(column.values).about(asked)
        about, n_columns = self._described[key], self.frame.shape[1]
        return Term.found(condition, about, column.position, n_columns, self.named)

    def name_of(self, position: int) -> str:
        """The column's name in print."""
        return column_name(plain(self.frame.columns[position])) if self.named else f"x{position}"

    def positions_of(self, names: Sequence[Hashable]) -> list[int]:
        return typed_positions(names, column_names(self.frame))
