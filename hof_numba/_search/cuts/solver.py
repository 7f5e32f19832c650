"""One question, from start to result."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..._kernels.bitsets import Integers
from ..._logic.family import FAMILIES, Family
from ..._packing.quantity import QuantityTarget
from ..._results.feature import Feature
from ..._results.measurement import QuantityMeasurement
from ..._results.result import CoveringResult
from ..._results.scope import LUCK, NoRuleError
from ..._results.score import SCORES, is_above
from ..._runtime.clock import Deadline
from ..._spelling import option
from .class_objective import ClassObjective
from .columns import Chain
from .evidence import Evidence
from .features import feature_of, flagged_rows, measurement_of
from .incumbents import Found
from .luck import chance_bound, log_n_rules
from .objective import Objective
from .quantity_objective import VarianceExplained
from .question import Question
from .upper_bound import lowered_bound
from .winner import Contest, find_winner

_SHARE_OF_THE_SEARCH = 0.85  # of a time limit; if that is not enough, the rest goes to the bound


def solve_for_rules(question: Question, deadline: Deadline) -> CoveringResult:
    """A search that is not the last may use half of the time that is left."""
    rules, top_k = _RuleList(question), question.scope.top_k
    if isinstance(rules.whole, ClassObjective) and question.metric not in SCORES.values():
        rules.whole.check_is_monotone()
    upper_bound = rules.add_first(deadline.share(min(2, top_k)))
    while rules.goes_on and len(rules.features) < top_k:
        if deadline.has_passed():
            rules.exact = False
            break
        rules.add_next(deadline.share(min(2, top_k - len(rules.features))))
    return CoveringResult(
        features=tuple(rules.features),
        baseline=rules.baseline(),
        order_range=None,
        n_ties=None,
        exact=rules.exact,
        upper_bound=upper_bound,
        _scope=question.scope,
    )


class _RuleList:
    """Each rule is the best on the rows, or among the columns, that the earlier ones leave."""

    def __init__(self, question: Question) -> None:
        self._question, table = question, question.table
        self.whole = question.objective(table.weights)
        self.features: list[Feature] = []
        self.exact = self.goes_on = True
        self._families: Sequence[Family] = question.scope.families
        self._chains: list[Chain] = table.chains
        self._is_flagged: NDArray[np.bool_] = np.zeros(len(table.weights), bool)

    def add_first(self, deadline: Deadline) -> float:
        """Return its score if it is proved, and otherwise a score that no rule exceeds."""
        weights = self._question.table.weights
        tells_bound = not self._question.running.is_one_of_many
        share = _SHARE_OF_THE_SEARCH if tells_bound else 1
        contest = self._search(weights, self.whole, deadline.share(1 / share))
        if (rule := contest.winner) is None:
            allowed = self._question.scope.restrictions.sentences()
            error = NoRuleError(" ".join([self._why_there_is_none(), *allowed]))
            error.is_proved = self.exact
            raise error
        self._add(rule, weights, self._chance_bound(rule, weights))
        self._families = [FAMILIES[rule.member.name]]  # a list has one family
        self.goes_on = _beats_baseline(rule, self.whole)
        score, sign = self.features[0].score, self.features[0]._measurement.sign
        if self.exact:
            return score
        bound = contest.upper_bound
        if tells_bound:
            reached = self.whole.score(*rule.counts).item()
            bound = lowered_bound(self._question, self.whole, reached, bound, deadline)
        bound = self.whole.for_the_caller(bound)
        return sign * max(sign * score, sign * bound)

    def baseline(self) -> float:
        """That of a quantity is worked out as its scores are, so that equal ones are equal."""
        target, whole, score = self._question.table.target, self.whole, self.whole.baseline()
        if not isinstance(target, QuantityTarget):
            return score
        flags_all = score == whole.score(whole.positive, whole.negative, whole.total_size)
        flagged = np.full(len(target.values), flags_all)
        return QuantityMeasurement.of(flagged, target, whole.metric).score

    def add_next(self, deadline: Deadline) -> None:
        scope, weights = self._question.scope, self._question.table.weights
        if scope.distinct == "rows":
            weights = weights * ~self._is_flagged
        self.goes_on = False
        if not (self._chains and self._question.table.target.varies(weights)):
            return
        objective = self._question.objective(weights)
        rule = self._search(weights, objective, deadline).winner
        if rule is not None and _beats_baseline(rule, objective):
            bound = self._chance_bound(rule, weights)
            if bound <= LUCK or not scope.needs_evidence:
                self._add(rule, weights, bound)
                self.goes_on = True

    def _search(self, weights: Integers, objective: Objective, deadline: Deadline) -> Contest:
        contest = find_winner(
            self._question, self._families, self._chains, weights, objective, deadline
        )
        self.exact &= contest.exact
        return contest

    def _chance_bound(self, rule: Found, weights: Integers) -> float:
        log_n = log_n_rules(
            rule.order, rule.member, self._chains, self._families, self._question.scope.max_order
        )
        return chance_bound(rule, log_n, self._question.table, weights)

    def _add(self, rule: Found, weights: Integers, bound: float) -> None:
        """`weights` are those of the rows on which the rule was sought."""
        table, flagged = self._question.table, flagged_rows(rule)
        added = flagged & ~self._is_flagged if self.features else None
        measurement = replace(measurement_of(flagged, added, table, self.whole), chance_bound=bound)
        unsupported = Evidence(self._chains, weights, table).unsupported(rule)
        feature = feature_of(
            rule, table, measurement, self.exact, centred=True, unsupported=unsupported
        )
        self.features.append(feature)
        self._is_flagged |= flagged
        if self._question.scope.distinct == "columns":
            used = {pick.chain.column for pick in rule.picks}
            self._chains = [chain for chain in self._chains if chain.column not in used]

    def _why_there_is_none(self) -> str:
        scope = self._question.scope
        rules, wish = f"{scope.kind} of {scope.rules_in_words()},", scope.constraints_in_words()
        wish = wish and f"meets {wish}"
        if isinstance(self.whole, VarianceExplained):
            wish = " and ".join(filter(None, [wish, f"has a {self.whole.way}er mean inside"]))
        elif not wish:
            wish = "flags any row"
        if self.exact:
            return (
                f"No {rules} {wish}. That is proved on these rows. "
                f"Ask for less, or raise {option('max_order')}."
            )
        return (
            f"Time ran out before any {rules} was found that {wish}. "
            f"One may exist: raise {option('time_limit')}, or ask for less."
        )


def _beats_baseline(rule: Found, objective: Objective) -> bool:
    return is_above(objective.score(*rule.counts).item(), objective.baseline())
