"""The kernels that lay out a raw table, beside the same in NumPy."""

import numba
import numpy as np
import pytest

from hof_numba._kernels.span_blocks import interleave
from hof_numba._kernels.span_compaction import Compaction, _copy_set, plan_compaction
from hof_numba._kernels.spans import SpanTable
from hof_numba._kernels.vectors import aligned_empty
from hof_numba._packing.ranks import RowOrder
from hof_numba._search.bits.strategies.base import new_turn


@pytest.mark.parametrize("n_rows", [5, 700, 40_000])
def test_the_sets_of_ranks(n_rows):
    rng = np.random.default_rng(0)
    ranks, weights = rng.integers(-1, 300, (3, n_rows)), rng.integers(-1, 2, n_rows)
    order, ranges = RowOrder(weights, None), rng.integers(-1, 300, (6, 3))
    columns = np.array([(0, 9, 1, 2), (18, 9, 0, 2), (27, 0, 0, 2)])
    planes, sets = order.rank_sets(ranks, columns, ranges, 27)

    def rows_of(words):
        bits, counted = (
            np.unpackbits(w.view(np.uint8), bitorder="little") for w in (words, order.everyone)
        )
        return bits[counted == 1].tolist()

    ranks = np.hstack([ranks[:, weights > 0], ranks[:, weights < 0]])
    numbers = ranks[0], ranks[0] - 1, ranks[1]
    digits = [(each >> digit & 1).tolist() for each in numbers for digit in range(9)]
    assert list(map(rows_of, planes)) == digits
    for words, own, (low, high, left_out) in zip(sets, ranks.repeat(2, 0), ranges, strict=True):
        assert rows_of(words) == ((low <= own) & (own <= high) & (own != left_out)).tolist()


@pytest.mark.parametrize("seed", range(5))
def test_spans_are_put_into_blocks_in_place(seed):
    rng = np.random.default_rng(seed)
    rows, sequence = rng.integers(2**64, size=(24, 32), dtype=np.uint64), rng.permutation(24)
    expected = rows[sequence].reshape(3, 8, 32).transpose(0, 2, 1).reshape(3, -1)
    blocks = rows.reshape(3, -1)
    interleave(rows, blocks, sequence, sequence.argsort(), aligned_empty(8 * 32, np.uint64))
    assert (blocks == expected).all()


def test_rough_weights_leave_out_little_and_say_how_much():
    weights = np.random.default_rng(0).lognormal(20, 2, 2000).astype(int) * np.tile([1, -3], 1000)
    order = RowOrder(weights, None)
    digits, units, left_out = order.rough_weights()
    assert len(digits) < len(order.weight_digits) / 2
    for side, sizes in enumerate((weights[weights > 0], -weights[weights < 0])):
        assert left_out[side] == (sizes % units[side]).sum() < 0.005 * sizes.sum()


@numba.njit
def compact_copies(table, joined, copy, sets, turn):
    class_ends = plan_compaction(table, joined, copy, turn)
    for i in range(len(sets)):
        _copy_set(copy, sets[i], copy.planes[i], class_ends[1], turn)
    return class_ends


@pytest.mark.slow
@pytest.mark.parametrize("share", [0, 0.002, 0.05, 0.6])
def test_a_compact_copy_has_each_undecided_row_once_and_in_its_class(share):
    rng, n_rows = np.random.default_rng(0), 2**15
    order = RowOrder(np.where(np.arange(n_rows) < 2**13, 1, -1), None)
    is_undecided, is_sure = rng.random((2, n_rows)) < [[share], [0.5]]
    joined = as_sets([is_sure & ~is_undecided, is_sure | is_undecided])
    # The sets spell each row's number, so the copy tells which rows it has.
    digits = np.arange(16)[:, None]
    sets, none = as_sets(np.arange(1, n_rows + 1) >> digits & 1), order.weight_digits
    numbers, rough, turn = (
        np.zeros((1, 6), int),
        order.rough_weights(),
        new_turn(0, 0, 0, 0, False, 0),
    )
    classes = order.first_word_of_second, order.n_filled_words, order.units, order.totals
    table = SpanTable(0, 0, numbers, order.everyone, sets, none, *classes, rough, none, 0)
    out, plan = np.empty((17, 128), np.uint64), (0 * sets[0], *np.zeros((2, order.n_words), int))
    copy = Compaction(0, numbers, out[16], out[:16], np.empty(0, bool), none, *plan)
    first_loss_word, n_words = compact_copies(table, joined, copy, sets, turn)

    assert (n_words == 0) == (share > 0.25)  # they do not fit
    bits = np.unpackbits(out[:, :n_words].copy().view(np.uint8), axis=1, bitorder="little")
    rows = (bits[:16].astype(int) << digits).sum(axis=0) - 1
    assert (bits[16] == (rows >= 0)).all()
    if n_words:
        assert sorted(rows[rows >= 0]) == np.flatnonzero(is_undecided).tolist()
        assert ((rows < 2**13) == (np.arange(len(rows)) < 64 * first_loss_word))[rows >= 0].all()


def as_sets(flags):
    return np.packbits(flags, axis=1, bitorder="little").view(np.uint64)
