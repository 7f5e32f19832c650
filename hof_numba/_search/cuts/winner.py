"""One winner, of all the families and lengths."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..._kernels.bitsets import Integers
from ..._logic.family import CHECKLIST, Family
from ..._results.score import is_above
from ..._runtime.clock import Deadline
from .columns import Chain
from .evidence import Evidence
from .features import flagged_rows
from .incumbents import BestOfEachOrder, BestRule, Found
from .lucky_rules import LuckyRules
from .objective import Objective
from .planner import Planner
from .question import Question


class Contest(NamedTuple):
    winner: Found | None  # None if no rule was found that meets the constraints
    exact: bool
    upper_bound: float  # if it is not exact, a score that no rule exceeds


def find_winner(
    question: Question,
    families: Sequence[Family],
    chains: Sequence[Chain],
    weights: Integers,
    objective: Objective,
    deadline: Deadline,
    may_skip_luck: bool = True,
) -> Contest:
    """On the rows with these signed weights. The families share the time."""
    is_auto, evidence = question.scope.needs_evidence, Evidence(chains, weights, question.table)
    lucky = LuckyRules.of(objective, evidence) if is_auto and may_skip_luck else None
    found: dict[Family, list[Found]] = {}
    best_cases = []
    # Checklists go first, since the best of them sets a high cutoff for the ANDs and the ORs.
    for family in sorted(families, key=lambda family: family != CHECKLIST):
        best = BestRule(objective)
        if is_auto:
            others = [rule for rules in found.values() for rule in rules]
            best = BestOfEachOrder(objective, others, lucky.skipped_by if lucky else None)
        share = deadline.share(len(families) - len(found))
        earlier = families[: families.index(family)] if family == CHECKLIST else ()
        planner = Planner(chains, family, best, question.running, share, left_to=earlier)
        best_cases += planner.search()
        found[family] = best.finalists()
    finalists = [rule for family in families for rule in found[family]]

    rules = _each_better_than_the_shorter(finalists, objective)
    if is_auto and rules:
        rules = [_longest_with_evidence(rules, evidence, objective)]
    winner = rules[-1] if rules else None
    if best_cases:
        best_cases += lucky.best_cases(math.inf) if lucky else []
        return Contest(winner, False, _upper_bound(finalists, best_cases, objective))
    if lucky and winner and lucky.could_equal(winner):
        again = find_winner(question, families, chains, weights, objective, deadline, False)
        return again if again.exact else again._replace(winner=winner)
    return Contest(winner, True, math.nan)


def _upper_bound(
    finalists: list[Found], best_cases: list[tuple[int, int]], objective: Objective
) -> float:
    """A rule is still unseen, or it has lost to a finalist. Then it may lead by its penalty."""
    bounds, cost = [objective.highest_score(*case) for case in set(best_cases)], objective.cost
    for rule in finalists:
        lead = cost and cost * ((objective.scope.max_order or math.inf) - rule.order)
        bounds.append(objective.score(*rule.counts).item() + lead)
    return min(max(bounds), objective.highest_score(objective.positive, 0))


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
