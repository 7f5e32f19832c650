"""Cross-validation of the whole procedure, cuts included."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_table, check_integer, rows_of
from .._logic.family import DEFAULT_NAMES, MAJORITY, SINGLE, Family, families_named
from .._packing.rows import holds_bits
from .._packing.sample import Sample
from .._packing.target import Target, read_target
from .._results.comparison import Comparison, row_names, with_metric
from .._results.score import ACCURACY_UNDER
from .._runtime.clock import Deadline
from .._runtime.interrupt import interruptible
from .._search.bits.options import Options, split_options
from .._search.bits.verbs import compare_sample
from .._search.running import Running
from .._text import RuleTable
from .._words.frames import comparison_frame
from .._words.wording import NOT_SEARCHED, ONLY_BITS
from .auto_order import with_order
from .repeats import Fold, Folds, forecast_of, repeat

if TYPE_CHECKING:
    from .fresh_bits import FoldBits


@interruptible
def cross_validate(
    X: Any,
    y: Any,
    *,
    families: Collection[str] = DEFAULT_NAMES,
    n_splits: int = 5,
    n_repeats: int = 2,
    random_state: Any = 0,
    binarizer: Any = None,
    max_order: int | str | None = "auto",
    executor: Any = None,
    survey_weights: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Measure how the best rule of each family does on rows that it was not searched on.

    In each of the repeated stratified folds, the cuts, any imputation and the search see the
    training rows alone. Weights apply to both accuracies, and to the cuts. This is the search of
    bits; to cross-validate `find_rules`, use `assess`.

    Parameters
    ----------
    X : DataFrame, array or sparse matrix
        The raw table, not bits cut with the help of `y`. A sparse matrix must hold bits.
    y : Series or array
        One label for each row: two values of any type, or more with `positive`.
    families : list of str, default ("and", "or", "xor")
        Any of the families of `search`. All get the same `max_order`.
    n_splits : int, default 5
        Into how many folds the rows are divided.
    n_repeats : int, default 2
        How many times they are divided anew.
    random_state : int, Generator, RandomState or None, default 0
        The seed of the folds. None gives other ones each time.
    binarizer : transformer, optional
        What makes the bits; it is copied for each fold. By default it is `Binarizer()`.
    max_order : int, None or "auto", default "auto"
        The most columns in a rule. "auto" sets no limit up to 32 bits, and above that the highest
        order that has at most 30 million subsets. With checklists it goes up to 5 at most, and
        with truth tables to 4. None lifts the limit.
    executor : concurrent.futures.Executor or distributed.Client, optional
        Workers to share the folds among. The result is the same.
    survey_weights : bool, default False
        Whether the weights are those of a survey, in which each row was seen once. Otherwise
        whole weights are copies of a row, which may fall in different folds.
    **options
        Any other option of `search` but `top_k`. `time_limit` is for all the searches together.

    Returns
    -------
    DataFrame
        A row for each fold and each of `majority`, `first` and the families, with `repeat`,
        `fold`, `family`, `train_accuracy`, `test_accuracy`, `order`, `max_order`, `exact`, `rule`.
        A fold for which `time_limit` leaves no time has NaN for its numbers, and `exact` False.

    Raises
    ------
    ValueError
        If `y` does not give two classes, one has fewer rows than there are folds, the rows do not
        match, or an option is out of range.
    TypeError
        If an option is unknown, or of the wrong type.

    See Also
    --------
    assess : The test of `find_rules`, over every cut.
    hof_numba.plots.folds : The result as a picture.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X = [[a, b] for a in range(2) for b in range(2)] * 10
    >>> y = [a != b for a, b in X]
    >>> folds = hof.cross_validate(X, y)
    >>> folds.query("family == 'xor'")["test_accuracy"].mean().item()
    1.0
    """
    from .fresh_bits import FoldBits

    is_auto = max_order == "auto"
    options |= {"max_order": None if is_auto else max_order, "executor": executor}
    checked, running = split_options("cross_validate", options)
    deadline, table = running.deadline(), as_table(X)
    whole = read_target(rows_of(X, table), y, **checked.weighting)
    folds = Folds(whole.is_positive, whole.row_counts(), survey_weights)
    if check_integer("n_splits", n_splits, least=2) > folds.most:
        raise ValueError(
            f"The rarer class has {folds.most} rows, too few for each of n_splits={n_splits} folds."
        )
    parts = folds.split(n_splits, check_integer("n_repeats", n_repeats, least=1), random_state)
    procedure = _CompareOnAFold(
        FoldBits(binarizer, table),
        whole,
        folds.splits_rows,
        families_named(families),
        checked,
        is_auto,
        running.as_one_of_many(),
    )
    with forecast_of("cross-validation", "the number of folds", deadline) as forecast:
        done = repeat(procedure, parts, running, forecast, "Folds")
    numbered = [
        rows.assign(repeat=number // n_splits, fold=number % n_splits)
        for number, rows in enumerate(done)
    ]
    result = RuleTable(pd.concat(numbered, ignore_index=True)[["repeat", "fold", *done[0].columns]])
    if not holds_bits(table):
        result.attrs[RuleTable.NOTE] = ONLY_BITS
    return with_metric(result, ACCURACY_UNDER[whole.class_weights])


@dataclass(eq=False)
class _CompareOnAFold:
    """All that it takes to do a fold, here or on a worker."""

    bits: "FoldBits"
    whole: Target
    splits_rows: bool
    families: list[Family]
    options: Options
    has_auto_order: bool
    running: Running

    def __call__(self, fold: Fold, deadline: Deadline) -> pd.DataFrame:
        if fold.number > 0 and deadline.has_passed():
            return _fold_without_time(self.families)
        train, test = self._target(fold.train), self._target(fold.test)
        train_bits, test_bits = self.bits.of(
            np.flatnonzero(fold.train), np.flatnonzero(fold.test), train
        )
        sample = Sample.of(train_bits, train)
        options = with_order(self.options, self.has_auto_order, sample.n_columns, self.families)
        limit = min(options.max_order or sample.n_columns, sample.n_columns)
        comparison = compare_sample(sample, self.families, options, self.running, deadline)
        return _one_fold(comparison, limit, test_bits, test.weights)

    def _target(self, weights: NDArray) -> Target:
        rows = np.flatnonzero(weights)
        part = self.whole.take(rows)
        return part.with_copies(weights[rows]) if self.splits_rows else part


def _fold_without_time(families: list[Family]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "family": row_names(families),
            **dict.fromkeys(["train_accuracy", "test_accuracy", "order", "max_order"], np.nan),
            "exact": False,
            "rule": NOT_SEARCHED,
        }
    )


def _one_fold(
    comparison: Comparison, max_order: int, test_bits: Any, test_weights: NDArray
) -> pd.DataFrame:
    results, found = comparison.results, comparison_frame(comparison).dropna(subset="accuracy")
    says_positive: dict[str, Any] = {MAJORITY: comparison.majority_is_positive}
    for name, result in results.items():
        says_positive[name] = result.rule.evaluate(test_bits)
    return pd.DataFrame(
        {
            "family": name,
            "train_accuracy": row["accuracy"],
            "test_accuracy": np.average(
                says_positive[name] == (test_weights > 0), weights=np.abs(test_weights)
            ),
            "order": results[name].best.order if name in results else 0,
            "max_order": {MAJORITY: 0, SINGLE.name: 1}.get(name, max_order),
            "exact": row["exact"],
            "rule": row["rule"],
        }
        for name, row in found.iterrows()
    )
