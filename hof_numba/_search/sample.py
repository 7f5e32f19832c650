"""The searched rows, in the two layouts that kernels read."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._inputs import as_table, column_names
from .._kernels.bitsets import VECTOR_WORDS, Integers, Words
from .._kernels.vectors import aligned_empty
from .bits import pack_rows, transposed
from .target import Target, read_target

MAX_KEY_COLUMNS = 62  # so that a row, a mask and the number of masks each fit an int64


class Bitsets(NamedTuple):
    """Each column as a set of rows. Positive rows come first; a word's rows weigh the same."""

    columns: Words
    weights: Integers  # of each word, signed
    everyone: Words  # leaves out the padding
    first_negative: int  # the word where the negative class starts


class Sample:
    """Bits and signed weights, packed once for any number of searches."""

    def __init__(
        self, rows: Words, names: tuple[Hashable, ...], named: bool, target: Target
    ) -> None:
        self.rows, self.names, self.named, self.target = rows, names, named, target
        self.n_columns = len(names)
        self.total = int(np.abs(target.weights).sum())
        self.positive = (self.total + int(target.weights.sum())) // 2
        self.negative = self.total - self.positive

    @classmethod
    def read(cls, X: Any, y: Any, **weighting: Any) -> "Sample":
        table = as_table(X)
        target = read_target(X, y, **weighting)
        if table.shape[1] == 0:
            raise ValueError("X has no columns. Binarizer makes no bit of a constant column.")
        return cls(pack_rows(table), column_names(table), isinstance(table, pd.DataFrame), target)

    def select(self, columns: list[int]) -> "Sample":
        """The same rows with at most 64 of the columns."""
        keys = np.zeros((len(self.rows), 1), np.uint64)
        for place, column in enumerate(columns):
            keys[:, 0] |= (self.rows[:, column // 64] >> (column % 64) & 1) << place
        return Sample(keys, tuple(self.names[c] for c in columns), self.named, self.target)

    def in_callers_scale(self, weight: int) -> int | float:
        scaled = weight * self.target.unit
        return int(scaled) if self.target.unit.denominator == 1 else float(scaled)

    @cached_property
    def bitsets(self) -> Bitsets:
        positive_picks, positive_weights = _fill_words(self.target.weights)
        negative_picks, negative_weights = _fill_words(-self.target.weights)
        picks = np.concatenate([positive_picks, negative_picks])
        weights = aligned_empty(len(picks) // 64, np.int64)
        np.concatenate([positive_weights, -negative_weights], out=weights)
        everyone = np.packbits(picks >= 0, bitorder="little").view(np.uint64)
        columns = transposed(self.rows, picks, self.n_columns)
        return Bitsets(columns, weights, everyone, len(positive_weights))

    @cached_property
    def distinct_rows(self) -> tuple[Integers, Integers]:
        """Distinct rows as sorted keys, with their net weights. Rows that cancel are left out.

        Only for tables of up to `MAX_KEY_COLUMNS` columns.
        """
        keys = self.rows[:, 0].view(np.int64)
        order = np.argsort(keys)
        keys = keys[order]
        starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
        net = np.add.reduceat(self.target.weights[order], starts)
        kept = np.flatnonzero(net) if net.any() else slice(1)
        return keys[starts[kept]], net[kept]

    @cached_property
    def ceiling(self) -> int:
        """A score that no rule beats, since equal rows get equal predictions."""
        if self.n_columns > MAX_KEY_COLUMNS:
            return self.total
        return (self.total + int(np.abs(self.distinct_rows[1]).sum())) // 2


def _fill_words(weights: Integers) -> tuple[Integers, Integers]:
    """Deal the rows of positive weight into words: 64 row numbers a word, and its weight."""
    groups = _equal_weight_groups(weights)
    sizes = [-(-len(rows) // 64) for _, rows in groups]
    n_words = -(-sum(sizes) // VECTOR_WORDS) * VECTOR_WORDS
    picks, word_weights = np.full(64 * n_words, -1), np.zeros(n_words, np.int64)
    word = 0
    for (weight, rows), size in zip(groups, sizes, strict=True):
        picks[64 * word : 64 * word + len(rows)] = rows
        word_weights[word : word + size] = weight
        word += size
    return picks, word_weights


def _equal_weight_groups(weights: Integers) -> list[tuple[int, Integers]]:
    """Group rows by weight or, if that takes more words, by each binary digit of their weight."""
    rows = np.flatnonzero(weights > 0)
    weights = weights[rows]
    if len(rows) == 0:
        return []
    if weights.min() == weights.max():
        return [(int(weights[0]), rows)]
    values, counts = np.unique(weights, return_counts=True)
    n_digits = int(values[-1]).bit_length()
    if (-(-counts // 64)).sum() <= n_digits + np.bitwise_count(weights).sum() // 64:
        by_weight = np.split(rows[np.argsort(weights, kind="stable")], counts.cumsum()[:-1])
        return list(zip(values.tolist(), by_weight, strict=True))
    return [(1 << digit, rows[(weights >> digit) & 1 == 1]) for digit in range(n_digits)]
