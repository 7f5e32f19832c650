"""The best rules found so far, and the staircase that they set for the others."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..._kernels.staircase import Staircase
from ..._logic.family import AND, Family
from ..._results.score import is_above, margin_around
from .columns import Pick
from .objective import Objective, ScoreToReach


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


class Hits(NamedTuple):
    """The rules of one turn. Most are soon beaten, so only those that are kept become `Found`."""

    order: int
    counts: np.ndarray  # a line for each rule
    rule: Callable[[int], Found]  # from the number of its line


class Incumbents(ABC):
    hits_in_a_turn: int

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self._staircases: dict[int, Staircase] = {}

    @abstractmethod
    def add(self, hits: Hits) -> None:
        """Keep those that matter. If any does, forget the staircases."""

    @abstractmethod
    def has_any(self) -> bool: ...

    @abstractmethod
    def status(self) -> str:
        """For the progress bar."""

    @abstractmethod
    def _staircase(self, order: int) -> Staircase: ...

    def staircase(self, order: int) -> Staircase:
        """The staircase that a rule of this order must pass, without spare places."""
        if order not in self._staircases:
            self._staircases[order] = self._staircase(order)
        return self._staircases[order]

    def to_beat(self, order: int) -> Found | None:
        """The one rule that a rule of this order must beat. A frontier has none."""
        return None

    def lead(self, order: int) -> float:
        """By about how much a rule's recall must exceed its share of the negative rows."""
        objective, steps = self.objective, self.staircase(order).most_false
        middle = min(sum(steps.searchsorted([0, objective.negative]).tolist()) // 2, len(steps) - 1)
        points = [(objective.most_true[middle], steps[middle])]
        points += [best[:2]] if (best := self.to_beat(order)) else []
        return max(
            tp / (objective.positive or 1) - fp / (objective.negative or 1) for tp, fp in points
        )

    def could_gain_from(self, order: int) -> bool:
        """Whether even a perfect rule of this order would matter."""
        return self.staircase(order).most_false[-1] >= 0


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
        self._has_any = False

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

    def has_any(self) -> bool:
        return self._has_any

    def add(self, hits: Hits) -> None:
        self._has_any, best = True, self._rival(hits.order)
        true, false, sizes = hits.counts.T
        merits = self.objective.merit(true, false, sizes, hits.order).tolist()
        for line in sorted(range(len(merits)), key=merits.__getitem__, reverse=True):
            if is_above(best.merit, merits[line]):
                break
            rule = hits.rule(line)
            rated = _Rated(rule, merits[line])
            if rated.beats(best) and self.objective.allows(*rule.counts):
                best = self._leaders[hits.order] = rated
                self._staircases.clear()

    def _staircase(self, order: int) -> Staircase:
        best = self.to_beat(order)
        known = np.array([best[:2]] if best and best.order <= order else [], np.int64)
        return self.objective.staircase(self._to_reach(order), known.reshape(-1, 2))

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

    def __init__(
        self,
        objective: Objective,
        of_other_families: Sequence[Found],
        skip_luck: Callable[[Staircase, int, list[Found]], Staircase] | None,
    ) -> None:
        """`skip_luck` makes an order's staircase stricter, given the best shorter rules."""
        super().__init__(objective)
        self._others = [(r.order, objective.score(*r.counts).item()) for r in of_other_families]
        self._other_rules, self._skip_luck = of_other_families, skip_luck

    def finalists(self) -> list[Found]:
        return [leader.rule for leader in self._leaders.values() if leader.rule]

    def _rival(self, order: int) -> _Rated:
        return self._best_up_to(order)

    def _to_reach(self, order: int) -> ScoreToReach:
        own = super()._to_reach(order)
        floors = (score - margin_around(score) for length, score in self._others if length <= order)
        return own._replace(least=max([own.least, *floors]))

    def _staircase(self, order: int) -> Staircase:
        staircase = super()._staircase(order)
        if self._skip_luck is None:
            return staircase
        rules = *self._other_rules, *self.finalists()
        return self._skip_luck(staircase, order, [rule for rule in rules if rule.order < order])


class FirstToReach(BestRule):
    """Asks only whether any rule reaches a score, whatever its length."""

    def __init__(self, objective: Objective, score: float) -> None:
        super().__init__(objective)
        self._score, self._has_any = score, True  # so no time is granted for a first answer

    def _to_reach(self, order: int) -> ScoreToReach:
        return ScoreToReach(math.inf if self._leaders else self._score)
