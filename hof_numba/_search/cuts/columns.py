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
from ..._logic.family.formula import Formula
from ..._packing.sorted_numbers import SortedNumbers
from ..._tables import kinds

OPPOSITES = {">": "<=", "=": "!=", "is missing": "is not missing"}
CUTS = (">", "<=")


class Offer(NamedTuple):
    """Which of a column's conditions a search may use. By default it may use them all."""

    operators: tuple[str, ...] = (*OPPOSITES, *OPPOSITES.values())
    n_quantiles: int | None = None
    given: tuple[Formula, ...] = ()  # the user's own conditions; number k holds above rank k
    is_required: bool = False  # whether every rule has one of these conditions
    is_fixed: bool = False  # whether that is one given condition, which may be constant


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
    offer: Offer = Offer()  # noqa: RUF009, since it cannot change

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

    @classmethod
    def of_given(cls, position: int, given: Sequence[Formula], ranks: NDArray) -> "RankedColumn":
        """Each condition implies those before it, and a row's rank is how many of them hold."""
        values, offer = range(len(given) + 1), Offer(CUTS, given=tuple(given))
        ranks = _shortest(ranks, len(values))
        return cls(position, None, kinds.NUMBERS, ranks, values, True, offer=offer)

    def offering(self, **changes: Any) -> "RankedColumn":
        return replace(self, offer=self.offer._replace(**changes))

    @property
    def n_ranks(self) -> int:
        return len(self.values if self.last_of_rank is None else self.last_of_rank)

    @property
    def n_filled(self) -> int:
        return int(np.count_nonzero(self.ranks != MISSING))

    def take(self, rows: NDArray) -> "RankedColumn":
        """The column of these rows, with only the values that they have."""
        ranks = self.ranks.take(rows)
        if self.offer.given:
            return replace(self, ranks=ranks)
        occurs = np.zeros(self.n_ranks + 1, bool)  # its last place is that of MISSING
        occurs[ranks] = True
        (kept,), values = occurs[:-1].nonzero(), self.values
        if len(kept) < self.n_ranks:
            new_ranks = np.full(len(occurs), MISSING, ranks.dtype)
            new_ranks[kept] = np.arange(len(kept))
            values = [values[rank] for rank in kept] if isinstance(values, list) else values[kept]
            ranks = new_ranks.take(ranks)
        return replace(self, ranks=ranks, values=values)

    def _with_quantile_cuts(self, n_cuts: int, weights: NDArray) -> "RankedColumn":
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

    def chains(self, signed_weights: NDArray) -> list["Chain"]:
        """All that the column offers on these rows. Only a fixed condition may be constant."""
        offer, column = self.offer, self
        if offer.is_fixed:
            return [Chain.of_only(self)]
        if offer.n_quantiles:
            column = self._with_quantile_cuts(offer.n_quantiles, np.abs(signed_weights))
        has_gaps = self.n_filled < len(self.ranks)
        numbers = column._given_numbers(has_gaps) if offer.given else column._numbers(has_gaps)
        has_both_ways = set(CUTS) <= set(offer.operators)
        return [
            Chain(column, operator, first, last, has_both_ways and _negates(operator, has_gaps))
            for operator, (first, last) in numbers.items()
            if operator in offer.operators and first <= last
        ]

    def _numbers(self, has_gaps: bool) -> dict[str, tuple[int, int]]:
        """By operator, the first and the last of the conditions that are not constant."""
        last, numbers = self.n_ranks - 1, {}
        if self.is_ordered:
            numbers[">"] = numbers["<="] = 0, last - 1
        if last == 2 == len(self.values) - 1 if self.is_ordered else last == 1:
            numbers["="] = numbers["!="] = 1, 1
        elif not self.is_ordered and last > 1:
            numbers["="] = numbers["!="] = 0, last
        if has_gaps and last >= 0:
            numbers["is missing"] = numbers["is not missing"] = 0, 0
        return numbers

    def _given_numbers(self, has_gaps: bool) -> dict[str, tuple[int, int]]:
        """The same for given cuts. One that lies beyond the values still tells them from gaps."""
        filled, last = self.ranks[self.ranks != MISSING], self.n_ranks - 2
        lowest, highest = int(filled.min(initial=last + 1)), int(filled.max(initial=0))
        if has_gaps:
            return {">": (0, highest - 1), "<=": (lowest, last)}
        return dict.fromkeys(CUTS, (lowest, highest - 1))


def _negates(operator: str, has_gaps: bool) -> bool:
    """Whether the opposite operator is true on just the rows where this one is false."""
    return not has_gaps or operator.endswith("missing")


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
    has_negation: bool  # whether the opposite chain is on offer, and true on all the other rows

    @classmethod
    def of_only(cls, column: RankedColumn) -> "Chain":
        """The chain of a column that has one given condition."""
        return cls(column, ">", 0, 0, False)

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def opposite(self) -> "Chain":
        both_ways = OPPOSITES | {second: first for first, second in OPPOSITES.items()}
        return self._replace(operator=both_ways[self.operator])

    def is_true(self, number: int) -> NDArray[np.bool_]:
        """Where condition `number` holds."""
        ranks = self.column.ranks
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


def required_columns(chains: Sequence[Chain]) -> list[RankedColumn]:
    return list(dict.fromkeys(chain.column for chain in chains if chain.column.offer.is_required))
