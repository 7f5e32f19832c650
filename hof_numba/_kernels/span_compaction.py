"""Compaction: on a tall table, halving goes on in a copy of just the undecided rows.

A row that some spans decide is decided for all their halves, so its weight is *settled*. The other
rows lie scattered, a few in each word. Their order does not matter, so each word is rotated until
its rows fall on free bits of the copy. Every set is then copied with the same rotations.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper, subroutine
from .spans import (
    CHAIN,
    FIRST,
    LAST,
    LOWER,
    PLANES,
    POSSIBLE,
    SURE,
    UPPER,
    RoughWeights,
    Settled,
    Spans,
    SpanTable,
    digit_to_halve,
    load_rows,
    size_of,
    weigh,
    words_of,
)
from .turn import Turn
from .vectors import lane_max, load, popcount, rotated, spread, store


class Compaction(NamedTuple):
    """Scratch for one copy, and the plan by which its rows get there."""

    most_rows: int  # with more undecided rows, a copy costs more than it saves
    chains: Integers  # these and the next two are as in `SpanTable`
    everyone: Words
    planes: Words  # an equal share for each half of each span
    has_plane: NDArray[np.bool_]  # most rules are ruled out before they need their lowest digits
    digits: Words  # of the weights, and then of the sizes
    undecided: Words
    rotations: Integers  # for each word of the table
    ends: Integers  # vector i of the copy is made of the words from ends[i] to ends[i + 1]


@subroutine
def plan_compaction(
    table: SpanTable, joined: Words, copy: Compaction, turn: Turn
) -> tuple[int, int]:
    """Return where the words of each class end in the copy; or zeros if they do not fit."""
    n_words = first_loss_word = 0
    turn.work += 4 * len(table.everyone)
    for side in range(2):
        first_loss_word, (start, stop) = n_words, words_of(table, side)
        taken = spread(0, joined)  # the bits of the copy's last vector
        for w in range(start, stop, VECTOR_WORDS):
            sure, possible = load_rows(joined, w)
            undecided = sure ^ possible
            rotations = _lowest_bits(_free_rotations(undecided, taken, copy), copy)
            if w == start or lane_max(rotations) == 64:  # some word does not fit in this vector
                if n_words == len(copy.everyone):
                    return 0, 0
                n_words, taken = n_words + VECTOR_WORDS, spread(0, joined)
            taken = taken | rotated(undecided, rotations)
            store(copy.undecided, w, undecided)
            store(copy.rotations, w, rotations)
            store(copy.everyone, n_words - VECTOR_WORDS, taken)
            copy.ends[n_words // VECTOR_WORDS] = w + VECTOR_WORDS
    return first_loss_word, n_words


@helper
def _free_rotations(rows: Words, taken: Words, copy: Compaction) -> Words:
    """Bit r of a word promises that its rows, rotated by r, land on no taken bit."""
    clashes = spread(0, copy.undecided)
    for _ in range(lane_max(popcount(rows))):
        clashes = clashes | rotated(taken, spread(64, copy.ends) - _lowest_bits(rows, copy))
        rows = rows & (rows - spread(1, copy.undecided))
    return clashes ^ spread(-1, copy.undecided)


@helper
def _lowest_bits(words: Words, copy: Compaction) -> Integers:
    """The place of each word's lowest 1, or 64 if it has none."""
    less_one = words - spread(1, copy.undecided)
    return popcount(less_one ^ (less_one & words))


@subroutine
def _copy_set(copy: Compaction, rows: Words, out: Words, n_words: int, turn: Turn) -> None:
    for i in range(n_words // VECTOR_WORDS):
        vector = spread(0, out)
        for w in range(copy.ends[i], copy.ends[i + 1], VECTOR_WORDS):
            undecided = load(rows, w) & load(copy.undecided, w)
            vector = vector | rotated(undecided, load(copy.rotations, w))
        store(out, VECTOR_WORDS * i, vector)
    turn.work += len(rows) // 4


@subroutine
def compact(
    table: SpanTable,
    spans: Spans,
    rule: Integers,
    settled: tuple[Settled, Settled],
    copy: Compaction,
    class_ends: tuple[int, int],
    turn: Turn,
) -> SpanTable:
    """Carry out the plan, but for the planes. The rule moves to the last places of `spans`."""
    (first_loss_word, n_words), share = class_ends, len(copy.planes) // (2 * len(rule))
    for i in range(len(rule)):
        source, place = rule[i], len(spans.numbers) - 1 - i
        rule[i] = place
        for field in range(spans.numbers.shape[1]):
            spans.numbers[place, field] = spans.numbers[source, field]
        for kind in range(SURE, POSSIBLE + 1):
            _copy_set(copy, spans.rows[source, kind], spans.rows[place, kind], n_words, turn)
        for half in range(LOWER, UPPER + 1):
            copy.chains[spans.numbers[place, CHAIN], PLANES + half] = (2 * i + half) * share
    for plane in range(len(copy.planes)):
        copy.has_plane[plane] = False

    n_digits, (rough, units, left_out) = len(table.weight_digits), table.rough
    for i in range(len(copy.digits)):
        digit = table.weight_digits[i] if i < n_digits else table.size_digits[i - n_digits]
        _copy_set(copy, digit, copy.digits[i], n_words, turn)
    return SpanTable(
        table.join,
        table.at_least,
        copy.chains,
        copy.everyone[:n_words],
        copy.planes,
        copy.digits[:n_digits],
        first_loss_word,
        (first_loss_word, n_words - first_loss_word),
        table.units,
        table.totals,
        RoughWeights(copy.digits[n_digits - len(rough) : n_digits], units, left_out),
        copy.digits[n_digits:],
        table.total_size,
        settled,
    )


@helper
def copy_planes(
    table: SpanTable,
    compacted: SpanTable,
    numbers: Integers,
    rule: Integers,
    copy: Compaction,
    turn: Turn,
) -> None:
    """Add to the copy the planes by which the rule's spans would be halved next."""
    n_words = len(compacted.everyone)
    for place in rule:
        chain = numbers[place, CHAIN]
        digit = digit_to_halve(numbers[place, FIRST], numbers[place, LAST])
        for half in range(2 if digit >= 0 else 0):
            source = table.chains[chain, PLANES + half] + digit
            plane = copy.chains[chain, PLANES + half] + digit
            if not copy.has_plane[plane]:
                _copy_set(copy, table.planes[source], copy.planes[plane], n_words, turn)
                copy.has_plane[plane] = True


@helper
def settled_rows(table: SpanTable, joined: Words, inverted: int) -> tuple[Settled, Settled]:
    """`joined` has the rows of the rule, or if `inverted`, those of its inverse."""
    sure, possible = joined[SURE], joined[POSSIBLE]
    inside = Settled(weigh(table, sure, 0), weigh(table, sure, 1), size_of(table, sure))
    outside = Settled(
        table.totals[0] - weigh(table, possible, 0),
        table.totals[1] - weigh(table, possible, 1),
        table.total_size - size_of(table, possible),
    )
    return (outside, inside) if inverted else (inside, outside)
