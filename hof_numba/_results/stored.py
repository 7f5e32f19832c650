"""The stored form of a result. Every later release must read every version written here.

Version 1 holds ANDs, ORs and XORs of bits. Version 2 is written only for what that cannot hold:

- Rules on raw columns add the result's `scope` and `score`, and each feature's `conditions`,
  `score` and `added`.
- A family with settings adds each feature's, under the family's name: `at_least` or `truth_table`.

Version 3 is written only for rules that were edited. It is the same, with null for every figure.
Version 4 is version 2 with a scope that a reader of that would misstate. Its `penalty` may be
"auto", and it may have `min_specificity` and `restrictions`. With those, a feature may mark its
`unsupported` conditions, and a condition may be `as_typed`, and so is fitted to its column anew.
Version 5 is version 4 for a quantity. `positive` is "high" or "low", and a feature has `means` and
`extremes` in place of `correct`, `accuracy` and `confusion`. Version 3 keeps the two means.

In any version, `checksum` shows an edit. It may be absent, and so may `orders`, a condition's
`column`, a feature's `chance_bound`, and the scope's `families`, `top_k` and `has_copies`.
"""

import hashlib
import json
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from .._inputs import plain
from .._logic.family.formula import Gate, Literal
from .._logic.rule import Rule
from .._logic.stored_fields import Fields
from .._logic.stored_values import encode, encode_figure, encode_setting
from .._logic.terms import bit_term
from .._packing.quantity import WAYS, Quantity
from .._packing.target import Classes
from . import stored_raw
from .confusion import Confusion
from .feature import Feature
from .means import Extremes, Means
from .measurement import ClassMeasurement, Measurement, Proof, QuantityMeasurement
from .scope import Scope
from .score import ACCURACIES, ACCURACY, QUANTITY_SCORES

FORMAT = "hof_numba.SearchResult"
_EDITED_VERSION, _WIDER_SCOPE_VERSION, _QUANTITY_VERSION, _NEWEST_VERSION = 3, 4, 5, 5
_CHECKED_KEYS = "family target positive negative n_columns named measure score scope orders"
_CHECKED_KEYS += " baseline order_range n_ties exact upper_bound features"


def to_dict(
    features: Sequence[Feature],
    baseline: float,
    order_range: tuple[int, int] | None,
    n_ties: int | None,
    exact: bool,
    upper_bound: float,
    _orders: tuple[int, int] | None = None,
    _scope: Scope | None = None,
) -> dict[str, Any]:
    """From the fields of a result of either kind."""
    best = features[0]
    measurement, source = best._measurement, best._literals[0].atom.source
    if any(each._is_measured for each in features):
        raise TypeError("Only what a search found is stored as a result. Use rule.to_dict().")
    target, metric = measurement.target, measurement.metric
    about_the_search: dict = {} if metric == ACCURACY else {"measure": metric.name}
    if _orders is not None:
        about_the_search["orders"] = list(_orders)
    version = 1 if best._gate.family.setting is None else 2
    if _scope is not None:
        about_the_search = stored_raw.search_to_dict(_scope, metric)
        is_wider = _scope.needs_evidence or _scope.min_specificity or _scope.restrictions
        version = _WIDER_SCOPE_VERSION if is_wider else 2
        version = _QUANTITY_VERSION if metric.of_quantity else version
    data = {
        "format": FORMAT,
        "version": version if measurement.is_known else _EDITED_VERSION,
        "family": best.family,
        "target": encode(target.name),
        "positive": encode(target.positive),
        **({"negative": encode(target.negative)} if isinstance(target, Classes) else {}),
        "n_columns": source.n_columns,
        "named": source.is_named,
        **about_the_search,
        "baseline": encode_figure(baseline),
        "order_range": order_range and list(order_range),
        # Through Decimal, because Python refuses to print an int of over 4,300 digits.
        "n_ties": n_ties and str(Decimal(n_ties)),
        "exact": exact,
        "upper_bound": encode_figure(upper_bound),
        "features": [
            _feature_to_dict(each) | (stored_raw.feature_to_dict(each) if _scope else {})
            for each in features
        ],
    }
    return data | {"checksum": _checksum(data)} if measurement.is_known else data


def _checksum(data: dict[str, Any]) -> str:
    """A digest that stays the same if another program saves the JSON, and writes 2.0 as 2."""

    def number(text: str) -> float:
        return int(value) if (value := float(text)) % 1 == 0 else value

    checked = json.dumps([data.get(key) for key in _CHECKED_KEYS.split()], default=plain)
    canonical = json.dumps(json.loads(checked, parse_float=number), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def _feature_to_dict(feature: Feature) -> dict[str, Any]:
    measurement = feature._measurement
    return {
        "columns": [encode(column) for column in feature.columns],
        "positions": list(feature._positions),
        "negated": list(feature.negated),
        "needless": [place in measurement.needless for place in range(feature.order)],
        "inverted": feature.inverted,
        "constant": feature.constant,
        **_figures_to_dict(feature),
        **encode_setting(feature._gate.family),
    }


def _figures_to_dict(feature: Feature) -> dict[str, Any]:
    def encoded(figures: Means | Extremes | Confusion) -> dict[str, Any]:
        return {name: encode_figure(figure) for name, figure in figures._asdict().items()}

    if isinstance(feature._measurement, QuantityMeasurement):
        means, extremes = feature._measurement.means, feature._measurement.extremes
        stored = {"means": encoded(means), "extremes": encoded(extremes) if extremes else None}
        return {"exact": feature.exact, **stored}
    return {
        "correct": encode_figure(feature.correct),
        "accuracy": encode_figure(feature.accuracy),
        "exact": feature.exact,
        "confusion": encoded(feature._counts),
    }


def fields_from_dict(data: Any) -> dict[str, Any]:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError("This is not a stored search result. Make one with result.to_dict().")
    stored = Fields(data)
    version = stored.version(_NEWEST_VERSION)
    fields = _fields(Fields(data, has_figures=version != _EDITED_VERSION), version)
    is_intact = stored.optional("checksum", lambda c: c.lower() == _checksum(data), "some text")
    if version != _EDITED_VERSION and is_intact is not False:
        if fields["exact"] and not fields["features"][0].exact:
            stored.refuse("exact", "false, since the best feature is not exact")
        return fields
    return fields | {
        "features": tuple(Feature(f.rule, f._measurement.forgotten()) for f in fields["features"]),
        **dict.fromkeys(["baseline", "upper_bound"], math.nan),
        **dict.fromkeys(["order_range", "n_ties"]),
        "exact": False,
    }


def _fields(stored: Fields, version: int) -> dict[str, Any]:
    items = stored.parts("features")
    is_raw = version > 1 and ("scope" in stored.keys or "conditions" in items[0].keys)
    features = tuple(_feature_from(item, stored, is_raw) for item in items)
    if is_raw:
        return stored_raw.fields_from(stored, items, features)
    exact, upper_bound = stored.flag("exact"), stored.number("upper_bound", features[0].accuracy, 1)
    if exact and upper_bound != features[0].accuracy:
        stored.refuse("exact", "false, since upper_bound is above the best accuracy")
    return {
        "features": features,
        "baseline": stored.number("baseline", 0, 1),
        "order_range": stored.read("order_range", _order_range, "null, or two rising orders"),
        "n_ties": stored.read("n_ties", _count, "null, or a count in digits"),
        "exact": exact,
        "upper_bound": upper_bound,
        "_orders": stored.optional("orders", _order_range, "two rising orders"),
    }


def _feature_from(item: Fields, result: Fields, is_raw: bool) -> Feature:
    n_columns, named = result.whole("n_columns", least=1), result.flag("named")
    places, names = item.items("positions"), item.items("columns")
    positions = tuple(places.whole(i, least=0, most=n_columns - 1) for i in places.keys)
    columns = tuple(map(names.name, names.keys))
    if not is_raw and len(set(positions)) < len(positions):
        item.refuse("positions", "a list without repeats")
    pairs = set(zip(columns, positions, strict=False))
    if len(columns) != len(positions) or not len(set(columns)) == len(set(positions)) == len(pairs):
        item.refuse("columns", "a different name for each of its positions")
    if not named and columns != positions:
        item.refuse("columns", "its positions, since named is false")
    is_quantity = is_raw and result.read("score", lambda s: s in [*QUANTITY_SCORES], "a score")
    measured = _of_a_quantity(item, result) if is_quantity else _of_a_class(item, result)
    member = item.member(result.family("family"), len(columns))
    terms = (bit_term(*pair, n_columns, named) for pair in zip(columns, positions, strict=True))
    literals = tuple(map(Literal, terms, item.flags("negated", len(columns))))
    needless = frozenset(np.flatnonzero(item.flags("needless", len(columns))).tolist())
    rule = Rule(Gate(member, literals, item.flag("inverted")))
    return Feature(rule, replace(measured, needless=needless), Proof.of(item.flag("exact")))


def _of_a_class(item: Fields, result: Fields) -> Measurement:
    confusion = item.part("confusion")
    counts = Confusion(*(confusion.number(name, 0, math.inf) for name in Confusion._fields))
    if counts.positives() == 0:
        item.refuse("confusion", "the counts of a table that has positive rows")
    accuracy = item.number("accuracy", 0, 1)
    return ClassMeasurement(
        classes=_classes(result),
        counts=counts,
        metric=ACCURACIES[result.choice("measure", ACCURACIES)]
        if "measure" in result.keys
        else ACCURACY,
        score=accuracy,
        correct=item.number("correct", 0, math.inf),
        accuracy=accuracy,
        is_constant=item.flag("constant"),
    )


def _of_a_quantity(item: Fields, result: Fields) -> Measurement:
    part, metric = item.part("means"), QUANTITY_SCORES[result.choice("score", QUANTITY_SCORES)]
    weights = (part.number(name, 0, math.inf) for name in Means._fields[:2])
    means = Means(*weights, *(part.number(name, -math.inf, math.inf) for name in Means._fields[2:]))
    if means.whole_weight() == 0 or math.isnan(means.mean + means.mean_outside):
        item.refuse("means", "those of a table that has rows")
    if item.flag("inverted"):
        item.refuse("inverted", "false")
    extremes = None
    if not item.is_null("extremes"):
        part = item.part("extremes")
        extremes = Extremes(part.number("share", 0, 1), part.number("value", -math.inf, math.inf))
    return QuantityMeasurement(
        quantity=Quantity(result.name("target"), result.choice("positive", WAYS)),
        means=means,
        extremes=extremes,
        metric=metric,
        score=means.score(metric.of_quantity),
        is_constant=item.flag("constant"),
    )


def _classes(result: Fields) -> Classes:
    classes = Classes(*map(result.name, ("target", "positive", "negative")))
    if classes.positive in (None, classes.negative):
        result.refuse("positive", "a label, and another one than negative")
    return classes


def _order_range(value: Any) -> tuple[int, int] | None:
    if value is None:
        return None
    lowest, highest = value
    if not (type(lowest) is type(highest) is int and 1 <= lowest <= highest):
        raise ValueError
    return lowest, highest


def _count(value: Any) -> int | None:
    if value is not None and not re.fullmatch("[1-9][0-9]*", str(value)):
        raise ValueError
    return value and int(Decimal(value))
