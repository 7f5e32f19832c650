"""Branch and bound over spans of cuts, in pieces that can pause, split and run side by side."""

import math
from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from ..._kernels.bitsets import VECTOR_WORDS, Integers, Words
from ..._kernels.span_blocks import Blocks, interleave
from ..._kernels.span_compaction import Compaction
from ..._kernels.span_corners import Weighed
from ..._kernels.span_halves import BOTH_FORMS, CONDITIONS, Halves
from ..._kernels.span_picks import Picks
from ..._kernels.span_search import Path, walk_spans
from ..._kernels.spans import (
    AS_CHECKLIST,
    AS_OR,
    AS_XOR,
    CHAIN,
    FIRST,
    LAST,
    Spans,
    cut_into_spans,
)
from ..._kernels.staircase import Staircase
from ..._kernels.vectors import aligned_empty
from ..._logic.family import Family
from ..bits.strategies.base import SPLITS_AFTER_A_TURN, Piece, new_turn
from .packing import PackedChains

_SHARE_BY_ROOT = 0.25  # the progress bar's guess: this share goes by roots, the rest by tuples
_FEWEST_WORDS_TO_COMPACT = 256  # with fewer, reading the rows is not most of a halving's time
_SHARE_TO_COMPACT = 1 / 16  # of the rows, at most
_LARGEST = np.iinfo(np.int64).max


class SpanReport(NamedTuple):
    """What a piece did in one turn."""

    piece: Piece
    hits: Integers
    work: int
    share_done: float


class SpanBranching:
    """The strategy of a search over every cut. It never changes once made, so workers share it."""

    cost = None  # the work is not known beforehand

    def __init__(
        self, packed: PackedChains, member: Family, staircase: Staircase, n_spans: int
    ) -> None:
        """Cut the chains into spans. They are valid for this staircase and any stricter one.

        `n_spans` is the most for a chain of cuts.
        """
        at_least = member.setting if packed.join == AS_CHECKLIST else 0
        self.table, self.member = packed.table._replace(at_least=at_least), member
        whole = packed.whole_chains
        most = packed.most_spans(n_spans)
        n_places = int(most.sum()) + VECTOR_WORDS  # so that the last block can be filled
        spans = Spans(_integers(n_places, 3), self._empty_sets(n_places, 2))
        gains, widths = np.empty((2, len(spans.numbers)), np.int64)
        n = cut_into_spans(self.table, _with_spare(staircase, 1), whole, most, spans, gains, widths)

        # A span is joined only to those before it. So the largest subtrees have the least gain,
        # and the spans of the required columns, which are picked first, stand last.
        picks, n_required = packed.picks_of_chains()
        picks = picks[spans.numbers[:n, CHAIN]]
        # An XOR prunes no picks, and a block is quicker to weigh if it has no undecided rows.
        sequence = np.lexsort((widths[:n] if packed.join == AS_XOR else -gains[:n], -picks))
        self._gains = gains[sequence]
        # For each required pick and then for all the others, the range of its spans.
        ends = np.bincount(picks, minlength=n_required + 1)[::-1].cumsum().tolist()
        self._ranges = list(starmap(range, pairwise([0, *ends])))[::-1]
        self.blocks = _in_blocks(spans, sequence)
        self._most_halvings = int(whole.numbers[:, LAST].max()).bit_length()  # for one span

    def _empty_sets(self, *shape: int) -> np.ndarray:
        return aligned_empty((*shape, len(self.table.everyone)), np.uint64)

    def everything(self, order: int) -> Piece:
        return self.around([], order)

    def work_of_picks(self, order: int) -> int:
        """Roughly, if nothing is pruned."""
        n_words = len(self.table.everyone) * max(1, len(self.table.weight_digits))
        return math.comb(len(self.blocks.numbers), order) * n_words // VECTOR_WORDS

    def spans_with(self, chain: int, number: int) -> list[int]:
        """The one span that has this condition, or none if that gains too little."""
        chains, firsts, lasts = self.blocks.numbers.T
        return np.flatnonzero((chains == chain) & (firsts <= number) & (number <= lasts)).tolist()

    def around(self, spans: Sequence[int], order: int) -> Piece:
        """The rules of this order that have a condition from each of these spans.

        If any are given, they must include one of each required column, and leave one pick open.
        """
        cursor, stop = np.zeros((2, order * (1 + self._most_halvings) + 1), np.int64)
        depth = len(spans)
        cursor[:depth] = stop[:depth] = np.add(spans, 1)
        on_offer = self._range_of(depth)
        cursor[depth], stop[depth] = on_offer.start, on_offer.stop
        return Piece(depth, cursor, stop)

    def _range_of(self, pick: int) -> range:
        return self._ranges[min(pick, len(self._ranges) - 1)]

    def take_turn(
        self,
        piece: Piece,
        order: int,
        n_given: int,
        staircase: Staircase,
        most_hits: int,
        budget: int,
    ) -> SpanReport:
        turn = new_turn(piece.depth, order, order, 0, False, budget)
        hits = np.empty((most_hits, CONDITIONS + 2 * order), np.int64)
        share_before = self._share(piece, order)
        ranges = np.array([(each.start, each.stop) for each in map(self._range_of, range(order))])
        path = Path(piece.cursor, piece.stop, n_given, ranges)
        staircase = _with_spare(staircase, most_hits + 1)
        scratch = *self._scratch(order, len(piece.cursor)), self._compaction(order)
        kind = self.table.join == AS_XOR or None, self.table.total_size > 0 or None
        walk_spans(self.table, self.blocks, staircase, path, *scratch, *kind, turn, hits)
        depth, *_, work, _, n_hits = turn.item()
        piece.depth, piece.splits_left = depth, SPLITS_AFTER_A_TURN
        share_done = share_before - self._share(piece, order)
        return SpanReport(piece, hits[:n_hits], work, share_done)

    def _scratch(self, order: int, n_levels: int) -> tuple[Picks, Halves, Words | None]:
        n_levels += order  # the last places are for the spans of a compact copy
        table, sets = self.table, self._empty_sets(n_levels + order + 2, 2)
        pivotal, joined, of_picks, of_levels = *sets[:2], sets[2:-n_levels], sets[-n_levels:]
        of_picks[0], ticks = 0 if table.join == AS_XOR else table.everyone, None
        if table.join == AS_CHECKLIST:
            ticks = self._empty_sets(order + 1, table.at_least + 1, 2)
            ticks[0], ticks[:, 0] = 0, ~np.uint64(0)

        n_candidates, n_offers, n_passed = _integers(3, order)
        candidates, offers = (_integers(order, len(each), 2) for each in self.blocks[:2])
        bounds = _integers(2, 4, VECTOR_WORDS)
        picks = Picks(of_picks, candidates, offers, n_candidates, n_offers, n_passed, bounds)
        spans, forms = Spans(_integers(n_levels, 3), of_levels), np.full(n_levels, BOTH_FORMS)
        weighed = Weighed(joined, pivotal, _integers(order, 2, 2))
        return picks, Halves(spans, _integers(n_levels, order), forms, weighed), ticks

    def _compaction(self, order: int) -> Compaction | None:
        table, n_words = self.table, len(self.table.everyone)
        if n_words < _FEWEST_WORDS_TO_COMPACT:
            return None
        n_planes = 2 * order * self._most_halvings
        n_sets = 1 + n_planes + len(table.weight_digits) + len(table.size_digits)
        n_vectors = n_words // VECTOR_WORDS // 4  # a larger copy would save little
        sets = aligned_empty((n_sets, n_vectors * VECTOR_WORDS), np.uint64)
        everyone, planes, digits = sets[0], sets[1 : 1 + n_planes], sets[1 + n_planes :]
        most_rows = int(_SHARE_TO_COMPACT * 64 * n_words)
        plan = self._empty_sets(), aligned_empty(n_words, np.int64), _integers(n_vectors + 1)
        chains, has_plane = table.chains.copy(), np.empty(n_planes, bool)
        return Compaction(most_rows, chains, everyone, planes, has_plane, digits, *plan)

    def _share(self, piece: Piece, order: int) -> float:
        """Roughly what part of the work is left in the piece."""
        if piece.is_over:
            return 0.0
        root_level, cursor, stop = len(self._ranges) - 1, piece.cursor.tolist(), piece.stop.tolist()

        def done_before(level: int, span: int) -> float:
            on_offer = self._range_of(level)
            n_spans = len(on_offer) if level <= root_level else cursor[root_level]
            place = min(1, (span - on_offer.start) / max(1, n_spans))
            if level != root_level:
                return place
            # Later roots have more tuples under them, but more of those are pruned.
            return _SHARE_BY_ROOT * place + (1 - _SHARE_BY_ROOT) * place ** (order - root_level)

        left, share_of_node = 0.0, 1.0
        for level in range(min(order, root_level + 2)):
            done = done_before(level, cursor[level])
            if level <= piece.depth and cursor[level] < stop[level]:
                left += share_of_node * (done_before(level, stop[level]) - done)
            share_of_node *= done - done_before(level, cursor[level] - 1)
        return left

    def best_case(self, piece: Piece) -> tuple[int, int]:
        """True and false positives that no rule left in a piece of `everything` beats."""
        gain, loss = self.table.totals
        if self.table.join in (AS_XOR, AS_CHECKLIST):
            return gain, 0
        most_gain = int(self._gains[piece.cursor[0] - (piece.depth > 0)])
        return (loss, gain - most_gain) if self.table.join == AS_OR else (most_gain, 0)


def _integers(*shape: int) -> Integers:
    return np.zeros(shape, np.int64)


def _in_blocks(spans: Spans, sequence: Integers) -> Blocks:
    """The first spans, in this sequence. The blocks take the place of their rows."""
    n_blocks, numbers = -(-len(sequence) // VECTOR_WORDS), spans.numbers[sequence]
    rows = spans.rows[: n_blocks * VECTOR_WORDS].reshape(-1, spans.rows[0].size)
    rows[len(sequence) :] = 0
    blocks = rows.reshape(n_blocks, VECTOR_WORDS * rows.shape[1])
    spare = aligned_empty(blocks.shape[1], np.uint64)
    interleave(rows, blocks, sequence, sequence.argsort(), spare)
    starts = np.arange(0, len(numbers), VECTOR_WORDS)
    is_decided = np.logical_and.reduceat(numbers[:, FIRST] == numbers[:, LAST], starts)
    return Blocks(numbers, rows.reshape(n_blocks, 2, blocks.shape[1] // 2), is_decided)


def _with_spare(staircase: Staircase, n_places: int) -> Staircase:
    """A copy of the staircase, with spare places for the rules that a kernel finds."""
    known = np.full((2, len(staircase.known_true) + n_places), _LARGEST)
    known[0, :-n_places], known[1, :-n_places] = staircase.known_true, staircase.known_false
    steps = staircase.most_false.copy()
    return staircase._replace(most_false=steps, known_true=known[0], known_false=known[1])
