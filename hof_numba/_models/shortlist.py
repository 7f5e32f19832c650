"""On a large table, the bits among which the long rules are searched."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._inputs import check_integer
from .._kernels.bitsets import Words
from .._packing.columns import Bitsets
from .._text import warn

LOWEST_ORDER = 3  # single bits and pairs are always searched in full

_AUTO_SIZE = 32
_HIGHEST_AUTO_ORDER = 4  # whoever asks for longer rules than the default expects to wait
_MOST_ROWS_TIMES_SUBSETS = 2e10  # a fit of up to about ten seconds


def shortlist_size(asked: Any, max_order: int | None, n_bits: int, n_rows: int) -> int | None:
    """None if every search takes all the bits. `asked` is the parameter `shortlist`."""
    order = min(max_order or n_bits, n_bits)
    if isinstance(asked, str) and asked == "auto":
        is_large = n_rows * math.comb(n_bits, order) > _MOST_ROWS_TIMES_SUBSETS
        size = _AUTO_SIZE if is_large and order <= _HIGHEST_AUTO_ORDER else None
    else:
        size = None if asked is None else check_integer("shortlist", asked, least=LOWEST_ORDER)
    if size is None or size >= n_bits or order < LOWEST_ORDER:
        return None
    if asked == "auto":
        warn(
            f"This table is large, with {n_rows:,} rows of {n_bits:,} bits. So rules of "
            f"{LOWEST_ORDER} or more bits are searched only among the {size} bits that look best "
            f"at each step, and no rule is marked exact. Pass shortlist={size} to accept that, or "
            "shortlist=None to search all the bits, which can take minutes or hours."
        )
    return size


def promising_bits(
    bitsets: Bitsets, used: Sequence[int], sets_of_rows: Sequence[Words], size: int
) -> list[int]:
    """The `used` bits, and then for each set of rows in turn the bit that next best splits it."""
    rankings = [np.argsort(-_splits(bitsets, rows), kind="stable")[:size] for rows in sets_of_rows]
    in_turn = np.column_stack(rankings).ravel().tolist()
    return sorted(list(dict.fromkeys([*used, *in_turn]))[:size])


def _splits(bitsets: Bitsets, rows: Words) -> np.ndarray:
    """For each bit, how far it is from independent of the weights' signs within these rows."""
    columns, weights, _, split = bitsets
    counts = np.bitwise_count(np.vstack([rows, columns & rows]))
    positive = (counts[:, :split] @ weights[:split]).astype(np.float64)
    negative = (counts[:, split:] @ weights[split:]).astype(np.float64)
    return np.abs(positive[1:] * negative[0] - negative[1:] * positive[0])
