"""`assess`: the best rule of a raw table, and what to believe of it."""

import inspect
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from .._inputs import as_generator, check_integer, suggestion
from .._results.assessment import Assessment, Checks
from .._runtime.clock import Deadline
from .._runtime.interrupt import interruptible
from .._search.cuts.question import Question
from .._search.cuts.verbs import find_rules, read_question, rules_for
from .._text import counted
from .cautions import cautions_about
from .new_rows import empty_report, folds_of, hold_out
from .repeats import Resample, Shuffle, seeds
from .searching_again import can_be_shuffled
from .shuffling import needs_shuffles, weigh_luck
from .stability import find_rivals, resample, table_of

_SHARE_OF_THE_SEARCH = 2 / 3  # of a time limit; the checks are of no use without the rule
_MOST_CELLS_ON_EACH_THREAD = 100_000  # copies of a larger table would take much memory


@interruptible
def assess(
    X: Any,
    y: Any,
    family: str | Collection[str] = "and",
    *,
    groups: Any = None,
    n_splits: int = 5,
    n_repeats: int = 2,
    n_permutations: int = 199,
    n_resamples: int = 50,
    random_state: Any = 0,
    **options: Any,
) -> Assessment:
    """Find the best rule of a raw table, and say what to believe of it.

    The whole search is run again on folds, to show what to expect on new rows; on shuffled labels,
    to show whether it is luck; and on resamples, to show which conditions are firm.

    Parameters
    ----------
    X : DataFrame or array
        A raw table: numbers, dates, text, categories and bools, with or without gaps.
    y : Series or array
        One label for each row: two values of any type, or more with `positive`. Or a quantity.
    family : {"and", "or", "xor", "at_least"} or a list of them, default "and"
        As in `find_rules`. Each fold, shuffle and resample chooses from a list anew.
    groups : Series or array, optional
        A label for each row, such as a patient's ID. Rows that share one stay together in folds,
        shuffles and resamples, so the figures are those for new groups.
    n_splits : int, default 5
        Into how many folds the rows are divided.
    n_repeats : int, default 2
        How many times they are divided anew.
    n_permutations : int, default 199
        The most shuffles. They are skipped if `chance_bound` is below what they could show, and
        stop once the p-value is sure to be above 0.05.
    n_resamples : int, default 50
        How many samples are drawn from the rows, with replacement.
    random_state : int, Generator, RandomState or None, default 0
        The seed of the folds, shuffles and resamples. None gives other ones each time.
    **options
        Any other option of `find_rules`. `time_limit` is for the whole call. An `executor` shares
        out whole searches, and changes no result.

    Returns
    -------
    Assessment
        The result of `find_rules`, with its checks. Print it to read them.

    Raises
    ------
    ValueError
        If `find_rules` would, or a class has fewer rows or groups than there are folds.
    TypeError
        If an option is unknown, or of the wrong type.

    Warns
    -----
    RuntimeWarning
        If a check without a time limit looks set to take minutes.

    See Also
    --------
    hof_numba.plots.assessment : The result as a picture.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("heart", named=True)
    >>> real = hof.assess(X, y, "or", max_order=2)
    >>> real.held_out.loc["score"].round(2).tolist()
    [0.73, 0.64, 0.81]
    >>> shuffled = y.sample(frac=1, random_state=0).to_numpy()
    >>> real.p_value < 0.001, hof.assess(X, shuffled, "or", max_order=2).p_value < 0.05
    (True, False)
    """
    plan = Plan(
        check_integer("n_splits", n_splits, least=2),
        check_integer("n_repeats", n_repeats, least=1),
        check_integer("n_permutations", n_permutations, least=0),
        check_integer("n_resamples", n_resamples, least=0),
        random_state,
    )
    question, deadline = question_of(X, y, family=family, groups=groups, **options)
    if n_splits > (most := folds_of(question.table).most):
        has = counted(most, "row" if groups is None else "group")
        remedy = f"Pass n_splits={most}." if most > 1 else "No rule for it can be tested."
        whose = "The table" if question.table.is_of_a_quantity else "The rarer class"
        raise ValueError(f"{whose} has only {has}, too few for n_splits={n_splits}. {remedy}")
    return assessment_of(question, plan, deadline)


@dataclass(frozen=True)
class Plan:
    """How often the search is run again. A count of 0 skips that check."""

    n_splits: int
    n_repeats: int = 2
    n_permutations: int = 199
    n_resamples: int = 50
    random_state: Any = 0


NO_CHECKS = Plan(0, 0, 0, 0)


def question_of(X: Any, y: Any, **options: Any) -> tuple[Question, Deadline]:
    """From some options of `find_rules`. The others have its defaults."""
    signature = inspect.signature(find_rules)
    for name in options.keys() - signature.parameters:
        raise TypeError(f"There is no option {name!r}. {suggestion(name, signature.parameters)}")
    arguments = signature.bind(X, y, **options)
    arguments.apply_defaults()
    return read_question(**arguments.arguments)


def assessment_of(question: Question, plan: Plan, deadline: Deadline) -> Assessment:
    """Each check may use a share of the time that is left, and the most telling come first."""
    table, rng = question.table, as_generator(plan.random_state)
    shuffles = list(map(Shuffle, seeds(plan.n_permutations, rng)))
    shuffles *= can_be_shuffled(table)
    resamples = list(map(Resample, seeds(plan.n_resamples, rng)))
    folds = []
    if plan.n_splits:
        folds = folds_of(table).split(plan.n_splits, plan.n_repeats, plan.random_state)

    result = rules_for(question, deadline.share(1 / _SHARE_OF_THE_SEARCH if folds else 1))
    if table.frame.size <= _MOST_CELLS_ON_EACH_THREAD:
        question = replace(question, running=replace(question.running, shares_whole_searches=True))
    n_shares = 2 if needs_shuffles(result, len(shuffles)) else 1.5
    held_out = hold_out(question, result, folds, plan.n_splits, deadline.share(n_shares))
    luck = weigh_luck(question, result, shuffles, deadline.share(1.5))
    rivals = find_rivals(question, result.best, deadline.share(2 if resamples else 1))
    resampled = resample(question, result.best, resamples, deadline)

    groups = table.sampling.groups
    n_groups = None if groups is None else int(groups.max()) + 1
    checks = Checks(
        held_out, luck, resampled, rivals, cautions_about(table), len(table.frame), n_groups
    )
    return Assessment(
        result=result,
        held_out=empty_report(table) if held_out.report is None else held_out.report,
        p_value=luck.p_value,
        stability=resampled.by_column,
        rivals=table_of(rivals),
        segments=held_out.segments,
        exact=result.exact and checks.are_complete,
        _checks=checks,
    )
