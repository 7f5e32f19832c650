"""One winner, of all the families and lengths."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ..._kernels.bitsets import Integers
from ..._logic.family import Family
from ..._results.score import is_above
from ..._runtime.clock import Deadline
from .columns import Chain
from .evidence import Evidence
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

    scope, evidence = question.scope, Evidence(chains, weights, question.table.sampling)

    def longer_if_it_earns_it(shorter: Found, rule: Found) -> Found:
        is_perfect = (rule.true, rule.false) == (objective.positive, 0)
        if not is_auto or is_perfect or evidence.supports(rule):
            return rule
        # A short rule may meet such a constraint only by an extreme cut, and so be of no use.
        is_forced = scope.min_recall or scope.min_precision
        return rule if is_forced and evidence.clearly_prefers(rule, shorter) else shorter

    ever_better = _each_better_than_the_shorter(finalists, objective)
    winner = reduce(longer_if_it_earns_it, ever_better) if finalists else None
    return Contest(winner, finalists, best_cases)


def _each_better_than_the_shorter(rules: list[Found], objective: Objective) -> list[Found]:
    """The best of each order, if it beats all the shorter rules. Of equals, the first."""
    best_by_order, highest = {}, None
    for rule in sorted(rules, key=lambda rule: rule.order):
        merit = objective.merit(rule.true, rule.false, rule.order).item()
        if highest is None or is_above(merit, highest):
            best_by_order[rule.order], highest = rule, merit
    return list(best_by_order.values())
