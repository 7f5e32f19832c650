"""A raw column as the ranks of its values, and the conditions that it offers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._frames import EXACT_AS_FLOATS
from ..._inputs import MISSING, holds_plain_numbers, is_ordered, label_codes
from ..._logic.condition import as_numbers
from ..._packing.sorted_numbers import SortedNumbers
from ..._tables import kinds

OPPOSITES = {">": "<=", "=": "!=", "is missing": "is not missing"}


@dataclass(frozen=True, eq=False)
class RankedColumn:
    position: int
    name: Hashable
    kind: str
    ranks: NDArray  # for each row, its value's place in `values`, or MISSING
    values: Any  # the distinct values that occur, sorted
    is_ordered: bool
    levels: tuple = ()  # the categories, if they are ordered
    # With quantile cuts, a rank covers several values. This is the index of each rank's last one.
    last_of_rank: NDArray | None = None

    @classmethod
    def of(cls, position: int, name: Hashable, column: pd.Series) -> "RankedColumn":
        """Rank a column's values. Plain numbers may come as an array instead of a Series."""
        if holds_plain_numbers(column):
            numbers = SortedNumbers.of(np.asarray(column))
            ranks = _shortest(numbers.ranks, len(numbers.levels))
            return cls(position, name, kinds.NUMBERS, ranks, numbers.levels, True)
        is_filled = column.notna().to_numpy()
        filled = column if is_filled.all() else column[is_filled]
        kind = kinds.kind_of(filled)
        is_quantity = kind in kinds.ORDERED_KINDS and not isinstance(
            column.dtype, pd.CategoricalDtype
        )
        try:
            places, values = _rank_quantities(filled, kind) if is_quantity else label_codes(filled)
        except TypeError as error:
            raise TypeError(
                f"Column {name!r} has cells that cannot be compared ({error}). "
                "Each argument must be a string or a number, a date, or missing."
            ) from None
        ranks = _shortest(np.full(len(column), MISSING), len(values))
        ranks[is_filled] = places
        levels = tuple(column.cat.categories.tolist()) if is_ordered(column) else ()
        return cls(position, name, kind, ranks, values, is_quantity or bool(levels), levels)

    @property
    def n_ranks(self) -> int:
        return len(self.values if self.last_of_rank is None else self.last_of_rank)

    @property
    def n_filled(self) -> int:
        return int(np.count_nonzero(self.ranks != MISSING))

    def take(self, rows: NDArray) -> "RankedColumn":
        """The column of these rows, with only the values that they have."""
        ranks = self.ranks[rows]
        occurs = np.zeros(self.n_ranks + 1, bool)  # its last place is that of MISSING
        occurs[ranks] = True
        kept = np.flatnonzero(occurs[:-1])
        new_ranks = np.append(occurs[:-1].cumsum() - 1, MISSING).astype(ranks.dtype)
        is_list = isinstance(self.values, list)
        values = [self.values[rank] for rank in kept] if is_list else self.values[kept]
        return replace(self, ranks=new_ranks[ranks], values=values)

    def with_quantile_cuts(self, n_cuts: int, weights: NDArray) -> "RankedColumn":
        """Keep the cuts that part the weight most nearly into `n_cuts + 1` equal shares."""
        if not self.is_ordered or self.n_ranks - 1 <= n_cuts:
            return self
        is_filled = self.ranks != MISSING
        below = np.bincount(self.ranks[is_filled], weights[is_filled]).cumsum()
        wanted = below[-1] * np.arange(1, n_cuts + 1) / (n_cuts + 1)
        nearest = np.searchsorted((below[:-2] + below[1:-1]) / 2, wanted)
        last_of_rank = np.append(np.unique(nearest), self.n_ranks - 1)
        ranks = np.where(is_filled, np.searchsorted(last_of_rank, self.ranks), MISSING)
        return replace(self, ranks=ranks.astype(self.ranks.dtype), last_of_rank=last_of_rank)

    def chains(self) -> list["Chain"]:
        """The column's chains, one of each opposite pair, without any constant condition."""
        last, chains = self.n_ranks - 1, []
        has_gaps = self.n_filled < len(self.ranks)
        if self.is_ordered and last > 0:
            chains.append(Chain(self, ">", 0, last - 1, not has_gaps))
        if last == 2 == len(self.values) - 1 if self.is_ordered else last == 1:
            chains.append(Chain(self, "=", 1, 1, not has_gaps))
        elif not self.is_ordered and last > 1:
            chains.append(Chain(self, "=", 0, last, not has_gaps))
        if has_gaps and last >= 0:
            chains.append(Chain(self, "is missing", 0, 0, True))
        return chains


def _shortest(ranks: NDArray, n_values: int) -> NDArray:
    return ranks.astype(np.min_scalar_type(-n_values - 1))


def _rank_quantities(values: pd.Series, kind: str) -> tuple[NDArray, Sequence[Any]]:
    """Each value's rank, and the distinct values in the form that a `Condition` compares."""
    if kind == kinds.NUMBERS:
        numbers = as_numbers(values) if values.dtype.kind != "f" else np.asarray(values)
        if values.dtype == object and _outgrow_floats(values, numbers):
            numbers = as_numbers(values, exactly=True)
        return np.unique(numbers, return_inverse=True)[::-1]  # type: ignore[return-value]
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    elif pd.api.types.infer_dtype(values) == "date" and len(set(map(type, values))) > 1:
        values = pd.to_datetime(values)  # Python will not compare a date with a datetime
    return pd.factorize(values, sort=True)


def _outgrow_floats(values: pd.Series, floats: NDArray) -> bool:
    """Whether converting these integers or Decimals to floats loses a digit that matters."""
    is_huge = np.abs(floats[np.isfinite(floats)]).max(initial=0) >= EXACT_AS_FLOATS
    return bool(is_huge) or len(pd.unique(floats)) < values.nunique()


class Chain(NamedTuple):
    """The conditions of one column and operator, numbered from `first` to `last`.

    Condition k of `>` and `<=` cuts between ranks k and k + 1. That of `=` and `!=` is about the
    value of rank k.
    """

    column: RankedColumn
    operator: str
    first: int
    last: int
    opposite_is_negation: bool  # False if both a condition and its opposite fail on a missing value

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def opposite(self) -> "Chain":
        both_ways = OPPOSITES | {second: first for first, second in OPPOSITES.items()}
        return self._replace(operator=both_ways[self.operator])

    def is_true(self, number: int, ranks: NDArray | None = None) -> NDArray[np.bool_]:
        """Where condition `number` holds: in the column's rows, or for `ranks` if given."""
        ranks = self.column.ranks if ranks is None else ranks
        match self.operator:
            case ">":
                return ranks > number
            case "<=":
                return (ranks <= number) & (ranks != MISSING)
            case "=":
                return ranks == number
            case "!=":
                return (ranks != number) & (ranks != MISSING)
        return (ranks == MISSING) == (self.operator == "is missing")


class Pick(NamedTuple):
    """One condition of a chain."""

    chain: Chain
    number: int
