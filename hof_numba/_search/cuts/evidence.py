"""Whether the data supports each condition of a rule: the test behind `penalty="auto"`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..._kernels.bitsets import Integers
from ..._results.confusion import Confusion
from .columns import Chain
from .features import bits_of, flagged_rows
from .incumbents import Found
from .sampling import Sampling

# The best of M conditions on noise gains about log M, and a condition must do clearly better.
# In a longer rule, more of the other cuts can move to flatter it.
_TIMES_LUCK_IN_A_PAIR, _TIMES_LUCK = 1.6, 1.85


@dataclass(frozen=True)
class Evidence:
    """The rows of one search, with their signed weights. Gains are in log-likelihood."""

    chains: Sequence[Chain]
    weights: Integers
    sampling: Sampling

    def supports(self, rule: Found) -> bool:
        """Whether each condition tells the labels apart in the rows whose answer it decides."""
        price = self._price(rule)
        # Each part of an XOR gets the credit for all of it, so the whole must pay for every part.
        whole_pays = self._gain(flagged_rows(rule)) > rule.order * price
        return whole_pays and self._least_gain(rule) > price

    def clearly_prefers(self, rule: Found, shorter: Found) -> bool:
        """Whether the rule as a whole pays for its further length, and no part is mere luck."""
        lead = self._gain(flagged_rows(rule)) - self._gain(flagged_rows(shorter))
        pays = lead > (rule.order - shorter.order) * self._price(rule)
        return pays and self._least_gain(rule) > self._gain_by_luck

    @property
    def _gain_by_luck(self) -> float:
        return math.log(_n_different_conditions(self.chains))

    def _price(self, rule: Found) -> float:
        return self._gain_by_luck * (_TIMES_LUCK_IN_A_PAIR if rule.order == 2 else _TIMES_LUCK)

    def _least_gain(self, rule: Found) -> float:
        """That of the rule's weakest condition."""
        gain_in = partial(self._gain, flagged_rows(rule))
        return min(sum(map(gain_in, _decided_by(rule, place))) for place in range(rule.order))

    def _gain(self, flagged: NDArray[np.bool_], rows: NDArray[np.bool_] | bool = True) -> float:
        return log_likelihood_gain(self.sampling.effective_counts(flagged, self.weights * rows))


def _decided_by(rule: Found, place: int) -> Iterator[NDArray[np.bool_]]:
    """The rows that this condition flags by being true, and those that it flags by being false."""
    bits, answers = bits_of(rule.picks), []
    for value in (True, False):
        bits[:, place] = value
        answers.append(rule.member.checked_value(bits))
    if_true, if_false = answers
    return filter(np.any, (if_true & ~if_false, if_false & ~if_true))


def log_likelihood_gain(counts: Confusion) -> float:
    """How much likelier the labels are with a rate for each side of a rule, than with one rate."""
    true, false, missed, rest = counts
    apart = _log_likelihood(true, false) + _log_likelihood(missed, rest)
    return apart - _log_likelihood(true + missed, false + rest)


def _log_likelihood(*counts: float) -> float:
    return sum(count * math.log(count / sum(counts)) for count in counts if count)


def _n_different_conditions(chains: Sequence[Chain]) -> float:
    """Neighbouring cuts flag nearly the same rows, so n of them count as log2(n)."""
    return 2 * sum(
        math.log2(chain.length + 1) if chain.operator == ">" else chain.length for chain in chains
    )
