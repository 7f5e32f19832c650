"""Score every subset, a block of consecutive masks at a time, by a transform.

A mask has three parts. Its high bits name the block, and fix a factor for each row. Its middle
bits are transformed, in a table that fits the cache. Its low bits choose the lane of a vector.
"""

from typing import NamedTuple

from numba import prange
from numpy.typing import NDArray

from .bitsets import Integers
from .butterflies import transform_lines
from .jit import helper, kernel, parallel_kernel
from .turn import Turn, add_hit, goes_on, write_mask
from .vectors import lane_max, lane_min, lanes, larger, load, popcount, smaller, spread, store


class Rows(NamedTuple):
    keys: Integers  # a row's bits, complemented for OR
    weights: Integers  # signed
    patterns: NDArray  # vector k: what each lane's mask makes of a row whose low bits are k
    is_xor: bool
    positive: int  # the weight of each class
    negative: int


@kernel
def fill_block(rows: Rows, first_mask: int, cells: NDArray) -> None:
    """Give cell i the sum of the weights under mask `first_mask + i`.

    For XOR, rows with an odd count change sign; for AND, uncovered rows are left out.
    """
    width = lanes(cells)
    for i in range(0, len(cells), width):
        store(cells, i, spread(0, cells))
    for r in range(len(rows.keys)):
        key = rows.keys[r]
        if rows.is_xor:
            factor = 1 - 2 * (popcount(key & first_mask) & 1)
        else:
            factor = 1 if key & first_mask == first_mask else 0
        pattern = load(rows.patterns, (key & (width - 1)) * width)
        i = key & (len(cells) - width)
        store(cells, i, load(cells, i) + pattern * spread(factor * rows.weights[r], cells))
    transform_lines(cells, len(cells), width, rows.is_xor)


@parallel_kernel
def fill_blocks_in_parallel(row_fields: tuple, blocks: NDArray) -> None:
    keys, weights, patterns, is_xor, positive, negative = row_fields
    for b in prange(len(blocks)):
        rows = Rows(keys, weights, patterns, is_xor, positive, negative)
        fill_block(rows, b * blocks.shape[1], blocks[b])


@helper
def _score(rows: Rows, cell: int) -> int:
    if rows.is_xor:
        return (rows.positive + rows.negative + abs(cell)) >> 1
    return max(rows.negative + cell, rows.positive - cell)


@helper
def _best_score(rows: Rows, cells: NDArray, start: int, stop: int) -> int:
    highest = lowest = load(cells, start)
    for i in range(start, stop, lanes(cells)):
        highest, lowest = larger(highest, load(cells, i)), smaller(lowest, load(cells, i))
    return max(_score(rows, int(lane_max(highest))), _score(rows, int(lane_min(lowest))))


@kernel
def walk_spectrum(
    rows: Rows,
    cells: NDArray,
    block_work: int,
    cursor: Integers,
    stop: Integers,
    turn: Turn,
    hits: Integers,
) -> None:
    """Visit masks `cursor[0]` to `stop[0] - 1`: a tree with one level."""
    mask, stretch = cursor[0], min(len(cells), 64 * lanes(cells))
    first_mask = -1  # of the block that the cells hold
    while mask < stop[0] and goes_on(turn, hits):
        if first_mask != mask & -len(cells):
            first_mask = mask & -len(cells)
            fill_block(rows, first_mask, cells)
            turn.work += block_work
        start = (mask - first_mask) & -stretch
        end = min(stop[0], first_mask + start + stretch)
        if _best_score(rows, cells, start, start + stretch) < turn.bar:
            mask = end
        while mask < end and turn.n_hits < len(hits):
            score, order = _score(rows, int(cells[mask - first_mask])), popcount(mask)
            if score >= turn.bar and turn.min_order <= order <= turn.max_order:
                write_mask(hits[add_hit(turn, hits, score, order)], mask)
            mask += 1
            turn.work += 1
    cursor[0] = mask
    turn.depth = 0 if mask < stop[0] else -1
