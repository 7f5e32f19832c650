"""The first levels of `walk_spans`: which of the starting spans may be picked next."""

from typing import NamedTuple

from .bitsets import VECTOR_WORDS, Integers, Words
from .jit import helper
from .span_blocks import GAIN, LOSS, Blocks, bound_ands, bound_xors, keep_by_size, work_of_a_block
from .span_checklists import settle_picks
from .spans import (
    CHAIN,
    GROUP,
    POSSIBLE,
    SURE,
    Spans,
    SpanTable,
    could_matter,
    undecided_in_both,
    weigh,
    work_to_weigh,
)
from .staircase import Staircase
from .turn import Turn
from .vectors import popcount

SPAN, FORMS = range(2)  # the fields of a candidate; for the second, see `Halves.forms`
BLOCK, LANES = range(2)  # those of an offer: a block, and a bit for each of its spans on offer


class Picks(NamedTuple):
    """Row d is for the node that has picked d spans."""

    joined: Words  # the join of those spans; the caller sets row 0 to the empty join
    candidates: Integers  # for the next pick
    offers: Integers  # for the picks after that
    n_candidates: Integers
    n_offers: Integers
    n_passed: Integers  # how many of the candidates lie before the cursor
    bounds: Integers  # of the block at hand


@helper
def list_candidates(
    table: SpanTable,
    blocks: Blocks,
    staircase: Staircase,
    picks: Picks,
    picked: Spans,
    ticks: Words | None,
    is_xor: bool | None,
    is_quantity: bool | None,
    turn: Turn,
    depth: int,
    stop: int,
) -> None:
    """List the spans before `stop` that may be picked next."""
    joined, offers, bounds = picks.joined[depth], picks.offers[depth], picks.bounds
    n_later_picks, n_offered, group = turn.max_order - depth - 1, len(blocks.words), -1
    if depth > 0:
        n_offered = picks.n_offers[depth - 1]
        group = table.chains[picked.numbers[depth - 1, CHAIN], GROUP]

    gain = settled_loss = joined_loss = least_size = most_size = 0
    loss_may_fall = is_decided = False
    if ticks is not None:  # decided when compiling, as is `is_xor`
        settled = settle_picks(table, ticks, picked.rows, joined, depth, n_later_picks)
        gain, settled_loss, least_size, most_size = settled
    elif is_xor is not None:
        is_decided = undecided_in_both(table, joined, joined) == 0
    else:
        gain, loss_may_fall = weigh(table, joined[POSSIBLE], 0), n_later_picks > 0
        joined_loss = weigh(table, joined[SURE], 1) if loss_may_fall else 0

    n_seen = n_offers = n_listed = most_removed = 0
    while n_seen < n_offered:
        block, lanes = _offer(picks, depth, n_seen, stop)
        if lanes == 0:
            break
        n_seen += 1
        words, plain, inverse = blocks.words[block], lanes, 0
        if is_xor is None:
            best = gain, settled_loss
            plain = bound_ands(table, staircase, joined, words, best, loss_may_fall, lanes, bounds)
        elif n_later_picks == 0:  # before that, no bound rules out an XOR
            are_decided = is_decided and blocks.is_decided[block]
            plain, inverse = bound_xors(table, staircase, joined, words, are_decided, lanes, bounds)
        if is_quantity is not None and plain | inverse and n_later_picks == 0:
            sizes, forms = (least_size, most_size), (plain, inverse)
            forms = keep_by_size(table, staircase, joined, words, is_xor, sizes, forms, bounds)
            plain, inverse = forms

        lanes, on_offer = plain | inverse, 0
        while lanes:
            lane = popcount((lanes & -lanes) - 1)
            span, lanes = VECTOR_WORDS * block + lane, lanes & (lanes - 1)
            if group >= 0 and table.chains[blocks.numbers[span, CHAIN], GROUP] == group:
                continue
            on_offer |= 1 << lane
            if loss_may_fall:
                # Each later pick is one of the spans so far. From 16 on, this could overflow.
                loss = bounds[0, LOSS, lane]
                most_removed = max(most_removed, joined_loss - loss)
                loss -= n_later_picks * most_removed if n_later_picks < 16 else loss
                if not could_matter(table, staircase, bounds[0, GAIN, lane], loss):
                    continue
            candidate = picks.candidates[depth, n_listed]
            candidate[SPAN], candidate[FORMS] = span, plain >> lane & 1 | (inverse >> lane & 1) << 1
            n_listed += 1
        if on_offer:
            offers[n_offers, BLOCK], offers[n_offers, LANES] = block, on_offer
            n_offers += 1

    picks.n_candidates[depth], picks.n_passed[depth], picks.n_offers[depth] = n_listed, 0, n_offers
    n_weighed = n_seen if is_xor is None else 4 * n_seen * (n_later_picks == 0)
    turn.work += 60 + 4 * n_listed + 4 * work_to_weigh(table) + n_weighed * work_of_a_block(table)


@helper
def _offer(picks: Picks, depth: int, number: int, stop: int) -> tuple[int, int]:
    """A block that is on offer at this depth, and the lanes of its spans before `stop`."""
    block, lanes = number, -1
    if depth > 0:
        block, lanes = (
            picks.offers[depth - 1, number, BLOCK],
            picks.offers[depth - 1, number, LANES],
        )
    return block, lanes & (1 << max(0, min(stop - VECTOR_WORDS * block, VECTOR_WORDS))) - 1
