"""Branch and bound over spans of cuts, in pieces that can pause, split and run side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._kernels.bitsets import VECTOR_WORDS, Integers
from ..._kernels.span_checklists import Ticks
from ..._kernels.span_halves import CONDITIONS, Halves
from ..._kernels.span_picks import Picks
from ..._kernels.span_search import Path, walk_spans
from ..._kernels.span_xors import Blocks
from ..._kernels.spans import (
    AS_CHECKLIST,
    AS_OR,
    AS_XOR,
    CHAIN,
    LAST,
    MOST_SPANS,
    SURE,
    WIDTH,
    Spans,
    cut_into_spans,
)
from ..._kernels.staircase import Staircase
from ..._kernels.vectors import aligned_empty
from ..._logic.family import Family
from ..._packing.columns import in_blocks
from ..bits.strategies.base import SPLITS_AFTER_A_TURN, Piece, new_turn
from .packing import PackedChains

_SHARE_BY_ROOT = 0.25  # the progress bar's guess: this share goes by roots, the rest by tuples


class SpanReport(NamedTuple):
    """What a piece did in one turn."""

    piece: Piece
    hits: Integers
    work: int
    share_done: float


class SpanBranching:
    """The strategy of a search over every cut. It never changes once made, so workers share it."""

    cost = None  # the work is not known beforehand

    def __init__(self, packed: PackedChains, member: Family, staircase: Staircase) -> None:
        """Cut the chains into spans. They are valid for this staircase and any stricter one."""
        at_least = member.setting if packed.join == AS_CHECKLIST else 0
        self.table, self.member = packed.table._replace(at_least=at_least), member
        self._everyone, whole = packed.everyone, packed.whole_chains
        most = int(self.table.chains[:, MOST_SPANS].sum())
        spans, gains = self._empty_spans(most + len(whole.numbers)), np.empty(most, np.int64)
        n = self._n_cut = cut_into_spans(self.table, _with_spare(staircase, 1), whole, spans, gains)

        # A span is joined only to those before it. So the largest subtrees have the least gain,
        # and the spans of the required columns, which are picked first, stand last.
        picks, n_required = packed.picks_of_chains()
        picks = picks[spans.numbers[:n, CHAIN]]
        by_gain = np.lexsort((-gains[:n], -picks))
        self._gains = gains[by_gain]
        # For each required pick and then for all the others, the range of its spans.
        self._ranges = [
            range((picks > pick).sum(), (picks >= pick).sum()) for pick in range(n_required + 1)
        ]
        end = n + len(whole.numbers)
        for part in (spans.numbers, *np.array_split(spans.rows, 8, axis=2)):  # to save memory
            part[:n] = part[by_gain]
        spans.numbers[n:end], spans.rows[n:end] = whole  # these are for `around`
        self.spans = Spans(spans.numbers[:end], spans.rows[:end])
        self._most_halvings = int(whole.numbers[:, LAST].max()).bit_length()  # for one span
        self._blocks = self._as_blocks() if packed.join == AS_XOR else None

    def _as_blocks(self) -> Blocks:
        table, (numbers, rows) = self.table, self.spans
        split, filled = table.first_loss_word, np.flatnonzero(self._everyone)
        n_gain_words = int(filled.searchsorted(split))
        runs = np.array([(0, n_gain_words), (split, split + len(filled) - n_gain_words)])
        is_decided = np.add.reduceat(numbers[:, WIDTH], range(0, len(rows), VECTOR_WORDS)) == 0
        is_decided &= len(table.weight_digits) == 0  # a block is weighed by counting alone
        words = in_blocks(rows[:, SURE], np.arange(len(rows) if is_decided.any() else 0))
        return Blocks(words, np.column_stack([runs, table.units]), is_decided)

    def _empty_spans(self, n: int) -> Spans:
        return Spans(np.empty((n, 4), np.int64), self._empty_sets(n, 2))

    def _empty_sets(self, *shape: int) -> np.ndarray:
        return aligned_empty((*shape, len(self._everyone)), np.uint64)

    def everything(self, order: int) -> Piece:
        return self.around([], order)

    def around(self, chains: Sequence[int], order: int) -> Piece:
        """The rules of this order that have a condition from each of these chains.

        If any are given, they must include one of each required column, and leave one pick open.
        """
        cursor, stop = np.zeros((2, order * (1 + self._most_halvings) + 1), np.int64)
        depth = len(chains)
        cursor[:depth] = stop[:depth] = self._n_cut + np.sort(chains)[::-1] + 1
        on_offer = self._range_of(depth)
        cursor[depth], stop[depth] = on_offer.start, on_offer.stop
        return Piece(depth, cursor, stop)

    def _range_of(self, pick: int) -> range:
        return self._ranges[min(pick, len(self._ranges) - 1)]

    def take_turn(
        self, piece: Piece, order: int, staircase: Staircase, most_hits: int, budget: int
    ) -> SpanReport:
        turn = new_turn(piece.depth, order, order, 0, False, budget)
        hits = np.empty((most_hits, CONDITIONS + 2 * order), np.int64)
        share_before = self._share(piece, order)
        ranges = np.array([(each.start, each.stop) for each in map(self._range_of, range(order))])
        path = Path(piece.cursor, piece.stop, ranges)
        staircase = _with_spare(staircase, most_hits + 1)
        scratch = self._picks(order), self._halves(order, len(piece.cursor)), self._ticks(order)
        walk_spans(self.table, self.spans, staircase, path, *scratch, self._blocks, turn, hits)
        piece.depth, piece.splits_left = int(turn.depth), SPLITS_AFTER_A_TURN
        share_done = share_before - self._share(piece, order)
        return SpanReport(piece, hits[: turn.n_hits], int(turn.work), share_done)

    def _picks(self, order: int) -> Picks:
        joined = self._empty_sets(order, 2)
        joined[0] = 0 if self.table.join == AS_XOR else self._everyone
        candidates = np.empty((order, len(self.spans.numbers), 4), np.int64)
        losses, n_candidates, n_passed = np.zeros((3, order), np.int64)
        return Picks(joined, losses, candidates, n_candidates, n_passed)

    def _halves(self, order: int, n_levels: int) -> Halves:
        n_spans = 2 * n_levels - order
        bounds, rule = np.zeros((n_spans, 6), np.int64), np.empty((n_levels, order), np.int64)
        halved, others = np.empty(n_levels, np.int64), self._empty_sets(2)
        return Halves(self._empty_spans(n_spans), bounds, rule, halved, others)

    def _ticks(self, order: int) -> Ticks | None:
        if self.table.join != AS_CHECKLIST:
            return None
        ticked = self._empty_sets(self.table.at_least + 1, 2)
        ticked[0] = self._everyone
        return Ticks(ticked, np.empty(6, np.int64), np.empty(order, np.int64))

    def _share(self, piece: Piece, order: int) -> float:
        """Roughly what part of the work is left in the piece."""
        root_level, open_levels = len(self._ranges) - 1, piece.open_levels()

        def done_before(level: int, span: int) -> float:
            on_offer = self._range_of(level)
            n_spans = len(on_offer) if level <= root_level else piece.cursor[root_level]
            place = min(1, (span - on_offer.start) / max(1, n_spans))
            if level != root_level:
                return place
            # Later roots have more tuples under them, but more of those are pruned.
            return _SHARE_BY_ROOT * place + (1 - _SHARE_BY_ROOT) * place ** (order - root_level)

        left, share_of_node = 0.0, 1.0
        for level in range(min(order, root_level + 2)):
            done = done_before(level, piece.cursor[level])
            if level in open_levels:
                left += share_of_node * (done_before(level, piece.stop[level]) - done)
            share_of_node *= done - done_before(level, piece.cursor[level] - 1)
        return float(left)

    def best_case(self, piece: Piece) -> tuple[int, int]:
        """True and false positives that no rule left in a piece of `everything` beats."""
        gain, loss = self.table.totals
        if self.table.join in (AS_XOR, AS_CHECKLIST):
            return gain, 0
        most_gain = int(self._gains[piece.cursor[0] - (piece.depth > 0)])
        return (loss, gain - most_gain) if self.table.join == AS_OR else (most_gain, 0)


def _with_spare(staircase: Staircase, n_places: int) -> Staircase:
    """A copy of the staircase, with spare places for the rules that a kernel finds."""
    spare = np.full(n_places, np.iinfo(np.int64).max)
    true, false = (np.append(known, spare) for known in staircase[2:4])
    return staircase._replace(
        most_false=staircase.most_false.copy(), known_true=true, known_false=false
    )
