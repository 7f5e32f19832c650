"""A bound on the rules of some spans, which looks one halving ahead in each span.

The plain bound counts every undecided row as right. But take such a row that only one span leaves
undecided, and call it *pivotal*. A half of that span may decide it, and get it wrong. The weight
that a half so gets wrong is its *harm*. No row is pivotal for two spans, so harms add up.

A *corner* is a choice of one half of each span. Every rule lies in some corner, and suffers all the
harms of that corner. So if no corner could matter, no span needs to be halved at all.
"""

from typing import NamedTuple

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper
from .span_blocks import lanes_that_could_matter
from .span_checklists import count_ticks
from .spans import (
    CHAIN,
    DECIDES_AS,
    FIRST,
    LAST,
    LOWER,
    PLANES,
    POSSIBLE,
    SURE,
    UPPER,
    Spans,
    SpanTable,
    add_up,
    digit_to_halve,
    load_rows,
    store_rows,
    words_of,
)
from .staircase import Staircase
from .vectors import lane_numbers, lane_sum, lanes_at_most, load, spread

# A set of corners has a bit for each. Binary digit i of a corner tells its half of span i.
# Only the first five spans take part, and these are the corners with the lower half of each.
WITH_LOWER = 0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF

STRETCH_WORDS = 256  # so many are weighed in every way while they are in the fastest cache


class Weighed(NamedTuple):
    """What `weigh_rule` writes."""

    joined: Words  # the rule's sure and possible rows
    pivotal: Words  # of one stretch: those that a false condition gets wrong, and a true one
    harms: Integers  # by span, half and class


@helper
def weigh_rule(
    table: SpanTable,
    spans: Spans,
    rule: Integers,
    inverted: int,
    ticks: Words | None,
    is_xor: bool | None,
    out: Weighed,
) -> tuple[int, int]:
    """Return the most gain and the least loss of the spans at the places `rule`."""
    gain = loss = 0
    for side in range(2):
        total, (first, last) = 0, words_of(table, side)
        for i in range(len(rule)):
            out.harms[i, LOWER, side] = out.harms[i, UPPER, side] = 0
        for start in range(first, last, STRETCH_WORDS):
            words = start, min(start + STRETCH_WORDS, last)
            total += _join(table, spans.rows, rule, inverted, ticks, is_xor, side, words, out)
            for i in range(len(rule)):
                _add_harms(table, spans, rule[i], is_xor, side, words, out.pivotal, out.harms[i])
        weight = total * table.units[side]
        gain, loss = (gain, weight) if side else (weight, loss)
    return gain, loss


@helper
def _join(
    table: SpanTable,
    rows: Words,
    rule: Integers,
    inverted: int,
    ticks: Words | None,
    is_xor: bool | None,
    side: int,
    words: tuple[int, int],
    out: Weighed,
) -> int:
    """Write the joined and the pivotal rows of one stretch, and weigh those flagged at best."""
    (start, stop), total = words, spread(0, table.chains)
    if ticks is not None:
        count_ticks(ticks, rows, rule, words)
    for w in range(start, stop, VECTOR_WORDS):
        sure, possible = load_rows(rows[rule[0]], w)
        in_some, in_several = sure ^ possible, spread(0, rows)  # the undecided rows, by their spans
        for i in range(1, len(rule)):
            span = load_rows(rows[rule[i]], w)
            undecided = span[SURE] ^ span[POSSIBLE]
            in_some, in_several = in_some | undecided, in_several | (in_some & undecided)
            sure = sure & span[SURE] if is_xor is None else sure ^ span[SURE]
            possible = possible & span[POSSIBLE]

        flagged_if_false = spread(0, rows)
        if ticks is not None:
            sure, possible = load_rows(ticks[len(rule), table.at_least], w - start)
        if is_xor is not None:
            flagged_if_false = sure ^ (load(table.everyone, w) & spread(-inverted, rows))
            possible = flagged_if_false | in_some
            sure = possible ^ in_some
        pivotal = (sure ^ possible) & (in_some ^ in_several)
        wrong_if_true = pivotal & (flagged_if_false ^ spread(-side, rows))
        store_rows(out.joined, w, (sure, possible))
        store_rows(out.pivotal, w - start, (pivotal ^ wrong_if_true, wrong_if_true))
        total += add_up(table, table.weight_digits, sure if side else possible, w)
    return lane_sum(total)


@helper
def _add_harms(
    table: SpanTable,
    spans: Spans,
    place: int,
    is_xor: bool | None,
    side: int,
    words: tuple[int, int],
    pivotal: Words,
    harms: Integers,
) -> None:
    """Add what each half of one span does in one stretch."""
    numbers, rows, (start, stop) = spans.numbers[place], spans.rows[place], words
    chain, digit = table.chains[numbers[CHAIN]], digit_to_halve(numbers[FIRST], numbers[LAST])
    for half in range(2 if digit >= 0 else 0):
        as_true = chain[DECIDES_AS + half]
        if is_xor is None and as_true != side:  # only in an XOR can a true one clear a flag
            continue
        plane, total = table.planes[chain[PLANES + half] + digit], spread(0, harms)
        for w in range(start, stop, VECTOR_WORDS):
            sure, possible = load_rows(rows, w)
            decided = (sure ^ possible) & (load(plane, w) ^ spread(-half, plane))
            wrong = decided & load(pivotal[as_true], w - start)
            total += add_up(table, table.rough.digits, wrong, w)
        harms[half, side] += lane_sum(total) * table.rough.units[side]


@helper
def corners_that_could_matter(
    table: SpanTable, staircase: Staircase, harms: Integers, gain: int, loss: int, room: int
) -> int:
    """Each lane is one corner. For a quantity, `room` is how much net may be given up."""
    corners, one, n_spans = 0, spread(1, harms), min(len(harms), len(WITH_LOWER))
    for first in range(0, 1 << n_spans, VECTOR_WORDS):
        digits = lane_numbers(harms) + spread(first, harms)
        given_up, added = spread(0, harms), spread(0, harms)
        for i in range(n_spans):
            is_lower, digits = (digits & one) - one, digits >> one
            given_up += _harm_in_each_lane(harms[i], is_lower, 0)
            added += _harm_in_each_lane(harms[i], is_lower, 1)
        if table.total_size:
            corners |= lanes_at_most(given_up + added, spread(room, harms)) << first
        else:
            gains, losses = spread(gain, harms) - given_up, spread(loss, harms) + added
            corners |= lanes_that_could_matter(table, staircase, gains, losses) << first
    return corners


@helper
def _harm_in_each_lane(harms: Integers, is_lower: Integers, side: int) -> Integers:
    lower, upper = spread(harms[LOWER, side], harms), spread(harms[UPPER, side], harms)
    return upper ^ (is_lower & (lower ^ upper))
