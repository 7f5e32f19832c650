"""The lower levels of `walk_spans`: the picked spans are halved until their rule is decided."""

from typing import NamedTuple

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper, subroutine
from .span_checklists import Ticks, settle_all_but
from .spans import (
    AS_OR,
    AS_XOR,
    CHAIN,
    FIRST,
    HAS_OPPOSITE,
    LOWER,
    SURE,
    UPPER,
    WIDTH,
    Spans,
    SpanTable,
    as_true_and_false,
    halve,
    join_vectors,
    load_rows,
    room_of_quantity,
    room_within,
    size_of,
    sizes_of_join,
    store_rows,
    undecided_in_both,
    weigh_both,
    weigh_join,
    work_to_weigh,
)
from .staircase import Staircase, add_known, room, room_by_size
from .turn import Turn

# A hit is one row of integers. From CONDITIONS on, it has a chain and a number for each condition.
# INVERTED says that one of an XOR's conditions is to be replaced by its opposite.
TRUE, FALSE, SIZE, INVERTED, CONDITIONS = range(5)


class Halves(NamedTuple):
    """The picked spans come first, and then two halves for each level below them."""

    spans: Spans
    bounds: Integers  # for each span: the least and the most of the rule's gain, loss and size
    rule: Integers  # for each level, the places of the rule's spans
    halved: Integers  # for each level, which of the rule's spans is halved
    others: Words  # the join of all the rule's spans but the halved one


@helper
def place_of_half(order: int, depth: int, child: int) -> int:
    """A half's index in `Halves.spans`. Children 0 and 2 are the lower half, and 1 the upper."""
    return order + 2 * (depth - order) + (child & 1)


@helper
def halve_widest(
    table: SpanTable,
    staircase: Staircase,
    join_of_none: Words,
    halves: Halves,
    ticks: Ticks | None,
    turn: Turn,
    hits: Integers,
    depth: int,
) -> tuple[int, int]:
    """Halve the widest span and return the range of children, or report a fully decided rule."""
    order, rule, spans, others = turn.max_order, halves.rule[depth], halves.spans, halves.others
    turn.work += 40 + (6 + (3 + table.at_least) * order) * work_to_weigh(table)
    _join_all_but(table, join_of_none, spans, rule, -1, ticks, others)
    widest = _widest(table, spans, rule, others)
    if widest < 0:
        _report(table, staircase, spans.numbers, rule, others[SURE], turn, hits)
        return 0, 0

    _join_all_but(table, join_of_none, spans, rule, widest, ticks, others)
    halves.halved[depth], lead_of_upper = widest, 0
    for half in range(LOWER, UPPER + 1):
        place = place_of_half(order, depth, half)
        halve(table, spans, rule[widest], half, place)
        bounds = halves.bounds[place]
        bounds[0], bounds[1] = weigh_join(table, others, spans.rows[place], 0)
        bounds[2], bounds[3] = weigh_join(table, others, spans.rows[place], 1)
        if table.total_size:
            bounds[4], bounds[5] = sizes_of_join(table, others, spans.rows[place])
        if ticks is not None:
            for i in range(len(bounds)):
                bounds[i] += ticks.settled[i]
        lead_of_upper = room_of_half(table, staircase, halves, depth, place) - lead_of_upper
    return (1, 3) if lead_of_upper > 0 else (0, 2)


@helper
def _join_all_but(
    table: SpanTable,
    join_of_none: Words,
    spans: Spans,
    rule: Integers,
    left_out: int,
    ticks: Ticks | None,
    out: Words,
) -> None:
    if ticks is not None:
        settle_all_but(table, ticks, spans.rows, rule, left_out, out)
        return
    for w in range(0, out.shape[1], VECTOR_WORDS):
        joined = load_rows(join_of_none, w)
        for i in range(len(rule)):
            if i != left_out:
                joined = join_vectors(table, joined, load_rows(spans.rows[rule[i]], w))
        store_rows(out, w, joined)


@helper
def _widest(table: SpanTable, spans: Spans, rule: Integers, joined: Words) -> int:
    """The span with most of the rule's undecided rows, or -1 if it has none."""
    widest, most = -1, 0
    for i in range(len(rule)):
        if spans.numbers[rule[i], WIDTH] > most:
            width = undecided_in_both(table, joined, spans.rows[rule[i]])
            widest, most = i if width > most else widest, max(width, most)
    return widest


@subroutine
def _report(
    table: SpanTable,
    staircase: Staircase,
    numbers: Integers,
    rule: Integers,
    rows: Words,
    turn: Turn,
    hits: Integers,
) -> None:
    gain, loss = weigh_both(table, rows, rows, 0), weigh_both(table, rows, rows, 1)
    size = size_of(table, rows) if table.total_size else 0
    size = table.total_size - size if table.join == AS_OR else size
    for inverted in range(1 + _can_invert(table, numbers, rule)):
        true, false = as_true_and_false(table, gain, loss)
        if _is_taken_in(staircase, true, false, size, table.total_size):
            hit = hits[turn.n_hits]
            hit[TRUE], hit[FALSE], hit[SIZE], hit[INVERTED] = true, false, size, inverted
            for i in range(len(rule)):
                hit[CONDITIONS + 2 * i] = numbers[rule[i], CHAIN]
                hit[CONDITIONS + 2 * i + 1] = numbers[rule[i], FIRST]
            turn.n_hits += 1
        gain, loss, size = table.totals[0] - gain, table.totals[1] - loss, table.total_size - size


@helper
def _is_taken_in(staircase: Staircase, true: int, false: int, size: int, total_size: int) -> bool:
    """Whether the rule passes. One for a class then rules out all that it dominates."""
    if total_size:
        return room_by_size(staircase.by_size, true - false, (size, size), total_size) >= 0
    passes = true + false >= staircase.least_flagged and room(staircase, true, false) >= 0
    if passes:
        add_known(staircase, true, false)
    return passes


@helper
def _can_invert(table: SpanTable, numbers: Integers, rule: Integers) -> bool:
    """Whether the rule is an XOR that can be inverted by swapping a condition for its opposite."""
    can_invert = False
    for i in range(len(rule) if table.join == AS_XOR else 0):
        can_invert |= table.chains[numbers[rule[i], CHAIN], HAS_OPPOSITE] != 0
    return can_invert


@helper
def room_of_half(
    table: SpanTable, staircase: Staircase, halves: Halves, depth: int, place: int
) -> int:
    bounds = halves.bounds[place]
    can_invert = _can_invert(table, halves.spans.numbers, halves.rule[depth])
    gains, losses, sizes = (bounds[0], bounds[1]), (bounds[2], bounds[3]), (bounds[4], bounds[5])
    if table.total_size:
        return room_of_quantity(table, staircase.by_size, gains, losses, sizes, can_invert)
    return room_within(table, staircase, gains, losses, can_invert)
