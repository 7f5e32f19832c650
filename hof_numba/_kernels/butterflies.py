"""The Walsh transform and the sum over supersets, which are the same network of butterflies.

A stage pairs each cell `a` with the cell `b` that lies `stride` further on. Walsh turns the pair
into `(a + b, a - b)`, and the sum over supersets into `(a + b, b)`. A *line* is a run of cells that
is transformed together; an array may hold many, one after another.
"""

from typing import Any

import numpy as np
from numba import prange
from numpy.typing import NDArray

from .jit import helper, kernel, parallel_kernel
from .vectors import butterfly_within, lanes, load, popcount, store

_CACHED_VECTORS = 512  # 32 KiB, which the fastest cache holds


@helper
def _butterfly(a: Any, b: Any, walsh: bool) -> tuple[Any, Any]:
    return a + b, a - b if walsh else b


@helper
def _one_stage(cells: NDArray, start: int, stop: int, stride: int, walsh: bool) -> None:
    for i in range(start, stop, lanes(cells)):
        a, b = _butterfly(load(cells, i), load(cells, i + stride), walsh)
        store(cells, i, a)
        store(cells, i + stride, b)


@helper
def _eight(cells: NDArray, i: int, stride: int, walsh: bool) -> tuple:
    """Three stages on eight vectors, which stay in registers meanwhile."""
    a, b = _butterfly(load(cells, i), load(cells, i + stride), walsh)
    c, d = _butterfly(load(cells, i + 2 * stride), load(cells, i + 3 * stride), walsh)
    e, f = _butterfly(load(cells, i + 4 * stride), load(cells, i + 5 * stride), walsh)
    g, h = _butterfly(load(cells, i + 6 * stride), load(cells, i + 7 * stride), walsh)
    (a, c), (b, d) = _butterfly(a, c, walsh), _butterfly(b, d, walsh)
    (e, g), (f, h) = _butterfly(e, g, walsh), _butterfly(f, h, walsh)
    (a, e), (b, f) = _butterfly(a, e, walsh), _butterfly(b, f, walsh)
    (c, g), (d, h) = _butterfly(c, g, walsh), _butterfly(d, h, walsh)
    return a, b, c, d, e, f, g, h


@helper
def _store_eight(cells: NDArray, i: int, stride: int, vectors: tuple) -> None:
    for k in range(8):
        store(cells, i + k * stride, vectors[k])


@helper
def _three_stages(cells: NDArray, start: int, stop: int, stride: int, walsh: bool) -> None:
    """Three stages for one trip to memory."""
    width = lanes(cells)
    skew = -(np.int64(cells.ctypes.data) // cells.itemsize) % width
    if skew == 0 or stop - start < 8 * width:
        for i in range(start, stop, width):
            _store_eight(cells, i, stride, _eight(cells, i, stride, walsh))
        return
    # A vector that straddles two cache lines is slow. Lanes are independent, so all but the
    # first and last can shift to the lines' edges. Where they overlap, they store equal values.
    first, last = _eight(cells, start, stride, walsh), _eight(cells, stop - width, stride, walsh)
    for i in range(start + skew, stop - width, width):
        _store_eight(cells, i, stride, _eight(cells, i, stride, walsh))
    _store_eight(cells, start, stride, first)
    _store_eight(cells, stop - width, stride, last)


@helper
def _stages_within_vectors(cells: NDArray, start: int, stop: int, length: int) -> None:
    for i in range(start, stop, lanes(cells)):
        vector = load(cells, i)
        vector = butterfly_within(vector, 1) if length > 1 else vector
        vector = butterfly_within(vector, 2) if length > 2 else vector
        vector = butterfly_within(vector, 4) if length > 4 else vector
        vector = butterfly_within(vector, 8) if length > 8 else vector
        vector = butterfly_within(vector, 16) if length > 16 else vector
        store(cells, i, vector)


@kernel
def transform_lines(cells: NDArray, length: int, first_stride: int, walsh: bool) -> None:
    """Run the stages from `first_stride` up on each line, depth first so as to stay in cache.

    `first_stride` is a whole number of vectors, or 1 for Walsh on cells of at least 16 bits.
    """
    vector_stride = max(first_stride, lanes(cells))
    n_stages = popcount(max(1, length // vector_stride) - 1)
    # Stages that make no full three come first, where memory is nearest.
    first_triple_stride = vector_stride << (n_stages % 3)
    block = first_triple_stride
    while block < length and 8 * block <= _CACHED_VECTORS * lanes(cells):
        block *= 8

    for end in range(block, len(cells) + 1, block):
        if first_stride == 1:
            _stages_within_vectors(cells, end - block, end, length)
        stride = vector_stride
        while stride < length:
            span = stride * (2 if stride < first_triple_stride else 8)
            if span > block and end % span:
                break
            for start in range(end - max(span, block), end, span):
                if stride < first_triple_stride:
                    _one_stage(cells, start, start + stride, stride, walsh)
                elif walsh:  # constants, so that the inner loop has no choice to make
                    _three_stages(cells, start, start + stride, stride, True)
                else:
                    _three_stages(cells, start, start + stride, stride, False)
            stride = span


@kernel
def _last_three_stages(line: NDArray, start: int, stop: int) -> None:
    _three_stages(line, start, stop, len(line) // 8, True)


@parallel_kernel
def walsh_lines_in_parallel(cells: NDArray, length: int, first_stride: int, shares: int) -> None:
    """Share out whole lines."""
    unit = max(length, lanes(cells))
    n_units = len(cells) // unit
    for share in prange(shares):
        start, stop = share * n_units // shares * unit, (share + 1) * n_units // shares * unit
        transform_lines(cells[start:stop], length, first_stride, True)


@parallel_kernel
def join_eighths_in_parallel(line: NDArray, shares: int) -> None:
    """Finish the Walsh transform of a line whose eighths are each transformed already."""
    width = lanes(line)
    n_vectors = len(line) // 8 // width
    for share in prange(shares):
        start, stop = share * n_vectors // shares, (share + 1) * n_vectors // shares
        _last_three_stages(line, start * width, stop * width)
