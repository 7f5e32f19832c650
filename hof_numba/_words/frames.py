"""Results as tables, with each rule in words."""

import math
from functools import singledispatch
from typing import Any, NamedTuple

import pandas as pd

from .._logic.family import MAJORITY
from .._results.comparison import Comparison, row_names, with_metric
from .._results.feature import Feature
from .._results.frontier import Frontier
from .._results.means import Means
from .._results.measurement import QuantityMeasurement
from .._results.result import CoveringResult, SearchResult
from .._text import RuleTable
from . import wording


@singledispatch
def as_frame(result: Any) -> pd.DataFrame:
    return _ranked(list(map(_row, result.features)))


@as_frame.register
def _(result: CoveringResult) -> pd.DataFrame:
    return _ranked(list(map(_row_with_score, result.features)))


@as_frame.register
def _(curve: Frontier) -> pd.DataFrame:
    rows = [
        (*counts[:2], counts.recall(), counts.precision(), counts.specificity(), rule)
        for feature in curve.features
        for counts, rule in [(feature._counts, wording.rule_on_one_line(feature))]
    ]
    names = ["true_positive", "false_positive", "recall", "precision", "specificity", "rule"]
    return RuleTable(rows, columns=names)


def _ranked(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return RuleTable(rows, index=pd.RangeIndex(1, len(rows) + 1, name="rank"))


def _row(feature: Feature) -> dict[str, Any]:
    counts = feature._counts
    return {
        "rule": wording.rule_on_one_line(feature),
        **{name: getattr(feature, name) for name in ("order", "correct", "accuracy", "exact")},
        "coverage": (counts.inverted() if feature.inverted else counts).coverage(),
        "precision": counts.precision(),
        "recall": counts.recall(),
        **counts._asdict(),
        **{name: getattr(feature, name) for name in ("columns", "negated", "inverted", "constant")},
    }


def _row_of_a_quantity(feature: Feature, means: Means) -> dict[str, Any]:
    if not feature._measurement.is_known:
        means = means._replace(mean=math.nan, mean_outside=math.nan)
    weight, total = feature._measurement.added or (means.weight, means.total)
    return {
        "rule": wording.rule_on_one_line(feature),
        "score": feature.score,
        **means.figures(),
        "difference": means.mean - means.mean_outside,
        "total": means.total,
        "added_coverage": weight / means.whole_weight(),
        "added_mean": total / weight if weight else math.nan,
        **{name: getattr(feature, name) for name in ("order", "exact", "columns", "constant")},
    }


def _row_with_score(feature: Feature) -> dict[str, Any]:
    if isinstance(feature._measurement, QuantityMeasurement):
        return _row_of_a_quantity(feature, feature._measurement.means)
    counts, row = feature._counts, _row(feature)
    added = feature._measurement.added or counts[:2]
    first = {"rule": row["rule"], "score": feature.score}
    first |= {"precision": row["precision"], "recall": row["recall"], "lift": counts.lift()}
    first |= {**counts._asdict(), "added_true_positive": added[0], "added_false_positive": added[1]}
    return first | row


class _FamilyRow(NamedTuple):
    correct: float = math.nan
    accuracy: float = math.nan
    lowest_order: int | None = None
    highest_order: int | None = None
    n_ties: int | None = None
    exact: bool = False
    upper_bound: float = math.nan
    rule: str = "needs two columns"

    @classmethod
    def of(cls, result: SearchResult) -> "_FamilyRow":
        lowest, highest = result.order_range or (None, None)
        ties, proof = (lowest, highest, result.n_ties), (result.exact, result.upper_bound)
        return cls(
            result.correct, result.accuracy, *ties, *proof, wording.rule_on_one_line(result.best)
        )


def comparison_frame(comparison: Comparison) -> pd.DataFrame:
    share, measurement = comparison.single.baseline, comparison.single.best._of_a_class
    label, _ = wording.outcomes(measurement.classes, comparison.majority_is_positive)
    rows = dict.fromkeys(row_names(comparison.families), _FamilyRow())
    rows[MAJORITY] = _FamilyRow(
        comparison.majority_correct, share, 0, 0, 1, True, share, f"always {label}"
    )
    rows |= {name: _FamilyRow.of(result) for name, result in comparison.results.items()}

    columns: dict = dict(zip(_FamilyRow._fields, zip(*rows.values(), strict=True), strict=True))
    for name in ("lowest_order", "highest_order"):
        columns[name] = pd.array(columns[name], "Int64")
    # A count of ties can outgrow any fixed width.
    columns["n_ties"] = pd.Series(columns["n_ties"], list(rows), object)
    return with_metric(RuleTable(columns, index=list(rows)), measurement.metric)
