"""How the search over every cut sees a checklist: as an AND, on top of rows that are settled.

Take all the conditions but one. The rows where m of them hold are flagged whatever the last one
says: they are *settled*. Those with m - 1 are *pivotal*, and are flagged just where the last one
holds. With spans for conditions, that is so for the sure rows and for the possible rows alike.
"""

from typing import NamedTuple

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper, subroutine
from .spans import POSSIBLE, SURE, Spans, SpanTable, copy_rows, size_of, weigh_both, work_to_weigh
from .turn import Turn
from .vectors import load, spread, store


class Ticks(NamedTuple):
    ticked: Words  # see `_count_ticks`
    settled: Integers  # of the sure and the possible rows: their gains, losses and sizes
    picked: Integers  # the spans picked so far


@subroutine
def settle_picks(
    table: SpanTable,
    ticks: Ticks,
    spans: Spans,
    cursor: Integers,
    pivotal: Words,
    turn: Turn,
    depth: int,
) -> tuple[int, int]:
    """Write the pivotal rows for the next pick, and return the settled gain and loss.

    At best, the picks after that one tick every row of the gain class, and no other.
    """
    m, ticked = table.at_least, ticks.ticked
    needed = max(0, m - (turn.max_order - depth - 1))
    for level in range(depth):
        ticks.picked[level] = cursor[level] - 1
    _count_ticks(table, ticked, spans.rows, ticks.picked[:depth], -1)
    _write_pivotal(pivotal, ticked, POSSIBLE, needed)
    _write_pivotal(pivotal, ticked, SURE, m)
    turn.work += (2 + m * depth) * work_to_weigh(table)
    gains, losses = ticked[needed, POSSIBLE], ticked[m, SURE]
    return weigh_both(table, gains, gains, 0), weigh_both(table, losses, losses, 1)


@subroutine
def settle_all_but(
    table: SpanTable, ticks: Ticks, rows: Words, rule: Integers, left_out: int, out: Words
) -> None:
    """Write pivotal rows and weigh settled ones. If `left_out` < 0, write the flagged rows."""
    ticked, m = ticks.ticked, table.at_least
    _count_ticks(table, ticked, rows, rule, left_out)
    if left_out < 0:
        copy_rows(out, ticked[m])
        return
    for kind in range(SURE, POSSIBLE + 1):
        _write_pivotal(out, ticked, kind, m)
        ticks.settled[kind] = weigh_both(table, ticked[m, kind], ticked[m, kind], 0)
        ticks.settled[2 + kind] = weigh_both(table, ticked[m, kind], ticked[m, kind], 1)
        ticks.settled[4 + kind] = size_of(table, ticked[m, kind]) if table.total_size else 0


@subroutine
def _count_ticks(
    table: SpanTable, ticked: Words, rows: Words, rule: Integers, left_out: int
) -> None:
    """Set `ticked[j]` to the rows where at least j of the rule's spans hold, for j from 1 to m.

    The caller has put all the rows into `ticked[0]`.
    """
    for kind in range(SURE, POSSIBLE + 1):
        for w in range(0, ticked.shape[2], VECTOR_WORDS):
            for j in range(1, table.at_least + 1):
                store(ticked[j, kind], w, spread(0, rows))
            for i in range(len(rule)):
                if i != left_out:
                    holds, fewer = load(rows[rule[i], kind], w), load(ticked[0, kind], w)
                    for j in range(1, table.at_least + 1):
                        enough = load(ticked[j, kind], w)
                        store(ticked[j, kind], w, enough | (fewer & holds))
                        fewer = enough


@helper
def _write_pivotal(out: Words, ticked: Words, kind: int, needed: int) -> None:
    """Write the sure or possible rows that are one short of `needed`. If that is 0, write none."""
    for w in range(0, out.shape[1], VECTOR_WORDS):
        lacks_one = load(ticked[max(0, needed - 1), kind], w) ^ load(ticked[needed, kind], w)
        store(out[kind], w, lacks_one)
