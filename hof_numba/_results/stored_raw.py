"""What version 2 of the stored form adds, so that a rule can be applied to raw rows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .._logic.family.base import Family
from .._logic.family.formula import Literal
from .._logic.rule import Rule
from .._logic.stored_conditions import condition_from, condition_to_dict, description_from
from .._logic.stored_fields import Fields
from .._logic.stored_values import decode, encode_figure
from .._logic.terms import Term
from .._logic.typed import Fitted, fitted_like
from .feature import Feature
from .restrictions import Restrictions
from .scope import AUTO, CONSTRAINTS, DISTINCT, Scope
from .score import ALL_SCORES, Score


def search_to_dict(scope: Scope, metric: Score) -> dict[str, Any]:
    # Of a user's own score, only the name is kept.
    names = [name for name, known in ALL_SCORES.items() if known == metric]
    options = vars(scope) | {"families": [family.name for family in scope.families]}
    is_usual = {"families": len(scope.families) == 1, "top_k": scope.top_k == 1}
    options["restrictions"] = scope.restrictions.to_dict()
    is_usual |= {
        key: not getattr(scope, key) for key in ("has_copies", "min_specificity", "restrictions")
    }
    return {
        "score": names[0] if names else {"function": metric.name},
        "scope": {key: value for key, value in options.items() if not is_usual.get(key)},
    }


def feature_to_dict(feature: Feature) -> dict[str, Any]:
    added, bound = feature._measurement.added, feature._measurement.chance_bound
    unsupported = [place in feature._measurement.unsupported for place in range(feature.order)]
    return {
        "conditions": [_term_to_dict(term) for term, _ in feature._literals],
        "score": encode_figure(feature.score),
        "added": added and list(added),
        **({} if bound is None else {"chance_bound": bound}),
        **({"unsupported": unsupported} if any(unsupported) else {}),
    }


def _term_to_dict(term: Term) -> dict[str, Any]:
    stored = condition_to_dict(term.condition, term.source.about if term.source else None)
    return stored if term.condition == term.meant else stored | {"as_typed": True}


def fields_from(
    stored: Fields, items: Sequence[Fields], features: Sequence[Feature]
) -> dict[str, Any]:
    """The fields of a covering result. `features` has what version 1 holds of each item."""
    metric = stored.read("score", _metric, "the name of a score")
    features = tuple(_whole(*pair, metric) for pair in zip(features, items, strict=True))
    for key in ("order_range", "n_ties"):
        if not stored.is_null(key):
            stored.refuse(key, "null")
    upper_bound, best = _score(stored, "upper_bound"), features[0]
    bound, score = (best._measurement.sign * each for each in (upper_bound, best.score))
    if bound < score or (best.exact and bound > score):
        stored.refuse("upper_bound", "the best score, or beyond it if that is not proved")
    if (exact := stored.flag("exact")) and not all(feature.exact for feature in features):
        stored.refuse("exact", "false, since one of the features is not exact")
    return {
        "features": features,
        "baseline": _score(stored, "baseline"),
        "order_range": None,
        "n_ties": None,
        "exact": exact,
        "upper_bound": upper_bound,
        "_scope": _scope(stored.part("scope"), stored.family("family")),
    }


def _whole(feature: Feature, item: Fields, metric: Score) -> Feature:
    parts = item.parts("conditions")
    if len(parts) != feature.order:
        item.refuse("conditions", "a list with one for each of its columns")
    added = None
    if not item.is_null("added"):
        counts = item.items("added")
        least = -math.inf if metric.of_quantity else 0  # a total may be negative
        added = counts.number(0, 0, math.inf), counts.number(1, least, math.inf)
    unsupported = item.flags("unsupported", len(parts)) if "unsupported" in item.keys else ()
    literals = tuple(map(_literal, parts, feature._literals))
    measurement = replace(
        feature._measurement,
        metric=metric,
        score=_score(item, "score"),
        added=added,
        chance_bound=item.number("chance_bound", 0, 1) if "chance_bound" in item.keys else None,
        unsupported=frozenset(place for place, is_so in enumerate(unsupported) if is_so),
    )
    return Feature(Rule(feature._gate._replace(parts=literals)), measurement, feature._proof)


def _literal(part: Fields, as_bit: Literal) -> Literal:
    about, source = description_from(part), as_bit.atom.source
    condition = condition_from(part, source.condition.column, about.kind)
    meant = Fitted(condition, about)
    if "as_typed" in part.keys and part.flag("as_typed"):
        meant = fitted_like(condition, meant) or meant
    source = replace(source, condition=meant.condition, about=about)
    return as_bit._replace(atom=Term(condition, source))


def _metric(value: Any) -> Score:
    return ALL_SCORES[value] if isinstance(value, str) else Score(str(value["function"]))


def _score(fields: Fields, key: str) -> float:
    """A user's own score may be any number, or infinite."""
    if fields.read(key, lambda value: value in ({"float": "inf"}, {"float": "-inf"}), "a number"):
        return fields.read(key, decode, "a number")
    return fields.number(key, -math.inf, math.inf)


def _scope(part: Fields, winner: Family) -> Scope:
    limits = {
        key: None if part.is_null(key) else part.whole(key, 1) for key in ("max_order", "cuts")
    }
    keys = [key for key in CONSTRAINTS if key != "min_specificity" or key in part.keys]
    shares = {key: None if part.is_null(key) else part.number(key, 0, 1) for key in keys}
    restrictions = Restrictions()
    if "restrictions" in part.keys:
        restrictions = Restrictions.from_stored(part.part("restrictions"))
    families: tuple[Family, ...] = (winner,)
    if "families" in part.keys:
        families = tuple(map((names := part.items("families")).family, names.keys))
    is_auto = part.read("penalty", lambda value: value == AUTO, f"a number, or {AUTO!r}")
    return Scope(
        families=families,
        max_order=limits["max_order"],
        cuts=limits["cuts"],
        penalty=AUTO if is_auto else part.number("penalty", 0, math.inf),
        min_recall=shares["min_recall"],
        min_precision=shares["min_precision"],
        min_coverage=shares["min_coverage"],
        min_specificity=shares.get("min_specificity"),
        restrictions=restrictions,
        distinct=part.choice("distinct", DISTINCT),
        top_k=part.whole("top_k", 1) if "top_k" in part.keys else 1,
        has_copies="has_copies" in part.keys and part.flag("has_copies"),
    )
