"""Raw columns as sets of rows: one set for each binary digit of a value's rank."""

import numpy as np
from numpy.typing import NDArray

from .._inputs import MISSING
from .._kernels.bitsets import VECTOR_WORDS, Integers, Words
from .._kernels.vectors import aligned_empty

_ROWS_IN_A_VECTOR = 64 * VECTOR_WORDS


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
        first, second = (
            np.pad(rows, (0, -len(rows) % _ROWS_IN_A_VECTOR), constant_values=-1)
            for rows in classes
        )
        self._picks = np.concatenate([first, second])
        self._fillers = np.flatnonzero(self._picks < 0)
        self.n_words, self.first_word_of_second = len(self._picks) // 64, len(first) // 64
        self.everyone = as_set(self._picks >= 0)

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

    def _digits_of(self, weights: Integers) -> Words:
        """A plane for each binary digit; or none if every row weighs 1, since a count then does."""
        in_place = self.arranged(weights)
        are_ones = np.count_nonzero(in_place == 1) == len(in_place) - len(self._fillers)
        n_digits = 0 if are_ones else max(1, int(in_place.max()).bit_length())
        digits = aligned_empty((n_digits, self.n_words), np.uint64)
        write_planes(digits, in_place)
        digits &= self.everyone
        return digits

    def arranged(self, ranks: NDArray) -> NDArray:
        """The ranks in this order of rows, with MISSING in the padding."""
        in_place = ranks.take(self._picks)
        in_place[self._fillers] = MISSING
        return in_place


def write_planes(out: Words, numbers: NDArray) -> None:
    """Write to `out[d]` the bitset of the positions whose number has binary digit d set."""
    for digit in range(len(out)):
        if digit % 8 == 0:
            octets = np.ascontiguousarray(numbers.view(np.uint8)[digit // 8 :: numbers.itemsize])
        out[digit] = as_set(octets & (1 << digit % 8))


def as_set(is_member: NDArray) -> Words:
    """Pack one truth value for each position of a `RowOrder` into a bitset."""
    return np.packbits(is_member, bitorder="little").view(np.uint64)
