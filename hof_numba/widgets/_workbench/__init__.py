"""Where a person and the search take turns at one rule for a raw table.

`widget` lays out the `controls`, with a `condition_row` for each condition, and `captions` says how
the rule does. The rule and its history are a `Draft`.
"""

from typing import Any

import ipywidgets

from ..._evaluation.assessing import question_of
from ..._evaluation.draft import Draft
from ..._evaluation.locked_rows import PartlyLockedTable
from ..._inputs import check_integer, suggestion
from ..._results.feature import Feature
from ..._results.measuring import common_target
from ..._results.scope import CONSTRAINTS
from ..._results.score import class_score
from .widget import Workbench

_OPTIONS = ("positive", "score", "directions", "cuts", *CONSTRAINTS, "groups", "time_limit")
_SECONDS_TO_SEARCH = 2


def workbench(
    X: Any,
    y: Any,
    rule: Any = None,
    *,
    lock_one_in: int | None = 4,
    random_state: Any = 0,
    **options: Any,
) -> ipywidgets.Widget:
    """Build a rule for a raw table by hand, in turns with the search.

    Type the rule or choose it from menus, and drag each cut over its column. The counts follow,
    beside the proved best rule of the same length. Part of the rows is locked away until you ask.

    Parameters
    ----------
    X : DataFrame or array
        A raw table: numbers, dates, text, categories and bools, with or without gaps.
    y : Series or array
        One label for each row: two values of any type, or more with `positive`.
    rule : str, Rule, Condition or Feature, optional
        The rule to start with, of up to 20 conditions. By default it is the best single condition.
    lock_one_in : int or None, default 4
        One row in so many of each class is locked away. None locks no row.
    random_state : int, Generator, RandomState or None, default 0
        The seed that chooses those rows.
    **options
        These options of `find_rules`: `positive`, `score`, `directions`, `cuts`, `min_recall`,
        `min_specificity`, `min_precision`, `min_coverage` and `groups`. `time_limit` is for each
        search, and is 2 seconds by default. They bind the search, and not your own rule.

    Returns
    -------
    ipywidgets.Widget
        The workbench. Make it the last line of a cell to see it. Its `rule` is the `Rule` on the
        screen, and can be set. Its `locked` has a bool for each row.

    Raises
    ------
    ValueError
        If `find_rules` would, or `rule` does not suit the table.
    TypeError
        If an option is unknown, or of the wrong type.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("heart", named=True)
    >>> bench = hof.widgets.workbench(X, y, "age > 55 AND sex = male")
    >>> print(bench.rule)
    age > 55 AND sex = male
    >>> int(bench.locked.sum())
    68
    """
    for name in sorted(options.keys() - _OPTIONS):
        raise TypeError(f"The workbench has no option {name!r}. {suggestion(name, _OPTIONS)}")
    if lock_one_in is not None:
        check_integer("lock_one_in", lock_one_in, least=2)
    if isinstance(rule, Feature):
        common_target([rule], options.get("positive"))
        rule, options["positive"] = rule.rule, rule._classes.positive
    options["score"] = class_score(options.get("score"), "The workbench")
    options = {"time_limit": _SECONDS_TO_SEARCH, **options}
    question, _ = question_of(X, y, progress=False, **options)
    return Workbench(Draft(PartlyLockedTable(question, lock_one_in, random_state), rule))
