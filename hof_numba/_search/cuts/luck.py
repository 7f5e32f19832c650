"""An upper bound on a rule's p-value that needs no shuffles.

`association` bounds the chance that any one rule is so lucky. And the chance that some rule is
lucky is at most the sum of the chances of each.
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
from .association import log_p_value, log_tail
from .columns import Chain, required_columns
from .features import flagged_rows
from .incumbents import Found
from .packing import orders_to_search
from .question import Question
from .table import RawTable

_SMALLEST = 1e-300  # a bound that is rounded to 0 would be false


def chance_bound(rule: Found, log_n_rules: float, table: RawTable, weights: Integers) -> float:
    tail = log_p_value(table, flagged_rows(rule), weights)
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
    """About the highest score of any rule like the winner whose bound is still above `LUCK`.

    It is NaN for a quantity, whose bound rests on ranks and so says nothing of a score.
    """
    table, scope, member = question.table, question.scope, winner._gate.family
    if table.is_of_a_quantity:
        return math.nan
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
