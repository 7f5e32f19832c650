"""Branch and bound over every cut, for rules of one order. See `spans` for the words.

The tree has two parts. Its first `order` levels each *pick* one of the spans that the search starts
with; see `span_picks`. Every level below them *halves* one of the picked spans; see `span_halves`.
"""

from typing import NamedTuple

from .bitsets import Integers
from .jit import helper, kernel
from .span_checklists import Ticks
from .span_halves import Halves, halve_widest, place_of_half, room_of_half
from .span_picks import SPAN, Picks, could_be_picked, list_candidates
from .span_xors import Blocks
from .spans import AS_CHECKLIST, Spans, SpanTable, copy_span, join
from .staircase import Staircase
from .turn import Turn


class Path(NamedTuple):
    """The walk's position. All other state is rebuilt from it at the start of a turn."""

    cursor: Integers
    stop: Integers
    ranges: Integers  # for each pick, the first span that it may be, and the one after the last


@kernel
def walk_spans(
    table: SpanTable,
    spans: Spans,
    staircase: Staircase,
    path: Path,
    picks: Picks,
    halves: Halves,
    ticks: Ticks | None,
    blocks: Blocks | None,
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
                if span in ranges[len(chosen)]:
                    pick(chosen + [span], candidates[:i])

        def narrow(rule):
            if not could_matter(rule):
                return
            if not undecided_rows(rule):
                return report([span.first for span in rule])
            for half in halves(widest(rule)):
                narrow(rule with that half in the place of the widest)

    Only a checklist has `ticks`, and only an XOR `blocks`. With None, Numba leaves out their code.
    """
    order, depth, cursor, stop = turn.max_order, 0, path.cursor, path.stop
    resumes_at = turn.depth
    while depth >= 0:
        is_resuming = resumes_at >= 0
        if depth < order:
            last = list_candidates(
                table, spans, staircase, picks, ticks, blocks, turn, depth, cursor
            )
            first, last = path.ranges[depth, 0], min(last, path.ranges[depth, 1])
        else:
            first, last = halve_widest(
                table, staircase, picks.joined[0], halves, ticks, turn, hits, depth
            )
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
    """Whether the turn has work left, and room for two hits: an XOR and its inverse."""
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
            place = place_of_half(order, depth, cursor[depth] - 1)
            if room_of_half(table, staircase, halves, depth, place) >= 0:
                break
        elif picks.n_passed[depth] == picks.n_candidates[depth]:
            cursor[depth] = stop[depth]
        else:
            candidate = picks.candidates[depth, picks.n_passed[depth]]
            picks.n_passed[depth] += 1
            if cursor[depth] <= candidate[SPAN] < stop[depth]:
                cursor[depth] = candidate[SPAN] + 1
                if could_be_picked(table, staircase, candidate, order - depth - 1):
                    break
    return depth


@helper
def _enter_child(
    table: SpanTable, spans: Spans, path: Path, picks: Picks, halves: Halves, turn: Turn, depth: int
) -> None:
    order, child, rule = turn.max_order, path.cursor[depth] - 1, halves.rule
    if depth >= order:
        for i in range(order):
            rule[depth + 1, i] = rule[depth, i]
        rule[depth + 1, halves.halved[depth]] = place_of_half(order, depth, child)
        return
    copy_span(halves.spans, depth, spans, child)
    rule[order, depth] = depth
    if depth + 1 < order and table.join != AS_CHECKLIST:
        join(table, picks.joined[depth + 1], picks.joined[depth], spans.rows[child])
    turn.work += 20 + spans.rows.shape[2] // 2
