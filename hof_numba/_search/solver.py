"""One problem, from start to result."""

import math
import textwrap
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from .._packing.target import ClassWeights
from .._rules import wording
from .._rules.de_morgan import most_readable
from .._rules.family import Family
from .._rules.feature import Feature, Layout
from .._rules.result import SearchResult
from .._rules.score import Confusion
from .._runtime.clock import Deadline
from .._runtime.progress import Progress
from .._spelling import option
from . import planner
from .options import Options
from .problem import Problem
from .ranking import Ranking
from .scheduler import CutShortError
from .subset_scheduler import Allowance, SubsetScheduler
from .ties import TIE_EFFORT, TieCounter

_STATUS_WIDTH = 70  # characters, beside the progress bar


def solve(problem: Problem, options: Options, deadline: Deadline) -> SearchResult:
    """Search with ties. Of the options, only those on how to run matter here."""
    counter = TieCounter(problem, math.inf if options.method == "exhaustive" else TIE_EFFORT)
    ranking = Ranking(problem, counter)
    bound = search_into(ranking, options, deadline)
    ties, unseen_bound = (counter.total(ranking.best_score), 0) if bound is None else (None, bound)
    return SearchResult(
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
    ranking: Ranking, options: Options, deadline: Deadline, allowance: Allowance | None = None
) -> int | None:
    """Search the ranking's problem. If cut short, return a bound on the subsets not seen."""
    problem = ranking.problem

    def status() -> str:
        _, literals, member = next(iter(ranking))
        best = feature_of(problem, literals, member, exact=False)
        line = f"{best._score:.1%}: {wording.rule(best)}"
        return f"best so far {textwrap.shorten(line, _STATUS_WIDTH, placeholder=' ...')}"

    advice = (
        f"Set {option('max_order')} to look at shorter rules only, or {option('time_limit')} to "
        "get the best rule found in that time."
    )
    progress = Progress(problem.family.title, options.progress, deadline, status, advice)
    scheduler = SubsetScheduler(
        ranking, options.executor, options.n_jobs, deadline, progress, allowance
    )
    plan = planner.scan_everything if options.method == "exhaustive" else planner.search
    with closing(progress), closing(scheduler):
        try:
            plan(problem, scheduler)
        except CutShortError:
            return scheduler.unseen_bound()
    return None


def feature_of(problem: Problem, literals: Sequence[int], member: Family, exact: bool) -> Feature:
    """A subset, and one of the family's rules on it, as users see it."""
    sample, confusion = problem.sample, problem.confusion(literals, member)
    constant = confusion.true_positive + confusion.false_positive in (0, sample.total)
    score, inverted = problem.score.best(confusion, problem.direction)
    correct = (confusion.inverted() if inverted else confusion).correct()
    if member.has_settings:
        member = member.simplest_on(problem.rows_and_weights(literals)[0])

    # Class weights change the score, but not how many rows a rule is said to flag or miss.
    counting = problem
    if sample.target.class_weights is not ClassWeights.NONE:
        counting = replace(problem, sample=sample.without_class_weights)
        confusion = counting.confusion(literals, member)
    counts = map(counting.sample.in_callers_scale, confusion.inverted() if inverted else confusion)

    positions = tuple(literal >> 1 for literal in literals)
    feature = Feature(
        family=problem.family.name,
        columns=tuple(sample.names[position] for position in positions),
        negated=tuple(bool(literal & 1) for literal in literals),
        inverted=inverted,
        constant=constant,
        correct=sample.in_callers_scale(correct),
        accuracy=correct / sample.total,
        exact=exact,
        _needless=tuple(other >= score for other in problem.scores_without_each(literals)),
        _confusion=Confusion(*counts),
        _measure=problem.score,
        _score=score / problem.perfect_score,
        _classes=sample.target.classes,
        _layout=Layout(positions, sample.n_columns, sample.named),
        _setting=member.setting,
    )
    return most_readable(feature) if problem.has_mirrors else feature


def literals_of(feature: Feature) -> list[int]:
    return [2 * j + no for j, no in zip(feature._layout.positions, feature.negated, strict=True)]
