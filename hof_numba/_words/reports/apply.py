"""What `hof-numba apply` says of the rules on new rows."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from numpy.typing import NDArray

from ..._inputs import has_copies
from ..._logic.rule import Rule
from ..._packing.quantity import Quantity
from ..._packing.target import Classes
from ..._results.feature import Feature
from ..._spelling import option
from ..._text import amount, number, paragraph
from .. import wording
from ..sentences import (
    formula_in_sentences,
    outcomes_in_a_sentence,
    rule_in_sentences,
    weights_count_as_rows,
)

PREDICTION, ANY_RULE = "prediction", "any_rule"


class Applied(NamedTuple):
    """How one rule fares on the rows of a file."""

    title: str
    rule: Rule | Feature
    n_flagged: int
    n_rows: int
    report: pd.DataFrame | None  # as from `Feature.report`, if the rows have labels


def apply_report(
    outcomes: Sequence[Applied],
    target: Classes | Quantity | None,
    weights: NDArray | None,
    survey_weights: bool,
) -> str:
    parts = []
    for outcome in outcomes:
        lines = (
            _found(outcome, outcome.rule)
            if isinstance(outcome.rule, Feature)
            else _typed(outcome, outcome.rule, target)
        )
        if outcome.report is not None:
            is_quantity = isinstance(target, Quantity)
            lines += _means(outcome.report) if is_quantity else _figures(outcome.report, weights)
        parts.append("\n  ".join(lines))
    if weights is not None and has_copies(weights, survey_weights):
        parts.append(paragraph(weights_count_as_rows()))
    if len(outcomes) > 1:
        parts.append(
            paragraph(
                f"The {PREDICTION} is that of rule 1. Each rule also has a column of 0 and 1, and "
                f"{ANY_RULE} is 1 where at least one of them is."
            )
        )
    if target is None:
        parts.append(f"To count how often it is right, name the labels with {option('target')}.")
    return "\n\n".join(parts)


def _flags(outcome: Applied, remark: str = "") -> str:
    return f"{outcome.title}{remark} flags {outcome.n_flagged:,} of {outcome.n_rows:,} rows."


def _found(outcome: Applied, feature: Feature) -> list[str]:
    if not feature._measurement.is_known:
        old = ["It predicts the means of the old rule."] * bool(
            feature._measurement.metric.of_quantity
        )
        return [
            _flags(outcome, f", which was {wording.EDITED},"),
            *rule_in_sentences(feature),
            *old,
        ]
    now, before = outcome.n_flagged / outcome.n_rows, feature._measurement.coverage
    return [
        _flags(outcome, ", which is not proved best," * (not feature.exact)),
        f"That is {now:.1%}, against {before:.1%} of the searched rows.",
        *rule_in_sentences(feature),
    ]


def _typed(outcome: Applied, rule: Rule, target: Classes | Quantity | None) -> list[str]:
    classes = target if isinstance(target, Classes) else Classes(f"the {PREDICTION}", 1, 0)
    then, otherwise = outcomes_in_a_sentence(classes)
    return [_flags(outcome), *formula_in_sentences(rule._formula, f"{then}; otherwise {otherwise}")]


def _means(report: pd.DataFrame) -> list[str]:
    mean, outside = report.loc[["mean", "mean_outside"], "value"]
    figures = [("mean", outside), ("mean_outside", mean), ("difference", 0)]
    lines = []
    for name, beside in figures:
        value, low, high = (number(n, beside) for n in report.loc[name])
        if report.loc[name].notna().all():
            lines.append(
                f"{name.replace('_', ' '):13}{value:>10}   (95% interval: {low} to {high})"
            )
    return ["On these rows:", *lines]


def _figures(report: pd.DataFrame, weights: NDArray | None) -> list[str]:
    found, wrong, missed = (amount(count) for count in report["value"][:3])
    lines = [f"Here it finds {found}, misses {missed}, and wrongly flags {wrong}."]
    for name in ("precision", "recall", "specificity", "lift"):
        value, low, high = (f"{n:.2f}" if name == "lift" else f"{n:.1%}" for n in report.loc[name])
        if report.loc[name].notna().all():
            lines.append(f"{name:12}{value:>7}   (95% interval: {low} to {high})")
    if weights is not None:
        lines.append(f"The intervals are those of {report.loc['rows', 'value']:,.0f} rows.")
    return lines
