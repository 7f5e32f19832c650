"""The options that only `find_rules` and its relatives have, checked."""

import math
import numbers
from collections.abc import Iterable, Mapping, Set
from typing import Any

from ..._inputs import check_choice, check_integer
from ..._logic.family import FAMILIES, Family
from ..._results.scope import AUTO, CONSTRAINTS, DISTINCT, Scope
from ..._results.score import Score
from ..._spelling import option, setting
from .packing import JOINS


def scope_of(
    family: Any,
    max_order: Any,
    cuts: Any,
    penalty: Any = 0.0,
    distinct: Any = "rows",
    top_k: Any = 1,
    **constraints: Any,
) -> Scope:
    """All that can be checked without the table. For the rest, see `restricting`."""
    cuts = "all" if isinstance(cuts, Mapping) else cuts
    if isinstance(cuts, Iterable) and not (isinstance(cuts, str) and cuts == "all"):
        refusal = ValueError if isinstance(cuts, str) else TypeError
        raise refusal(
            f"{option('cuts')} must be 'all' or a whole number, not {cuts!r}. "
            "To give a column cuts of its own, pass a dict, as in {'age': [50, 65]}."
        )
    check_choice("distinct", distinct, DISTINCT)
    shares: dict = {name: _share(name, n) for name, n in constraints.items() if n is not None}
    return Scope(
        families=_families(family),
        max_order=None if max_order is None else check_integer("max_order", max_order, least=1),
        cuts=None if cuts == "all" else check_integer("cuts", cuts, least=1),
        penalty=_penalty(penalty),
        distinct=distinct,
        top_k=check_integer("top_k", top_k, least=1),
        **shares,
    )


def check_constraints(scope: Scope, metric: Score) -> None:
    """Refuse those that do not suit the score of a quantity."""
    if not metric.of_quantity:
        return
    for name in CONSTRAINTS:
        if name != "min_coverage" and getattr(scope, name) is not None:
            raise ValueError(
                f"{option(name)} is about classes, and the target is a quantity. To keep a rule "
                f"from being too small, set {option('min_coverage')}."
            )
    if metric.of_quantity == "mean" and not scope.min_coverage:
        raise ValueError(
            f"{setting('score', 'mean')} needs a {option('min_coverage')} above 0, such as 0.05. "
            "Without it, the best rule would flag only the most extreme row."
        )


def _families(given: Any) -> tuple[Family, ...]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for name in names or [given]:
        check_choice("family", name, JOINS)
    # The first of equal rules wins, and a set's order may differ from run to run.
    in_order = sorted(names) if isinstance(given, Set) else dict.fromkeys(names)
    return tuple(FAMILIES[name] for name in in_order)


def _penalty(penalty: Any) -> float | str:
    if isinstance(penalty, str) and penalty == AUTO:
        return AUTO
    if not 0 <= _number("penalty", penalty, f"a number or {AUTO!r}") < math.inf:
        raise ValueError(f"{option('penalty')} must be finite and at least 0, not {penalty}.")
    return float(penalty)


def _number(name: str, value: Any, expected: str = "a number") -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{option(name)} must be {expected}, not {value!r}.")
    return float(value)


def _share(name: str, value: Any) -> float:
    if not 0 <= _number(name, value) <= 1:
        raise ValueError(f"{option(name)} is a share from 0 to 1, such as 0.9, not {value}.")
    return float(value)
