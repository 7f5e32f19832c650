"""What version 2 of the stored form adds, so that a rule can be applied to raw rows."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from .._tables import cells, kinds
from .._tables.description import Description
from .condition import OPERATORS, Condition
from .feature import Feature
from .metric import METRICS, Metric
from .scope import CONSTRAINTS, DISTINCT, Scope
from .stored_fields import Fields
from .stored_values import decode, encode, encode_figure


def search_to_dict(scope: Scope, metric: Metric) -> dict[str, Any]:
    """Of a user's own score, only the name is kept."""
    names = [name for name, known in METRICS.items() if known == metric]
    return {"score": names[0] if names else {"function": metric.name}, "scope": asdict(scope)}


def feature_to_dict(feature: Feature) -> dict[str, Any]:
    return {
        "conditions": list(map(_condition_to_dict, feature._conditions, feature._descriptions)),
        "score": encode_figure(feature.score),
        "added": feature._added and list(feature._added),
    }


def _condition_to_dict(condition: Condition, description: Description) -> dict[str, Any]:
    """Its column's name is in the feature's `columns`."""
    column = description.to_dict()
    return {
        "operator": condition.operator,
        "value": encode(condition.value),
        "if_missing": condition.if_missing,
        "levels": list(map(encode, condition.levels)) or None,
        "kind": column.pop("kind"),
        **({"column": column} if column else {}),
    }


def fields_from(
    stored: Fields, items: Sequence[Fields], features: Sequence[Feature]
) -> dict[str, Any]:
    """`features` has what version 1 holds of each of the `items`."""
    metric = stored.read("score", _metric, "the name of a score")
    features = tuple(_whole(*pair, metric) for pair in zip(features, items, strict=True))
    for key in ("order_range", "n_ties"):
        if not stored.is_null(key):
            stored.refuse(key, "null")
    upper_bound = _score(stored, "upper_bound")
    if upper_bound < features[0].score or (features[0].exact and upper_bound > features[0].score):
        stored.refuse("upper_bound", "the best score, or above it if that is not proved")
    if (exact := stored.flag("exact")) and not all(feature.exact for feature in features):
        stored.refuse("exact", "false, since one of the features is not exact")
    return {
        "features": features,
        "baseline": _score(stored, "baseline"),
        "order_range": None,
        "n_ties": None,
        "exact": exact,
        "upper_bound": upper_bound,
        "_scope": _scope(stored.part("scope")),
    }


def _whole(feature: Feature, item: Fields, metric: Metric) -> Feature:
    parts = item.parts("conditions")
    if len(parts) != feature.order:
        item.refuse("conditions", "a list with one for each of its columns")
    added = None
    if not item.is_null("added"):
        counts = item.items("added")
        added = counts.number(0, 0, math.inf), counts.number(1, 0, math.inf)
    return replace(
        feature,
        _measure=metric,
        _score=_score(item, "score"),
        _conditions=tuple(map(_condition, parts, feature.columns)),
        _descriptions=tuple(map(_description, parts)),
        _added=added,
    )


def _condition(part: Fields, column: Hashable) -> Condition:
    operator, if_missing = part.choice("operator", OPERATORS), part.flag("if_missing")
    levels: tuple = ()
    if not part.is_null("levels"):
        listed = part.items("levels")
        levels = tuple(listed.read(place, decode, "a value") for place in listed.keys)

    def with_value(value: Any) -> Condition:
        condition = Condition(column, operator, decode(value), if_missing=if_missing, levels=levels)
        found = {kinds.kind_of(pd.Series([each], dtype=object)) for each in condition._asked}
        if kind != kinds.OTHER and found - {kind}:
            raise ValueError
        return condition

    kind = part.choice("kind", kinds.KINDS)
    return part.read("value", with_value, f"a value that suits {operator!r} and {kind}")


def _description(part: Fields) -> Description:
    kind = part.choice("kind", kinds.KINDS)
    if "column" not in part.keys:
        return Description(kind)
    column = part.part("column")
    return Description.from_dict(
        {key: column.checked(key, *how) for key, how in _OF_A_COLUMN.items() if key in column.keys}
        | {"kind": kind}
    )


def _list_of(is_valid: Callable[[Any], Any]) -> Callable[[Any], bool]:
    return lambda items: isinstance(items, list) and all(map(is_valid, items))


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_spelling(pair: Any) -> bool:
    is_pair = isinstance(pair, list) and len(pair) == 2
    return is_pair and _is_text(pair[0]) and isinstance(pair[1], str | int | float | None)


_OF_A_COLUMN: dict[str, tuple[Callable[[Any], Any], str]] = {
    "values": (_list_of(lambda value: _is_text(value) or value in (0, 1)), "a list of values"),
    "is_float32": (lambda value: isinstance(value, bool), "true or false"),
    "missing": (_list_of(_is_text), "a list of texts"),
    "spellings": (_list_of(_is_spelling), "a list of cells, each with its value"),
    "forms": (_list_of(_is_text), "a list of texts"),
    "separator": (_is_text, "some text"),
    "decimal": (lambda value: value in (".", ","), "a point or a comma"),
    "unit": (_is_text, "some text"),
    "dates": (lambda value: value in cells.DATE_ORDERS, " or ".join(cells.DATE_ORDERS)),
    "first_year": (lambda value: type(value) is int and 1000 <= value <= 9900, "a year"),
}


def _metric(value: Any) -> Metric:
    return METRICS[value] if isinstance(value, str) else Metric(str(value["function"]))


def _score(fields: Fields, key: str) -> float:
    """A user's own score may be any number, or infinite."""
    if fields.read(key, lambda value: value in ({"float": "inf"}, {"float": "-inf"}), "a number"):
        return fields.read(key, decode, "a number")
    return fields.number(key, -math.inf, math.inf)


def _scope(part: Fields) -> Scope:
    limits = {
        key: None if part.is_null(key) else part.whole(key, 1) for key in ("max_order", "cuts")
    }
    shares = {key: None if part.is_null(key) else part.number(key, 0, 1) for key in CONSTRAINTS}
    return Scope(
        max_order=limits["max_order"],
        cuts=limits["cuts"],
        penalty=part.number("penalty", 0, math.inf),
        min_recall=shares["min_recall"],
        min_precision=shares["min_precision"],
        min_coverage=shares["min_coverage"],
        distinct=part.choice("distinct", DISTINCT),
    )
