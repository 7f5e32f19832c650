"""From chains of conditions to the arrays that the kernels read. See `_kernels/spans.py`."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from ..._inputs import MISSING
from ..._kernels.bitsets import Integers, Words
from ..._kernels.spans import AS_AND, AS_CHECKLIST, AS_OR, AS_XOR, POSSIBLE, SURE, Spans, SpanTable
from ..._kernels.vectors import aligned_empty
from ..._logic.family import AND, CHECKLIST, OR, XOR, Family
from ..._packing.ranks import RowOrder, as_set, write_planes
from ..._runtime.memory import check_fits
from ..._spelling import option
from .columns import OPPOSITES, Chain, RankedColumn, required_columns
from .objective import Objective

JOINS = {AND.name: AS_AND, OR.name: AS_OR, XOR.name: AS_XOR, CHECKLIST.name: AS_CHECKLIST}

# By operator, the truth value of the rows that a span's lower half decides, and its upper half.
_DECIDES_AS = {">": (1, 0), "<=": (0, 1), "=": (0, 0), "!=": (1, 1)}

# Into how many spans a chain is cut to start with. More give tighter bounds, but more tuples.
_SPANS_OF_CUTS, _SPANS_OF_VALUES, _SPANS_IN_AN_XOR, _SPANS_IN_A_CHECKLIST = 6, 32, 8, 4


def members_of(family: Family, order: int) -> list[tuple[Family, int]]:
    """The family's members of one order, each with the join by which a kernel searches it."""
    if family != CHECKLIST:
        return [(family, JOINS[family.name])]
    # The OR and the AND have far better bounds than other checklists, so they come first.
    joins = {1: AS_OR, order: AS_AND} | dict.fromkeys(range(2, order), AS_CHECKLIST)
    return [(family.member(m), join) for m, join in joins.items()]


def usable(chains: Sequence[Chain], family: Family) -> Sequence[Chain]:
    """Where a rule may use a column only once, a required one is not on offer again."""
    taken = {column.position for column in required_columns(chains)}
    if family.may_repeat_a_column:
        return chains
    return [c for c in chains if c.column.offer.is_required or c.column.position not in taken]


def orders_to_search(chains: Sequence[Chain], family: Family, max_order: int | None) -> range:
    """Every shorter rule lacks something that is required, and every longer one equals another."""
    highest = len({chain.column for chain in usable(chains, family)})
    if family.may_repeat_a_column:
        # One of the two chains for values may be used many times; see `_may_repeat`.
        highest = sum(chain.length if chain.operator == "=" else 1 for chain in chains)
    return range(max(1, len(required_columns(chains))), min(max_order or highest, highest) + 1)


class PackedChains:
    """The rows and the chains of one search."""

    def __init__(
        self, chains: Sequence[Chain], objective: Objective, family: Family, join: int
    ) -> None:
        """Pack `chains`, which come column by column, with the rows that count."""
        self.join, self._family = join, family
        self.chains = list(filter(self._is_needed, chains))
        order = RowOrder(objective.gains * (-1 if self.join == AS_OR else 1), objective.sizes)
        self.everyone = order.everyone

        columns = list(dict.fromkeys(chain.column for chain in chains))
        n_planes = sum(_n_digits(column) * (1 + column.is_ordered) for column in columns)
        most_spans = [self._most_spans(chain) for chain in self.chains]
        n_sets = n_planes + 2 * sum(most_spans) + 4 * len(most_spans)
        remedy = f"Keep fewer rows or columns, or set a number of {option('cuts')}."
        n_packings = len(members_of(family, 3))  # a search keeps one for each of its joins
        check_fits(8 * order.n_words * n_sets * n_packings, "This search", remedy)

        planes = aligned_empty((n_planes, order.n_words), np.uint64)
        rows = aligned_empty((len(self.chains), 2, order.n_words), np.uint64)
        numbers, n_written = [], 0
        by_column = groupby(enumerate(self.chains), lambda pair: pair[1].column)
        for group, (column, its_chains) in enumerate(by_column):
            ranks = order.arranged(column.ranks)
            starts, n_written = _write_planes(planes, n_written, column, ranks)
            for place, chain in its_chains:
                rows[place, SURE], rows[place, POSSIBLE] = _sure_and_possible(chain, ranks)
                numbers.append((*starts, *self._numbers(place, chain, group), most_spans[place]))
        self.table = SpanTable(
            self.join,
            0,
            np.array(numbers, np.int64),
            planes,
            order.weight_digits,
            order.first_word_of_second,
            order.units,
            order.totals,
            order.size_digits,
            order.total_size,
        )
        self.whole_chains = self._as_spans(rows)

    def place_of(self, chain: Chain) -> int:
        return self.chains.index(chain if chain in self.chains else chain.opposite())

    def picks_of_chains(self) -> tuple[Integers, int]:
        """For each chain, the first pick of a rule that it may be; and how many are required."""
        required = {column: pick for pick, column in enumerate(required_columns(self.chains))}
        picks = [required.get(chain.column, len(required)) for chain in self.chains]
        return np.array(picks), len(required)

    def _is_needed(self, chain: Chain) -> bool:
        """An XOR needs no negations, since the kernel tries each rule's inverse."""
        return not (self.join == AS_XOR and chain.has_negation and chain.operator not in OPPOSITES)

    def _may_repeat(self, chain: Chain) -> bool:
        """Whether two conditions of the chain can both matter, as in `x != a AND x != b`."""
        return (self.join, chain.operator) in ((AS_AND, "!="), (AS_OR, "="))

    def _most_spans(self, chain: Chain) -> int:
        most = _SPANS_OF_VALUES
        if chain.column.is_ordered:
            by_join = {AS_XOR: _SPANS_IN_AN_XOR, AS_CHECKLIST: _SPANS_IN_A_CHECKLIST}
            most = by_join.get(self.join, _SPANS_OF_CUTS)
        return min(most, chain.length)

    def _numbers(self, place: int, chain: Chain, group: int) -> tuple[int, ...]:
        """The chain's fields from DECIDES_AS to HAS_OPPOSITE; see `_kernels/spans.py`."""
        lower, upper = _DECIDES_AS.get(chain.operator, (0, 0))
        flip = self.join == AS_OR
        if self._family.may_repeat_a_column:
            group = -1 if self._may_repeat(chain) else place
        return lower ^ flip, upper ^ flip, group, chain.has_negation

    def _as_spans(self, rows: Words) -> Spans:
        """Each whole chain as a span, from its sure and possible rows. `rows` is overwritten."""
        if self.join == AS_OR:
            for sets in rows:
                sets[:] = ~sets[::-1]
        rows &= self.everyone
        widths = np.bitwise_count(rows[:, SURE] ^ rows[:, POSSIBLE]).sum(axis=1).tolist()
        numbers = [(i, chain.first, chain.last, widths[i]) for i, chain in enumerate(self.chains)]
        return Spans(np.array(numbers, np.int64), rows)


def _n_digits(column: RankedColumn) -> int:
    """The number of binary digits of the highest condition number in the column's chains."""
    return max(0, column.n_ranks - 1 - column.is_ordered).bit_length()


def _write_planes(
    out: Words, start: int, column: RankedColumn, ranks: NDArray
) -> tuple[tuple[int, int], int]:
    """Write the column's planes. Return their starts for a lower and upper half, and their end."""
    stop = start + _n_digits(column)
    write_planes(out[start:stop], ranks)
    if not column.is_ordered:
        return (start, start), stop
    # A row of rank k lies between cuts k - 1 and k, so cuts need the digits of both numbers.
    write_planes(out[stop : 2 * stop - start], ranks - 1)
    return (start, stop), 2 * stop - start


def _sure_and_possible(chain: Chain, ranks: NDArray) -> tuple[Words | int, Words]:
    if chain.first < chain.last and not chain.column.is_ordered:
        return 0, as_set(ranks != MISSING)
    at_first = as_set(chain.is_true(chain.first, ranks))
    if chain.first == chain.last:
        return at_first, at_first
    at_last = as_set(chain.is_true(chain.last, ranks))
    return at_first & at_last, at_first | at_last
