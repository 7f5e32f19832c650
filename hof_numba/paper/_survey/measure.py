"""What the survey measures on one table. Every search is exact, and has the same highest order."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..._evaluation.repeats import Fold, Folds, Shuffle, repeat
from ..._logic.family import (
    AND,
    CHECKLIST,
    MAJORITY,
    OR,
    OWN_FAMILIES,
    SINGLE,
    TRUTH_TABLE,
    XOR,
    Family,
)
from ..._runtime.clock import Deadline
from ..._search.bits.options import Options
from ..._search.bits.verbs import compare_in_full, search
from ..._search.cuts.verbs import find_rules
from ..._search.running import QUIETLY
from ...encoding._binarizer import Binarizer
from .shapes import shape_of
from .sources import Table

ORDER, N_SPLITS, N_REPEATS, N_SHUFFLES = 3, 5, 2, 39
# Of a taller table, a random sample; the time goes to more tables instead.
MOST_ROWS, MOST_REGRESSION_ROWS = 5000, 2000
DEPTHS, REGRESSION_DEPTHS = (2, 3), (1, 2)
SEARCHED_OVER_EVERY_CUT = AND, OR, XOR, CHECKLIST

# Each model's name, and what it predicts for every row once it has seen the training rows.
Predictions = Iterator[tuple[str, Any]]


def with_negations(family: Family) -> str:
    """The name of a model. One on plain bits has its family's name."""
    return f"{family.name} with negations"


def over_every_cut(family: Family) -> str:
    return f"{family.name} over every cut"


def tree(depth: int) -> str:
    return f"tree of depth {depth}"


def sampled(table: Table) -> tuple[pd.DataFrame, NDArray[np.bool_]]:
    """The rows that are used, and whether each is of the first row's class."""
    rows = _used_rows(table, MOST_ROWS)
    return table.X.iloc[rows], pd.factorize(table.y)[0][rows] == 0


def _used_rows(table: Table, most: int) -> NDArray[np.intp]:
    return np.sort(np.random.default_rng(0).permutation(len(table.y))[:most])


def folds(table: Table) -> pd.DataFrame:
    """Each model's accuracy on the searched and the held-out rows of each fold."""
    X, y = sampled(table)
    return _on_folds(Folds(y, np.ones(len(y))), partial(_predictions, X, y), lambda p: p == y)


def regression_folds(table: Table) -> pd.DataFrame:
    """The same for the share of variance that is explained.

    The variance is that of all the rows, so that the mean over folds is the share on them all.
    """
    rows = _used_rows(table, MOST_REGRESSION_ROWS)
    X, y = table.X.iloc[rows], table.y.to_numpy(np.float64)[rows]
    predict = partial(_regression_predictions, X, y)
    return _on_folds(Folds(None, np.ones(len(y))), predict, lambda p: 1 - (p - y) ** 2 / y.var())


def _on_folds(ways: Folds, predict: Callable, score_each_row: Callable) -> pd.DataFrame:
    def scores(fold: Fold, _: Deadline) -> list[tuple]:
        parts = fold.train > 0, fold.test > 0
        # A fold may lack a rare value, or hold a column that is no use. Neither is a fault.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return [
                (fold.number, model, *(score_each_row(predicted)[rows].mean() for rows in parts))
                for model, predicted in predict(np.flatnonzero(fold.train))
            ]

    done = repeat(scores, ways.split(N_SPLITS, N_REPEATS))
    return pd.DataFrame(chain(*done), columns=["fold", "model", "searched", "held_out"])


def _predictions(X: pd.DataFrame, y: NDArray, train: NDArray) -> Predictions:
    yield MAJORITY, y[train].mean() >= 0.5

    bits = Binarizer().fit(X.iloc[train], y[train]).transform(X)
    for negations, families in (False, OWN_FAMILIES), (True, (AND, CHECKLIST)):
        options = Options(min_order=1, max_order=ORDER, negations=negations)
        results = compare_in_full(
            bits.iloc[train], y[train], options, QUIETLY, families=families
        ).results
        names = (
            {f.name: with_negations(f) for f in families} if negations else {n: n for n in results}
        )
        yield from ((model, results[name].best.predict(bits)) for name, model in names.items())

    yield from _rules_over_every_cut(X, y, train, "accuracy")
    yield from _trees(X, y, train, DecisionTreeClassifier, DEPTHS)


def _regression_predictions(X: pd.DataFrame, y: NDArray, train: NDArray) -> Predictions:
    single = find_rules(X.iloc[train], y[train], score="r2", max_order=1, progress=False)
    yield SINGLE.name, single.best.predict(X)
    yield from _rules_over_every_cut(X, y, train, "r2")
    yield from _trees(X, y, train, DecisionTreeRegressor, REGRESSION_DEPTHS)


def _rules_over_every_cut(X: pd.DataFrame, y: NDArray, train: NDArray, score: str) -> Predictions:
    question: dict[str, Any] = {"score": score, "max_order": ORDER, "penalty": 0}
    for family in SEARCHED_OVER_EVERY_CUT:
        result = find_rules(X.iloc[train], y[train], family.name, progress=False, **question)
        yield over_every_cut(family), result.best.predict(X)


def _trees(X: pd.DataFrame, y: NDArray, train: NDArray, kind: type, depths: tuple) -> Predictions:
    numbers = pd.get_dummies(X).apply(_as_numbers).to_numpy(np.float32)
    for depth in depths:
        model = kind(max_depth=depth, random_state=0)
        yield tree(depth), model.fit(numbers[train], y[train]).predict(numbers)


def _as_numbers(column: pd.Series) -> pd.Series:
    """A tree takes no dates and no infinities, but needs only their order."""
    is_plain = column.dtype.kind in "biuf" and not np.isinf(column.astype(float)).any()
    return column.astype(float) if is_plain else column.rank()


def best_shapes(table: Table) -> pd.DataFrame:
    """The best function of up to three bits. Shuffle 0 has the real labels."""
    X, y = sampled(table)

    def best_shape(shuffle: Shuffle | None, _: Deadline) -> tuple[str, float]:
        labels = y[shuffle.sources(np.ones(len(y)))] if shuffle else y
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            bits = Binarizer().fit_transform(X, labels)
        best = search(bits, labels, TRUTH_TABLE.name, min_order=1, max_order=3, progress=False).best
        return shape_of(bits[list(best.columns)].to_numpy(), labels), best.accuracy

    done = repeat(best_shape, [None, *[Shuffle(np.random.default_rng(0))] * N_SHUFFLES])
    return pd.DataFrame(done, columns=["shape", "searched"]).reset_index(names="shuffle")
