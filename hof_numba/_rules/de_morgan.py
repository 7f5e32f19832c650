"""De Morgan's laws: `a AND b` is the inverse of `NOT a OR NOT b`.

So where columns may be negated and rules inverted, AND and OR are two ways to write the same
rules. One search then finds both, and each rule can be shown in the form that reads better. The
same laws turn one checklist into another.
"""

from collections.abc import Sequence
from dataclasses import replace

from .family import Family
from .feature import Feature


def without_duals(families: Sequence[Family]) -> list[Family]:
    """The families left to search if negations are allowed. Of a pair, the first by name stays."""
    names = {family.name for family in families}
    return [f for f in families if not (f.dual and f.dual in names and f.dual < f.name)]


def dual_form(feature: Feature) -> Feature:
    """The same predictions from the dual family. Without such a family, the feature itself."""
    if feature._family.dual is None:
        return feature
    return replace(
        feature,
        family=feature._family.dual,
        negated=tuple(not flag for flag in feature.negated),
        inverted=not feature.inverted,
        _setting=feature._family.dual_setting(feature.order),
    )


def with_fewest_negations(feature: Feature) -> Feature:
    """The feature, or its dual form if that has fewer."""
    return dual_form(feature) if 2 * sum(feature.negated) > feature.order else feature


def most_readable(feature: Feature) -> Feature:
    """The form with fewer negations, or else the one that names the positive class first."""
    return with_fewest_negations(dual_form(feature) if feature.inverted else feature)
