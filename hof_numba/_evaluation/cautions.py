"""Signs that even held-out figures will flatter: a leak, or rows that belong together."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .._inputs import MISSING
from .._results.assessment import Cautions
from .._results.score import SCORES
from .._search.cuts.columns import RankedColumn
from .._search.cuts.table import RawTable
from .._tables.identifiers import names_repeated_subjects

_LEAK = 0.93  # a column's MCC with the label
_FEWEST_OF_A_CLASS = 10  # rows; with fewer, a column may be perfect by luck
_FEW_LEVELS = 10  # so few numbers may be mere codes


def cautions_about(table: RawTable) -> Cautions:
    sampling = table.sampling
    units = sampling.counts_of_units(table.weights > 0, table.weights)
    has_enough = min(units.true_positive, units.true_negative) >= _FEWEST_OF_A_CLASS
    leaks = [
        table.name_of(column.position)
        for column in table.columns.values()
        if has_enough and _best_mcc(column, table.weights, sum(units)) >= _LEAK
    ]
    ids = [
        name
        for name, values in (table.frame.items() if sampling.groups is None else ())
        if isinstance(name, str) and names_repeated_subjects(name, values)
    ]
    return Cautions(leaks, ids)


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
