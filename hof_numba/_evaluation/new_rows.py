"""What to expect of `find_rules` on new rows: cross-validation in which every choice is remade."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._packing.quantity import QuantityTarget
from .._results import quantity_report, report
from .._results.assessment import HeldOut
from .._results.confusion import Confusion
from .._results.measurement import Measurement
from .._results.quantity_report import ValuedRows, least_mean_of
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
    sampling, classes = table.sampling, None if table.is_of_a_quantity else table.weights > 0
    return Folds(classes, abs(table.weights), not sampling.are_copies, sampling.groups)


def empty_report(table: RawTable) -> pd.DataFrame:
    """The shape of the held-out report, where nothing was counted."""
    figures = quantity_report.FIGURES if table.is_of_a_quantity else report.FIGURES
    return pd.DataFrame(math.nan, [*figures, "score"], report.COLUMNS)


class _Tested(NamedTuple):
    """What the rules of one fold say of every row."""

    weights: NDArray  # how much of each row was held out
    ranks: NDArray  # the place of the first rule that flags it
    best: Measurement


def hold_out(
    question: Question,
    result: SearchResult,
    folds: Sequence[Fold],
    n_splits: int,
    deadline: Deadline,
) -> HeldOut:
    """`result` is what all the rows gave."""
    n_rules = len(result.features)
    test = partial(_test_on_held_out_rows, question.as_one_of_many(), n_rules)
    with forecast_of("cross-validation", "the number of folds", deadline) as forecast:
        done = repeat(test, folds, question.running, forecast, "Folds")
    n = Counter((tested is not None, is_finished) for tested, is_finished in done)
    without_figures = HeldOut(
        report=None,
        segments=None,
        n_splits=n_splits,
        n_folds=len(folds),
        n_late=n[False, False],
        n_cut_short=n[True, False],
        n_without_a_rule=n[False, True],
    )
    if not (tested := [each for each, _ in done if each is not None]):
        return without_figures

    table, times = question.table, sum(each.weights * 1.0 for each in tested)

    def over_the_repeats(of_a_fold: Callable[[_Tested], NDArray]) -> NDArray:
        """A row counts once, with the mean of what the repeats said of it."""
        return sum(each.weights * 1.0 * of_a_fold(each) for each in tested) / np.maximum(times, 1)

    added = [over_the_repeats(partial(_is_added_by, rank)) for rank in range(n_rules)]
    weights = np.minimum(times, abs(table.weights)) * float(table.target.unit)
    sampled = weights, not table.sampling.are_copies, table.sampling.groups
    flagged, metric = result.best.rule.evaluate(table.frame), question.metric
    rows: LabelledRows | ValuedRows
    if isinstance(target := table.target, QuantityTarget):
        rows = ValuedRows(target.values, *sampled)
        # A total is that of all the rows, even if some folds had no rule or no time.
        scale = (
            target.weights_as_given.sum() / weights.sum() if metric.of_quantity == "total" else 1
        )
        squares = over_the_repeats(
            lambda t: (target.values - t.best.predictions(t.ranks == 0)) ** 2
        )
        held_out, searched = rows.report(added[0]), rows.report(flagged)
        held_out.loc["score"] = scale * rows.score(metric, added[0], np.sqrt(squares))
        searched.loc["score"] = scale * rows.score(metric, flagged)
    else:
        rows = LabelledRows(table.weights > 0, *sampled)
        held_out, searched = rows.report(added[0], metric), rows.report(flagged, metric)
    return without_figures._replace(
        report=_for_the_winner(held_out, searched["value"], _limits(held_out, question)),
        segments=rows.added_by_rank(added) if question.scope.top_k > 1 else None,
    )


def _is_added_by(rank: int, tested: _Tested) -> NDArray[np.bool_]:
    return tested.ranks == rank


def _limits(held_out: pd.DataFrame, question: Question) -> pd.DataFrame:
    """The lowest and the highest that each figure can be."""
    limits = pd.DataFrame({"low": 0.0, "high": 1.0}, held_out.index)
    if isinstance(target := question.table.target, QuantityTarget):
        limits.loc[["mean", "mean_outside", "score"]] = least_mean_of(target.values), np.inf
        limits.loc["difference"] = -np.inf, np.inf
        if question.metric.is_share:
            limits.loc["score"] = -np.inf, 1
        return limits
    whole, counts = question.objective(question.table.weights), list(Confusion._fields)
    limits.loc[counts, "high"] = held_out.loc[counts, "value"].sum()
    limits.loc[["lift", "rows"], "high"] = np.inf
    limits.loc["score"] = whole.score([0, whole.positive], [whole.negative, 0])
    return limits


def _for_the_winner(
    held_out: pd.DataFrame, searched: pd.Series, limits: pd.DataFrame
) -> pd.DataFrame:
    """The report with wider intervals. The folds' rules are not the winner, and the further a
    figure lies from the winner's on the searched rows, the less they tell of it."""
    value = held_out["value"]
    gap = (searched - value).fillna(0)
    low, high = (np.hypot(_FOLDS_OVERLAP * (held_out[end] - value), gap) for end in ("low", "high"))
    return held_out.assign(
        low=(value - low).clip(lower=np.fmin(limits["low"], held_out["low"])),
        high=(value + high).clip(upper=np.fmax(limits["high"], held_out["high"])),
    )


def _test_on_held_out_rows(
    question: Question, n_rules: int, fold: Fold, deadline: Deadline
) -> tuple[_Tested | None, bool]:
    """None if the fold has no rule; and whether its search finished."""
    table = question.table
    result, is_finished = search_again(question, training_rows(table, fold), deadline, n_rules)
    if result is None:
        return None, is_finished
    ranks = np.full(len(table.weights), n_rules, np.min_scalar_type(n_rules))
    for rank, feature in reversed(list(enumerate(result.features))):
        ranks[feature.rule.evaluate(table.frame)] = rank
    return _Tested(fold.test, ranks, result.best._measurement), is_finished
