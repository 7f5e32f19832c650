"""Whether the data supports each condition of a rule: the test behind `penalty="auto"`."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..._kernels.bitsets import Integers
from .association import likelihood_gain
from .columns import CUTS, Chain, Pick, required_columns
from .features import bits_of, flagged_rows
from .incumbents import Found
from .table import RawTable

# The best of M conditions on noise gains about log M, and a condition must do clearly better.
# In a longer rule, more of the other cuts can move to flatter it.
_TIMES_LUCK_IN_A_PAIR, _TIMES_LUCK = 1.6, 1.85
_GAIN_OF_ONE_BY_LUCK = 1.92  # half of the chi-squared value at which p = 0.05


@dataclass(frozen=True)
class Evidence:
    """The rows of one search, with their signed weights. Gains are in log-likelihood."""

    chains: Sequence[Chain]
    weights: Integers
    table: RawTable

    def supports(self, rule: Found) -> bool:
        """Whether each condition that is not required tells apart the rows that it decides."""
        price = self._price(rule.order)
        # Each part of an XOR gets the credit for all of it, so the whole must pay for every part.
        whole_pays = self._gain(flagged_rows(rule)) > len(_free_places(rule)) * price
        return whole_pays and all(gain > price for gain in self._gains(rule))

    def least_whole_gain(self, order: int) -> float:
        """No rule of this order is supported unless it gains more than this as a whole."""
        return (order - len(required_columns(self.chains))) * self._price(order)

    def clearly_prefers(self, rule: Found, shorter: Found) -> bool:
        """Whether the rule as a whole pays for its further length, and no part is mere luck."""
        lead = self._gain(flagged_rows(rule)) - self._gain(flagged_rows(shorter))
        pays = lead > (rule.order - shorter.order) * self._price(rule.order)
        return pays and min(self._gains(rule)) > self._gain_by_luck

    def unsupported(self, rule: Found) -> list[Pick]:
        """The required conditions that do no more for the rule than luck would, or harm it."""

        def is_supported(place: int) -> bool:
            column = rule.picks[place].chain.column
            own = [chain for chain in self.chains if chain.column is column]
            decided = self._gains_where_it_decides(rule, place)  # in an XOR, two sets of rows
            price = len(decided) * _GAIN_OF_ONE_BY_LUCK + math.log(_n_different_conditions(own))
            return sum(gain for gain in decided if gain > 0) > price

        required = set(range(rule.order)).difference(_free_places(rule))
        return [rule.picks[place] for place in required if not is_supported(place)]

    @cached_property
    def _gain_by_luck(self) -> float:
        free = [chain for chain in self.chains if not chain.column.offer.is_required]
        return math.log(max(2, _n_different_conditions(free)))

    def _price(self, order: int) -> float:
        return self._gain_by_luck * (_TIMES_LUCK_IN_A_PAIR if order == 2 else _TIMES_LUCK)

    def _gains(self, rule: Found) -> Iterator[float]:
        """Those of the conditions that need evidence."""
        for place in _free_places(rule):
            yield sum(map(abs, self._gains_where_it_decides(rule, place)))

    def _gains_where_it_decides(self, rule: Found, place: int) -> list[float]:
        flagged, decided = flagged_rows(rule), _decided_by(rule, place)
        return [likelihood_gain(self.table, flagged, self.weights * rows) for rows in decided]

    def _gain(self, flagged: NDArray[np.bool_]) -> float:
        return abs(likelihood_gain(self.table, flagged, self.weights))


def _free_places(rule: Found) -> list[int]:
    """Of the conditions that the rule could do without. A required column needs only one."""
    columns = [pick.chain.column for pick in rule.picks]
    n_chosen = Counter(column.position for column in columns if not column.offer.is_fixed)
    return [
        place
        for place, column in enumerate(columns)
        if not column.offer.is_fixed
        and (not column.offer.is_required or n_chosen[column.position] > 1)
    ]


def _decided_by(rule: Found, place: int) -> Iterator[NDArray[np.bool_]]:
    """The rows that this condition flags by being true, and those that it flags by being false."""
    bits, answers = bits_of(rule.picks), []
    for value in (True, False):
        bits[:, place] = value
        answers.append(rule.member.checked_value(bits))
    if_true, if_false = answers
    return filter(np.any, (if_true & ~if_false, if_false & ~if_true))


def _n_different_conditions(chains: Sequence[Chain]) -> float:
    """Neighbouring cuts flag nearly the same rows, so n of them count as log2(n)."""
    return sum(
        math.log2(chain.length + 1) if chain.operator in CUTS else chain.length for chain in chains
    )
