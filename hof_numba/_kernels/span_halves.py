"""The lower levels of `walk_spans`: the picked spans are halved until their rule is decided.

Child 4 i + j of such a level is a half of span i: the upper for j = 1, the lower for j = 0 or 2. So
a range of children can have either half first.
"""

from typing import NamedTuple

from .bitsets import Integers, Words
from .jit import helper, subroutine
from .span_compaction import Compaction, compact, copy_planes, plan_compaction, settled_rows
from .span_corners import WITH_LOWER, Weighed, corners_that_could_matter, weigh_rule
from .spans import (
    AS_OR,
    CHAIN,
    FIRST,
    HAS_OPPOSITE,
    LOWER,
    POSSIBLE,
    SURE,
    UPPER,
    Settled,
    Spans,
    SpanTable,
    as_true_and_false,
    halve,
    room_of_quantity,
    size_of,
    undecided_in_both,
    weigh,
    work_to_weigh,
)
from .staircase import Staircase, add_known, room
from .turn import Turn

# A hit is one row of integers. From CONDITIONS on, it has a chain and a number for each condition.
# INVERTED says that one of an XOR's conditions is to be replaced by its opposite.
TRUE, FALSE, SIZE, INVERTED, CONDITIONS = range(5)
BOTH_FORMS = 0b11  # see `Halves.forms`


class Halves(NamedTuple):
    spans: Spans  # for each level, the span that it picked or the half that it took
    rule: Integers  # for each level, the places of the rule's spans
    forms: Integers  # for each level, a bit if the rule could matter, and one if its inverse could
    weighed: Weighed


@helper
def choose_halves(
    table: SpanTable,
    staircase: Staircase,
    halves: Halves,
    ticks: Words | None,
    is_xor: bool | None,
    is_quantity: bool | None,
    turn: Turn,
    hits: Integers,
    depth: int,
) -> tuple[int, int]:
    """Return the range of children that could matter, or report a rule that is fully decided."""
    rule, spans, (joined, _, harms) = halves.rule[depth], halves.spans, halves.weighed
    corners = forms = lead_of_upper = 0
    halved = -1
    for inverted in range(1 + _can_invert(table, spans.numbers, rule, is_xor)):
        if not halves.forms[depth] >> inverted & 1:
            continue
        turn.work += 80 + (8 + (2 + table.at_least) * len(rule)) * work_to_weigh(table)
        gain, loss = weigh_rule(table, spans, rule, inverted, ticks, is_xor, halves.weighed)
        settled = table.settled[inverted]
        gain, loss, size = gain + settled.gain, loss + settled.loss, 0
        if is_quantity is None:
            its_room = _room_of_class(table, staircase, joined, settled, gain, loss)
        else:
            size = settled.size + size_of(table, joined[SURE])
            most_size = settled.size + size_of(table, joined[POSSIBLE])
            its_room = room_of_quantity(table, staircase, gain, loss, (size, most_size))
        if its_room < 0:
            continue
        its_corners = corners_that_could_matter(table, staircase, harms, gain, loss, its_room)
        if its_corners == 0:
            continue
        halved = _to_halve(table, spans, rule, joined, harms)
        if halved < 0:
            _report(table, staircase, spans, rule, (gain, loss, size, inverted), turn, hits)
            continue
        corners, forms = corners | its_corners, forms | 1 << inverted
        lead_of_upper = _lead_of_upper(table, staircase, harms[halved], gain, loss)
    if corners == 0:
        return 0, 0

    halves.forms[depth + 1], n_children, is_upper_first = forms, 2, lead_of_upper > 0
    if halved < len(WITH_LOWER):
        with_lower = corners & WITH_LOWER[halved]
        if with_lower == 0 or with_lower == corners:
            n_children, is_upper_first = 1, with_lower == 0
    return 4 * halved + is_upper_first, 4 * halved + is_upper_first + n_children


@helper
def compact_if_it_pays(
    table: SpanTable, halves: Halves, copy: Compaction, is_xor: bool | None, turn: Turn, depth: int
) -> SpanTable:
    """The table in which to halve the rule that `choose_halves` has just weighed."""
    rule, spans, joined = halves.rule[depth], halves.spans, halves.weighed.joined
    if undecided_in_both(table, joined, joined) > copy.most_rows:
        return table
    class_ends = plan_compaction(table, joined, copy, turn)
    if class_ends[1] == 0:
        return table
    # If both forms were weighed, the inverse was the last.
    inverted = halves.forms[depth] >> 1 & _can_invert(table, spans.numbers, rule, is_xor)
    settled = settled_rows(table, joined, inverted)
    compacted = compact(table, spans, rule, settled, copy, class_ends, turn)
    copy_planes(table, compacted, spans.numbers, rule, copy, turn)
    return compacted


@helper
def enter_half(table: SpanTable, halves: Halves, depth: int, child: int) -> None:
    rule, halved = halves.rule, child >> 2
    for i in range(rule.shape[1]):
        rule[depth + 1, i] = rule[depth, i]
    rule[depth + 1, halved] = depth
    halve(table, halves.spans, rule[depth, halved], child & 1, depth)


@helper
def _room_of_class(
    table: SpanTable, staircase: Staircase, joined: Words, settled: Settled, gain: int, loss: int
) -> int:
    if staircase.least_flagged:
        if table.join == AS_OR:
            unflagged = settled.gain + weigh(table, joined[SURE], 0) + loss
            most_flagged = table.totals[0] + table.totals[1] - unflagged
        else:
            most_flagged = gain + settled.loss + weigh(table, joined[POSSIBLE], 1)
        if most_flagged < staircase.least_flagged:
            return -1
    true, false = as_true_and_false(table, gain, loss)
    return room(staircase, true, false)


@helper
def _to_halve(
    table: SpanTable, spans: Spans, rule: Integers, joined: Words, harms: Integers
) -> int:
    """The span of most harm, or else of most undecided rows. It is -1 if the rule has none."""
    chosen, most = -1, 0
    for i in range(len(rule)):
        harm = harms[i, LOWER, 0] + harms[i, LOWER, 1] + harms[i, UPPER, 0] + harms[i, UPPER, 1]
        chosen, most = i if harm > most else chosen, max(harm, most)
    for i in range(len(rule) if chosen < 0 else 0):
        width = undecided_in_both(table, joined, spans.rows[rule[i]])
        chosen, most = i if width > most else chosen, max(width, most)
    return chosen


@helper
def _lead_of_upper(
    table: SpanTable, staircase: Staircase, harms: Integers, gain: int, loss: int
) -> int:
    """By how much the upper half leaves more room than the lower."""
    lead = 0
    for half in range(LOWER, UPPER + 1):
        true, false = as_true_and_false(table, gain - harms[half, 0], loss + harms[half, 1])
        lead = room(staircase, true, false) - lead
    return lead


@subroutine
def _report(
    table: SpanTable,
    staircase: Staircase,
    spans: Spans,
    rule: Integers,
    found: tuple[int, int, int, int],
    turn: Turn,
    hits: Integers,
) -> None:
    """A rule for a class also rules out all that it dominates."""
    (gain, loss, size, inverted), hit = found, hits[turn.n_hits]
    true, false = as_true_and_false(table, gain, loss)
    if table.total_size:
        size = table.total_size - size if table.join == AS_OR else size
    else:
        add_known(staircase, true, false)
    hit[TRUE], hit[FALSE], hit[SIZE], hit[INVERTED] = true, false, size, inverted
    for i in range(len(rule)):
        hit[CONDITIONS + 2 * i] = spans.numbers[rule[i], CHAIN]
        hit[CONDITIONS + 2 * i + 1] = spans.numbers[rule[i], FIRST]
    turn.n_hits += 1


@helper
def _can_invert(table: SpanTable, numbers: Integers, rule: Integers, is_xor: bool | None) -> bool:
    """Whether the rule is an XOR that can be inverted by swapping a condition for its opposite."""
    can_invert = False
    if is_xor is not None:
        for i in range(len(rule)):
            can_invert |= table.chains[numbers[rule[i], CHAIN], HAS_OPPOSITE] != 0
    return can_invert
