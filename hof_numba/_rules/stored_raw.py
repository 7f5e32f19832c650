"""What version 2 of the stored form adds, so that a rule can be applied to raw rows."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import asdict, replace
from typing import Any

from .condition import OPERATORS, Condition
from .feature import Feature
from .kinds import KINDS
from .metric import METRICS, Metric
from .scope import CONSTRAINTS, DISTINCT, Scope
from .stored_fields import Fields
from .stored_values import decode, encode


def search_to_dict(scope: Scope, metric: Metric) -> dict[str, Any]:
    """Of a user's own score, only the name is kept."""
    names = [name for name, known in METRICS.items() if known == metric]
    return {"score": names[0] if names else {"function": metric.name}, "scope": asdict(scope)}


def feature_to_dict(feature: Feature) -> dict[str, Any]:
    return {
        "conditions": list(map(_condition_to_dict, feature._conditions, feature._kinds)),
        "score": encode(feature.score),
        "added": feature._added and list(feature._added),
    }


def _condition_to_dict(condition: Condition, kind: str) -> dict[str, Any]:
    """Its column is in the feature's `columns`."""
    return {
        "operator": condition.operator,
        "value": encode(condition.value),
        "if_missing": condition.if_missing,
        "levels": list(map(encode, condition.levels)) or None,
        "kind": kind,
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
        _kinds=tuple(part.choice("kind", KINDS) for part in parts),
        _added=added,
    )


def _condition(part: Fields, column: Hashable) -> Condition:
    operator, if_missing = part.choice("operator", OPERATORS), part.flag("if_missing")
    levels: tuple = ()
    if not part.is_null("levels"):
        listed = part.items("levels")
        levels = tuple(listed.read(place, decode, "a value") for place in listed.keys)

    def with_value(value: Any) -> Condition:
        return Condition(column, operator, decode(value), if_missing=if_missing, levels=levels)

    return part.read("value", with_value, f"a value that suits {operator!r}")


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
