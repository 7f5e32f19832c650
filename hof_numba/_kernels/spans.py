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
from .jit import helper, kernel
from .staircase import Staircase, room
from .vectors import lane_sum, load, popcount, spread, store

SURE, POSSIBLE = range(2)  # a span's two sets of rows
CHAIN, FIRST, LAST, WIDTH = range(4)  # its numbers; the width counts its undecided rows
LOWER, UPPER = range(2)  # its halves

# A chain's numbers. The first two pairs have one entry for each half.
PLANES = 0  # where the planes begin that tell which rows the half decides
DECIDES_AS = 2  # whether those rows then are true
GROUP = 4  # a rule has at most one condition from a group; -1 for none
HAS_OPPOSITE = 5  # whether the opposite of each condition is a condition too
MOST_SPANS = 6  # into how many spans it is cut to start with

# An OR is searched as the AND of the opposite conditions, which predicts the negative class.
# For a checklist that is no AND or OR, see `span_checklists`.
AS_AND, AS_OR, AS_XOR, AS_CHECKLIST = range(4)


class SpanTable(NamedTuple):
    """The searched rows. Those of the *gain* class, which a true AND predicts, come first."""

    join: int
    at_least: int  # of a checklist
    chains: Integers
    planes: Words
    weight_digits: Words  # planes of the rows' weights; none if a class's rows all weigh the same
    first_loss_word: int
    units: tuple[int, int]  # what a weight of 1 stands for: in the gain class, and in the other
    totals: tuple[int, int]  # the weights of the two classes


class Spans(NamedTuple):
    numbers: Integers
    rows: Words


@helper
def _join_vectors(is_xor: bool, a: Words, b: Words, w: int) -> tuple[Words, Words]:
    a_sure, a_possible = load(a[SURE], w), load(a[POSSIBLE], w)
    b_sure, b_possible = load(b[SURE], w), load(b[POSSIBLE], w)
    if is_xor:
        undecided = (a_sure ^ a_possible) | (b_sure ^ b_possible)
        possible = (a_sure ^ b_sure) | undecided
        return possible ^ undecided, possible
    return a_sure & b_sure, a_possible & b_possible


@helper
def join(table: SpanTable, out: Words, a: Words, b: Words) -> None:
    """The rows of the AND, or the XOR, of two spans."""
    for w in range(0, out.shape[1], VECTOR_WORDS):
        sure, possible = _join_vectors(table.join == AS_XOR, a, b, w)
        store(out[SURE], w, sure)
        store(out[POSSIBLE], w, possible)


@helper
def copy_rows(out: Words, rows: Words) -> None:
    for w in range(0, out.shape[1], VECTOR_WORDS):
        store(out[SURE], w, load(rows[SURE], w))
        store(out[POSSIBLE], w, load(rows[POSSIBLE], w))


@helper
def copy_span(out: Spans, place: int, spans: Spans, source: int) -> None:
    for i in range(out.numbers.shape[1]):
        out.numbers[place, i] = spans.numbers[source, i]
    copy_rows(out.rows[place], spans.rows[source])


@helper
def _words_of(table: SpanTable, side: int) -> tuple[int, int]:
    """Of the gain class for side 0, and of the loss class for side 1."""
    return (table.first_loss_word, table.planes.shape[1]) if side else (0, table.first_loss_word)


@helper
def weigh_both(table: SpanTable, a: Words, b: Words, side: int) -> int:
    """The weight of one class's rows that are in both of two sets."""
    (start, stop), digits = _words_of(table, side), table.weight_digits
    total = spread(0, table.chains)
    if len(digits) == 0:
        for w in range(start, stop, VECTOR_WORDS):
            total += popcount(load(a, w) & load(b, w))
    for digit in range(len(digits) - 1, -1, -1):
        total += total
        for w in range(start, stop, VECTOR_WORDS):
            total += popcount(load(a, w) & load(b, w) & load(digits[digit], w))
    return lane_sum(total) * table.units[side]


@helper
def weigh_join(table: SpanTable, a: Words, b: Words, side: int) -> tuple[int, int]:
    """The weights of one class's sure and possible rows in the join of two spans."""
    (start, stop), digits = _words_of(table, side), table.weight_digits
    is_xor = table.join == AS_XOR
    least = most = spread(0, table.chains)
    if len(digits) == 0:
        for w in range(start, stop, VECTOR_WORDS):
            sure, possible = _join_vectors(is_xor, a, b, w)
            least, most = least + popcount(sure), most + popcount(possible)
    for digit in range(len(digits) - 1, -1, -1):
        least, most = least + least, most + most
        for w in range(start, stop, VECTOR_WORDS):
            sure, possible = _join_vectors(is_xor, a, b, w)
            plane = load(digits[digit], w)
            least, most = least + popcount(sure & plane), most + popcount(possible & plane)
    return lane_sum(least) * table.units[side], lane_sum(most) * table.units[side]


@helper
def undecided_in_both(table: SpanTable, a: Words, b: Words) -> int:
    """How many rows two spans both leave undecided."""
    total = spread(0, table.chains)
    for w in range(0, a.shape[1], VECTOR_WORDS):
        in_a = load(a[SURE], w) ^ load(a[POSSIBLE], w)
        total += popcount(in_a & (load(b[SURE], w) ^ load(b[POSSIBLE], w)))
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
def halve(table: SpanTable, spans: Spans, source: int, half: int, place: int) -> None:
    """Write one half of the span at `source` to `place`, which may be the same."""
    numbers = spans.numbers
    chain, first, last = numbers[source, CHAIN], numbers[source, FIRST], numbers[source, LAST]
    digit = 0
    while (first ^ last) >> (digit + 1):
        digit += 1
    middle = last >> digit << digit
    first, last = (middle, last) if half == UPPER else (first, middle - 1)
    numbers[place, CHAIN], numbers[place, FIRST], numbers[place, LAST] = chain, first, last

    rows, out = spans.rows[source], spans.rows[place]
    plane = table.planes[table.chains[chain, PLANES + half] + digit]
    flips, as_true = spread(-half, plane), table.chains[chain, DECIDES_AS + half]
    width = spread(0, numbers)
    for w in range(0, len(plane), VECTOR_WORDS):
        sure, possible = load(rows[SURE], w), load(rows[POSSIBLE], w)
        decided = (sure ^ possible) & (load(plane, w) ^ flips)
        sure, possible = (sure ^ decided, possible) if as_true else (sure, possible ^ decided)
        if first == last:  # with = and !=, the rows of the value itself go the other way
            sure = possible = sure if as_true else possible
        store(out[SURE], w, sure)
        store(out[POSSIBLE], w, possible)
        width += popcount(sure ^ possible)
    numbers[place, WIDTH] = lane_sum(width)


@kernel
def cut_into_spans(
    table: SpanTable, staircase: Staircase, chains: Spans, out: Spans, gains: Integers
) -> int:
    """Cut each whole chain into a few spans, by halving the widest. Return how many there are.

    An AND gains no more than any one of its spans, so a span that gains too little is left out.
    """
    n_spans, is_and = 0, table.join == AS_AND or table.join == AS_OR
    for chain in range(len(chains.numbers)):
        start, widest = n_spans, n_spans
        copy_span(out, start, chains, chain)
        n_spans += 1
        while True:
            for place in (n_spans - 1, widest):  # the two that are new
                if place < n_spans:
                    possible = out.rows[place, POSSIBLE]
                    gains[place] = weigh_both(table, possible, possible, 0)
                    if is_and and not could_matter(table, staircase, gains[place], 0):
                        n_spans -= 1
                        copy_span(out, place, out, n_spans)
                        gains[place] = gains[n_spans]
            widest = _widest(out.numbers, start, n_spans)
            if widest < 0 or n_spans - start >= table.chains[chain, MOST_SPANS]:
                break
            halve(table, out, widest, UPPER, n_spans)
            halve(table, out, widest, LOWER, widest)
            n_spans += 1
    return n_spans


@helper
def _widest(numbers: Integers, start: int, stop: int) -> int:
    """Of the spans with several conditions; -1 if there is none."""
    widest = -1
    for place in range(start, stop):
        is_wider = widest < 0 or numbers[place, WIDTH] > numbers[widest, WIDTH]
        if is_wider and numbers[place, FIRST] < numbers[place, LAST]:
            widest = place
    return widest
