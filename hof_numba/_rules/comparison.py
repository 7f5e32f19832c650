"""The best rules of several families, side by side."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from .._text import RuleTable
from . import wording
from .family import DEFAULT_NAMES, SINGLE
from .metric import Metric
from .result import SearchResult
from .score import ACCURACY, SCORES, Score

MAJORITY = "majority"
ROWS = (MAJORITY, SINGLE.name, *DEFAULT_NAMES)


class _Row(NamedTuple):
    correct: float = math.nan
    accuracy: float = math.nan
    lowest_order: int | None = None
    highest_order: int | None = None
    n_ties: int | None = None
    exact: bool = False
    upper_bound: float = math.nan
    rule: str = "needs two columns"


@dataclass(frozen=True)
class Comparison:
    """What lies behind `compare`'s table."""

    results: dict[str, SearchResult]  # by row; a table of one column has only the single one's
    majority_is_positive: bool
    majority_correct: float

    @property
    def single(self) -> SearchResult:
        return self.results[SINGLE.name]

    def to_frame(self) -> pd.DataFrame:
        share, best = self.single.baseline, self.single.best
        label, _ = wording.outcomes(best._classes, self.majority_is_positive)
        rows = dict.fromkeys(ROWS, _Row())
        rows[MAJORITY] = _Row(self.majority_correct, share, 0, 0, 1, True, share, f"always {label}")
        rows |= {name: _row_of(result) for name, result in self.results.items()}

        columns: dict = dict(zip(_Row._fields, zip(*rows.values(), strict=True), strict=True))
        for name in ("lowest_order", "highest_order"):
            columns[name] = pd.array(columns[name], "Int64")
        # A count of ties can outgrow any fixed width.
        columns["n_ties"] = pd.Series(columns["n_ties"], list(rows), object)
        return with_measure(RuleTable(columns, index=list(rows)), best._measure)


def _row_of(result: SearchResult) -> _Row:
    lowest, highest = result.order_range or (None, None)
    ties, proof = (lowest, highest, result.n_ties), (result.exact, result.upper_bound)
    return _Row(result.correct, result.accuracy, *ties, *proof, str(result.best))


def with_measure(table: pd.DataFrame, measure: Score | Metric) -> pd.DataFrame:
    """Note on a table what its accuracies are, so that a plot can label them."""
    table.attrs["measure"] = measure.name
    return table


def measure_of(table: pd.DataFrame) -> Score:
    return SCORES[table.attrs.get("measure", ACCURACY.name)]
