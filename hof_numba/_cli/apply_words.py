"""What `hof-numba apply` says of the rules on new rows."""

from collections.abc import Sequence

import pandas as pd
from numpy.typing import NDArray

from .. import Condition, Feature
from .._inputs import are_copies, listed
from .._rules import summary, wording
from .._rules.report import wilson
from .._spelling import setting
from .._text import amount, paragraph, warn
from .new_rows import NewRows

PREDICTION = "prediction"
_FEWEST_ROWS = 20  # in fewer, it is no surprise that some value does not occur
_GREAT_CHANGE = 2  # times as many, or as few


def report(
    rules: Sequence[Feature], flagged: Sequence[NDArray], new: NewRows, survey_weights: bool
) -> str:
    parts = []
    for rank, (rule, rows) in enumerate(zip(rules, flagged, strict=True), 1):
        title, rows = f"Rule {rank}" if len(rules) > 1 else "The rule", rows[: new.n_rows]
        remark = ", which is not proved best," * (not rule.exact)
        remark = f", which was {wording.EDITED}," if rule._is_edited else remark
        lines = [f"{title}{remark} flags {rows.sum():,} of {len(rows):,} rows."]
        if not rule._is_edited:
            share = rule._confusion.coverage()
            lines.append(f"That is {rows.mean():.1%}, against {share:.1%} of the searched rows.")
            _warn_of_great_change(title, rule, rows, new)
        for condition in rule._conditions:
            _warn_of_changed_values(condition, new.table[condition.column])
        lines += wording.rule_in_sentences(rule)[:-1]  # the last is about the searched rows
        if len(new.labels):
            lines += _figures(rule, new, survey_weights)
        parts.append("\n  ".join(lines))
    if (
        new.weights is not None
        and are_copies(new.weights, survey_weights)
        and new.weights.max() > 1
    ):
        parts.append(paragraph(summary.weights_count_as_rows()))
    if len(rules) > 1:
        parts.append(f"The {PREDICTION} is that of rule 1. Each rule also has a column of 0 and 1.")
    return "\n\n".join(parts)


def _warn_of_great_change(title: str, rule: Feature, flagged: NDArray, new: NewRows) -> None:
    """Great, and beyond what chance would do to either share."""
    counts = rule._confusion
    shares = wilson(counts.coverage(), sum(counts)), wilson(flagged.mean(), len(flagged))
    (less, _, less_at_most), (more, more_at_least, _) = sorted(map(tuple, shares))
    is_great = more >= _GREAT_CHANGE * less or 1 - less >= _GREAT_CHANGE * (1 - more)
    if is_great and less_at_most < more_at_least:
        answers = zip(rule._before_negation, rule._as_searched(new.table), strict=True)
        stuck = [
            f" '{condition}' holds in {'every' if holds[0] else 'no'} row."
            for condition, column in answers
            if len(set(holds := condition._evaluate_on(column)[: new.n_rows])) == 1
        ]
        now, before = flagged.mean(), counts.coverage()
        warn(
            f"{title} flags {now:.1%} of these rows, but flagged {before:.1%} of the searched "
            f"ones.{''.join(stuck)} Check that its columns have the same units and values."
        )


def _warn_of_changed_values(condition: Condition, column: pd.Series) -> None:
    present = column.dropna().unique().tolist()
    is_asked_for = condition.operator in ("=", "!=") and isinstance(condition.value, str)
    if is_asked_for and column.count() >= _FEWEST_ROWS and condition.value not in present:
        warn(
            f"No row has {condition.value!r} in column {condition.column!r}, which a rule asks "
            "about. Check whether that value has been renamed."
        )
    if condition.levels and (new := [value for value in present if value not in condition.levels]):
        warn(
            f"Column {condition.column!r} has {listed(new)}, which is none of its ordered levels, "
            "and so is neither above nor below any."
        )


def _figures(rule: Feature, new: NewRows, survey_weights: bool) -> list[str]:
    labels = new.labels
    try:
        rows = new.table.loc[labels.index]
        report = rule.report(rows, labels, new.weights, survey_weights=survey_weights)
    except ValueError as error:
        raise ValueError(
            f"Column {labels.name!r} does not suit the rule: {error} To label the rows without a "
            f"report, add {setting('ignore', labels.name)}."
        ) from None
    found, wrong, missed = (amount(count) for count in report["value"][:3])
    lines = [f"Here it finds {found}, misses {missed}, and wrongly flags {wrong}."]
    for name in ("precision", "recall", "specificity", "lift"):
        value, low, high = (f"{n:.2f}" if name == "lift" else f"{n:.1%}" for n in report.loc[name])
        if report.loc[name].notna().all():
            lines.append(f"{name:12}{value:>7}   (95% interval: {low} to {high})")
    if new.weights is not None:
        lines.append(f"The intervals are those of {report.loc['rows', 'value']:,.0f} rows.")
    return lines
