"""From the ranks of a column's rows to the sets that `spans` works with."""

import numpy as np
from numpy.typing import NDArray

from .bitsets import Integers, Words
from .jit import helper, kernel
from .vectors import lanes, lanes_at_most, load, spread

Ranks = NDArray[np.int32]

# The fields of a column. If it has cuts, planes of its ranks less 1 follow those of its ranks.
FIRST_PLANE, N_DIGITS, HAS_CUTS, N_RANGES = range(4)
# Those of a range of ranks. It has none if HIGHEST is below LOWEST.
LOWEST, HIGHEST, EXCEPT = range(3)


@kernel
def write_rank_sets(
    ranks: Ranks,
    rows: Integers,
    columns: Integers,
    ranges: Integers,
    planes: Words,
    in_ranges: Words,
    arranged: Ranks,
) -> None:
    """Write each column's planes, and the rows in each of its ranges. `arranged` is scratch.

    Bit i of a set stands for row `rows[i]`. Where that is -1, the bit may be anything.
    """
    n_done = 0
    for column in range(len(columns)):
        fields = columns[column]
        for i in range(len(rows)):
            arranged[i] = ranks[column, rows[i]]
        for less in range(1 + fields[HAS_CUTS]):
            for digit in range(fields[N_DIGITS]):
                plane = planes[fields[FIRST_PLANE] + less * fields[N_DIGITS] + digit]
                _write_set(plane, arranged, less, 1 << digit, (1, 1 << digit, 0))
        for i in range(n_done, n_done + fields[N_RANGES]):
            limits = ranges[i, LOWEST], ranges[i, HIGHEST], ranges[i, EXCEPT]
            _write_set(in_ranges[i], arranged, 0, -1, limits)
        n_done += fields[N_RANGES]


@helper
def _write_set(
    out: Words, ranks: Ranks, less: int, mask: int, limits: tuple[int, int, int]
) -> None:
    """The rows where `(rank - less) & mask` lies in a range."""
    lowest, highest = spread(limits[LOWEST], ranks), spread(limits[HIGHEST], ranks)
    left_out = spread(limits[EXCEPT], ranks)
    for w in range(len(out)):
        word = 0
        for bit in range(0, 64, lanes(ranks)):
            values = (load(ranks, 64 * w + bit) - spread(less, ranks)) & spread(mask, ranks)
            is_inside = lanes_at_most(lowest, values) & lanes_at_most(values, highest)
            is_left_out = lanes_at_most(left_out, values) & lanes_at_most(values, left_out)
            word |= (is_inside & ~is_left_out) << bit
        out[w] = np.int64(word).view(np.uint64)
