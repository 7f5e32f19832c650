"""A model's rules, which are about bits and residuals, restated about raw columns and the label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import column_names
from .._packing.target import Classes
from .._rules.condition import Condition
from .._rules.feature import Feature, Layout
from .._rules.report import confusion_of
from .._rules.score import ACCURACY
from .._tables.description import Description, attached
from .._tables.kinds import kind_of


def on_raw_columns(
    rules: Sequence[Feature],
    of_bits: Sequence[Condition | None],
    table: Any,
    weights: NDArray[np.float64],
    targets: Sequence[tuple[Classes, NDArray]],
    inverted: NDArray[np.bool_],
) -> tuple[Feature, ...] | None:
    """None if a rule uses a bit that is no condition. The last two have an entry for each rule."""
    frame, features = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table), []
    place_of = {name: place for place, name in enumerate(column_names(frame))}
    counts = weights if (weights % 1).any() or weights.sum() > 2**53 else weights.astype(np.int64)
    for rule, (classes, is_positive), is_inverted in zip(rules, targets, inverted, strict=True):
        conditions = tuple(filter(None, (of_bits[bit] for bit in rule._layout.positions)))
        if len(conditions) < rule.order:
            return None
        with_nots = replace(rule, _conditions=conditions)
        negated = tuple(
            no and c._negation() is None for c, no in zip(conditions, rule.negated, strict=True)
        )
        positions = tuple(place_of[condition.column] for condition in conditions)
        raw = replace(
            rule,
            columns=tuple(condition.column for condition in conditions),
            inverted=bool(is_inverted),
            _needless=(False,) * rule.order,
            _measure=ACCURACY,
            _classes=classes,
            _layout=Layout(positions, frame.shape[1], isinstance(table, pd.DataFrame)),
            negated=negated,
            _conditions=with_nots.conditions,
            _descriptions=tuple(
                _description(frame, *pair) for pair in zip(positions, conditions, strict=True)
            ),
        )
        confusion = confusion_of(raw._flagged(frame), is_positive, counts)
        accuracy = confusion.correct() / sum(confusion)
        figures = {"correct": confusion.correct(), "accuracy": accuracy, "_score": accuracy}
        features.append(replace(raw, _confusion=confusion, **figures))
    return tuple(features)


def _description(frame: pd.DataFrame, place: int, condition: Condition) -> Description:
    filled = frame.iloc[:, place].dropna()
    read = attached(frame, condition.column, kind_of(filled))
    return read.of_searched(filled.unique()).about(condition._asked)
