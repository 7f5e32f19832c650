"""`find_rules` and `frontier`."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from ..._inputs import check_choice, check_integer
from ..._results.frontier import Frontier
from ..._results.result import CoveringResult, SearchResult
from ..._runtime.clock import Deadline
from ..._runtime.interrupt import interruptible
from ..running import Running
from .features import warn_of_identifiers
from .front_solver import solve_for_frontier
from .options import check_constraints, scope_of
from .packing import JOINS
from .question import Question
from .restricting import restricted
from .solver import solve_for_rules
from .table import RawTable

_MOST_STEPS = 100_000


@interruptible
def find_rules(
    X: Any,
    y: Any,
    family: str | Collection[str] = "and",
    *,
    positive: Any = None,
    score: Any = None,
    max_order: int | None = 3,
    penalty: float | str = "auto",
    min_recall: float | None = None,
    min_specificity: float | None = None,
    min_precision: float | None = None,
    min_coverage: float | None = None,
    top_k: int = 1,
    distinct: str = "rows",
    require: Any = None,
    directions: Mapping[Any, Any] | None = None,
    cuts: int | str | Mapping[Any, Any] = "all",
    sample_weight: Any = None,
    survey_weights: bool = False,
    groups: Any = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    executor: Any = None,
    progress: bool | str = "auto",
) -> SearchResult:
    """Find the best rule for a class or a quantity, over every cut of every column of a raw table.

    A rule joins a few conditions, such as `age > 61` or `plan = basic`, and predicts the positive
    class where it is true, or flags where a quantity is high. On a missing value, every condition
    is false but `is missing`.

    Parameters
    ----------
    X : DataFrame or array
        A raw table: numbers, dates, text, categories and bools, with or without gaps.
    y : Series or array
        One label for each row: two values of any type, or more with `positive`. Or a quantity:
        numbers that have fractions, or more than 20 values, or go with a score for a quantity.
    family : {"and", "or", "xor", "at_least"} or a list of them, default "and"
        How a rule joins its conditions. XOR is true where an odd number of them are. "at_least" is
        a checklist, true where at least m of them are; m is searched too. Of a list, the best rule
        of any family wins, and later rules keep to its family.
    positive : label, optional
        The class to predict against the rest. By default it is the label that sorts last. For a
        quantity, it is "high", the default, or "low".
    score : str or callable, optional
        For a class, "balanced_accuracy" is the default. The others are "accuracy", "f1", "mcc",
        "precision", "recall", "specificity", and any function of arrays `(tp, fp, fn, tn)` that
        never falls as `tp` rises or `fp` falls. For a quantity, the default is "r2", the share of
        variance that is explained by one mean inside and one outside. The others are the "mean"
        inside, which needs `min_coverage`, and the "total" inside.
    max_order : int or None, default 3
        The most conditions in a rule.
    penalty : "auto" or float, default "auto"
        With "auto", the winner is the best rule of its length or less, and is only as long as the
        data supports. A number is what each condition costs: the winner then has the highest
        `score - penalty * order`. Among equals, the fewest conditions win.
    min_recall : float, optional
        The least share of the positive rows that a rule must flag.
    min_specificity : float, optional
        The least share of the negative rows that a rule must leave unflagged.
    min_precision : float, optional
        The least share of a rule's flagged rows that must be positive.
    min_coverage : float, optional
        The least share of all the rows that a rule must flag. A quantity has no other constraint.
    top_k : int, default 1
        How many rules to list. The list ends early once no rule beats a constant answer, or with
        `penalty="auto"`, once the next could be luck.
    distinct : {"rows", "columns"}, default "rows"
        Each later rule is the best on the rows that no earlier one flags, or among the columns
        that no earlier one uses.
    require : list of str, Condition or Rule, optional
        Conditions that every rule must have, such as "age >= 65", and columns on which it must
        have some condition. They count towards `max_order`, and need no evidence.
    directions : dict, optional
        By column: "high" allows only `x > t`, "low" only `x <= t`, and a value only `x = value`.
        It cannot go with XOR.
    cuts : "all", int or dict, default "all"
        A number limits each column to that many cuts, at its quantiles. A dict gives some columns
        such a number, or a list of their only cuts, as in `{"glucose": [100, 125], "age": 10}`.
    sample_weight : array, optional
        A weight for each row. Real weights keep 12 decimal digits of the largest.
    survey_weights : bool, default False
        Whether each row was seen once, as in a survey. Otherwise whole weights count as that many
        rows, and so as that much evidence.
    groups : Series or array, optional
        A label for each row, such as a patient's ID. Rows that share one count as less evidence
        than independent rows.
    time_limit : float, optional
        Seconds after which to return the best rules found, with `exact=False`.
    n_jobs : int, optional
        How many threads to use. By default, as many as Numba would.
    executor : concurrent.futures.Executor or distributed.Client, optional
        Workers to use in place of threads, once the search proves long. The result is the same.
    progress : "auto" or bool, default "auto"
        Whether to show a bar. "auto" shows one after a second, in a terminal or in Jupyter.

    Returns
    -------
    SearchResult
        The rules, what is proved about them, and whether they could be luck. They predict on raw
        rows.

    Raises
    ------
    ValueError
        If no rule meets the constraints, `y` gives neither two classes nor finite numbers, the rows
        do not match, no column varies, or an option is out of range, contradicts another or names
        an unknown column.
    TypeError
        If `X` is sparse or has cells that cannot be compared, or an option is of the wrong type.

    Warns
    -----
    UserWarning
        If a column of text is left out as an identifier, or a rule uses a row number.
    RuntimeWarning
        If a search without a time limit looks set to take more than ten minutes.

    See Also
    --------
    assess : The same search, with what to expect on new rows and how firm the rule is.
    frontier : The best rule at every recall.
    RuleClassifier, RuleRegressor : The same search, for scikit-learn's cross-validation.
    search : The paper's question, on bits.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("wbc3")
    >>> rule = hof.find_rules(X, y, "or", score="f1").best
    >>> print(rule)
    if worst_area > 960 OR worst_concave_points > 0.1456 then diagnosis = malignant, else benign
    >>> rule.predict(X[:2]).tolist()
    ['malignant', 'malignant']
    >>> print(hof.find_rules(*hof.datasets.load("abalone"), max_order=1).best)
    if shell_weight > 0.1678 then rings averages 11.17, else 7.556
    """
    question, deadline = read_question(**locals())
    return rules_for(question, deadline)


def read_question(
    X: Any,
    y: Any,
    *,
    positive: Any,
    score: Any,
    require: Any,
    directions: Any,
    sample_weight: Any,
    survey_weights: bool,
    groups: Any,
    time_limit: float | None,
    n_jobs: int | None,
    executor: Any,
    progress: bool | str,
    **of_the_scope: Any,
) -> tuple[Question, Deadline]:
    """From all the arguments of `find_rules`. To read the table counts towards the time limit."""
    running = Running("auto", time_limit, n_jobs, executor, progress)
    scope, deadline = scope_of(**of_the_scope), running.deadline()
    table, metric = RawTable.read(
        X,
        y,
        positive=positive,
        score=score,
        sample_weight=sample_weight,
        groups=groups,
        survey_weights=survey_weights,
    )
    check_constraints(scope, metric)
    table, scope = restricted(table, scope, require, directions, of_the_scope["cuts"])
    return Question(table, metric, replace(scope, has_copies=table.has_copies), running), deadline


def rules_for(question: Question, deadline: Deadline) -> CoveringResult:
    result = solve_for_rules(question, deadline)
    warn_of_identifiers(result.features, question.table)
    return result


@interruptible
def frontier(
    X: Any,
    y: Any,
    family: str = "and",
    *,
    positive: Any = None,
    max_order: int | None = 3,
    steps: int | None = None,
    min_specificity: float | None = None,
    require: Any = None,
    directions: Mapping[Any, Any] | None = None,
    cuts: int | str | Mapping[Any, Any] = "all",
    sample_weight: Any = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    executor: Any = None,
    progress: bool | str = "auto",
) -> Frontier:
    """Find the best rule at every recall, over every cut of every column.

    Parameters
    ----------
    X : DataFrame or array
        A raw table: numbers, dates, text, categories and bools, with or without gaps.
    y : Series or array
        One label for each row: two values of any type, or more with `positive`.
    family : {"and", "or", "xor", "at_least"}, default "and"
        How a rule joins its conditions. XOR is true where an odd number of them are. "at_least" is
        a checklist, true where at least m of them are; m is searched too.
    positive : label, optional
        The class to predict against the rest. By default it is the label that sorts last.
    max_order : int or None, default 3
        The most conditions in a rule.
    steps : int, optional
        Find only the best rule at each of so many evenly spaced recalls: 1 / steps, 2 / steps and
        so on, up to 1. Each is still proved over every cut. On a tall table that is far quicker.
    min_specificity : float, optional
        The least share of the negative rows that a rule must leave unflagged.
    require : list of str, Condition or Rule, optional
        Conditions that every rule must have, such as "age >= 65", and columns on which it must
        have some condition. They count towards `max_order`.
    directions : dict, optional
        By column: "high" allows only `x > t`, "low" only `x <= t`, and a value only `x = value`.
        It cannot go with XOR.
    cuts : "all", int or dict, default "all"
        A number limits each column to that many cuts, at its quantiles. A dict gives some columns
        such a number, or a list of their only cuts, as in `{"glucose": [100, 125], "age": 10}`.
    sample_weight : array, optional
        A weight for each row. Real weights keep 12 decimal digits of the largest.
    time_limit : float, optional
        Seconds after which to return the best rules found, with `exact=False`.
    n_jobs : int, optional
        How many threads to use. By default, as many as Numba would.
    executor : concurrent.futures.Executor or distributed.Client, optional
        Workers to use in place of threads, once the search proves long. The result is the same.
    progress : "auto" or bool, default "auto"
        Whether to show a bar. "auto" shows one after a second, in a terminal or in Jupyter.

    Returns
    -------
    Frontier
        One shortest rule for each pair of true and false positives that no rule improves on.
        With `steps`, only the first of those that reaches each recall.

    Raises
    ------
    ValueError
        If `y` does not give two classes, the rows do not match, no column varies, or an option is
        out of range, contradicts another or names an unknown column.
    TypeError
        If `X` is sparse or has cells that cannot be compared, or an option is of the wrong type.

    Warns
    -----
    RuntimeWarning
        If the whole frontier looks set to take minutes. With `steps`, only if it looks set to take
        over ten minutes.

    See Also
    --------
    find_rules : The best rule by one score.
    hof_numba.plots.frontier : The result as a picture.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("wbc3")
    >>> table = hof.frontier(X, y, "or").to_frame()
    >>> table.loc[table["recall"] >= 0.9, ["true_positive", "false_positive"]].head(2)
       true_positive  false_positive
    5            192               5
    6            193               7
    """
    running = Running("auto", time_limit, n_jobs, executor, progress)
    check_choice("family", family, JOINS)
    scope = scope_of(family, max_order, cuts, min_specificity=min_specificity)
    steps = None if steps is None else _checked_steps(steps)
    deadline = running.deadline()
    table, metric = RawTable.read(
        X, y, positive=positive, score="balanced_accuracy", sample_weight=sample_weight
    )
    table, scope = restricted(table, scope, require, directions, cuts)
    question = Question(table, metric, scope, running)
    curve = solve_for_frontier(question, steps, deadline)
    warn_of_identifiers(curve.features, table)
    return curve


def _checked_steps(steps: Any) -> int:
    if check_integer("steps", steps, least=1) > _MOST_STEPS:
        raise ValueError(f"steps may be at most {_MOST_STEPS:,}. For every recall, leave it out.")
    return int(steps)
