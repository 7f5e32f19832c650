"""Given rules on the rows of a file: what they flag, how they do, and whether the rows differ."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import listed
from .._logic.condition import Condition
from .._logic.rule import Rule
from .._logic.typed import FEWEST_ROWS
from .._packing.quantity import Quantity
from .._reading.new_rows import NewRows
from .._results.feature import Feature
from .._results.quantity_report import rows_to_count
from .._results.report import wilson
from .._spelling import setting
from .._text import warn
from .._words.reports.apply import ANY_RULE, PREDICTION, Applied

_GREAT_CHANGE = 2  # times as many, or as few


def labelled_by(
    first: Rule | Feature, flagged: Sequence[NDArray], new: NewRows
) -> dict[str, NDArray]:
    """The columns to add to the file, from the rows that each rule flags."""
    if isinstance(first, Feature) and isinstance(new.target, Quantity):
        outcomes = new.spellings_of_numbers(first._measurement.predictions(np.array([True, False])))
    else:
        outcomes = new.spellings_of_the_classes()
    columns = {PREDICTION: np.where(flagged[0], *outcomes)}
    if len(flagged) > 1:
        columns |= {f"rule_{rank}": each.astype(int) for rank, each in enumerate(flagged, 1)}
        columns[ANY_RULE] = np.any(flagged, axis=0).astype(int)
    return columns


def outcome_of(
    title: str, given: Rule | Feature, flagged: NDArray, new: NewRows, survey_weights: bool
) -> Applied:
    """How one rule fares. It warns if these rows are unlike those that the rule was found on."""
    flagged = flagged[: new.n_rows]
    if isinstance(given, Feature) and given._measurement.is_known:
        _warn_of_great_change(title, given, flagged, new)
    for term in (given.rule if isinstance(given, Feature) else given)._terms:
        if term.source and term.source.about:
            _warn_of_changed_values(term.meant, new.table[term.meant.column])
    return Applied(
        title, given, int(flagged.sum()), len(flagged), _report(flagged, new, survey_weights)
    )


def _report(flagged: NDArray, new: NewRows, survey_weights: bool) -> pd.DataFrame | None:
    labels = new.labels
    if new.target is None or labels.empty:
        return None
    try:
        rows = rows_to_count(new.target, labels, labels.to_frame(), new.weights, survey_weights)
    except ValueError as error:
        raise ValueError(
            f"Column {labels.name!r} does not suit the rule: {error} To label the rows without a "
            f"report, add {setting('ignore', labels.name)}."
        ) from None
    return rows.report(flagged[labels.index - 1])


def _warn_of_great_change(title: str, feature: Feature, flagged: NDArray, new: NewRows) -> None:
    """Warn if the flagged share has changed greatly, and by more than chance would change it."""
    before, weight = feature._measurement.coverage, feature._measurement.weight
    shares = wilson(before, weight), wilson(flagged.mean(), len(flagged))
    (less, _, less_at_most), (more, more_at_least, _) = sorted(map(tuple, shares))
    is_great = more >= _GREAT_CHANGE * less or 1 - less >= _GREAT_CHANGE * (1 - more)
    if is_great and less_at_most < more_at_least:
        stuck = [
            f" '{term.condition}' holds in {'every' if holds[0] else 'no'} row."
            for term in feature.rule._terms
            if len(set(holds := new.answers(term)[: new.n_rows])) == 1
        ]
        now = flagged.mean()
        warn(
            f"{title} flags {now:.1%} of these rows, but flagged {before:.1%} of the searched "
            f"ones.{''.join(stuck)} Check that its columns have the same units and values."
        )


def _warn_of_changed_values(condition: Condition, column: pd.Series) -> None:
    present = column.dropna().unique().tolist()
    is_asked_for = condition.operator in ("=", "!=") and isinstance(condition.value, str)
    if is_asked_for and column.count() >= FEWEST_ROWS and condition.value not in present:
        warn(
            f"No row has {condition.value!r} in column {condition.column!r}, which a rule asks "
            "about. Check whether that value has been renamed."
        )
    if condition.levels and (new := [value for value in present if value not in condition.levels]):
        warn(
            f"Column {condition.column!r} has {listed(new)}, which is none of its ordered levels, "
            "and so is neither above nor below any."
        )
