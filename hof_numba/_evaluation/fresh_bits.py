"""Bits of a raw table, with cuts that are fitted anew to each fold or shuffle.

Any transformer will do as the binarizer. Our own sorts each column only once.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from .._estimators import weights_for
from .._inputs import is_sparse
from .._packing.sample import Sample
from .._packing.target import Target
from ..encoding._binarizer import Binarizer
from ..encoding._refitting import OnOtherLabels, OnOtherRows


def take_rows(table: Any, rows: NDArray) -> Any:
    if isinstance(table, pd.DataFrame):
        return table.iloc[rows]
    return table.tocsr()[rows] if is_sparse(table) else table[rows]


class _FreshBits:
    def __init__(self, binarizer: Any, table: Any) -> None:
        self._binarizer, self._table = Binarizer() if binarizer is None else binarizer, table
        self._is_ours = type(self._binarizer) is Binarizer and not is_sparse(table)

    def _labels(self, target: Target) -> tuple[NDArray, NDArray, dict[str, NDArray]]:
        """The rows that count, since not every binarizer can be told of a weight of 0. Then their
        labels, and the keywords that give `fit` their weights."""
        counted, weights = np.flatnonzero(target.weights), target.weights_for_cuts()
        weighting = weights_for(self._binarizer, None if weights is None else weights[counted])
        return counted, target.is_positive[counted], weighting


class FoldBits(_FreshBits):
    def __init__(self, binarizer: Any, table: Any) -> None:
        super().__init__(binarizer, table)
        self._holds_bits = is_sparse(table) and binarizer is None
        self._sorted = OnOtherRows(self._binarizer, table) if self._is_ours else None

    def of(self, train: NDArray, test: NDArray, target: Target) -> tuple[Any, Any]:
        """The bits of both sets of rows. `target` is that of the training rows."""
        part, held_out = take_rows(self._table, train), take_rows(self._table, test)
        if self._holds_bits:
            return part, held_out
        counted, y, weighting = self._labels(target)
        to_fit = part if len(counted) == len(train) else take_rows(part, counted)
        if self._sorted:
            fitted = self._sorted.fit(train[counted], to_fit, y, **weighting)
        else:
            fitted = clone(self._binarizer).fit(to_fit, y, **weighting)
        return fitted.transform(part), fitted.transform(held_out)


class ShuffleBits(_FreshBits):
    def __init__(self, binarizer: Any, table: Any, real: Target) -> None:
        super().__init__(binarizer, table)
        self.real = self._by_fitting(real)
        self._counted, y, weighting = self._labels(real)
        self._sorted = None
        if self._is_ours:
            to_fit = take_rows(table, self._counted)
            self._sorted = OnOtherLabels(self._binarizer, to_fit, y, **weighting)

    def of(self, shuffled: Target) -> Sample:
        """The rows that count are the same as for the real labels."""
        if self._sorted is None:
            return self._by_fitting(shuffled)
        _, y, weighting = self._labels(shuffled)
        return Sample.of(self._sorted.bits(y, **weighting), shuffled.take(self._counted))

    def _by_fitting(self, target: Target) -> Sample:
        counted, y, weighting = self._labels(target)
        fitted = clone(self._binarizer).fit(take_rows(self._table, counted), y, **weighting)
        return Sample.of(fitted.transform(self._table), target)
