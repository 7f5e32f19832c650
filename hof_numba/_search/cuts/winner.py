"""One winner, of all the families and lengths."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._kernels.bitsets import Integers
from ..._logic.family import Family
from ..._results.score import is_above
from ..._runtime.clock import Deadline
from .columns import Chain
from .evidence import is_supported
from .incumbents import BestOfEachOrder, BestRule, Found
from .objective import Objective
from .planner import Planner
from .question import Question


class Contest(NamedTuple):
    winner: Found | None  # None if no rule was found that meets the constraints
    finalists: list[Found]
    best_cases: list[tuple[int, int]]  # they bound the rules that there was no time for


def find_winner(
    question: Question,
    families: Sequence[Family],
    chains: Sequence[Chain],
    weights: Integers,
    objective: Objective,
    deadline: Deadline,
) -> Contest:
    """On the rows with these signed weights. The families share the time."""
    is_auto = question.scope.needs_evidence
    finalists: list[Found] = []
    best_cases = []
    for done, family in enumerate(families):
        best = BestOfEachOrder(objective, finalists) if is_auto else BestRule(objective)
        share = deadline.share(len(families) - done)
        best_cases += Planner(chains, weights, family, best, question.running, share).search()
        finalists = finalists + best.finalists()

    ever_better = _each_better_than_the_shorter(finalists, objective)
    for rule in reversed(ever_better[1:]):
        is_perfect = (rule.true, rule.false) == (objective.positive, 0)
        if (
            not is_auto
            or is_perfect
            or is_supported(rule, chains, weights, question.table.sampling)
        ):
            return Contest(rule, finalists, best_cases)
    return Contest(ever_better[0] if finalists else None, finalists, best_cases)


def _each_better_than_the_shorter(rules: list[Found], objective: Objective) -> list[Found]:
    """The best of each order, if it beats all the shorter rules. Of equals, the first."""
    best_by_order, highest = {}, None
    for rule in sorted(rules, key=lambda rule: rule.order):
        merit = objective.merit(rule.true, rule.false, rule.order).item()
        if highest is None or is_above(merit, highest):
            best_by_order[rule.order], highest = rule, merit
    return list(best_by_order.values())
