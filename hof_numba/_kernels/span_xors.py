"""The spans that may be picked next in an XOR. No bound rules any out before the last pick."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bitsets import BITWISE_XOR, VECTOR_WORDS, Integers, Words
from .jit import helper, subroutine
from .spans import (
    CHAIN,
    GROUP,
    SURE,
    WIDTH,
    Spans,
    SpanTable,
    room_of_quantity,
    room_within,
    sizes_of_join,
    undecided_in_both,
    weigh_join,
    weigh_xor,
)
from .staircase import Staircase
from .subsets import weigh_block
from .vectors import lane_max, lane_min


class Blocks(NamedTuple):
    """The sure rows of the spans again, in blocks of eight: a vector holds one word of each.

    A table of flags or codes has few undecided rows, and is searched a block at a time.
    """

    words: Words
    runs: Integers  # for each class: its first word, the word after its last, and its unit
    is_decided: NDArray[np.bool_]  # for each block, whether it has no undecided rows


@subroutine
def list_for_xor(
    table: SpanTable,
    spans: Spans,
    blocks: Blocks,
    staircase: Staircase,
    joined: Words,
    cursor: Integers,
    is_last: bool,
    out: Integers,
) -> int:
    """Write the spans to `out`, which has a place for each one on offer, and count them.

    `cursor` lies just past each of the picks so far.
    """
    n_listed, has_decided_join = 0, is_last and undecided_in_both(table, joined, joined) == 0
    for start in range(0, len(out), VECTOR_WORDS):
        block = start // VECTOR_WORDS
        is_quick = has_decided_join and blocks.is_decided[block]
        if is_quick and _room_of_block(table, blocks, block, staircase, joined[SURE]) < 0:
            continue
        for span in range(start, min(start + VECTOR_WORDS, len(out))):
            passes = True
            for past in cursor:
                passes &= _group(table, spans, span) != _group(table, spans, past - 1)
            if is_last and passes:
                is_decided = has_decided_join and spans.numbers[span, WIDTH] == 0
                passes = _room_of_span(table, staircase, joined, spans.rows[span], is_decided) >= 0
            out[n_listed] = span
            n_listed += passes
    return n_listed


@helper
def _group(table: SpanTable, spans: Spans, span: int) -> int:
    return table.chains[spans.numbers[span, CHAIN], GROUP]


@helper
def _room_of_span(
    table: SpanTable, staircase: Staircase, joined: Words, rows: Words, is_decided: bool
) -> int:
    if is_decided:  # the sure rows are then the possible rows too
        gain = weigh_xor(table, joined[SURE], rows[SURE], 0)
        loss = weigh_xor(table, joined[SURE], rows[SURE], 1)
        gains, losses = (gain, gain), (loss, loss)
    else:
        gains, losses = weigh_join(table, joined, rows, 0), weigh_join(table, joined, rows, 1)
    if table.total_size:
        sizes = sizes_of_join(table, joined, rows)
        return room_of_quantity(table, staircase.by_size, gains, losses, sizes, True)
    return room_within(table, staircase, gains, losses, True)


@helper
def _room_of_block(
    table: SpanTable, blocks: Blocks, block: int, staircase: Staircase, rows: Words
) -> int:
    """An upper bound on the `room` of the XOR of these rows with any span of the block."""
    gains = weigh_block(blocks.words[block], blocks.runs[:1], rows, BITWISE_XOR)
    losses = weigh_block(blocks.words[block], blocks.runs[1:], rows, BITWISE_XOR)
    of_gains, of_losses = (lane_min(gains), lane_max(gains)), (lane_min(losses), lane_max(losses))
    return room_within(table, staircase, of_gains, of_losses, True)
