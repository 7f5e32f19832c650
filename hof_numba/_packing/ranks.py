"""Raw columns as sets of rows: one set for each binary digit of a value's rank."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._kernels.bitsets import VECTOR_WORDS, Integers, Words
from .._kernels.rank_sets import N_RANGES, write_rank_sets
from .._kernels.spans import RoughWeights
from .._kernels.vectors import aligned_empty

_ROWS_IN_A_VECTOR = 64 * VECTOR_WORDS
_SHARE_LEFT_OUT = 0.004
_MOST_RANKS_AT_ONCE = 2**16  # they are copied for the kernel


class RowOrder:
    """The position of each row in a bitset. The classes come in turn, padded to whole vectors."""

    def __init__(self, signed_weights: Integers, sizes: Integers | None) -> None:
        """Put the rows of positive weight first. Only those of a quantity have `sizes`.

        A row is left out if it has neither a weight nor a size.
        """
        sizes = 0 * signed_weights if sizes is None else sizes
        is_first = signed_weights > 0
        is_second = ~is_first & ((signed_weights < 0) | (sizes > 0))
        classes = np.flatnonzero(is_first), np.flatnonzero(is_second)
        n_first, n_second = (len(rows) + -len(rows) % _ROWS_IN_A_VECTOR for rows in classes)
        self._rows = np.full(n_first + n_second, -1)
        for start, rows in zip((0, n_first), classes, strict=True):
            self._rows[start : start + len(rows)] = rows
        self.n_words, self.first_word_of_second = len(self._rows) // 64, n_first // 64
        self.n_filled_words = -(-len(classes[0]) // 64), -(-len(classes[1]) // 64)
        self.everyone = _as_set(self._rows >= 0)

        # Each class has a unit of its own, so that weights by class cost nothing.
        weights = np.abs(signed_weights)
        self.totals = int(weights[classes[0]].sum()), int(weights[classes[1]].sum())
        self.units = (
            int(np.gcd.reduce(weights[classes[0]])) or 1,
            int(np.gcd.reduce(weights[classes[1]])) or 1,
        )
        self.weight_digits = self._digits_of(weights // np.where(is_first, *self.units))
        self.total_size = int(sizes.sum())
        self.size_digits = self._digits_of(sizes) if self.total_size else self.weight_digits[:0]

    def rough_weights(self) -> RoughWeights:
        """Without as many low digits as hold hardly any of either class's weight."""
        counts = np.bitwise_count(self.weight_digits)
        classes = np.split(counts, [self.first_word_of_second], axis=1)
        n_digits, left_out = 0, [0, 0]
        for ones in zip(*(each.sum(axis=1).tolist() for each in classes), strict=True):
            more = [left_out[i] + (ones[i] * self.units[i] << n_digits) for i in range(2)]
            is_last = n_digits + 1 == len(counts)
            if is_last or any(more[i] > _SHARE_LEFT_OUT * self.totals[i] for i in range(2)):
                break
            n_digits, left_out = n_digits + 1, more
        units = self.units[0] << n_digits, self.units[1] << n_digits
        return RoughWeights(self.weight_digits[n_digits:], units, (left_out[0], left_out[1]))

    def _digits_of(self, weights: Integers) -> Words:
        """A plane for each binary digit; or none if every row weighs 1, since a count then does."""
        in_place = np.where(self._rows < 0, 0, weights.take(self._rows))
        are_ones = np.count_nonzero(in_place == 1) == np.count_nonzero(self._rows >= 0)
        n_digits = 0 if are_ones else max(1, int(in_place.max()).bit_length())
        digits = aligned_empty((n_digits, self.n_words), np.uint64)
        for digit in range(n_digits):
            digits[digit] = _as_set(in_place & 1 << digit != 0)
        return digits

    def rank_sets(
        self, ranks: Sequence[NDArray], columns: Integers, ranges: Integers, n_planes: int
    ) -> tuple[Words, Words]:
        """The planes of some columns, and the rows in some ranges; see `write_rank_sets`."""
        planes, sets = (
            aligned_empty((n, self.n_words), np.uint64) for n in (n_planes, len(ranges))
        )
        arranged, n_done = aligned_empty(len(self._rows), np.int32), 0
        at_once = max(1, _MOST_RANKS_AT_ONCE // len(ranks[0]))
        for start in range(0, len(ranks), at_once):
            some = np.array(ranks[start : start + at_once], np.int32)
            fields = columns[start : start + at_once]
            write_rank_sets(
                some, self._rows, fields, ranges[n_done:], planes, sets[n_done:], arranged
            )
            n_done += fields[:, N_RANGES].sum()
        return planes, sets


def _as_set(is_member: NDArray) -> Words:
    """Pack one truth value for each position of a `RowOrder` into a bitset."""
    return np.packbits(is_member, bitorder="little").view(np.uint64)
