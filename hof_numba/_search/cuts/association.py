"""How strongly a rule's rows differ from the others in their target, beyond what luck would do.

A quantity counts by its ranks alone, so that one huge value tells no more than one row can.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._kernels.bitsets import Integers
from ..._packing.quantity import QuantityTarget
from ..._results.confusion import Confusion
from ..._results.score import Floats
from .table import RawTable

_MOST_NEWTON_STEPS, _MOST_HALVINGS, _CLOSE_ENOUGH = 30, 10, 1e-3
_LONGEST_STEP = 100  # in any row's log-odds


def likelihood_gain(table: RawTable, flagged: NDArray, weights: Integers) -> float:
    """What it adds to the log-likelihood to tell the flagged rows from the others.

    It is below 0 if they are less often positive, and 0 if they rank no higher in a quantity.
    """
    if isinstance(table.target, QuantityTarget):
        return _gain_in_ranks(*_ranked(table, flagged, weights, as_units=False))
    counts = table.sampling.effective_counts(flagged, weights)
    return log_likelihood_gain(counts) * (1 if counts.lift() > 1 else -1)


def log_p_value(table: RawTable, flagged: NDArray, weights: Integers) -> float:
    """An upper bound for one rule, if the target had been shuffled.

    With survey weights or groups, it must stand out both by units and by the weights.
    """
    sampling = table.sampling
    if isinstance(table.target, QuantityTarget):
        ways = [True] if sampling.is_plain else [True, False]
        return max(_log_tail_of_ranks(*_ranked(table, flagged, weights, way)) for way in ways)
    tail = log_tail(sampling.counts_of_units(flagged, weights))
    if sampling.is_plain:
        return tail
    return max(tail, log_tail(sampling.effective_counts(flagged, weights)))


def log_likelihood_gain(counts: Confusion) -> float:
    """How much likelier the labels are with a rate for each side of a rule, than with one rate."""
    true, false, missed, rest = counts
    apart = _log_likelihood(true, false) + _log_likelihood(missed, rest)
    return apart - _log_likelihood(true + missed, false + rest)


def log_likelihood_gains(true: NDArray, false: NDArray, positive: int, negative: int) -> Floats:
    """`log_likelihood_gain` for many rules on one table."""

    def x_log_x(*counts: NDArray | int) -> Any:
        return sum(count * np.log(np.maximum(count, 1)) for count in counts)

    missed, rest = positive - true, negative - false
    apart = x_log_x(true, false, missed, rest) - x_log_x(true + false, missed + rest)
    return apart - _log_likelihood(positive, negative)


def log_tail(counts: Confusion) -> float:
    """A close upper bound on Fisher's one-sided p-value. The counts need not be whole."""
    true, false, missed, rest = counts
    # Each later term of the tail falls by at least this ratio, so a geometric series bounds it.
    ratio = false * missed / ((true + 1) * (rest + 1))
    if ratio >= 1:
        return 0.0
    first_term = _log_ways(true, missed) + _log_ways(false, rest)
    first_term -= _log_ways(true + false, missed + rest)
    return min(0.0, first_term - math.log1p(-ratio))


def _ranked(
    table: RawTable, flagged: NDArray, weights: Integers, as_units: bool
) -> tuple[NDArray, NDArray, NDArray]:
    """Of the rows that count: whether each is flagged, the logit of its rank, and its worth."""
    assert isinstance(table.target, QuantityTarget)
    rows, target = np.flatnonzero(weights), table.target
    sampling, flagged = table.sampling.take(rows), flagged[rows]
    sizes = (sampling.unit_weights(weights[rows]) if as_units else weights[rows]) * 1.0
    places = np.unique(target.quantity.sign * target.values[rows], return_inverse=True)[1]
    tied = np.bincount(places, sizes)
    below, above = tied.cumsum() - tied / 2, tied[::-1].cumsum()[::-1] - tied / 2
    heights = np.log(below / above)[places]
    if not (as_units or sampling.is_plain) and len(tied) > 1 and 0 < flagged.sum() < len(rows):
        sizes /= 1 if sampling.are_copies else sizes.mean()
        sizes /= sampling.design_effect(flagged, heights, sizes)
    return flagged, heights, sizes


def _gain_in_ranks(flagged: NDArray, heights: Floats, sizes: Floats) -> float:
    """That of a logistic regression of `flagged` on the heights, by Newton's method.

    With only two heights, it equals `log_likelihood_gain`. To stop early errs towards too little.
    """
    inside, outside = sizes[flagged].sum(), sizes[~flagged].sum()
    if not (inside and outside and np.ptp(heights)):
        return 0.0
    columns = np.array([np.ones(len(sizes)), heights - np.average(heights, weights=sizes)])
    if (sums := columns @ (sizes * flagged))[1] <= 0:
        return 0.0

    def log_likelihood(line: Floats) -> float:
        return float(line @ sums - sizes @ np.logaddexp(0, line @ columns))

    line = np.array([math.log(inside / outside), 0])
    reached = at_start = log_likelihood(line)
    for _ in range(_MOST_NEWTON_STEPS):
        chances = (1 + np.tanh(line @ columns / 2)) / 2
        curvature = columns * (sizes * chances * (1 - chances)) @ columns.T
        step = np.linalg.lstsq(curvature, sums - columns @ (sizes * chances))[0]
        step /= max(1, abs(step @ columns).max() / _LONGEST_STEP)
        tries = (line + step / 2**halvings for halvings in range(_MOST_HALVINGS))
        line = next((each for each in tries if log_likelihood(each) > reached), line)
        before, reached = reached, log_likelihood(line)
        if reached - before < _CLOSE_ENOUGH:
            break
    return reached - at_start


def _log_tail_of_ranks(flagged: NDArray, heights: Floats, sizes: Floats) -> float:
    """Chernoff's bound if each row were flagged by a coin, given that just so many were."""
    inside, outside = sizes[flagged].sum(), sizes[~flagged].sum()
    so_many = _log_ways(inside, outside) + _log_likelihood(inside, outside)
    return min(0.0, -_gain_in_ranks(flagged, heights, sizes) - so_many)


def _log_likelihood(*counts: float) -> float:
    return sum(count * math.log(count / sum(counts)) for count in counts if count)


def _log_ways(chosen: float, left: float) -> float:
    return math.lgamma(chosen + left + 1) - math.lgamma(chosen + 1) - math.lgamma(left + 1)
