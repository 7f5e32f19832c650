"""The first levels of `walk_spans`: which of the starting spans may be picked next.

Whether a span passes a test is much like a coin toss, which a processor cannot predict. So the
loops here branch only on a test that nearly all fail. Otherwise they write every span to the list,
and move on only past those that pass.
"""

from typing import NamedTuple

from .bitsets import Integers, Words
from .jit import helper, subroutine
from .span_checklists import Ticks, settle_picks
from .span_xors import Blocks, list_for_xor
from .spans import (
    AS_XOR,
    CHAIN,
    FIRST,
    GROUP,
    LAST,
    POSSIBLE,
    SURE,
    Spans,
    SpanTable,
    could_matter,
    room_of_quantity,
    size_of,
    sizes_of_join,
    weigh_both,
    work_to_weigh,
)
from .staircase import Staircase
from .turn import Turn

# The fields of a candidate: its span, the best gain and loss if it joins the picks so far, and
# the most loss that it or any earlier candidate would remove.
SPAN, GAIN, LOSS, MOST_REMOVED = range(4)


class Picks(NamedTuple):
    """Row d is for the node that has picked d spans."""

    joined: Words  # the join of those spans; the caller sets row 0 to the empty join
    losses: Integers  # the least loss that this join covers
    candidates: Integers
    n_candidates: Integers
    n_passed: Integers  # how many of the candidates lie before the cursor


@helper
def list_candidates(
    table: SpanTable,
    spans: Spans,
    staircase: Staircase,
    picks: Picks,
    ticks: Ticks | None,
    blocks: Blocks | None,
    turn: Turn,
    depth: int,
    cursor: Integers,
) -> int:
    """List the spans that may be picked next, and return a number above all of theirs."""
    joined, out, numbers = picks.joined[depth], picks.candidates[depth], spans.numbers
    is_last = depth + 1 == turn.max_order
    n_offered, stop, group = len(numbers), len(numbers), -1
    if depth > 0:
        picked = cursor[depth - 1] - 1
        n_offered = picks.n_candidates[depth - 1]
        group = table.chains[numbers[picked, CHAIN], GROUP]
        # A span of several values may serve twice, as in `x != a AND x != b`.
        stop = picked + (numbers[picked, FIRST] < numbers[picked, LAST])

    if blocks is not None:  # decided when compiling, as is `ticks`
        so_far, on_offer = cursor[:depth], out[:stop, SPAN]
        n_listed = list_for_xor(table, spans, blocks, staircase, joined, so_far, is_last, on_offer)
        picks.n_candidates[depth], picks.n_passed[depth] = n_listed, 0
        n_seen = picks.n_passed[depth - 1] if depth > 0 else stop
        turn.work += 30 + 8 * n_seen + (2 * n_seen * is_last + 1) * work_to_weigh(table)
        return stop

    settled_gain = settled_loss = 0
    if ticks is not None:
        settled_gain, settled_loss = settle_picks(table, ticks, spans, cursor, joined, turn, depth)
    gain = settled_gain + weigh_both(table, joined[POSSIBLE], joined[POSSIBLE], 0)
    loss = picks.losses[depth] = weigh_both(table, joined[SURE], joined[SURE], 1)

    # A checklist's loss is a bound at every level, and an AND's only at the last.
    is_bound = is_last or ticks is not None
    n_listed = n_seen = 0
    most_before = table.totals[1]  # a span that left more loss one level up is hopeless here
    if depth > 0 and is_last and ticks is None:
        most_before = _most_loss(table, staircase, gain, loss) - loss + picks.losses[depth - 1]
    while n_seen < n_offered:
        span = picks.candidates[depth - 1, n_seen, SPAN] if depth > 0 else n_seen
        if span >= stop:
            break
        if depth > 0 and picks.candidates[depth - 1, n_seen, LOSS] > most_before:  # the usual case
            n_seen += 1
            continue
        passes = (group < 0) | (table.chains[numbers[span, CHAIN], GROUP] != group)
        least_loss = settled_loss
        if depth > 0 and is_bound:
            before = picks.candidates[depth - 1, n_seen]
            if ticks is None:  # it removes no more here than it did one level up
                least_loss = loss - (picks.losses[depth - 1] - before[LOSS])
            else:
                least_loss = max(least_loss, before[LOSS])
            passes &= could_matter(table, staircase, min(gain, before[GAIN]), least_loss)
        out[n_listed, SPAN], out[n_listed, LOSS] = span, least_loss
        n_listed += passes
        n_seen += 1

    n_weighed = n_listed
    n_listed = _keep_by_gain(table, spans, staircase, joined, out[:n_listed], settled_gain)
    n_listed = _keep_by_loss(
        table, spans, staircase, joined, out[:n_listed], settled_loss, is_bound
    )
    if is_last and table.total_size:
        n_listed = _keep_by_size(table, spans, staircase, joined, out[:n_listed], ticks)
    most_removed = 0
    for i in range(n_listed):
        if ticks is None:
            most_removed = max(most_removed, loss - out[i, LOSS])
        out[i, MOST_REMOVED] = most_removed

    picks.n_candidates[depth], picks.n_passed[depth] = n_listed, 0
    turn.work += 30 + 8 * n_seen + (n_weighed + 1) * work_to_weigh(table)
    return stop


@helper
def _most_loss(table: SpanTable, staircase: Staircase, gain: int, loss: int) -> int:
    """The largest loss, up to `loss`, at which a rule with this gain could matter; else -1."""
    low = -1
    while low < loss:
        middle = (low + loss + 1) >> 1
        if could_matter(table, staircase, gain, middle):
            low = middle
        else:
            loss = middle - 1
    return low


@subroutine
def _keep_by_gain(
    table: SpanTable,
    spans: Spans,
    staircase: Staircase,
    joined: Words,
    listed: Integers,
    settled: int,
) -> int:
    """Weigh each candidate's gain. Move those that could matter to the front, and count them."""
    n_kept = 0
    for i in range(len(listed)):
        span, least_loss = listed[i, SPAN], listed[i, LOSS]
        gain = settled + weigh_both(table, joined[POSSIBLE], spans.rows[span, POSSIBLE], 0)
        listed[n_kept, SPAN], listed[n_kept, GAIN] = span, gain
        n_kept += could_matter(table, staircase, gain, least_loss)
    return n_kept


@subroutine
def _keep_by_loss(
    table: SpanTable,
    spans: Spans,
    staircase: Staircase,
    joined: Words,
    listed: Integers,
    settled: int,
    is_bound: bool,
) -> int:
    n_kept = 0
    for i in range(len(listed)):
        span, gain = listed[i, SPAN], listed[i, GAIN]
        loss = settled + weigh_both(table, joined[SURE], spans.rows[span, SURE], 1)
        listed[n_kept, SPAN], listed[n_kept, GAIN], listed[n_kept, LOSS] = span, gain, loss
        n_kept += could_matter(table, staircase, gain, loss) if is_bound else True
    return n_kept


@subroutine
def _keep_by_size(
    table: SpanTable,
    spans: Spans,
    staircase: Staircase,
    joined: Words,
    listed: Integers,
    ticks: Ticks | None,
) -> int:
    """For a quantity, at the last pick: only then is a rule's size bounded from both sides."""
    n_kept = least_settled = most_settled = 0
    if ticks is not None:
        least_settled = size_of(table, ticks.ticked[table.at_least, SURE])
        most_settled = size_of(table, ticks.ticked[table.at_least, POSSIBLE])
    for i in range(len(listed)):
        span, gain, loss = listed[i, SPAN], listed[i, GAIN], listed[i, LOSS]
        least, most = sizes_of_join(table, joined, spans.rows[span])
        sizes = least_settled + least, most_settled + most
        room = room_of_quantity(table, staircase.by_size, (0, gain), (loss, loss), sizes, False)
        listed[n_kept, SPAN], listed[n_kept, GAIN], listed[n_kept, LOSS] = span, gain, loss
        n_kept += room >= 0
    return n_kept


@helper
def could_be_picked(
    table: SpanTable, staircase: Staircase, candidate: Integers, n_later_picks: int
) -> bool:
    """Whether the candidate could matter if each later pick removed the most loss that one can.
    From 16 picks on, that product could overflow, so all the loss counts as removed."""
    if table.join == AS_XOR:
        return True
    removed = n_later_picks * candidate[MOST_REMOVED] if n_later_picks < 16 else candidate[LOSS]
    return could_matter(table, staircase, candidate[GAIN], candidate[LOSS] - removed)
