"""Signs that even held-out figures will flatter: a leak, or rows that belong together."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from .._inputs import MISSING
from .._packing.quantity import QuantityTarget
from .._results.assessment import Cautions
from .._results.score import SCORES
from .._search.cuts.columns import RankedColumn
from .._search.cuts.table import RawTable
from .._tables.identifiers import names_repeated_subjects

_LEAK = 0.93  # a column's MCC with the label
_LEAK_IN_RANKS = 0.99  # its Spearman correlation with a quantity
_FEWEST_OF_A_CLASS = 10  # rows; with fewer, a column may be perfect by luck
_FEW_LEVELS = 10  # so few numbers may be mere codes


def cautions_about(table: RawTable) -> Cautions:
    sampling = table.sampling
    leaks = [table.name_of(column.position) for column in _leaks(table)]
    ids = [
        name
        for name, values in (table.frame.items() if sampling.groups is None else ())
        if isinstance(name, str) and names_repeated_subjects(name, values)
    ]
    return Cautions(leaks, ids)


def _leaks(table: RawTable) -> list[RankedColumn]:
    """The columns that predict all but perfectly by themselves."""
    target, weights, columns = table.target, table.weights, table.columns.values()
    n_units = table.sampling.unit_weights(weights).sum()
    if isinstance(target, QuantityTarget):
        heights = _heights(np.unique(target.values, return_inverse=True)[1], weights)
        has_enough = n_units >= 2 * _FEWEST_OF_A_CLASS
        fits = (_best_correlation(column, heights, weights, n_units) for column in columns)
        return list(compress(columns, (fit >= _LEAK_IN_RANKS for fit in fits))) * bool(has_enough)
    units = table.sampling.counts_of_units(weights > 0, weights)
    has_enough = min(units.true_positive, units.true_negative) >= _FEWEST_OF_A_CLASS
    return [c for c in columns if has_enough and _best_mcc(c, weights, n_units) >= _LEAK]


def _heights(places: NDArray, weights: NDArray) -> NDArray:
    """For each row, the weight below the middle of its place. They have mean 0 and variance 1."""
    tied = np.bincount(places, weights)
    heights = (tied.cumsum() - tied / 2)[places] - tied.sum() / 2
    return heights / (np.sqrt(np.average(heights**2, weights=weights)) or 1)


def _best_correlation(
    column: RankedColumn, heights: NDArray, weights: NDArray, n_units: float
) -> float:
    """Of a quantity's ranks with the column's, in its own order or in that of its categories."""
    places = column.ranks.astype(np.intp) - MISSING
    means = np.bincount(places, weights * heights) / np.bincount(places, weights).clip(min=1)
    lined_up = (order.argsort()[places] for order in _orders(column, means, n_units))
    fits = (np.average(heights * _heights(each, weights), weights=weights) for each in lined_up)
    return max(map(abs, fits), default=0.0)


def _best_mcc(column: RankedColumn, weights: NDArray, n_units: float) -> float:
    """Of any cut of the column, or any set of its categories. A gap is a value of its own."""
    places = column.ranks.astype(np.intp) - MISSING
    positive, negative = (np.bincount(places, side.clip(min=0)) for side in (weights, -weights))
    best = 0.0
    for order in _orders(column, positive / (positive + negative).clip(min=1), n_units):
        true, false = positive[order].cumsum(), negative[order].cumsum()
        best = max(
            best, abs(SCORES["mcc"].of(true, false, true[-1] - true, false[-1] - false)).max()
        )
    return best


def _orders(column: RankedColumn, shares: NDArray, n_units: float) -> Iterator[NDArray]:
    """Ways to line up the gap and the values, so that each cut between them is worth a try."""
    if column.is_ordered:
        yield from (np.roll(np.arange(len(shares)), shift) for shift in (0, -1))
    # With a value for every few rows, any labels can be recalled.
    if column.n_ranks <= min(n_units / 5, _FEW_LEVELS if column.is_ordered else n_units):
        yield shares.argsort()
