"""How the search over every cut sees a checklist: as an AND, on top of rows that are settled.

Take all the conditions but one. The rows where m of them hold are flagged whatever the last one
says: they are *settled*. Those with m - 1 are *pivotal*, and are flagged just where the last one
holds. With spans for conditions, that is so for the sure rows and for the possible rows alike.

*Ticks* are kept as sets: `ticks[d, j]` has the rows where at least j of the first d spans hold, for
j from 0 to m. The caller sets every `ticks[d, 0]` to all ones, and the rest of `ticks[0]` to zeros.
"""

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper
from .spans import POSSIBLE, SURE, SpanTable, load_rows, size_of, store_rows, weigh
from .vectors import load


@helper
def settle_picks(
    table: SpanTable, ticks: Words, picked: Words, pivotal: Words, depth: int, n_later_picks: int
) -> tuple[int, int, int, int]:
    """Write the next pick's pivotal rows. Return the most gain, and the settled loss and sizes.

    At best, the picks after that one tick every row of the gain class, and no other.
    """
    m, ticked, n_words = table.at_least, ticks[depth], picked.shape[2]
    if depth > 0:
        _add_tick(ticked, ticks[depth - 1], picked[depth - 1], (0, n_words))
    needed = max(0, m - n_later_picks)
    for w in range(0, n_words, VECTOR_WORDS):
        sure = load(ticked[m - 1, SURE], w) ^ load(ticked[m, SURE], w)
        possible = load(ticked[max(0, needed - 1), POSSIBLE], w) ^ load(ticked[needed, POSSIBLE], w)
        store_rows(pivotal, w, (sure, possible & load(table.everyone, w)))

    gain = weigh(table, ticked[needed - 1, POSSIBLE], 0) if needed > 1 else table.totals[0]
    least = most = 0
    if table.total_size:
        least, most = size_of(table, ticked[m, SURE]), size_of(table, ticked[m, POSSIBLE])
    return gain, weigh(table, ticked[m, SURE], 1), least, most


@helper
def count_ticks(ticks: Words, rows: Words, rule: Integers, words: tuple[int, int]) -> None:
    """Count those of the spans at the places `rule` into the last `ticks`, from its word 0 on."""
    for i in range(len(rule)):
        _add_tick(ticks[len(rule)], ticks[len(rule) if i else 0], rows[rule[i]], words)


@helper
def _add_tick(out: Words, before: Words, span: Words, words: tuple[int, int]) -> None:
    start, stop = words
    for j in range(len(out) - 1, 0, -1):
        for w in range(0, stop - start, VECTOR_WORDS):
            enough, fewer = load_rows(before[j], w), load_rows(before[j - 1], w)
            holds = load_rows(span, start + w)
            sure = enough[SURE] | (fewer[SURE] & holds[SURE])
            store_rows(out[j], w, (sure, enough[POSSIBLE] | (fewer[POSSIBLE] & holds[POSSIBLE])))
