"""Spans of conditions: how they are halved, joined and weighed. This is interval arithmetic.

A *chain* is all the conditions of one column and operator, such as `age > t` for every t. They are
numbered by the rank of their value. A *span* is those from number `first` to `last`. It has two
sets of rows: the *sure* ones, where all its conditions are true, and the *possible* ones, where
some are. The rows between the two are *undecided*. A span of one condition has none.

No set of rows is kept for each cut. A column's ranks are kept as *planes*: one set of rows for
each binary digit. A span is halved at the highest digit in which `first` and `last` differ. Its
undecided rows agree in all higher digits, so one plane tells which of them a half decides.
"""

from typing import NamedTuple

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper, kernel, subroutine
from .staircase import Staircase, room, room_by_size
from .vectors import lane_sum, leading_zeros, load, popcount, spread, store

SURE, POSSIBLE = range(2)  # a span's two sets of rows
CHAIN, FIRST, LAST = range(3)  # its numbers
LOWER, UPPER = range(2)  # its halves

# The fields of a chain. PLANES and DECIDES_AS have two entries, one for each half.
PLANES = 0  # where the planes begin that tell which rows the half decides
DECIDES_AS = 2  # whether those rows then are true
GROUP = 4  # a rule has at most one condition from a group; -1 for none
HAS_OPPOSITE = 5  # whether the opposite of each condition is a condition too

# An OR is searched as the AND of the opposite conditions, which predicts the negative class.
# For a checklist that is no AND or OR, see `span_checklists`.
AS_AND, AS_OR, AS_XOR, AS_CHECKLIST = range(4)


class RoughWeights(NamedTuple):
    """The weights without their lowest digits. A bound that uses them needs far fewer planes."""

    digits: Words
    units: tuple[int, int]
    left_out: tuple[int, int]  # of each class's weight


class Settled(NamedTuple):
    """What a rule covers of the rows that were left out by `span_compaction`."""

    gain: int = 0
    loss: int = 0
    size: int = 0


class SpanTable(NamedTuple):
    """The searched rows. Those of the *gain* class, which a true AND predicts, come first."""

    join: int
    at_least: int  # the m of a checklist
    chains: Integers
    everyone: Words  # all the rows, without the padding; another set may have spare words
    planes: Words
    weight_digits: Words  # planes of the rows' weights; none if a class's rows all weigh the same
    first_loss_word: int
    n_filled_words: tuple[int, int]  # of each class; the rest of its last vector is padding
    units: tuple[int, int]  # what a weight of 1 stands for: in the gain class, and in the other
    totals: tuple[int, int]  # the weights of the two classes
    rough: RoughWeights
    size_digits: Words  # for a quantity, planes of the rows' sizes; none if they are all 1
    total_size: int  # 0 if the target is no quantity
    settled: tuple[Settled, Settled] = Settled(), Settled()  # of the rule, and of its inverse


class Spans(NamedTuple):
    numbers: Integers
    rows: Words


@helper
def load_rows(rows: Words, w: int) -> tuple[Words, Words]:
    """One vector of a span's sure rows, and one of its possible rows."""
    return load(rows[SURE], w), load(rows[POSSIBLE], w)


@helper
def store_rows(rows: Words, w: int, vectors: tuple[Words, Words]) -> None:
    store(rows[SURE], w, vectors[SURE])
    store(rows[POSSIBLE], w, vectors[POSSIBLE])


@helper
def xor_vectors(a: tuple[Words, Words], b: tuple[Words, Words]) -> tuple[Words, Words]:
    undecided = (a[SURE] ^ a[POSSIBLE]) | (b[SURE] ^ b[POSSIBLE])
    possible = (a[SURE] ^ b[SURE]) | undecided
    return possible ^ undecided, possible


@helper
def join(table: SpanTable, out: Words, a: Words, b: Words) -> None:
    """Write the rows of the AND, or the XOR, of two spans."""
    for w in range(0, out.shape[1], VECTOR_WORDS):
        ours, theirs = load_rows(a, w), load_rows(b, w)
        both = ours[SURE] & theirs[SURE], ours[POSSIBLE] & theirs[POSSIBLE]
        store_rows(out, w, xor_vectors(ours, theirs) if table.join == AS_XOR else both)


@helper
def copy_span(out: Spans, place: int, spans: Spans, source: int) -> None:
    for i in range(out.numbers.shape[1]):
        out.numbers[place, i] = spans.numbers[source, i]
    for w in range(0, out.rows.shape[2], VECTOR_WORDS):
        store_rows(out.rows[place], w, load_rows(spans.rows[source], w))


@helper
def words_of(table: SpanTable, side: int) -> tuple[int, int]:
    """The range of words of the gain class (side 0) or of the loss class (side 1)."""
    return (table.first_loss_word, len(table.everyone)) if side else (0, table.first_loss_word)


@helper
def work_to_weigh(table: SpanTable) -> int:
    return 4 + len(table.everyone) // VECTOR_WORDS * max(1, len(table.weight_digits))


@helper
def add_up(table: SpanTable, digits: Words, rows: Words, w: int) -> Integers:
    """The weight or the size of one vector of rows, in lanes that are still to be added up."""
    if len(digits) == 0:
        return popcount(rows)
    total = spread(0, table.chains)
    for digit in range(len(digits) - 1, -1, -1):
        total += total + popcount(rows & load(digits[digit], w))
    return total


@subroutine
def weigh(table: SpanTable, rows: Words, side: int) -> int:
    """The weight of one class's rows in a set."""
    (start, stop), total = words_of(table, side), spread(0, table.chains)
    for w in range(start, stop, VECTOR_WORDS):
        total += add_up(table, table.weight_digits, load(rows, w), w)
    return lane_sum(total) * table.units[side]


@subroutine
def size_of(table: SpanTable, rows: Words) -> int:
    total = spread(0, table.chains)
    for w in range(0, len(table.everyone), VECTOR_WORDS):
        total += add_up(table, table.size_digits, load(rows, w), w)
    return lane_sum(total)


@helper
def undecided_in_both(table: SpanTable, a: Words, b: Words) -> int:
    """How many rows two spans both leave undecided."""
    total = spread(0, table.chains)
    for w in range(0, len(table.everyone), VECTOR_WORDS):
        (a_sure, a_possible), (b_sure, b_possible) = load_rows(a, w), load_rows(b, w)
        total += popcount((a_sure ^ a_possible) & (b_sure ^ b_possible))
    return lane_sum(total)


@helper
def as_true_and_false(table: SpanTable, gain: int, loss: int) -> tuple[int, int]:
    """The true and false positives of a rule whose join covers these weights."""
    if table.join == AS_OR:
        return table.totals[1] - loss, table.totals[0] - gain
    return gain, loss


@helper
def could_matter(table: SpanTable, staircase: Staircase, most_gain: int, least_loss: int) -> bool:
    most_true, least_false = as_true_and_false(table, most_gain, max(0, least_loss))
    return room(staircase, most_true, least_false) >= 0


@helper
def room_of_quantity(
    table: SpanTable, staircase: Staircase, most_gain: int, least_loss: int, sizes: tuple[int, int]
) -> int:
    """The `room_by_size` of a rule whose join has these bounds."""
    most_true, least_false = as_true_and_false(table, most_gain, least_loss)
    if table.join == AS_OR:
        sizes = table.total_size - sizes[1], table.total_size - sizes[0]
    return room_by_size(staircase.by_size, most_true - least_false, sizes, table.total_size)


@helper
def digit_to_halve(first: int, last: int) -> int:
    """The highest binary digit in which two numbers differ; -1 if they are equal."""
    return 63 - leading_zeros(first ^ last)


@helper
def halve(table: SpanTable, spans: Spans, source: int, half: int, place: int) -> None:
    """Write one half of the span at `source` to `place`, which may be the same."""
    numbers = spans.numbers
    chain, first, last = numbers[source, CHAIN], numbers[source, FIRST], numbers[source, LAST]
    digit = digit_to_halve(first, last)
    middle = last >> digit << digit
    first, last = (middle, last) if half == UPPER else (first, middle - 1)
    numbers[place, CHAIN], numbers[place, FIRST], numbers[place, LAST] = chain, first, last

    rows, out = spans.rows[source], spans.rows[place]
    plane = table.planes[table.chains[chain, PLANES + half] + digit]
    flips, as_true = spread(-half, plane), table.chains[chain, DECIDES_AS + half]
    for w in range(0, len(table.everyone), VECTOR_WORDS):
        sure, possible = load_rows(rows, w)
        decided = (sure ^ possible) & (load(plane, w) ^ flips)
        sure, possible = (sure ^ decided, possible) if as_true else (sure, possible ^ decided)
        if first == last:  # with = and !=, the rows of the value itself go the other way
            sure = possible = sure if as_true else possible
        store_rows(out, w, (sure, possible))


@kernel
def cut_into_spans(
    table: SpanTable,
    staircase: Staircase,
    chains: Spans,
    most_spans: Integers,
    out: Spans,
    gains: Integers,
    widths: Integers,
) -> int:
    """Cut each whole chain into a few spans, by halving the widest. Return how many there are.

    A span's width is the number of its undecided rows. An AND gains no more than any one of its
    spans, so a span that gains too little is left out.
    """
    n_spans, is_and = 0, table.join == AS_AND or table.join == AS_OR
    for chain in range(len(chains.numbers)):
        start, widest = n_spans, n_spans
        copy_span(out, start, chains, chain)
        n_spans += 1
        while True:
            for place in (n_spans - 1, widest):  # the two that are new
                if place < n_spans:
                    gains[place] = weigh(table, out.rows[place, POSSIBLE], 0)
                    widths[place] = undecided_in_both(table, out.rows[place], out.rows[place])
                    if is_and and not could_matter(table, staircase, gains[place], 0):
                        n_spans -= 1
                        copy_span(out, place, out, n_spans)
                        gains[place], widths[place] = gains[n_spans], widths[n_spans]
            widest = _widest(out.numbers, widths, start, n_spans)
            if widest < 0 or n_spans - start >= most_spans[chain]:
                break
            halve(table, out, widest, UPPER, n_spans)
            halve(table, out, widest, LOWER, widest)
            n_spans += 1
    return n_spans


@helper
def _widest(numbers: Integers, widths: Integers, start: int, stop: int) -> int:
    """The span with most undecided rows among those of several conditions; -1 if there is none."""
    widest = -1
    for place in range(start, stop):
        is_wider = widest < 0 or widths[place] > widths[widest]
        if is_wider and numbers[place, FIRST] < numbers[place, LAST]:
            widest = place
    return widest
