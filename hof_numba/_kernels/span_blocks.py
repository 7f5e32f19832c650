"""The starting spans in blocks of eight, so that one vector weighs eight candidates.

A vector holds one word of each span of a block, and its lanes then hold the weights of eight rules.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper, kernel, subroutine
from .spans import AS_OR, POSSIBLE, SURE, Spans, SpanTable, room_of_quantity, words_of, xor_vectors
from .staircase import Staircase, lanes_that_pass
from .vectors import gather, lane_numbers, load, popcount, spread, store

# The bounds of eight rules, and then those of their inverses, are one vector of each of these.
GAIN, LOSS, LEAST_SIZE, MOST_SIZE = range(4)
_WORDS_BETWEEN_TESTS = 32  # of each class


class Blocks(NamedTuple):
    numbers: Integers  # for each span, as in `Spans`
    words: Words  # for each block, its sure rows and its possible rows
    is_decided: NDArray[np.bool_]  # for each block, whether those are the same, as flags' are


@kernel
def interleave(
    rows: Words, blocks: Words, sequence: Integers, places: Integers, spare: Words
) -> None:
    """Put the spans' `rows` in this sequence, and make `blocks` of them, in the same memory.

    `places` is the inverse of the sequence; both are overwritten. `spare` is as large as a block.
    """
    for place in range(len(sequence)):
        source = sequence[place]
        for w in range(0, rows.shape[1], VECTOR_WORDS):
            displaced = load(rows[place], w)
            store(rows[place], w, load(rows[source], w))
            store(rows[source], w, displaced)
        sequence[places[place]], places[source] = source, places[place]
    strides = lane_numbers(places) * spread(rows.shape[1], places)
    for block in blocks:
        for w in range(rows.shape[1]):
            store(spare, VECTOR_WORDS * w, gather(block, strides + spread(w, places)))
        for w in range(0, len(spare), VECTOR_WORDS):
            store(block, w, load(spare, w))


@helper
def work_of_a_block(table: SpanTable) -> int:
    n_words = table.n_filled_words[0] + table.n_filled_words[1]
    return 10 + n_words * max(1, len(table.rough.digits)) // 2


@helper
def take_out(blocks: Blocks, span: int, out: Spans, place: int) -> None:
    """Copy one span out of its block."""
    for i in range(out.numbers.shape[1]):
        out.numbers[place, i] = blocks.numbers[span, i]
    block, lane, like = span // VECTOR_WORDS, span % VECTOR_WORDS, blocks.numbers
    strides = lane_numbers(like) * spread(VECTOR_WORDS, like)
    for kind in range(SURE, POSSIBLE + 1):
        for w in range(0, out.rows.shape[2], VECTOR_WORDS):
            places = strides + spread(VECTOR_WORDS * w + lane, like)
            store(out.rows[place, kind], w, gather(blocks.words[block, kind], places))


@helper
def bound_ands(
    table: SpanTable,
    staircase: Staircase,
    joined: Words,
    block: Words,
    at_best: tuple[int, int],
    loss_may_fall: bool,
    lanes: int,
    bounds: Integers,
) -> int:
    """Write the bounds of a join's AND with each span. Return the `lanes` that could matter.

    Each row that is read can only make the gain and loss worse than they are `at_best`. So on a
    tall table, few blocks are read to the end.
    """
    digits, units, _ = table.rough
    gains, losses = spread(at_best[GAIN], bounds), spread(at_best[LOSS], bounds)
    for first in range(0, max(table.n_filled_words), _WORDS_BETWEEN_TESTS):
        of_gain = _filled_words(table, 0, first, first + _WORDS_BETWEEN_TESTS)
        of_loss = _filled_words(table, 1, first, first + _WORDS_BETWEEN_TESTS)
        given_up = _sum_ands(table, digits, joined[POSSIBLE], block[POSSIBLE], -1, of_gain)
        gains -= given_up * spread(units[0], bounds)
        taken_on = _sum_ands(table, digits, joined[SURE], block[SURE], 0, of_loss)
        losses += taken_on * spread(units[1], bounds)
        least_losses = spread(0, bounds) if loss_may_fall else losses
        lanes &= lanes_that_could_matter(table, staircase, gains, least_losses)
        if lanes == 0:
            return 0
    store(bounds[0, GAIN], 0, gains)
    store(bounds[0, LOSS], 0, losses)
    return lanes


@helper
def bound_xors(
    table: SpanTable,
    staircase: Staircase,
    joined: Words,
    block: Words,
    are_decided: bool,
    lanes: int,
    bounds: Integers,
) -> tuple[int, int]:
    """The same for its XOR with each span, and for the inverse of that."""
    digits, units, left_out = table.rough  # at best, the rule gets all that is left out right
    gains = _sum_xors(table, digits, joined, block, 0, are_decided)
    losses = _sum_xors(table, digits, joined, block, 1, are_decided)
    of_gain, of_loss = spread(units[0], bounds), spread(units[1], bounds)
    plain = gains[POSSIBLE] * of_gain + spread(left_out[0], bounds), losses[SURE] * of_loss
    inverse = (
        spread(table.totals[0], bounds) - gains[SURE] * of_gain,
        spread(table.totals[1] - left_out[1], bounds) - losses[POSSIBLE] * of_loss,
    )
    return (
        lanes & _note_and_test(table, staircase, plain, bounds[0]),
        lanes & _note_and_test(table, staircase, inverse, bounds[1]),
    )


@helper
def _note_and_test(
    table: SpanTable, staircase: Staircase, best: tuple[Integers, Integers], bounds: Integers
) -> int:
    store(bounds[GAIN], 0, best[GAIN])
    store(bounds[LOSS], 0, best[LOSS])
    return lanes_that_could_matter(table, staircase, best[GAIN], best[LOSS])


@subroutine
def keep_by_size(
    table: SpanTable,
    staircase: Staircase,
    joined: Words,
    block: Words,
    is_xor: bool | None,
    settled_sizes: tuple[int, int],
    lanes: tuple[int, int],
    bounds: Integers,
) -> tuple[int, int]:
    """For a quantity, at the last pick: only then is a rule's size bounded from both sides."""
    digits, whole = table.size_digits, spread(table.total_size, bounds)
    least, most = spread(settled_sizes[0], bounds), spread(settled_sizes[1], bounds)
    for side in range(2):
        if is_xor is None:
            words = _filled_words(table, side, 0, joined.shape[1])
            least += _sum_ands(table, digits, joined[SURE], block[SURE], 0, words)
            most += _sum_ands(table, digits, joined[POSSIBLE], block[POSSIBLE], 0, words)
        else:
            sure, possible = _sum_xors(table, digits, joined, block, side, False)
            least, most = least + sure, most + possible
    return (
        _lanes_with_room(table, staircase, bounds[0], least, most, lanes[0]),
        _lanes_with_room(table, staircase, bounds[1], whole - most, whole - least, lanes[1]),
    )


@helper
def _lanes_with_room(
    table: SpanTable,
    staircase: Staircase,
    bounds: Integers,
    least_sizes: Integers,
    most_sizes: Integers,
    lanes: int,
) -> int:
    store(bounds[LEAST_SIZE], 0, least_sizes)
    store(bounds[MOST_SIZE], 0, most_sizes)
    for i in range(VECTOR_WORDS):
        if lanes >> i & 1:
            sizes = bounds[LEAST_SIZE, i], bounds[MOST_SIZE, i]
            room = room_of_quantity(table, staircase, bounds[GAIN, i], bounds[LOSS, i], sizes)
            lanes ^= (room < 0) << i
    return lanes


@helper
def lanes_that_could_matter(
    table: SpanTable, staircase: Staircase, most_gains: Integers, least_losses: Integers
) -> int:
    """`could_matter` for eight rules, as one bit for each."""
    true, false = most_gains, least_losses
    if table.join == AS_OR:
        true = spread(table.totals[1], table.chains) - least_losses
        false = spread(table.totals[0], table.chains) - most_gains
    return lanes_that_pass(staircase, true, false)


@helper
def _sum_ands(
    table: SpanTable, digits: Words, rows: Words, block: Words, flip: int, words: tuple[int, int]
) -> Integers:
    """By these digits, the sum over the rows of a set that are in each of eight; or with a `flip`
    of -1, that are not."""
    (start, stop), flips, total = words, spread(flip, rows), spread(0, table.chains)
    if len(digits) == 0:  # the search's innermost loop; a word beyond the last one is empty
        for w in range(start, stop, 2):
            total += popcount(_word(rows, w) & (load(block, VECTOR_WORDS * w) ^ flips))
            total += popcount(_word(rows, w + 1) & (load(block, VECTOR_WORDS * (w + 1)) ^ flips))
    for digit in range(len(digits) - 1, -1, -1):
        total += total
        for w in range(start, stop):
            among = _word(rows, w) & _word(digits[digit], w)
            total += popcount(among & (load(block, VECTOR_WORDS * w) ^ flips))
    return total


@helper
def _sum_xors(
    table: SpanTable, digits: Words, rows: Words, block: Words, side: int, are_decided: bool
) -> tuple[Integers, Integers]:
    """The same for the sure and the possible rows in the XOR of a span with each of eight."""
    start, stop = _filled_words(table, side, 0, rows.shape[1])
    least, most = spread(0, table.chains), spread(0, table.chains)
    if are_decided and len(digits) == 0:  # the innermost loop on a table of flags or codes
        for w in range(start, stop, 2):
            least += popcount(_word(rows[SURE], w) ^ load(block[SURE], VECTOR_WORDS * w))
            least += popcount(_word(rows[SURE], w + 1) ^ load(block[SURE], VECTOR_WORDS * (w + 1)))
        return least, least
    for digit in range(max(1, len(digits)) - 1, -1, -1):
        counted = digits[digit] if len(digits) else table.everyone
        least, most = least + least, most + most
        for w in range(start, stop):
            ours = _word(rows[SURE], w), _word(rows[POSSIBLE], w)
            theirs = load(block[SURE], VECTOR_WORDS * w), load(block[POSSIBLE], VECTOR_WORDS * w)
            sure, possible = xor_vectors(ours, theirs)
            least += popcount(sure & _word(counted, w))
            most += popcount(possible & _word(counted, w))
    return least, most


@helper
def _filled_words(table: SpanTable, side: int, first: int, stop: int) -> tuple[int, int]:
    """A range of the words of one class, cut off where its padding begins."""
    start = words_of(table, side)[0]
    return start + first, start + min(stop, table.n_filled_words[side])


@helper
def _word(rows: Words, w: int) -> Words:
    """One word of a set, in every lane."""
    return spread(rows[np.uint64(w)], rows)
