"""The frontier: the rules that no other beats on both true and false positives."""

import numpy as np

from ..._kernels.bitsets import Integers
from ..._kernels.staircase import Staircase
from .incumbents import Found, Hits, Incumbents
from .objective import Objective


class Front(Incumbents):
    """Orders come from the lowest up, so of equal rules the first is a shortest, and is kept."""

    def __init__(self, objective: Objective, steps: int | None) -> None:
        super().__init__(objective)
        positive, negative = objective.positive, objective.negative
        # The two constant answers take part, as rules of order 0.
        self._counts = np.array([(0, 0), (positive, negative)])
        self._rules = np.fromiter([Found(0, 0, ()), Found(positive, negative, ())], object)
        self._least_true = None  # that each step asks for
        # A kernel knows nothing of the steps, so it must soon come back to hear what they rule out.
        self.hits_in_a_turn = 256 if steps is None else 32
        if steps is not None and steps < positive:
            self._least_true = np.array([-(-j * positive // steps) for j in range(1, steps + 1)])

    def __len__(self) -> int:
        return len(self._rules)

    def add(self, hits: Hits) -> None:
        n_old, counts = len(self._rules), np.vstack([self._counts, hits.counts[:, :2]])
        kept = _undominated(counts)
        if self._least_true is not None:
            kept = kept[np.unique(counts[kept, 0].searchsorted(self._least_true))]
        is_new, rules = kept >= n_old, self._rules.take(kept, mode="clip")
        rules[is_new] = np.fromiter(map(hits.rule, kept[is_new] - n_old), object)
        self._counts, self._rules = counts[kept], rules
        self._staircases.clear()

    def rules(self) -> list[Found]:
        """By rising true positives, without the constants."""
        return [rule for rule in self._rules if rule.order]

    def has_any(self) -> bool:
        return any(rule.order for rule in self._rules)

    def status(self) -> str:
        return f"{len(self.rules()):,} rules so far"

    def _staircase(self, order: int) -> Staircase:
        known = self._counts
        if (least_true := self._least_true) is not None:
            # Until the next step, a rule that has more false positives than this step's is no use.
            false = known[known[:, 0].searchsorted(least_true[:-1]), 1] + 1
            known = np.vstack([known, np.column_stack([least_true - 1, np.append(0, false)])])
            known = known[_undominated(known)]
        return self.objective.staircase(None, known)


def _undominated(counts: Integers) -> Integers:
    """The indexes of the undominated (tp, fp) pairs, by rising tp. Of equals, keep the first."""
    true, false = counts.T
    by_true = np.lexsort((false, -true))
    fewest_false = np.minimum.accumulate(false[by_true])
    is_new_low = np.diff(fewest_false, prepend=fewest_false[:1] + 1) < 0
    return by_true[is_new_low][::-1]
