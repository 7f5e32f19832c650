"""A model's rules, which are about bits and residuals, restated about raw columns and the label."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import column_names
from .._logic.condition import Condition
from .._logic.family.formula import Gate, Literal
from .._logic.rule import Rule
from .._logic.terms import Term
from .._packing.target import Classes
from .._results.confusion import Confusion
from .._results.feature import Feature
from .._results.measurement import ClassMeasurement
from .._results.score import ACCURACY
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
    """The rules as features of the raw table, or None if one uses a bit that is no condition.

    `targets` and `inverted` have an entry for each rule.
    """
    frame, features = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table), []
    place_of = {name: place for place, name in enumerate(column_names(frame))}
    counts = weights if (weights % 1).any() or weights.sum() > 2**53 else weights.astype(np.int64)
    for rule, (classes, is_positive), is_inverted in zip(rules, targets, inverted, strict=True):
        literals = []
        for bit, is_negated in zip(rule._positions, rule.negated, strict=True):
            if (plain := of_bits[bit]) is None:
                return None
            condition = (is_negated and plain._negation()) or plain
            place = place_of[condition.column]
            about = _description(frame, place, plain)
            term = Term.found(condition, about, place, frame.shape[1], frame is table)
            literals.append(Literal(term, is_negated and condition is plain))
        raw = Rule(Gate(rule._gate.family, tuple(literals), bool(is_inverted)))
        confusion = Confusion.of(raw.evaluate(frame), is_positive, counts)
        measurement = ClassMeasurement.of(confusion, classes, ACCURACY, confusion.accuracy())
        features.append(Feature(raw, measurement, rule._proof))
    return tuple(features)


def _description(frame: pd.DataFrame, place: int, condition: Condition) -> Description:
    filled = frame.iloc[:, place].dropna()
    read = attached(frame, condition.column, kind_of(filled))
    return read.of_searched(filled.unique()).about(condition._asked)
