"""An upper bound on a rule's p-value that needs no shuffles.

With shuffled labels, the true positives of any one rule are hypergeometric. And the chance that
some rule is lucky is at most the sum of the chances of each.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..._kernels.bitsets import Integers
from ..._logic.family import Family
from ..._results.confusion import Confusion
from ..._results.feature import Feature
from ..._results.scope import LUCK
from .columns import Chain, required_columns
from .features import flagged_rows
from .incumbents import Found
from .packing import orders_to_search
from .question import Question
from .sampling import Sampling

_SMALLEST = 1e-300  # a bound that is rounded to 0 would be false


def chance_bound(rule: Found, log_n_rules: float, weights: Integers, sampling: Sampling) -> float:
    flagged = flagged_rows(rule)
    tail = log_tail(sampling.counts_of_units(flagged, weights))
    if not sampling.is_plain:  # it must also stand out by the weights that it was judged with
        tail = max(tail, log_tail(sampling.effective_counts(flagged, weights)))
    return max(_SMALLEST, math.exp(min(0, tail + log_n_rules)))


def log_n_rules(
    order: int,
    member: Family,
    chains: Sequence[Chain],
    families: Sequence[Family],
    max_order: int | None,
) -> float:
    """Of the rules of this order, times the orders and families that might have won instead."""
    required = required_columns(chains)
    n_of_each = [sum(c.length for c in chains if c.column is column) for column in required]
    n_free = sum(chain.length for chain in chains) - sum(n_of_each)
    n_alike = math.prod(n_of_each) * math.comb(n_free, order - len(required))
    n_alike *= member.n_settings(order)
    n_searches = sum(len(orders_to_search(chains, family, max_order)) for family in families)
    return math.log(n_alike) + math.log(n_searches)


def luck_ceiling(question: Question, winner: Feature) -> float:
    """About the highest score of any rule like the winner whose bound is still above `LUCK`."""
    table, scope, member = question.table, question.scope, winner._gate.family
    objective = question.objective(table.weights)
    log_n = log_n_rules(winner.order, member, table.chains, scope.families, scope.max_order)
    positive, _, _, negative = table.sampling.counts_of_units(table.weights > 0, table.weights)

    def is_beyond_luck(recall: float, false_share: float) -> bool:
        true, false = recall * positive, false_share * negative
        counts = Confusion(true, false, positive - true, negative - false)
        return log_tail(counts) + log_n < math.log(LUCK)

    shares, scores = np.linspace(0, 1, 1001), [objective.baseline()]
    for false_share in shares[::10] ** 2:
        end = bisect_left(shares, True, key=partial(is_beyond_luck, false_share=false_share))
        true, false = shares[max(0, end - 1)] * objective.positive, false_share * objective.negative
        if objective.allows(true, false):
            scores.append(objective.score(true, false).item())
    return max(scores)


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


def _log_ways(chosen: float, left: float) -> float:
    return math.lgamma(chosen + left + 1) - math.lgamma(chosen + 1) - math.lgamma(left + 1)
