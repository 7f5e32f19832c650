"""What to expect of `find_rules` on new rows: cross-validation in which every choice is remade."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._results.assessment import HeldOut
from .._results.confusion import Confusion
from .._results.report import LabelledRows
from .._results.result import SearchResult
from .._runtime.clock import Deadline
from .._search.cuts.question import Question
from .._search.cuts.table import RawTable
from .repeats import Fold, Folds, forecast_of, repeat
from .searching_again import search_again, training_rows

# The folds train on each other's rows, so their errors vary more than independent ones would.
_FOLDS_OVERLAP = 1.15


def folds_of(table: RawTable) -> Folds:
    sampling = table.sampling
    return Folds(table.weights > 0, abs(table.weights), not sampling.are_copies, sampling.groups)


def hold_out(
    question: Question,
    result: SearchResult,
    folds: Sequence[Fold],
    n_splits: int,
    deadline: Deadline,
) -> HeldOut:
    """`result` is what all the rows gave."""
    n_rules = len(result.features)
    flag = partial(_flag_held_out_rows, question.as_one_of_many(), n_rules)
    with forecast_of("cross-validation", "the number of folds", deadline) as forecast:
        done = repeat(flag, folds, question.running, forecast, "Folds")
    n = Counter((ranks is not None, is_finished) for ranks, is_finished in done)
    without_figures = HeldOut(
        report=None,
        segments=None,
        n_splits=n_splits,
        n_folds=len(folds),
        n_late=n[False, False],
        n_cut_short=n[True, False],
        n_without_a_rule=n[False, True],
    )
    pairs = zip(folds, done, strict=True)
    if not (tested := [(fold.test, ranks) for fold, (ranks, _) in pairs if ranks is not None]):
        return without_figures

    # A row counts once, and is flagged by the share of the repeats that flagged it.
    table, times = question.table, sum(weights * 1.0 for weights, _ in tested)
    added = [
        sum(weights * (ranks == rank) * 1.0 for weights, ranks in tested) / np.maximum(times, 1)
        for rank in range(n_rules)
    ]
    rows = LabelledRows(
        table.weights > 0,
        np.minimum(times, abs(table.weights)) * float(table.target.unit),
        not table.sampling.are_copies,
        table.sampling.groups,
    )
    segments = rows.added_by_rank(added) if question.scope.top_k > 1 else None
    searched = rows.report(result.best.rule.evaluate(table.frame), question.metric)["value"]
    report = _for_the_winner(rows.report(added[0], question.metric), searched, question)
    return without_figures._replace(report=report, segments=segments)


def _for_the_winner(report: pd.DataFrame, searched: pd.Series, question: Question) -> pd.DataFrame:
    """The report with wider intervals. The folds' rules are not the winner, and the further a
    figure lies from the winner's on the searched rows, the less they tell of it."""
    value, whole = report["value"], question.objective(question.table.weights)
    gap = (searched - value).fillna(0)
    limits = pd.DataFrame({"low": 0.0, "high": 1.0}, report.index)
    limits.loc[list(Confusion._fields), "high"] = value[list(Confusion._fields)].sum()
    limits.loc[["lift", "rows"], "high"] = np.inf
    limits.loc["score"] = whole.score([0, whole.positive], [whole.negative, 0])
    low, high = (np.hypot(_FOLDS_OVERLAP * (report[end] - value), gap) for end in ("low", "high"))
    return report.assign(
        low=(value - low).clip(lower=np.fmin(limits["low"], report["low"])),
        high=(value + high).clip(upper=np.fmax(limits["high"], report["high"])),
    )


def _flag_held_out_rows(
    question: Question, n_rules: int, fold: Fold, deadline: Deadline
) -> tuple[NDArray | None, bool]:
    """For each row, the place of the first rule that flags it; and whether the search finished."""
    table = question.table
    result, is_finished = search_again(question, training_rows(table, fold), deadline, n_rules)
    if result is None:
        return None, is_finished
    ranks = np.full(len(table.weights), n_rules, np.min_scalar_type(n_rules))
    for rank, feature in reversed(list(enumerate(result.features))):
        ranks[feature.rule.evaluate(table.frame)] = rank
    return ranks, is_finished
