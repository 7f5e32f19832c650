"""Branch and bound over every cut, for rules of one order. See `spans` for the words.

The tree has two parts. Its first `order` levels each *pick* one of the spans that the search starts
with. Every level below them *halves* one of the picked spans.
"""

from typing import NamedTuple

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper, kernel
from .span_checklists import count_ticks, weigh_settled, write_pivotal
from .spans import (
    AS_CHECKLIST,
    AS_OR,
    AS_XOR,
    CHAIN,
    FIRST,
    GROUP,
    HAS_OPPOSITE,
    LAST,
    LOWER,
    POSSIBLE,
    SURE,
    UPPER,
    Spans,
    SpanTable,
    as_true_and_false,
    copy_rows,
    copy_span,
    could_matter,
    halve,
    join,
    undecided_in_both,
    weigh_both,
    weigh_join,
)
from .staircase import Staircase, add_known, room
from .turn import Turn

# A hit is one row of integers. From CONDITIONS on, it has a chain and a number for each condition.
# INVERTED says that one of an XOR's conditions is to be replaced by its opposite.
TRUE, FALSE, INVERTED, CONDITIONS = range(4)

# What is noted of a span that may still be picked: what the picks so far and it would cover at
# best, and the most loss that it or any candidate before it would remove.
SPAN, GAIN, LOSS, MOST_REMOVED = range(4)


class Path(NamedTuple):
    """Where the walk stands. All the rest is worked out from it at the start of a turn."""

    cursor: Integers
    stop: Integers


class Picks(NamedTuple):
    """Row d is for the node that has picked d spans."""

    joined: Words  # of those spans; the caller sets the first to the join of none
    losses: Integers  # the least that this join covers
    candidates: Integers
    n_candidates: Integers
    n_passed: Integers  # how many of the candidates lie before the cursor


class Halves(NamedTuple):
    """The picked spans come first, and then two halves for each level below them."""

    spans: Spans
    bounds: Integers  # for each of those: the rule's least and most gain, and least and most loss
    rule: Integers  # for each level, the places of the rule's spans
    halved: Integers  # for each level, which of them it halves
    others: Words  # the join of all but that one
    ticked: Words  # see `count_ticks`
    settled: Integers  # by class, the weights of the sure and possible rows; 0 but in a checklist


@kernel
def walk_spans(
    table: SpanTable,
    spans: Spans,
    staircase: Staircase,
    path: Path,
    picks: Picks,
    halves: Halves,
    turn: Turn,
    hits: Integers,
) -> None:
    """Branch and bound over spans of cuts.

    `could_matter` counts as right every row that the spans leave undecided::

        def pick(chosen, candidates):
            if len(chosen) == order:
                return narrow(chosen)
            candidates = [span for span in candidates if could_matter(chosen + [span])]
            for i, span in enumerate(candidates):
                pick(chosen + [span], candidates[:i])

        def narrow(rule):
            if not could_matter(rule):
                return
            if not undecided_rows(rule):
                return report([span.first for span in rule])
            for half in halves(widest(rule)):
                narrow(rule with that half in the place of the widest)
    """
    order, depth, cursor, stop = turn.max_order, 0, path.cursor, path.stop
    resumes_at = turn.depth
    while depth >= 0:
        is_resuming = resumes_at >= 0
        if depth < order:
            first = 0
            last = _list_candidates(table, spans, staircase, path, picks, halves, turn, depth)
        else:
            first, last = _halve_widest(table, staircase, picks, halves, turn, hits, depth)
        if not is_resuming:
            cursor[depth], stop[depth] = first, last
        if depth == resumes_at:
            resumes_at, turn.work = -1, 0
        if resumes_at < 0:
            depth = _next_child(table, staircase, path, picks, halves, turn, hits, depth)
            if depth < 0 or not _goes_on(turn, hits):
                break
        _enter_child(table, spans, path, picks, halves, turn, depth)
        depth += 1
    turn.depth = depth


@helper
def _goes_on(turn: Turn, hits: Integers) -> bool:
    """One rule can give two hits: an XOR and its inverse."""
    return turn.work < turn.budget and turn.n_hits + 2 <= len(hits)


@helper
def _next_child(
    table: SpanTable,
    staircase: Staircase,
    path: Path,
    picks: Picks,
    halves: Halves,
    turn: Turn,
    hits: Integers,
    depth: int,
) -> int:
    """Move a cursor just past the next child that could matter, and return its level.

    If the turn is over, move no further than to the level that still has children.
    """
    order, cursor, stop = turn.max_order, path.cursor, path.stop
    while depth >= 0:
        if cursor[depth] >= stop[depth]:
            depth -= 1
        elif not _goes_on(turn, hits):
            break
        elif depth >= order:
            cursor[depth] += 1
            bounds = halves.bounds[_place_of_half(order, depth, cursor[depth] - 1)]
            if _room_of_rule(table, staircase, halves, depth, bounds) >= 0:
                break
        elif picks.n_passed[depth] == picks.n_candidates[depth]:
            cursor[depth] = stop[depth]
        else:
            candidate = picks.candidates[depth, picks.n_passed[depth]]
            picks.n_passed[depth] += 1
            if cursor[depth] <= candidate[SPAN] < stop[depth]:
                cursor[depth] = candidate[SPAN] + 1
                least_loss = candidate[LOSS] - _removed_by(order - depth - 1, candidate)
                if table.join == AS_XOR or could_matter(
                    table, staircase, candidate[GAIN], least_loss
                ):
                    break
    return depth


@helper
def _removed_by(n_picks: int, candidate: Integers) -> int:
    """A union removes no more than its parts together. A larger product could overflow."""
    return n_picks * candidate[MOST_REMOVED] if n_picks < 16 else candidate[LOSS]


@helper
def _place_of_half(order: int, depth: int, child: int) -> int:
    """Children 0 and 1 are the lower half and the upper. With 1 and 2, the upper comes first."""
    return order + 2 * (depth - order) + (child & 1)


@helper
def _enter_child(
    table: SpanTable, spans: Spans, path: Path, picks: Picks, halves: Halves, turn: Turn, depth: int
) -> None:
    order, child, rule = turn.max_order, path.cursor[depth] - 1, halves.rule
    if depth >= order:
        for i in range(order):
            rule[depth + 1, i] = rule[depth, i]
        rule[depth + 1, halves.halved[depth]] = _place_of_half(order, depth, child)
        return
    copy_span(halves.spans, depth, spans, child)
    rule[order, depth] = depth
    if depth + 1 < order and table.join != AS_CHECKLIST:
        join(table, picks.joined[depth + 1], picks.joined[depth], spans.rows[child])
    turn.work += 20 + spans.rows.shape[2] // 2


@helper
def _list_candidates(
    table: SpanTable,
    spans: Spans,
    staircase: Staircase,
    path: Path,
    picks: Picks,
    halves: Halves,
    turn: Turn,
    depth: int,
) -> int:
    """List the spans that may be picked next, and return a number above all of theirs."""
    joined, out, numbers = picks.joined[depth], picks.candidates[depth], spans.numbers
    is_last, is_xor = depth + 1 == turn.max_order, table.join == AS_XOR
    is_checklist, settled_gain, settled_loss = table.join == AS_CHECKLIST, 0, 0
    if is_checklist:
        joined = halves.others
        settled_gain, settled_loss = _settle_picks(table, halves, turn, depth)
    gain = settled_gain + weigh_both(table, joined[POSSIBLE], joined[POSSIBLE], 0)
    loss = picks.losses[depth] = weigh_both(table, joined[SURE], joined[SURE], 1)

    n_offered, stop, group = len(numbers), len(numbers), -1
    if depth > 0:
        picked = path.cursor[depth - 1] - 1
        n_offered, group = (
            picks.n_candidates[depth - 1],
            table.chains[numbers[picked, CHAIN], GROUP],
        )
        # A span of several values may serve twice, as in `x != a AND x != b`.
        stop = picked + (numbers[picked, FIRST] < numbers[picked, LAST])

    n_listed = n_weighed = most_removed = 0
    for i in range(n_offered):
        span = picks.candidates[depth - 1, i, SPAN] if depth > 0 else i
        if span >= stop:
            break
        turn.work += 8
        if group >= 0 and table.chains[numbers[span, CHAIN], GROUP] == group:
            continue
        rows, its_gain, its_loss = spans.rows[span], 0, 0
        if is_xor and is_last:
            n_weighed += 2
            gains, losses = weigh_join(table, joined, rows, 0), weigh_join(table, joined, rows, 1)
            if max(_rooms(table, staircase, gains, losses, True)) < 0:
                continue
        elif not is_xor:
            least_loss, is_bound = settled_loss, is_last or is_checklist
            if depth > 0 and is_bound:
                before = picks.candidates[depth - 1, i]
                if is_checklist:
                    least_loss = max(least_loss, before[LOSS])
                else:  # it removes no more here than it did one level up
                    least_loss = loss - (picks.losses[depth - 1] - before[LOSS])
                if not could_matter(table, staircase, min(gain, before[GAIN]), least_loss):
                    continue
            n_weighed += 1
            its_gain = settled_gain + weigh_both(table, joined[POSSIBLE], rows[POSSIBLE], 0)
            if not could_matter(table, staircase, its_gain, least_loss):
                continue
            its_loss = settled_loss + weigh_both(table, joined[SURE], rows[SURE], 1)
            if is_bound and not could_matter(table, staircase, its_gain, its_loss):
                continue
            most_removed = 0 if is_checklist else max(most_removed, loss - its_loss)
        out[n_listed, SPAN], out[n_listed, GAIN], out[n_listed, LOSS] = span, its_gain, its_loss
        out[n_listed, MOST_REMOVED] = most_removed
        n_listed += 1

    picks.n_candidates[depth], picks.n_passed[depth] = n_listed, 0
    turn.work += 30 + (n_weighed + 1) * _work_to_weigh(table)
    return stop


@helper
def _settle_picks(table: SpanTable, halves: Halves, turn: Turn, depth: int) -> tuple[int, int]:
    """A checklist's settled gain and loss before its next pick. Leaves its pivotal rows.

    At best, the picks after that one tick every row of the gain class, and no other.
    """
    order, m, ticked = turn.max_order, table.at_least, halves.ticked
    needed = max(0, m - (order - depth - 1))
    count_ticks(table, ticked, halves.spans.rows, halves.rule[order, :depth], -1)
    write_pivotal(halves.others, ticked, POSSIBLE, needed)
    write_pivotal(halves.others, ticked, SURE, m)
    turn.work += (2 + m * depth) * _work_to_weigh(table)
    gain = weigh_settled(table, ticked, POSSIBLE, needed, 0)
    return gain, weigh_settled(table, ticked, SURE, m, 1)


@helper
def _work_to_weigh(table: SpanTable) -> int:
    return 8 + table.planes.shape[1] // VECTOR_WORDS * max(1, len(table.weight_digits))


@helper
def _halve_widest(
    table: SpanTable,
    staircase: Staircase,
    picks: Picks,
    halves: Halves,
    turn: Turn,
    hits: Integers,
    depth: int,
) -> tuple[int, int]:
    """Bound both halves, and return the range of children. Report a rule that is decided."""
    order, rule, spans, others = turn.max_order, halves.rule[depth], halves.spans, halves.others
    numbers, widest = spans.numbers, _widest(table, picks, halves, rule)
    turn.work += 40 + (6 + (3 + table.at_least) * order) * _work_to_weigh(table)
    if widest < 0:
        gain = weigh_both(table, others[SURE], others[SURE], 0)
        loss = weigh_both(table, others[SURE], others[SURE], 1)
        for inverted in range(1 + _can_invert(table, halves, depth)):
            true, false = as_true_and_false(table, gain, loss)
            if true + false >= staircase.least_flagged and room(staircase, true, false) >= 0:
                add_known(staircase, true, false)
                _write_hit(hits[turn.n_hits], true, false, inverted, numbers, rule)
                turn.n_hits += 1
            gain, loss = table.totals[0] - gain, table.totals[1] - loss
        return 0, 0

    _join_all_but(table, picks, halves, rule, widest)
    halves.halved[depth], lead_of_upper = widest, 0
    for half in (LOWER, UPPER):
        place = _place_of_half(order, depth, half)
        halve(table, spans, rule[widest], half, place)
        bounds = halves.bounds[place]
        for side in range(2):
            least, most = weigh_join(table, others, spans.rows[place], side)
            bounds[2 * side] = halves.settled[side, SURE] + least
            bounds[2 * side + 1] = halves.settled[side, POSSIBLE] + most
        lead_of_upper = _room_of_rule(table, staircase, halves, depth, bounds) - lead_of_upper
    return (1, 3) if lead_of_upper > 0 else (0, 2)


@helper
def _join_all_but(
    table: SpanTable, picks: Picks, halves: Halves, rule: Integers, left_out: int
) -> None:
    """Of a checklist with one left out, this gives the pivotal rows, and weighs the settled."""
    if table.join == AS_CHECKLIST:
        ticked, m = halves.ticked, table.at_least
        count_ticks(table, ticked, halves.spans.rows, rule, left_out)
        if left_out < 0:
            copy_rows(halves.others, ticked[m])
        else:
            for kind in (SURE, POSSIBLE):
                write_pivotal(halves.others, ticked, kind, m)
                for side in range(2):
                    halves.settled[side, kind] = weigh_settled(table, ticked, kind, m, side)
        return
    joined = picks.joined[0]
    for i in range(len(rule)):
        if i != left_out:
            join(table, halves.others, joined, halves.spans.rows[rule[i]])
            joined = halves.others
    if len(rule) == 1 and left_out == 0:
        copy_rows(halves.others, joined)


@helper
def _widest(table: SpanTable, picks: Picks, halves: Halves, rule: Integers) -> int:
    """The span with most of the rule's undecided rows, or -1 if it has none. Leaves their join."""
    _join_all_but(table, picks, halves, rule, -1)
    widest, most = -1, 0
    for i in range(len(rule)):
        width = undecided_in_both(table, halves.others, halves.spans.rows[rule[i]])
        if width > most:
            widest, most = i, width
    return widest


@helper
def _write_hit(
    hit: Integers, true: int, false: int, inverted: int, numbers: Integers, rule: Integers
) -> None:
    hit[TRUE], hit[FALSE], hit[INVERTED] = true, false, inverted
    for i in range(len(rule)):
        hit[CONDITIONS + 2 * i] = numbers[rule[i], CHAIN]
        hit[CONDITIONS + 2 * i + 1] = numbers[rule[i], FIRST]


@helper
def _can_invert(table: SpanTable, halves: Halves, depth: int) -> bool:
    """To replace one condition of an XOR by its opposite inverts it, so one walk does for both."""
    can_invert = False
    for i in range(halves.rule.shape[1] if table.join == AS_XOR else 0):
        chain = halves.spans.numbers[halves.rule[depth, i], CHAIN]
        can_invert |= table.chains[chain, HAS_OPPOSITE] != 0
    return can_invert


@helper
def _room_of_rule(
    table: SpanTable, staircase: Staircase, halves: Halves, depth: int, bounds: Integers
) -> int:
    gains, losses = (bounds[0], bounds[1]), (bounds[2], bounds[3])
    return max(_rooms(table, staircase, gains, losses, _can_invert(table, halves, depth)))


@helper
def _rooms(
    table: SpanTable,
    staircase: Staircase,
    gains: tuple[int, int],
    losses: tuple[int, int],
    with_inverse: bool,
) -> tuple[int, int]:
    """The room of a rule whose gain and loss lie within these bounds, and that of its inverse."""
    total = table.totals[0] + table.totals[1]
    most_inside, most_outside = gains[1] + losses[1], total - gains[0] - losses[0]
    plain = inverse = -1
    if (most_outside if table.join == AS_OR else most_inside) >= staircase.least_flagged:
        most_true, least_false = as_true_and_false(table, gains[1], losses[0])
        plain = room(staircase, most_true, least_false)
    if with_inverse and most_outside >= staircase.least_flagged:
        inverse = room(staircase, table.totals[0] - gains[0], table.totals[1] - losses[1])
    return plain, inverse
