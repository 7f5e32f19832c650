"""The Walsh transform and the sum over supersets, which are the same network of butterflies.

A stage pairs each cell `a` with the cell `b` that lies `stride` further on. Walsh turns the pair
into `(a + b, a - b)`, and the sum over supersets into `(a + b, b)`.
"""

from typing import Any

from numpy.typing import NDArray

from .jit import helper, kernel
from .vectors import lanes, load, store

_CACHED_VECTORS = 512  # 32 KiB, which the fastest cache holds


@helper
def _butterfly(a: Any, b: Any, walsh: bool) -> tuple[Any, Any]:
    return a + b, a - b if walsh else b


@helper
def _one_stage(cells: NDArray, start: int, stop: int, stride: int, walsh: bool) -> None:
    for group in range(start, stop, 2 * stride):
        for i in range(group, group + stride, lanes(cells)):
            a, b = _butterfly(load(cells, i), load(cells, i + stride), walsh)
            store(cells, i, a)
            store(cells, i + stride, b)


@helper
def _three_stages(cells: NDArray, start: int, stop: int, stride: int, walsh: bool) -> None:
    """Three stages for one trip to memory: eight vectors stay in registers meanwhile."""
    for group in range(start, stop, 8 * stride):
        for i in range(group, group + stride, lanes(cells)):
            a, b = _butterfly(load(cells, i), load(cells, i + stride), walsh)
            c, d = _butterfly(load(cells, i + 2 * stride), load(cells, i + 3 * stride), walsh)
            e, f = _butterfly(load(cells, i + 4 * stride), load(cells, i + 5 * stride), walsh)
            g, h = _butterfly(load(cells, i + 6 * stride), load(cells, i + 7 * stride), walsh)
            (a, c), (b, d) = _butterfly(a, c, walsh), _butterfly(b, d, walsh)
            (e, g), (f, h) = _butterfly(e, g, walsh), _butterfly(f, h, walsh)
            (a, e), (b, f) = _butterfly(a, e, walsh), _butterfly(b, f, walsh)
            (c, g), (d, h) = _butterfly(c, g, walsh), _butterfly(d, h, walsh)
            for k, vector in enumerate((a, b, c, d, e, f, g, h)):
                store(cells, i + k * stride, vector)


@kernel
def transform_vectors(cells: NDArray, walsh: bool) -> None:
    """Transform each lane of a power of two of vectors, depth first so as to stay in cache."""
    block = min(len(cells), _CACHED_VECTORS * lanes(cells))
    for end in range(block, len(cells) + 1, block):
        stride = lanes(cells)
        while stride < len(cells):
            span = stride * (8 if 8 * stride <= len(cells) else 2)
            if end % span:
                break
            start = end - max(span, block)
            if span == 2 * stride:
                _one_stage(cells, start, end, stride, walsh)
            elif walsh:  # constants, so that the inner loop has no choice to make
                _three_stages(cells, start, end, stride, True)
            else:
                _three_stages(cells, start, end, stride, False)
            stride = span
