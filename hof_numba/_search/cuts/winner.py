"""One winner, of all the families and lengths."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._kernels.bitsets import Integers
from ..._logic.family import Family
from ..._results.score import is_above
from ..._runtime.clock import Deadline
from .columns import Chain
from .evidence import Evidence
from .features import flagged_rows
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
        best_cases += Planner(chains, family, best, question.running, share).search()
        finalists = finalists + best.finalists()

    rules = _each_better_than_the_shorter(finalists, objective)
    if is_auto and rules:
        evidence = Evidence(chains, weights, question.table)
        rules = [_longest_with_evidence(rules, evidence, objective)]
    return Contest(rules[-1] if rules else None, finalists, best_cases)


def _longest_with_evidence(rules: list[Found], evidence: Evidence, objective: Objective) -> Found:
    """Of rules by rising order. The shortest needs none, nor does one that makes no mistake."""
    *others, longest = rules
    if not others or objective.is_perfect(flagged_rows(longest)) or evidence.supports(longest):
        return longest
    shorter = _longest_with_evidence(others, evidence, objective)
    # A short rule may meet such a constraint only by an extreme cut, and so be of no use.
    is_forced = objective.scope.constraints.keys() - {"min_coverage"}
    return longest if is_forced and evidence.clearly_prefers(longest, shorter) else shorter


def _each_better_than_the_shorter(rules: list[Found], objective: Objective) -> list[Found]:
    """The best of each order, if it beats all the shorter rules. Of equals, the first."""
    best_by_order, highest = {}, None
    for rule in sorted(rules, key=lambda rule: rule.order):
        merit = objective.merit(*rule.counts, rule.order).item()
        if highest is None or is_above(merit, highest):
            best_by_order[rule.order], highest = rule, merit
    return list(best_by_order.values())
