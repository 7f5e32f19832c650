"""The best rules of several families, side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from .._text import RuleTable
from . import wording
from .family import MAJORITY, SINGLE, Family
from .metric import Metric
from .result import SearchResult
from .score import ACCURACY, SCORES, Score


def row_names(families: Sequence[Family]) -> list[str]:
    return [MAJORITY, SINGLE.name, *(family.name for family in families)]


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
    families: Sequence[Family]

    @property
    def single(self) -> SearchResult:
        return self.results[SINGLE.name]

    def to_frame(self) -> pd.DataFrame:
        share, best = self.single.baseline, self.single.best
        label, _ = wording.outcomes(best._classes, self.majority_is_positive)
        rows = dict.fromkeys(row_names(self.families), _Row())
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
    rule = wording.rule_on_one_line(result.best)
    return _Row(result.correct, result.accuracy, *ties, *proof, rule)


def with_measure(table: pd.DataFrame, measure: Score | Metric) -> pd.DataFrame:
    """Note on a table what its accuracies are, so that a plot can label them."""
    table.attrs["measure"] = measure.name
    return table


def measure_of(table: pd.DataFrame) -> Score:
    return SCORES[table.attrs.get("measure", ACCURACY.name)]
