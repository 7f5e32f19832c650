"""One problem, from start to result."""

import math
import textwrap
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from ..._logic.family import Family
from ..._logic.family.formula import Gate, Literal
from ..._logic.rule import Rule
from ..._logic.terms import bit_term
from ..._packing.target import ClassWeights
from ..._results.confusion import Confusion
from ..._results.de_morgan import most_readable
from ..._results.feature import Feature
from ..._results.measurement import ClassMeasurement, Proof
from ..._results.result import RankedResult, SearchResult
from ..._results.score import ACCURACY_UNDER
from ..._runtime.clock import Deadline
from ..._runtime.progress import Progress
from ..._spelling import option
from ..._words import wording
from ..running import Running
from ..scheduler import CutShortError
from . import planner
from .problem import Problem
from .ranking import Ranking
from .subset_scheduler import Allowance, SubsetScheduler
from .ties import TIE_EFFORT, TieCounter

_STATUS_WIDTH = 70  # characters, beside the progress bar


def solve(problem: Problem, running: Running, deadline: Deadline) -> SearchResult:
    """Search the problem, and count the subsets that tie with the best."""
    counter = TieCounter(problem, math.inf if running.method == "exhaustive" else TIE_EFFORT)
    ranking = Ranking(problem, counter)
    bound = search_into(ranking, running, deadline)
    ties, unseen_bound = (counter.total(ranking.best_score), 0) if bound is None else (None, bound)
    return RankedResult(
        features=tuple(
            feature_of(problem, literals, member, exact=score >= unseen_bound)
            for score, literals, member in ranking
        ),
        baseline=max(problem.constant_scores) / problem.perfect_score,
        order_range=(ties.lowest_order, ties.highest_order) if ties else None,
        n_ties=ties.n if ties else None,
        exact=ranking.best_score >= unseen_bound,
        upper_bound=max(ranking.best_score, unseen_bound) / problem.perfect_score,
        _orders=(problem.min_order, problem.max_order),
    )


def search_into(
    ranking: Ranking, running: Running, deadline: Deadline, allowance: Allowance | None = None
) -> int | None:
    """Search the ranking's problem. If cut short, return a bound on the subsets not seen."""
    problem = ranking.problem

    def status() -> str:
        _, literals, member = next(iter(ranking))
        best = feature_of(problem, literals, member, exact=False)
        line = f"{best.score:.1%}: {wording.if_then(best)}"
        return f"best so far {textwrap.shorten(line, _STATUS_WIDTH, placeholder=' ...')}"

    advice = (
        f"Set {option('max_order')} to look at shorter rules only, or {option('time_limit')} to "
        "get the best rule found in that time."
    )
    progress = Progress(problem.family.title, running.progress, deadline, status, advice)
    scheduler = SubsetScheduler(
        ranking, running.executor, running.n_jobs, deadline, progress, allowance
    )
    plan = planner.scan_everything if running.method == "exhaustive" else planner.search
    with closing(progress), closing(scheduler):
        try:
            plan(problem, scheduler)
        except CutShortError:
            return scheduler.unseen_bound()
    return None


def feature_of(problem: Problem, literals: Sequence[int], member: Family, exact: bool) -> Feature:
    """A subset, and one of the family's rules on it, as users see it."""
    sample, confusion = problem.sample, problem.confusion(literals, member)
    constant = confusion.flagged() in (0, sample.total)
    score = problem.score(confusion)
    inverted = score != confusion.correct()
    if member.has_settings:
        member = member.simplest_on(problem.rows_and_weights(literals)[0])

    # Class weights change the score, but not how many rows a rule is said to flag or miss.
    counting = problem
    if sample.target.class_weights is not ClassWeights.NONE:
        counting = replace(problem, sample=sample.without_class_weights)
        confusion = counting.confusion(literals, member)
    counts = map(counting.sample.in_callers_scale, confusion.inverted() if inverted else confusion)

    without_each = problem.scores_without_each(literals)
    measurement = ClassMeasurement(
        classes=sample.target.classes,
        counts=Confusion(*counts),
        metric=ACCURACY_UNDER[sample.target.class_weights],
        score=score / sample.total,
        correct=sample.in_callers_scale(score),
        accuracy=score / sample.total,
        is_constant=constant,
        needless=frozenset(place for place, other in enumerate(without_each) if other >= score),
    )
    parts = tuple(
        Literal(bit_term(sample.names[j], j, sample.n_columns, sample.named), bool(is_negated))
        for j, is_negated in (divmod(literal, 2) for literal in literals)
    )
    feature = Feature(Rule(Gate(member, parts, inverted)), measurement, Proof.of(exact))
    return most_readable(feature) if problem.has_mirrors else feature


def literals_of(feature: Feature) -> list[int]:
    return [2 * j + no for j, no in zip(feature._positions, feature.negated, strict=True)]
