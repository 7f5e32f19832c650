"""Several rules side by side, on the same rows."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_table, listed, rows_of
from .._logic.rule import Rule, as_rule
from .._packing.quantity import Quantity, QuantityTarget
from .._packing.target import Classes
from .._results.feature import Feature
from .._results.measuring import common_target, target_and_metric
from .._results.quantity_report import rows_to_count
from .._results.report import LabelledRows
from .._results.result import SearchResult
from .._results.score import Score, score_of, usual_score
from .._text import RuleTable
from .._words import wording


def compare_rules(
    rules: Mapping[Hashable, Any],
    X: Any,
    y: Any,
    *,
    positive: Any = None,
    score: Any = None,
) -> pd.DataFrame:
    """Count several rules on the same rows, and see whether each does better than the first.

    Use rows that none of the rules was found on or adjusted to. On such rows, they are flattered.

    Parameters
    ----------
    rules : dict
        By name: a `Rule`, a `Feature` or text. The first is what the others are set against.
    X : DataFrame, array or sparse matrix
        A table with the columns of all the rules.
    y : Series or array
        One label for each row: two values of any type, or more with `positive`. Or a quantity.
    positive : label, optional
        The class that the rules flag. By default it is that of any `Feature` among them, and else
        the label that sorts last. For a quantity, it is "high" or "low".
    score : str or callable, optional
        As in `find_rules`: by default "balanced_accuracy" for a class, and "r2" for a quantity.

    Returns
    -------
    DataFrame
        A row for each name, with `score`, `precision`, `recall`, `specificity`, and `difference`
        from the first rule's score. Its paired 95% interval is from `low` to `high`; if that holds
        0, these rows do not show which rule is better. The table's corner names the flagged class.
        For a quantity, `coverage`, `mean` and `mean_outside` follow the score.

    Raises
    ------
    ValueError
        If there is no rule, one does not suit `X`, they predict different things, `y` gives
        neither two classes nor finite numbers, or the score is unknown.
    TypeError
        If `rules` is no dict of rules.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("heart", named=True)
    >>> rules = {"old": "age > 55", "old men": "age > 55 AND sex = male"}
    >>> hof.compare_rules(rules, X, y)[["score", "difference", "low", "high"]].round(2)
    disease = present  score  difference   low  high
    old                 0.63        0.00  0.00  0.00
    old men             0.66        0.03 -0.02  0.07
    """
    if not isinstance(rules, Mapping):
        raise TypeError(
            'rules must be a dict, such as {"mine": rule, "theirs": other}, '
            f"not a {type(rules).__name__}."
        )
    if not rules:
        raise ValueError("rules is empty, so there is nothing to compare.")
    table = as_table(X)
    features = [each.best if isinstance(each, SearchResult) else each for each in rules.values()]
    target, metric = _target_and_metric(features, y, rows_of(X, table), positive, score)
    rows = rows_to_count(target, y, rows_of(X, table), None, False)
    if isinstance(rows, LabelledRows) and len(np.unique(rows.is_positive)) < 2:
        raise ValueError("y must have rows of both classes, for rules to be compared.")

    evaluated = [_flagged(name, given, table) for name, given in rules.items()]
    (first, by_first), lines = evaluated[0], []
    for rule, flagged in evaluated:
        figures = rows.figures(metric, flagged)
        lead = (0.0, 0.0, 0.0) if rule == first else rows.lead(metric, flagged, by_first)
        lines.append(figures | dict(zip(("difference", "low", "high"), lead, strict=True)))
    index = pd.Index(list(rules), tupleize_cols=False)
    compared = RuleTable(lines, index).rename_axis(columns=wording.what_is_flagged(target))
    if isinstance(target, Quantity):
        is_turned = target.sign * (compared["mean"] - compared["mean_outside"]) < 0
        if is_turned.any():
            note = f"Flagging the wrong side, whatever the score: {listed(index[is_turned])}."
            compared.attrs[RuleTable.NOTE] = note
    return compared


def _target_and_metric(
    given: Sequence[Any], y: Any, rows: Any, positive: Any, score: Any
) -> tuple[Classes | Quantity, Score]:
    target = common_target((each for each in given if isinstance(each, Feature)), positive)
    if target is None:
        read, metric = target_and_metric(rows, y, positive, score)
        return read.quantity if isinstance(read, QuantityTarget) else read.classes, metric
    is_quantity = isinstance(target, Quantity)
    metric = score_of(score) or usual_score(is_quantity)
    if bool(metric.of_quantity) != is_quantity:
        what = "a quantity" if is_quantity else "a class"
        raise ValueError(f"The rules predict {what}, which score={score!r} does not suit.")
    return target, metric


def _flagged(name: Hashable, given: Any, table: Any) -> tuple[Rule, NDArray[np.bool_]]:
    try:
        rule = given.rule if isinstance(given, Feature | SearchResult) else as_rule(given)
        return rule, rule.evaluate(table)
    except (ValueError, TypeError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"Rule {name!r}: {error}") from None
