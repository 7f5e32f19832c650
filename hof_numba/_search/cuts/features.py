"""From a rule that the search found to the `Feature` that users see."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._inputs import MISSING, plain
from ..._logic.condition import Condition
from ..._logic.family import Family
from ..._logic.family.formula import Formula, Gate, Literal
from ..._logic.rule import Rule
from ..._packing.quantity import QuantityTarget
from ..._packing.target import Target
from ..._results.confusion import Confusion
from ..._results.feature import Feature
from ..._results.means import Extremes, Means
from ..._results.measurement import ClassMeasurement, Measurement, Proof, QuantityMeasurement
from ..._tables import kinds
from ..._tables.identifiers import warn_if_it_identifies
from .columns import CUTS, Pick, RankedColumn
from .given import with_operator
from .incumbents import Found
from .objective import Objective
from .short_cuts import short_cut
from .table import RawTable

_READING_ORDER = ("is not missing", ">", "<=", "=", "!=", "is missing")  # within one column


def flagged_rows(rule: Found) -> NDArray[np.bool_]:
    return rule.member.checked_value(bits_of(rule.picks))


def bits_of(picks: Sequence[Pick]) -> NDArray[np.bool_]:
    return np.array([chain.is_true(number) for chain, number in picks]).T


def feature_of(
    rule: Found,
    table: RawTable,
    measurement: Measurement,
    exact: bool,
    *,
    centred: bool = False,
    unsupported: Collection[Pick] = (),
) -> Feature:
    """The rule as users see it."""
    family, picks = rule.member, sorted(rule.picks, key=_reading_order)
    parts = [_part(pick, table) for pick in picks]
    if places := frozenset(place for place, pick in enumerate(picks) if pick in unsupported):
        measurement = replace(measurement, unsupported=places)
    for place, ((column, operator, *_), _) in enumerate(picks if centred else ()):
        if operator in CUTS and column.last_of_rank is None and not column.offer.given:
            picks[place], condition = _centred(family, picks, place)
            parts[place] = Literal(table.term(column, condition))
    return Feature(Rule(Gate(family, tuple(parts))), measurement, Proof.of(exact))


def measurement_of(
    flagged: NDArray, added: NDArray | None, table: RawTable, objective: Objective
) -> Measurement:
    """On the whole table, whose objective this is. No earlier rule flags the `added` rows."""
    target = table.target
    if isinstance(target, QuantityTarget):
        values, weights = target.values, target.weights_as_given
        means = None if added is None else Means.of(added, values, weights)
        side = 0 if objective.metric.of_quantity == "r2" else target.quantity.sign
        return replace(
            QuantityMeasurement.of(flagged, target, objective.metric),
            added=means and (means.weight, means.total),
            extremes=Extremes.of(values, weights, table.sampling.are_copies, side),
        )
    counted = class_measurement(objective.counts_of(flagged), target, objective)
    if added is None:
        return counted
    true, false, _ = map(target.in_callers_scale, objective.counts_of(added))
    return replace(counted, added=(true, false))


def class_measurement(
    counts: tuple[int, int, int], target: Target, objective: Objective
) -> ClassMeasurement:
    (true, false, _), positive, negative = counts, objective.positive, objective.negative
    whole = Confusion(true, false, positive - true, negative - false)
    return ClassMeasurement(
        classes=target.classes,
        counts=Confusion(*map(target.in_callers_scale, whole)),
        metric=objective.metric.to_keep(),
        score=objective.score(true, false).item(),
        correct=target.in_callers_scale(whole.correct()),
        accuracy=whole.accuracy(),
        is_constant=true + false in (0, positive + negative),
    )


def _reading_order(pick: Pick) -> tuple[int, int, int]:
    return pick.chain.column.position, _READING_ORDER.index(pick.chain.operator), pick.number


def _part(pick: Pick, table: RawTable) -> Formula:
    (column, operator, *_), number = pick
    if given := column.offer.given:
        return given[number] if operator == ">" else with_operator(given[number], operator)
    if pick not in table.terms:
        table.terms[pick] = table.term(column, _condition(pick, table))
    return Literal(table.terms[pick])


def _condition(pick: Pick, table: RawTable) -> Condition:
    (column, operator, *_), number = pick
    if operator in CUTS:
        below = number if column.last_of_rank is None else column.last_of_rank[number]
        value = _cut(column, below, below + 1)
        return Condition(column.name, operator, value, levels=column.levels)
    if operator not in ("=", "!="):
        return Condition(column.name, operator)
    if operator == "!=" and column.n_ranks == 2:
        operator, number = "=", 1 - number
    value = column.values[number]
    if column.kind == kinds.NUMBERS:  # as it stands in the table, which may be as a Decimal
        value = table.frame.iloc[int((column.ranks == number).argmax()), column.position]
    if isinstance(value, np.float32):
        value = float(str(value))  # 0.2, and not 0.20000000298023224
    return Condition(column.name, operator, plain(value))


def _cut(column: RankedColumn, below: int, above: int) -> Any:
    values = column.values
    return values[below] if column.levels else short_cut(values[below], values[above])


def _centred(family: Family, picks: Sequence[Pick], place: int) -> tuple[Pick, Condition]:
    """Where the other conditions settle a row, this cut may fall on either side of it. So only
    the other rows hem it in, and it can be rounder, and further from them."""
    (chain, number), bits = picks[place], bits_of(picks)
    column, as_it_is = chain.column, family.checked_value(bits)
    bits[:, place] ^= True
    ranks = column.ranks[(family.checked_value(bits) != as_it_is) & (column.ranks != MISSING)]
    below, above = ranks[ranks <= number], ranks[ranks > number]
    low = int(below.max()) if len(below) else number
    high = int(above.min()) if len(above) else number + 1
    value = _cut(column, low, high)
    if not column.levels:
        is_float = isinstance(value, float)  # which float32 would round
        between = column.values[low + 1 : high]
        low += int(np.sum(between <= (np.float64(value) if is_float else value)))
    return Pick(chain, low), Condition(column.name, chain.operator, value, levels=column.levels)


def warn_of_identifiers(features: Sequence[Feature], table: RawTable) -> None:
    for name in dict.fromkeys(name for feature in features for name in feature.columns):
        if isinstance(name, str):
            warn_if_it_identifies(name, table.frame[name])
