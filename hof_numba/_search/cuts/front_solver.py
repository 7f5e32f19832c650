"""A question about the frontier, from start to result."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..._packing.target import Target
from ..._results.feature import Feature
from ..._results.frontier import Frontier
from ..._runtime import clock
from ..._runtime.clock import Deadline
from ..._runtime.forecast import WARN_AFTER, warn_of_wait
from ..._spelling import option, setting
from .features import class_measurement, feature_of
from .front import Front
from .incumbents import Found
from .planner import Planner
from .question import Question
from .table import RawTable

_TIMES_AS_LONG_FOR_AN_ORDER = 10  # at the least, on the tall tables where a frontier is slow
_WORTH_A_WARNING = 30.0  # seconds; the estimate is low, since a few columns hold most of the work
_RULES_TO_TIME = 200


def solve_for_frontier(question: Question, steps: int | None, deadline: Deadline) -> Frontier:
    table, (family,) = question.table, question.scope.families
    front = Front(question.objective(table.weights), steps)
    waiting = _Waiting(question, front)
    deadline = _WithTimeToSpare(deadline.moment, waiting.seconds_to_make_features)
    on_estimate = waiting.warn_if_long if steps is None else None
    planner = Planner(
        table.chains, family, front, question.running, deadline, on_estimate=on_estimate
    )
    exact = not planner.search()
    features = _features(table, front, front.rules(), exact)
    return Frontier(features, exact, question.scope, steps)


def _features(
    table: RawTable, front: Front, rules: list[Found], exact: bool
) -> tuple[Feature, ...]:
    assert isinstance(table.target, Target)
    measured = partial(class_measurement, target=table.target, objective=front.objective)
    return tuple(feature_of(rule, table, measured(rule.counts), exact) for rule in rules)


@dataclass(frozen=True)
class _WithTimeToSpare(Deadline):
    seconds_to_spare: Callable[[], float] = float

    def has_passed(self) -> bool:
        return self.moment < math.inf and self.seconds_left() <= self.seconds_to_spare()


class _Waiting:
    """How long the caller has yet to wait. A tall table's frontier has thousands of rules."""

    def __init__(self, question: Question, front: Front) -> None:
        self._table, self._front = question.table, front
        self._started, self._has_warned, self._seconds_for_a_rule = clock.now(), False, 0.0

    def seconds_to_make_features(self) -> float:
        if len(self._front) > 2 * _RULES_TO_TIME and not self._seconds_for_a_rule:
            started, rules = clock.now(), self._front.rules()[:_RULES_TO_TIME]
            _features(self._table, self._front, rules, False)
            self._seconds_for_a_rule = (clock.now() - started) / _RULES_TO_TIME
        return len(self._front) * self._seconds_for_a_rule

    def warn_if_long(self, n_higher_orders: int, seconds: float) -> None:
        is_long = (
            seconds * _TIMES_AS_LONG_FOR_AN_ORDER ** min(n_higher_orders, 2) > _WORTH_A_WARNING
        )
        if is_long and not self._has_warned and clock.now() - self._started > WARN_AFTER:
            self._has_warned = True
            advice = (
                f"Pass {setting('steps', 100)} for the proved best rule at each of 100 recalls, "
                f"lower {option('max_order')}, or set a number of {option('cuts')}."
            )
            warn_of_wait("frontier", None, advice)
