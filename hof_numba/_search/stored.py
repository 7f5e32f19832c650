"""The stored form of a result. Every later release must read every version written here."""

import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pandas as pd

from .._inputs import plain
from .feature import Confusion, Feature, Layout
from .problem import FAMILIES
from .target import Classes

FORMAT, VERSION = "hof_numba.SearchResult", 1

# Names and labels that JSON has no type for are stored as {tag: value}.
_TAGS: dict[str, tuple[type, Callable, Callable]] = {
    "tuple": (tuple, lambda v: [_encode(i) for i in v], lambda v: tuple(map(_decode, v))),
    "timestamp": (datetime.datetime, lambda v: v.isoformat(), pd.Timestamp),
    "date": (datetime.date, lambda v: v.isoformat(), datetime.date.fromisoformat),
    "interval": (
        pd.Interval,
        lambda v: [_encode(v.left), _encode(v.right), v.closed],
        lambda v: pd.Interval(_decode(v[0]), _decode(v[1]), v[2]),
    ),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "decimal": (Decimal, str, Decimal),
    "float": (float, repr, float),
}


def _encode(value: Any) -> Any:
    value = plain(value)
    is_finite = isinstance(value, float) and math.isfinite(value)
    if value is None or isinstance(value, str | int) or is_finite:
        return value
    for tag, (kind, encode, _) in _TAGS.items():
        if isinstance(value, kind):
            return {tag: encode(value)}
    raise TypeError(
        f"The name or label {value!r} is a {type(value).__name__}, which cannot be stored. "
        "Turn it into text before searching."
    )


def _decode(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    return _TAGS[tag][2](content)


def to_dict(result: Any) -> dict[str, Any]:
    classes, layout = result.best._classes, result.best._layout
    return {
        "format": FORMAT,
        "version": VERSION,
        "family": result.best.family,
        "target": _encode(classes.name),
        "positive": _encode(classes.positive),
        "negative": _encode(classes.negative),
        "n_columns": layout.n_columns,
        "named": layout.named,
        "baseline": result.baseline,
        "order_range": result.order_range and list(result.order_range),
        # Through Decimal, because Python refuses to print an int of over 4,300 digits.
        "n_ties": result.n_ties and str(Decimal(result.n_ties)),
        "exact": result.exact,
        "upper_bound": result.upper_bound,
        "features": [_feature_to_dict(feature) for feature in result.features],
    }


def _feature_to_dict(feature: Feature) -> dict[str, Any]:
    return {
        "columns": [_encode(column) for column in feature.columns],
        "positions": list(feature._layout.positions),
        "negated": list(feature.negated),
        "needless": list(feature._needless),
        "inverted": feature.inverted,
        "constant": feature.constant,
        "correct": feature.correct,
        "accuracy": feature.accuracy,
        "exact": feature.exact,
        "confusion": feature._confusion._asdict(),
    }


def fields_from_dict(data: Any) -> dict[str, Any]:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError("This is not a stored search result. Make one with result.to_dict().")
    if data.get("version") != VERSION:
        raise ValueError(
            f"This result is stored in format version {data.get('version')!r}, and this release "
            f"reads version {VERSION}. Upgrade hof_numba."
        )
    try:
        if data["family"] not in FAMILIES or not data["features"]:
            raise ValueError("it has no features of a known family")
        return {
            "features": tuple(_feature_from_dict(item, data) for item in data["features"]),
            "baseline": data["baseline"],
            "order_range": data["order_range"] and tuple(data["order_range"]),
            "n_ties": data["n_ties"] and int(Decimal(data["n_ties"])),
            "exact": data["exact"],
            "upper_bound": data["upper_bound"],
        }
    except (KeyError, TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"This stored search result is damaged: {error!r}.") from error


def _feature_from_dict(item: dict[str, Any], data: dict[str, Any]) -> Feature:
    if len({len(item[key]) for key in ("columns", "positions", "negated", "needless")}) != 1:
        raise ValueError("a feature's lists differ in length")
    return Feature(
        family=data["family"],
        columns=tuple(map(_decode, item["columns"])),
        negated=tuple(item["negated"]),
        inverted=item["inverted"],
        constant=item["constant"],
        correct=item["correct"],
        accuracy=item["accuracy"],
        exact=item["exact"],
        _needless=tuple(item["needless"]),
        _confusion=Confusion(**item["confusion"]),
        _classes=Classes(*(_decode(data[key]) for key in ("target", "positive", "negative"))),
        _layout=Layout(tuple(item["positions"]), data["n_columns"], data["named"]),
    )
