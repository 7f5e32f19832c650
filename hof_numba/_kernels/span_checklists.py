"""How the search over every cut sees a checklist: as an AND, on top of rows that are settled.

Take all the conditions but one. The rows where m of them hold are flagged whatever the last one
says: they are *settled*. Those with m - 1 are *pivotal*, and are flagged just where the last one
holds. With spans for conditions, that is so for the sure rows and for the possible rows alike.
"""

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper, subroutine
from .spans import POSSIBLE, SURE, SpanTable, weigh_both
from .vectors import load, spread, store


@subroutine
def count_ticks(
    table: SpanTable, ticked: Words, rows: Words, rule: Integers, left_out: int
) -> None:
    """Set `ticked[j]` to the rows where at least j of the rule's spans hold, for j from 1 to m.

    The caller has put all the rows into `ticked[0]`.
    """
    for kind in (SURE, POSSIBLE):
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
def write_pivotal(out: Words, ticked: Words, kind: int, needed: int) -> None:
    """The sure or the possible rows that lack one tick. If none is needed, there are none."""
    for w in range(0, out.shape[1], VECTOR_WORDS):
        lacks_one = load(ticked[max(0, needed - 1), kind], w) ^ load(ticked[needed, kind], w)
        store(out[kind], w, lacks_one)


@subroutine
def weigh_settled(table: SpanTable, ticked: Words, kind: int, needed: int, side: int) -> int:
    return weigh_both(table, ticked[needed, kind], ticked[needed, kind], side)
