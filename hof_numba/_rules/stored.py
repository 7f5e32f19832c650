"""The stored form of a result. Every later release must read every version written here.

Version 1 holds ANDs, ORs and XORs of bits. Version 2 is written only for what that cannot hold:

- Rules on raw columns add the result's `scope` and `score`, and each feature's `conditions`,
  `score` and `added`.
- A family with settings adds each feature's, under the family's name: `at_least` or `truth_table`.

Version 3 is written only for rules that were edited. It is the same, with null for every figure.
In any version, `checksum` shows an edit. It, `orders` and a condition's `column` may be absent.
"""

import hashlib
import json
import math
import re
from decimal import Decimal
from typing import Any

from .._inputs import plain
from .._packing.target import Classes
from . import stored_raw
from .family import FAMILIES, Family
from .feature import Feature, Layout
from .score import ACCURACY, SCORES, Confusion
from .stored_fields import Fields
from .stored_values import decode, encode, encode_figure

FORMAT = "hof_numba.SearchResult"
NEWEST_VERSION = _EDITED_VERSION = 3
_CHECKED_KEYS = "family target positive negative n_columns named measure score scope orders"
_CHECKED_KEYS += " baseline order_range n_ties exact upper_bound features"


def to_dict(result: Any) -> dict[str, Any]:
    classes, layout, measure = result.best._classes, result.best._layout, result.best._measure
    about_the_search: dict = {} if measure == ACCURACY else {"measure": measure.name}
    if result._orders is not None:
        about_the_search["orders"] = list(result._orders)
    if result._scope is not None:
        about_the_search = stored_raw.search_to_dict(result._scope, measure)
    version = 1 if result._scope is None and result.best._setting is None else 2
    data = {
        "format": FORMAT,
        "version": _EDITED_VERSION if result.best._is_edited else version,
        "family": result.best.family,
        "target": encode(classes.name),
        "positive": encode(classes.positive),
        "negative": encode(classes.negative),
        "n_columns": layout.n_columns,
        "named": layout.named,
        **about_the_search,
        "baseline": encode_figure(result.baseline),
        "order_range": result.order_range and list(result.order_range),
        # Through Decimal, because Python refuses to print an int of over 4,300 digits.
        "n_ties": result.n_ties and str(Decimal(result.n_ties)),
        "exact": result.exact,
        "upper_bound": encode_figure(result.upper_bound),
        "features": [_feature_to_dict(feature) for feature in result.features],
    }
    return data if result.best._is_edited else data | {"checksum": _checksum(data)}


def _checksum(data: dict[str, Any]) -> str:
    """The same after another program has saved the JSON, and written 2.0 as 2."""

    def number(text: str) -> float:
        return int(value) if (value := float(text)) % 1 == 0 else value

    checked = json.dumps([data.get(key) for key in _CHECKED_KEYS.split()], default=plain)
    canonical = json.dumps(json.loads(checked, parse_float=number), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def _feature_to_dict(feature: Feature) -> dict[str, Any]:
    setting = list(feature._setting) if isinstance(feature._setting, tuple) else feature._setting
    return {
        "columns": [encode(column) for column in feature.columns],
        "positions": list(feature._layout.positions),
        "negated": list(feature.negated),
        "needless": list(feature._needless),
        "inverted": feature.inverted,
        "constant": feature.constant,
        "correct": encode_figure(feature.correct),
        "accuracy": encode_figure(feature.accuracy),
        "exact": feature.exact,
        "confusion": {name: encode_figure(n) for name, n in feature._confusion._asdict().items()},
        **({} if setting is None else {feature.family: setting}),
        **(stored_raw.feature_to_dict(feature) if feature._conditions else {}),
    }


def fields_from_dict(data: Any) -> dict[str, Any]:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError("This is not a stored search result. Make one with result.to_dict().")
    stored = Fields(data)
    version = stored.whole("version", least=1)
    if version > NEWEST_VERSION:
        raise ValueError(
            f"This result is stored in format version {version}, and this release "
            f"reads up to version {NEWEST_VERSION}. Upgrade hof_numba."
        )
    fields = _fields(Fields(data, has_figures=version != _EDITED_VERSION), version)
    is_intact = stored.optional("checksum", lambda c: c.lower() == _checksum(data), "some text")
    if version != _EDITED_VERSION and is_intact is not False:
        return fields
    return fields | {
        "features": tuple(feature._without_claims() for feature in fields["features"]),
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
    columns = tuple(_name(names, i) for i in names.keys)
    if not is_raw and len(set(positions)) < len(positions):
        item.refuse("positions", "a list without repeats")
    pairs = set(zip(columns, positions, strict=False))
    if len(columns) != len(positions) or not len(set(columns)) == len(set(positions)) == len(pairs):
        item.refuse("columns", "a different name for each of its positions")
    if not named and columns != positions:
        item.refuse("columns", "its positions, since named is false")
    confusion = item.part("confusion")
    counts = Confusion(*(confusion.number(name, 0, math.inf) for name in Confusion._fields))
    if counts.positives() == 0:
        item.refuse("confusion", "the counts of a table that has positive rows")
    accuracy = item.number("accuracy", 0, 1)
    family = FAMILIES[
        result.choice("family", FAMILIES, ", or a family whose file has been imported")
    ]
    return Feature(
        family=family.name,
        columns=columns,
        negated=item.flags("negated", len(columns)),
        inverted=item.flag("inverted"),
        constant=item.flag("constant"),
        correct=item.number("correct", 0, math.inf),
        accuracy=accuracy,
        exact=item.flag("exact"),
        _needless=item.flags("needless", len(columns)),
        _confusion=counts,
        _measure=SCORES[result.choice("measure", SCORES)] if "measure" in result.keys else ACCURACY,
        _score=accuracy,
        _classes=_classes(result),
        _layout=Layout(positions, n_columns, named),
        _setting=_setting(item, family, len(columns)),
    )


def _setting(item: Fields, family: Family, order: int) -> Any:
    if not family.has_settings:
        return None
    expected = f"that of {family.article} {family.title} of order {order}"
    return item.read(family.name, lambda stored: family.read_setting(stored, order), expected)


def _classes(result: Fields) -> Classes:
    classes = Classes(*(_name(result, key) for key in ("target", "positive", "negative")))
    if classes.positive in (None, classes.negative):
        result.refuse("positive", "a label, and another one than negative")
    return classes


def _name(fields: Fields, key: str | int) -> Any:
    return fields.read(key, decode, "a name or a label")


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
