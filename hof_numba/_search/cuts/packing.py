"""From chains of conditions to the arrays that the kernels read. See `_kernels/spans.py`."""

import copy
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..._inputs import MISSING
from ..._kernels.bitsets import Integers, Words
from ..._kernels.spans import AS_AND, AS_CHECKLIST, AS_OR, AS_XOR, Spans, SpanTable
from ..._logic.family import AND, CHECKLIST, OR, XOR, Family
from ..._packing.ranks import RowOrder
from ..._runtime.memory import check_fits
from ..._spelling import option
from .columns import OPPOSITES, Chain, RankedColumn, required_columns
from .objective import Objective

JOINS = {AND.name: AS_AND, OR.name: AS_OR, XOR.name: AS_XOR, CHECKLIST.name: AS_CHECKLIST}

# By operator, the truth value of the rows that a span's lower half decides, and its upper half.
_DECIDES_AS = {">": (1, 0), "<=": (0, 1), "=": (0, 0), "!=": (1, 1)}

# Into how many spans a chain is cut to start with. More give tighter bounds, but more tuples.
_SPANS_OF_VALUES, _FEWEST_SPANS_OF_CUTS, _MOST_SPANS_OF_CUTS = 32, 6, 16
_SPANS_AT_FULL_LEAD, _THE_SAME_IN_AN_XOR = 2.9, 5.5
_TALL = 20_000  # rows; beyond that, spans are much of a search's memory


def spans_of_cuts(join: int, lead: float, n_rows: int) -> int:
    """`lead` is by how much a rule's recall must exceed its share of the negative rows, to matter.

    A rule of unrelated columns has no lead, but its undecided rows give its bound one. So spans
    must be narrower, the nearer the cutoff is to chance. Halving makes powers of two most even.
    """
    wanted = (_THE_SAME_IN_AN_XOR if join == AS_XOR else _SPANS_AT_FULL_LEAD) / max(lead, 1e-3)
    most = _MOST_SPANS_OF_CUTS // (2 if n_rows > _TALL else 1)
    return min(max(2 ** round(math.log2(wanted)), _FEWEST_SPANS_OF_CUTS), most)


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
        self._lengths = np.array([chain.length for chain in self.chains])
        self._are_cuts = np.array([chain.column.is_ordered for chain in self.chains])
        order = RowOrder(objective.gains * (-1 if self.join == AS_OR else 1), objective.sizes)

        n_chains = Counter(chain.column for chain in self.chains)
        columns, n_planes, starts, groups = [], 0, {}, {}
        for group, column in enumerate(n_chains):
            # A row of rank k lies between cuts k - 1 and k, so cuts need the digits of both.
            n_digits, has_cuts = _n_digits(column), column.is_ordered
            columns.append((n_planes, n_digits, has_cuts, 2 * n_chains[column]))
            starts[column], groups[column] = (n_planes, n_planes + has_cuts * n_digits), group
            n_planes += (1 + has_cuts) * n_digits
        n_sets = n_planes + 2 * int(self.most_spans(_MOST_SPANS_OF_CUTS).sum() + len(self.chains))
        remedy = f"Keep fewer rows or columns, or set a number of {option('cuts')}."
        n_packings = len(members_of(family, 2))  # a checklist keeps one for its ORs, too
        check_fits(8 * order.n_words * n_sets * n_packings, "This search", remedy)

        ranges = np.array(list(map(_sure_and_possible, self.chains)))
        if join == AS_OR:  # the opposite is sure where a condition is not possible
            ranges = ranges[:, ::-1]
        ranks = [column.ranks for column in n_chains]
        planes, rows = order.rank_sets(ranks, np.array(columns), ranges.reshape(-1, 3), n_planes)
        numbers = [
            (*starts[chain.column], *self._numbers(place, chain, groups[chain.column]))
            for place, chain in enumerate(self.chains)
        ]
        self.table = SpanTable(
            self.join,
            0,
            np.array(numbers, np.int64),
            order.everyone,
            planes,
            order.weight_digits,
            order.first_word_of_second,
            order.n_filled_words,
            order.units,
            order.totals,
            order.rough_weights(),
            order.size_digits,
            order.total_size,
        )
        self.whole_chains = self._as_spans(rows.reshape(len(self.chains), 2, -1))

    def as_checklists(self) -> "PackedChains":
        """A checklist has the same rows as the AND of its family, so they can share them."""
        shared = copy.copy(self)
        shared.join, shared.table = AS_CHECKLIST, self.table._replace(join=AS_CHECKLIST)
        return shared

    def most_spans(self, of_cuts: int) -> Integers:
        """For each chain."""
        return np.minimum(self._lengths, np.where(self._are_cuts, of_cuts, _SPANS_OF_VALUES))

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
            np.invert(rows, out=rows)
        rows &= self.table.everyone
        numbers = [(i, chain.first, chain.last) for i, chain in enumerate(self.chains)]
        return Spans(np.array(numbers, np.int64), rows)


def _n_digits(column: RankedColumn) -> int:
    """The number of binary digits of the highest condition number in the column's chains."""
    return max(0, column.n_ranks - 1 - column.is_ordered).bit_length()


def _sure_and_possible(chain: Chain) -> tuple[tuple[int, int, int], ...]:
    """Two ranges of ranks: the lowest, the highest, and one that is left out."""
    first, last, top, none = chain.first, chain.last, chain.column.n_ranks, MISSING - 1
    match chain.operator:
        case ">":
            return (last + 1, top, none), (first + 1, top, none)
        case "<=":
            return (0, first, none), (0, last, none)
        case "=" | "!=" if first < last:
            return (top, top, top), (0, top, none)
        case "=":
            return 2 * ((first, first, none),)
        case "!=":
            return 2 * ((0, top, first),)
        case "is missing":
            return 2 * ((MISSING, MISSING, none),)
    return 2 * ((0, top, none),)
