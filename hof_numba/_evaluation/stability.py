"""How firm the winner of `find_rules` is: on resamples of the rows, and against its rivals."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from .._inputs import column_names
from .._logic.condition import Condition
from .._logic.family import XOR, Family
from .._logic.text import literal_text
from .._results.assessment import Firmness, Resampled, Rivals
from .._results.confusion import Confusion
from .._results.feature import Feature
from .._results.score import SCORES
from .._runtime.clock import Deadline
from .._search.cuts.columns import CUTS
from .._search.cuts.question import Question
from .._text import RuleTable
from .repeats import Resample, forecast_of, repeat
from .searching_again import resampled, search_again

_ALIKE = 0.5  # a correlation
_OUTLYING = 0.05  # the share of a column's cuts that is left out at each end


def resample(
    question: Question, winner: Feature, resamples: Sequence[Resample], deadline: Deadline
) -> Resampled:
    search = partial(_conditions_on_a_resample, question.as_one_of_many())
    with forecast_of("resampling", "the number of resamples", deadline) as forecast:
        done = repeat(
            search, resamples, question.running, forecast, "Resamples", lambda d: d[-1] is None
        )
    rules, n_done = list(filter(None, done)), len(done) - (None in done)

    names = column_names(question.table.frame)
    by_column = RuleTable(
        [_usage([[c for c in rule if c.column == name] for rule in rules]) for name in names],
        _index_of(names),
        ["share", "low", "high"],
    ).sort_values("share", ascending=False, kind="stable")

    ignores_sign = winner.family == XOR.name and winner.order > 1  # two negations cancel
    is_like = cache(partial(_is_like, question.table.frame, ignores_sign))
    restrictions, firmness = question.scope.restrictions, []
    for literal, own in zip(winner._literals, winner.conditions, strict=True):
        usage = _usage([[c for c in rule if is_like(c, own)] for rule in rules])
        is_fixed = literal_text(literal) in restrictions.conditions
        is_required = is_fixed or literal.atom.name in restrictions.columns
        firmness.append(Firmness(literal, *usage, is_required, is_fixed))
    return Resampled(by_column, firmness, len(rules), n_done, len(resamples))


def _conditions_on_a_resample(
    question: Question, resample: Resample, deadline: Deadline
) -> tuple[Condition, ...] | None:
    """Those of its winner, if it has one. None if time ran out."""
    result, is_finished = search_again(question, resampled(question.table, resample), deadline)
    if not is_finished:
        return None
    return result.best.conditions if result else ()


def _is_like(frame: pd.DataFrame, ignores_sign: bool, one: Condition, other: Condition) -> bool:
    """Whether they are one condition but for its cut, or flag much the same rows of one column."""
    if one.column != other.column:
        return False
    if one.operator in CUTS and other.operator in CUTS:
        return ignores_sign or one.operator == other.operator
    counts = Confusion.of(one.evaluate(frame), other.evaluate(frame), np.ones(len(frame)))
    correlation = SCORES["mcc"].of_rule(counts)
    return (abs(correlation) if ignores_sign else correlation) > _ALIKE


def _usage(in_each_rule: list[list[Condition]]) -> tuple[float, Any, Any]:
    """The share of the rules that have such a condition, and the ends of their usual cuts."""
    share = float(np.mean(list(map(bool, in_each_rule)))) if in_each_rule else math.nan
    cuts = [c for conditions in in_each_rule for c in conditions if c.operator in CUTS]
    if not cuts:
        return share, math.nan, math.nan
    cuts.sort(key=lambda cut: cut._height)
    n_outlying = int(_OUTLYING * len(cuts))
    return share, cuts[n_outlying].value, cuts[-1 - n_outlying].value


def find_rivals(question: Question, winner: Feature, deadline: Deadline) -> Rivals:
    """The best rule without each of the winner's columns, and that of each other family."""
    places = dict(zip(winner.columns, winner._positions, strict=True))
    families = [family for family in question.scope.families if family.name != winner.family]
    if question.scope.needs_evidence and winner.order == 1:
        families = []  # all have the same single conditions
    search = partial(_best_with_a_handicap, question.as_one_of_many(), winner.order)
    with forecast_of("search for rivals", "the number of cuts", deadline) as forecast:
        done = repeat(search, [*places.values(), *families], question.running, forecast, "Rivals")
    found, are_finished = zip(*done, strict=True)
    titles = [family.title for family in families]
    return Rivals(
        dict(zip(places, found, strict=False)),
        dict(zip(titles, found[len(places) :], strict=True)),
        all(are_finished),
    )


def _best_with_a_handicap(
    question: Question, order: int, handicap: int | Family, deadline: Deadline
) -> tuple[Feature | None, bool]:
    """Without the column at that position, or within that family."""
    table, scope = question.table, question.scope
    if isinstance(handicap, Family):
        # The winner is the best only up to its own length.
        max_order = order if scope.needs_evidence else scope.max_order
        scope = replace(scope, families=(handicap,), max_order=max_order)
    else:
        table = table.without(handicap)
    result, is_finished = search_again(replace(question, scope=scope), table, deadline)
    return result.best if result else None, is_finished


def table_of(rivals: Rivals) -> pd.DataFrame:
    rows = [
        (rival.score, rival.rule, rival.exact) if rival else (math.nan, None, rivals.exact)
        for rival in rivals.without.values()
    ]
    return RuleTable(rows, _index_of(list(rivals.without)), ["score", "rule", "exact"])


def _index_of(names: Sequence[Hashable]) -> pd.Index:
    return pd.Index(names, name="column", tupleize_cols=False)
