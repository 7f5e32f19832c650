"""Branch and bound over every cut, for rules of one order. See `spans` for the words.

The tree has two parts. Its first `order` levels each *pick* one of the spans that the search starts
with; see `span_picks`. Every level below them *halves* one of the picked spans; see `span_halves`.
Their bounds are in `span_blocks` and `span_corners`. On a tall table, the lowest levels read only
the rows that are still undecided; see `span_compaction`.
"""

from typing import NamedTuple

from .bitsets import Integers, Words
from .jit import helper, kernel
from .span_blocks import Blocks, take_out
from .span_compaction import Compaction, copy_planes
from .span_halves import Halves, choose_halves, compact_if_it_pays, enter_half
from .span_picks import FORMS, SPAN, Picks, list_candidates
from .spans import AS_CHECKLIST, FIRST, LAST, SpanTable, join
from .staircase import Staircase
from .turn import Turn


class Path(NamedTuple):
    """The walk's position. All other state is rebuilt from it at the start of a turn."""

    cursor: Integers
    stop: Integers
    n_given: int  # the first picks may be given, in any order; later ones may then be any span
    ranges: Integers  # for each pick, the first span that it may be, and the one after the last


@kernel
def walk_spans(
    table: SpanTable,
    blocks: Blocks,
    staircase: Staircase,
    path: Path,
    picks: Picks,
    halves: Halves,
    ticks: Words | None,
    copy: Compaction | None,
    is_xor: bool | None,
    is_quantity: bool | None,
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
            corners = [corner for corner in corners_of(rule) if could_matter(corner)]
            if corners and not undecided_rows(rule):
                return report([span.first for span in rule])
            for half in halves(most_harmful(rule)):
                if any(half in corner for corner in corners):
                    narrow(rule with that half in the place of its span)

    Only a checklist has `ticks`, a tall table a `copy`, an XOR `is_xor` and a quantity
    `is_quantity`. With None, Numba leaves out their code, which spares seconds of compiling.
    """
    order, depth, cursor, stop = turn.max_order, 0, path.cursor, path.stop
    resumes_at, spans = turn.depth, halves.spans
    current, copied_at = table, 0  # below the level `copied_at`, this may be a compact copy
    while depth >= 0:
        is_resuming = resumes_at >= 0
        if depth < order:
            end = _end_of_offer(blocks, path, depth)
            list_candidates(
                table, blocks, staircase, picks, spans, ticks, is_xor, is_quantity, turn, depth, end
            )
            if not is_resuming:
                cursor[depth], stop[depth] = path.ranges[depth, 0], min(end, path.ranges[depth, 1])
        elif not is_resuming:
            is_compact = len(current.everyone) < len(table.everyone)
            if copy is not None and is_compact:
                copy_planes(table, current, spans.numbers, halves.rule[depth], copy, turn)
            cursor[depth], stop[depth] = choose_halves(
                current, staircase, halves, ticks, is_xor, is_quantity, turn, hits, depth
            )
            if copy is not None and not is_compact and cursor[depth] < stop[depth]:
                current = compact_if_it_pays(table, halves, copy, is_xor, turn, depth)
                copied_at = depth
        if depth == resumes_at:
            resumes_at, turn.work = -1, 0
        if resumes_at < 0:
            depth = _next_child(path, picks, halves, turn, hits, depth)
            if depth < 0 or not _goes_on(turn, hits):
                break
        if depth < copied_at:
            current = table
        _enter_child(current, blocks, path, picks, halves, turn, depth)
        depth += 1
    turn.depth = depth


@helper
def _end_of_offer(blocks: Blocks, path: Path, depth: int) -> int:
    """Spans are picked in falling order. One may serve twice, as in `x != a AND x != b`."""
    if depth <= path.n_given:
        return len(blocks.numbers)
    picked = path.cursor[depth - 1] - 1
    return picked + (blocks.numbers[picked, FIRST] < blocks.numbers[picked, LAST])


@helper
def _goes_on(turn: Turn, hits: Integers) -> bool:
    """Whether the turn has work left, and room for two hits: an XOR and its inverse."""
    return turn.work < turn.budget and turn.n_hits + 2 <= len(hits)


@helper
def _next_child(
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
            break
        elif picks.n_passed[depth] == picks.n_candidates[depth]:
            cursor[depth] = stop[depth]
        else:
            candidate = picks.candidates[depth, picks.n_passed[depth]]
            picks.n_passed[depth] += 1
            if cursor[depth] <= candidate[SPAN] < stop[depth]:
                cursor[depth], halves.forms[order] = candidate[SPAN] + 1, candidate[FORMS]
                break
    return depth


@helper
def _enter_child(
    table: SpanTable,
    blocks: Blocks,
    path: Path,
    picks: Picks,
    halves: Halves,
    turn: Turn,
    depth: int,
) -> None:
    order, child = turn.max_order, path.cursor[depth] - 1
    if depth >= order:
        enter_half(table, halves, depth, child)
        return
    take_out(blocks, child, halves.spans, depth)
    for i in range(order):  # compaction may have moved the earlier picks
        halves.rule[order, i] = i
    if depth + 1 < order and table.join != AS_CHECKLIST:
        join(table, picks.joined[depth + 1], picks.joined[depth], halves.spans.rows[depth])
    turn.work += 10 + 2 * halves.spans.rows.shape[2]
