"""The best rules found so far, and the staircase that they set for the others."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._kernels.bitsets import Integers
from ..._kernels.staircase import Staircase
from ..._logic.family import AND, Family
from ..._results.score import is_above, margin_around
from .columns import Pick
from .objective import Objective, ScoreToReach

_NO_COUNTS = np.empty((0, 2), np.int64)


class Found(NamedTuple):
    """A rule, with its counts; see `Objective`."""

    true: int
    false: int
    picks: tuple[Pick, ...]
    member: Family = AND  # the rule's member of the family; a constant answer needs none
    size: int = 0

    @property
    def counts(self) -> tuple[int, int, int]:
        return self.true, self.false, self.size

    @property
    def order(self) -> int:
        return len(self.picks)


def _undominated(counts: Integers) -> Integers:
    """The indexes of the undominated (tp, fp) pairs, by rising tp. Of equals, keep the first."""
    true, false = counts.T
    by_true = np.lexsort((false, -true))
    fewest_false = np.minimum.accumulate(false[by_true])
    is_new_low = np.diff(fewest_false, prepend=fewest_false[:1] + 1) < 0
    return by_true[is_new_low][::-1]


class Incumbents:
    """Keeps the frontier: a rule stays unless one of no higher order is as good in tp and fp."""

    hits_in_a_turn = 256

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self._by_order: dict[int, list[Found]] = defaultdict(list)
        # The rules' counts as arrays, for speed: a frontier can have thousands, and grows often.
        self._counts: dict[int, Integers] = defaultdict(lambda: _NO_COUNTS)
        self._staircases: dict[int, Staircase] = {}

    def count_constants(self) -> None:
        """Let flagging no row, and flagging every row, take part as rules of order 0."""
        everything = Found(self.objective.positive, self.objective.negative, ())
        self.add([Found(0, 0, ()), everything])

    def add(self, rules: list[Found]) -> None:
        """Add rules, all of one order, and drop those that are then dominated."""
        order = rules[0].order
        counts = np.vstack([self._counts[order], [rule[:2] for rule in rules]])
        kept, rules = _undominated(counts), self._by_order[order] + rules
        self._counts[order], self._by_order[order] = counts[kept], [rules[i] for i in kept.tolist()]
        self._staircases.clear()

    def to_beat(self, order: int) -> Found | None:
        """The one rule that a rule of this order must beat. A frontier has none."""
        return None

    def has_any(self) -> bool:
        return any(order > 0 for order in self._by_order)

    def front(self) -> list[Found]:
        """The frontier, by rising true positives. Of equal rules, the first shortest is kept."""
        rules = [rule for order in sorted(self._by_order) for rule in self._by_order[order]]
        return [rules[i] for i in _undominated(self._counts_up_to(math.inf))]

    def _counts_up_to(self, max_order: float) -> Integers:
        orders = sorted(order for order in self._counts if order <= max_order)
        return np.vstack([_NO_COUNTS, *(self._counts[order] for order in orders)])

    def staircase(self, order: int) -> Staircase:
        """The staircase that a rule of this order must pass, without spare places."""
        if order not in self._staircases:
            counts = self._counts_up_to(order)
            known = counts[_undominated(counts)]
            self._staircases[order] = self.objective.staircase(order, self._to_reach(order), known)
        return self._staircases[order]

    def _to_reach(self, order: int) -> ScoreToReach | None:
        return None

    def could_gain_from(self, order: int) -> bool:
        """Whether even a perfect rule of this order would matter."""
        return self.staircase(order).most_false[-1] >= 0

    def status(self) -> str:
        return f"{sum(rule.order > 0 for rule in self.front()):,} rules so far"


class _Rated(NamedTuple):
    rule: Found | None = None
    merit: float = -math.inf

    def beats(self, other: "_Rated") -> bool:
        ours, theirs = self.rule, other.rule
        if ours is None or theirs is None or is_above(self.merit, other.merit):
            return ours is not None
        wins_a_tie = _place_among_equals(ours) < _place_among_equals(theirs)
        return wins_a_tie and not is_above(other.merit, self.merit)


def _place_among_equals(rule: Found) -> tuple[int, ...]:
    return rule.order, -rule.size, -rule.true, rule.false


class BestRule(Incumbents):
    """Keeps the rule of most merit. Of equals: the shortest, the largest, most tp, least fp."""

    hits_in_a_turn = 32  # a kernel cannot raise the level curve, so it must soon come back

    def __init__(self, objective: Objective) -> None:
        super().__init__(objective)
        self._leaders: dict[int, _Rated] = {}  # by order, the last rule that took the lead

    def finalists(self) -> list[Found]:
        return [rule] if (rule := self._best_up_to(math.inf).rule) else []

    def _best_up_to(self, max_order: float) -> _Rated:
        best = _Rated()
        for order, leader in self._leaders.items():
            best = leader if order <= max_order and leader.beats(best) else best
        return best

    def _rival(self, order: int) -> _Rated:
        return self._best_up_to(math.inf)

    def to_beat(self, order: int) -> Found | None:
        return self._rival(order).rule

    def add(self, rules: list[Found]) -> None:
        super().add(rules)
        true, false, sizes = np.array([rule.counts for rule in rules]).T
        order = rules[0].order
        best, merits = self._rival(order), self.objective.merit(true, false, sizes, order)
        for rule, merit in zip(rules, merits.tolist(), strict=True):
            if (rated := _Rated(rule, merit)).beats(best) and self.objective.allows(*rule.counts):
                best = self._leaders[order] = rated

    def _to_reach(self, order: int) -> ScoreToReach:
        best, merit = self._rival(order)
        if best is None:
            return ScoreToReach(-math.inf)
        score, margin = merit + self.objective.cost * order, margin_around(merit)
        to_tie, to_beat = score - margin, math.nextafter(score + margin, math.inf)
        if order == best.order:
            return ScoreToReach(to_tie, best.size, to_beat)
        return ScoreToReach(to_tie if order < best.order else to_beat)

    def status(self) -> str:
        if (best := self._best_up_to(math.inf).rule) is None:
            return "no rule so far"
        metric = self.objective.metric
        score = self.objective.for_the_caller(self.objective.score(*best.counts).item())
        return f"best {metric.name} so far {metric.text(score)}"


class BestOfEachOrder(BestRule):
    """A longer rule may yet fail for lack of evidence, so it cannot rule out a shorter one."""

    def __init__(self, objective: Objective, of_other_families: Sequence[Found]) -> None:
        super().__init__(objective)
        self._others = [(r.order, objective.score(*r.counts).item()) for r in of_other_families]

    def finalists(self) -> list[Found]:
        return [leader.rule for leader in self._leaders.values() if leader.rule]

    def _rival(self, order: int) -> _Rated:
        return self._best_up_to(order)

    def _to_reach(self, order: int) -> ScoreToReach:
        own = super()._to_reach(order)
        floors = (score - margin_around(score) for length, score in self._others if length <= order)
        return own._replace(least=max([own.least, *floors]))
