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
from .staircase import SizeCutoff, Staircase, room, room_by_size
from .vectors import lane_sum, load, popcount, spread, store

SURE, POSSIBLE = range(2)  # a span's two sets of rows
CHAIN, FIRST, LAST, WIDTH = range(4)  # its numbers; the width counts its undecided rows
LOWER, UPPER = range(2)  # its halves

# The fields of a chain. PLANES and DECIDES_AS have two entries, one for each half.
PLANES = 0  # where the planes begin that tell which rows the half decides
DECIDES_AS = 2  # whether those rows then are true
GROUP = 4  # a rule has at most one condition from a group; -1 for none
HAS_OPPOSITE = 5  # whether the opposite of each condition is a condition too
MOST_SPANS = 6  # how many spans the chain is cut into at the start

# An OR is searched as the AND of the opposite conditions, which predicts the negative class.
# For a checklist that is no AND or OR, see `span_checklists`.
AS_AND, AS_OR, AS_XOR, AS_CHECKLIST = range(4)


class SpanTable(NamedTuple):
    """The searched rows. Those of the *gain* class, which a true AND predicts, come first."""

    join: int
    at_least: int  # the m of a checklist
    chains: Integers
    planes: Words
    weight_digits: Words  # planes of the rows' weights; none if a class's rows all weigh the same
    first_loss_word: int
    units: tuple[int, int]  # what a weight of 1 stands for: in the gain class, and in the other
    totals: tuple[int, int]  # the weights of the two classes
    size_digits: Words  # for a quantity, planes of the rows' sizes; none if they are all 1
    total_size: int  # 0 if the target is no quantity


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
def join_vectors(
    table: SpanTable, a: tuple[Words, Words], b: tuple[Words, Words]
) -> tuple[Words, Words]:
    """The rows of the AND, or the XOR, of two spans."""
    if table.join == AS_XOR:
        undecided = (a[SURE] ^ a[POSSIBLE]) | (b[SURE] ^ b[POSSIBLE])
        possible = (a[SURE] ^ b[SURE]) | undecided
        return possible ^ undecided, possible
    return a[SURE] & b[SURE], a[POSSIBLE] & b[POSSIBLE]


@helper
def join(table: SpanTable, out: Words, a: Words, b: Words) -> None:
    for w in range(0, out.shape[1], VECTOR_WORDS):
        store_rows(out, w, join_vectors(table, load_rows(a, w), load_rows(b, w)))


@helper
def copy_rows(out: Words, rows: Words) -> None:
    for w in range(0, out.shape[1], VECTOR_WORDS):
        store_rows(out, w, load_rows(rows, w))


@helper
def copy_span(out: Spans, place: int, spans: Spans, source: int) -> None:
    for i in range(out.numbers.shape[1]):
        out.numbers[place, i] = spans.numbers[source, i]
    copy_rows(out.rows[place], spans.rows[source])


@helper
def _words_of(table: SpanTable, side: int) -> tuple[int, int]:
    """The range of words of the gain class (side 0) or of the loss class (side 1)."""
    return (table.first_loss_word, table.planes.shape[1]) if side else (0, table.first_loss_word)


@helper
def work_to_weigh(table: SpanTable) -> int:
    return 8 + table.planes.shape[1] // VECTOR_WORDS * max(1, len(table.weight_digits))


@helper
def _weigh(table: SpanTable, rows: Words, w: int) -> Integers:
    """The weight of one vector of rows, in lanes that are still to be added up."""
    return _add_up(table, table.weight_digits, rows, w)


@helper
def _add_up(table: SpanTable, digits: Words, rows: Words, w: int) -> Integers:
    if len(digits) == 0:
        return popcount(rows)
    total = spread(0, table.chains)
    for digit in range(len(digits) - 1, -1, -1):
        total += total + popcount(rows & load(digits[digit], w))
    return total


@helper
def weigh_both(table: SpanTable, a: Words, b: Words, side: int) -> int:
    """The weight of one class's rows that are in both of two sets."""
    (start, stop), total = _words_of(table, side), spread(0, table.chains)
    for w in range(start, stop, VECTOR_WORDS):
        total += _weigh(table, load(a, w) & load(b, w), w)
    return lane_sum(total) * table.units[side]


@helper
def weigh_xor(table: SpanTable, a: Words, b: Words, side: int) -> int:
    (start, stop), total = _words_of(table, side), spread(0, table.chains)
    for w in range(start, stop, VECTOR_WORDS):
        total += _weigh(table, load(a, w) ^ load(b, w), w)
    return lane_sum(total) * table.units[side]


@helper
def weigh_join(table: SpanTable, a: Words, b: Words, side: int) -> tuple[int, int]:
    """The weights of one class's sure and possible rows in the join of two spans."""
    start, stop = _words_of(table, side)
    least = most = spread(0, table.chains)
    for w in range(start, stop, VECTOR_WORDS):
        sure, possible = join_vectors(table, load_rows(a, w), load_rows(b, w))
        least, most = least + _weigh(table, sure, w), most + _weigh(table, possible, w)
    return lane_sum(least) * table.units[side], lane_sum(most) * table.units[side]


@subroutine
def sizes_of_join(table: SpanTable, a: Words, b: Words) -> tuple[int, int]:
    """The sizes of the sure and the possible rows in the join of two spans."""
    least = most = spread(0, table.chains)
    for w in range(0, a.shape[1], VECTOR_WORDS):
        sure, possible = join_vectors(table, load_rows(a, w), load_rows(b, w))
        least += _add_up(table, table.size_digits, sure, w)
        most += _add_up(table, table.size_digits, possible, w)
    return lane_sum(least), lane_sum(most)


@subroutine
def size_of(table: SpanTable, rows: Words) -> int:
    total = spread(0, table.chains)
    for w in range(0, len(rows), VECTOR_WORDS):
        total += _add_up(table, table.size_digits, load(rows, w), w)
    return lane_sum(total)


@helper
def undecided_in_both(table: SpanTable, a: Words, b: Words) -> int:
    """How many rows two spans both leave undecided."""
    total = spread(0, table.chains)
    for w in range(0, a.shape[1], VECTOR_WORDS):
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
def room_within(
    table: SpanTable,
    staircase: Staircase,
    gains: tuple[int, int],
    losses: tuple[int, int],
    with_inverse: bool,
) -> int:
    """The `room` of a rule with gain and loss in these bounds, or of its inverse if larger."""
    total = table.totals[0] + table.totals[1]
    most_inside, most_outside = gains[1] + losses[1], total - gains[0] - losses[0]
    plain = inverse = -1
    if (most_outside if table.join == AS_OR else most_inside) >= staircase.least_flagged:
        most_true, least_false = as_true_and_false(table, gains[1], losses[0])
        plain = room(staircase, most_true, least_false)
    if with_inverse and most_outside >= staircase.least_flagged:
        inverse = room(staircase, table.totals[0] - gains[0], table.totals[1] - losses[1])
    return max(plain, inverse)


@subroutine
def room_of_quantity(
    table: SpanTable,
    cutoff: SizeCutoff,
    gains: tuple[int, int],
    losses: tuple[int, int],
    sizes: tuple[int, int],
    with_inverse: bool,
) -> int:
    """Like `room_within`, for `room_by_size`."""
    total_size, total_net = table.total_size, table.totals[0] - table.totals[1]
    outside = total_size - sizes[1], total_size - sizes[0]
    most_true, least_false = as_true_and_false(table, gains[1], losses[0])
    flagged = outside if table.join == AS_OR else sizes
    plain = room_by_size(cutoff, most_true - least_false, flagged, total_size)
    if not with_inverse:
        return plain
    return max(plain, room_by_size(cutoff, total_net - gains[0] + losses[1], outside, total_size))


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
        sure, possible = load_rows(rows, w)
        decided = (sure ^ possible) & (load(plane, w) ^ flips)
        sure, possible = (sure ^ decided, possible) if as_true else (sure, possible ^ decided)
        if first == last:  # with = and !=, the rows of the value itself go the other way
            sure = possible = sure if as_true else possible
        store_rows(out, w, (sure, possible))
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
    """The span with most undecided rows among those of several conditions; -1 if there is none."""
    widest = -1
    for place in range(start, stop):
        is_wider = widest < 0 or numbers[place, WIDTH] > numbers[widest, WIDTH]
        if is_wider and numbers[place, FIRST] < numbers[place, LAST]:
            widest = place
    return widest
