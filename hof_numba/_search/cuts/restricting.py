"""From the options `require`, `directions` and `cuts` to what each column of a table offers."""

import numbers
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from pandas.api.types import is_list_like

from ..._inputs import MISSING, check_integer, plain, suggestion
from ..._logic import tokens
from ..._logic.condition import Condition
from ..._logic.family.formula import Gate, Literal
from ..._logic.rule import Rule, as_rule
from ..._logic.text import literal_text
from ..._results.restrictions import HIGH, LOW, Restrictions
from ..._results.scope import Scope
from ..._spelling import option
from ..._tables import kinds
from ..._text import value_text, warn
from . import contradictions
from .columns import RankedColumn
from .given import cut_only_at, fixed_column, given_literal, offering_only, rows_where
from .table import RawTable

_OPERATOR_FOR = {HIGH: ">", LOW: "<="}


def restricted(
    table: RawTable, scope: Scope, require: Any, directions: Any, cuts: Any
) -> tuple[RawTable, Scope]:
    """The table with only the allowed conditions on offer, and the scope that says so."""
    cuts = _by_position(table, "cuts", cuts if isinstance(cuts, Mapping) else None)
    cuts = {place: _checked_cuts(table, place, given) for place, given in cuts.items()}
    directions = _by_position(table, "directions", directions)
    directions = {place: _checked_way(table, place, way) for place, way in directions.items()}
    literals, positions = _required(table, require, scope)

    columns = {
        place: _offering(table, column, cuts.get(place, scope.cuts), directions.get(place))
        for place, column in table.columns.items()
    }
    required = [fixed_column(table, literal) for literal in literals]
    required += [columns[place].offering(is_required=True) for place in positions]
    restrictions = Restrictions(
        tuple(map(literal_text, literals)),
        tuple(map(table.name_of, positions)),
        tuple((table.name_of(place), way) for place, way in directions.items()),
        tuple((table.name_of(place), given) for place, given in cuts.items()),
    )
    scope = replace(scope, restrictions=restrictions)
    allowed = replace(table, columns=columns, required=tuple(required))
    contradictions.check_the_scope(scope)
    contradictions.check_against_directions(table, allowed, directions)
    contradictions.check_rules_can_vary(allowed, scope)
    return allowed, scope


def _by_position(table: RawTable, name: str, given: Any) -> dict[int, Any]:
    if not isinstance(given, Mapping | None):
        raise TypeError(f"{option(name)} must be a dict with columns as its keys, not {given!r}.")
    pairs = zip(_positions(table, name, list(given or {})), (given or {}).values(), strict=True)
    return dict(sorted(pairs, key=lambda pair: pair[0]))


def _positions(table: RawTable, option_name: str, columns: Sequence[Any]) -> list[int]:
    try:
        positions = table.positions_of(columns) if columns else []
    except ValueError as error:
        raise ValueError(f"{option(option_name)}: {error}") from None
    for position in set(positions).difference(table.columns):
        raise ValueError(
            f"{option(option_name)} names {table.name_of(position)!r}, which is left out as an "
            "identifier."
        )
    return positions


def _checked_cuts(table: RawTable, position: int, given: Any) -> int | tuple:
    """A number of quantiles, or the cuts."""
    name = table.name_of(position)
    if not table.columns[position].is_ordered:
        raise ValueError(
            f"{option('cuts')} names {name!r}, whose values have no order to cut. "
            "Convert it to numbers, dates or an ordered category."
        )
    if isinstance(given, numbers.Integral):
        return check_integer("cuts", given, least=1)
    values = list(map(plain, given)) if is_list_like(given) else None
    if values is None or any(map(is_list_like, values)):
        raise TypeError(
            f"{option('cuts')} of {name!r} must be a list of cuts, as in [50, 65], or a whole "
            f"number of quantiles, not {given!r}."
        )
    if not values:
        raise ValueError(f"{option('cuts')} of {name!r} is empty. To leave a column out, drop it.")
    return tuple(dict.fromkeys(values))


def _checked_way(table: RawTable, position: int, way: Any) -> Any:
    """HIGH or LOW for a column that has an order, or else a value that the column has."""
    column, name = table.columns[position], table.name_of(position)
    is_high_or_low = isinstance(way, str) and way.lower() in _OPERATOR_FOR
    if is_high_or_low and column.is_ordered:
        return way.lower()
    if is_high_or_low and column.kind == kinds.TRUTHS:
        return way.lower() == HIGH
    with suppress(ValueError, TypeError), warnings.catch_warnings(action="ignore"):
        equals = given_literal(table, Condition(column.name, "=", way))
        if rows_where(table, equals).any():
            return equals.atom.meant.value if equals.atom.meant.operator == "=" else way
    choices = f"{HIGH!r}, {LOW!r} or one of its values" if column.is_ordered else "its values"
    advice = "" if column.is_ordered else f" {suggestion(way, list(map(plain, column.values)))}"
    raise ValueError(f"{option('directions')}: {name!r} takes only {choices}, not {way!r}.{advice}")


def _offering(table: RawTable, column: RankedColumn, cuts: Any, way: Any) -> RankedColumn:
    if way is not None and not (column.is_ordered and way in _OPERATOR_FOR):
        return offering_only(table, given_literal(table, Condition(column.name, "=", way)))
    if isinstance(cuts, tuple):
        column = _cut_at(table, column, cuts)
    elif cuts:
        column = column.offering(n_quantiles=cuts)
    return column if way is None else column.offering(operators=(_OPERATOR_FOR[way],))


def _cut_at(table: RawTable, column: RankedColumn, cuts: Sequence) -> RankedColumn:
    try:
        cut = cut_only_at(table, column, cuts)
    except ValueError as error:
        raise ValueError(
            f"{option('cuts')} of {table.name_of(column.position)!r}: {error}"
        ) from None
    if column.n_ranks > 1 and np.ptp(cut.ranks[cut.ranks != MISSING]) == 0:
        lowest, highest = (value_text(plain(column.values[end])) for end in (0, -1))
        warn(
            f"None of the {option('cuts')} of {table.name_of(column.position)!r} lies among its "
            f"values, which run from {lowest} to {highest}. Are they in the same unit?"
        )
    return cut


def _required(table: RawTable, require: Any, scope: Scope) -> tuple[list[Literal], list[int]]:
    """The required conditions, and the positions of the required columns that have none."""
    is_a_list = is_list_like(require) and not isinstance(require, Mapping)
    items = list(require) if is_a_list else [require] * (require is not None)
    literals, positions = {}, set()
    for item in items:
        if _names_a_column(table, item):
            is_quoted = item not in table.frame and tokens.QUOTED.fullmatch(str(item))
            name = tokens.unquoted(item) if is_quoted else item
            positions.update(_positions(table, "require", [name]))
            continue
        try:
            for term, is_negated in _literals_of(as_rule(item), scope):
                literal = given_literal(table, term.meant)._replace(is_negated=is_negated)
                literals[literal_text(literal)] = literal
        except (ValueError, TypeError) as error:
            raise type(error)(f"{option('require')}: {error}") from None
    with_a_condition = {literal.atom.source.position for literal in literals.values()}
    return list(literals.values()), sorted(positions - with_a_condition)


def _names_a_column(table: RawTable, item: Any) -> bool:
    if not isinstance(item, str):
        return isinstance(item, numbers.Number | tuple)
    signs = rf"{tokens.COMPARISON}|\s{tokens.MEMBERSHIP}|\s{tokens.MISSING}|^\s*(not\b|[~!])"
    signs += r"|\sbetween\s"  # no rule either, but the parser can say what is
    is_a_name = tokens.QUOTED.fullmatch(item) or not re.search(signs, item, re.IGNORECASE)
    return item in table.frame or bool(is_a_name)


def _literals_of(rule: Rule, scope: Scope) -> list[Literal]:
    """A rule of the searched family stands for its conditions, and so does `30 < age < 50`."""
    formula, literals = rule._formula, list(rule._formula.literals())
    if isinstance(formula, Gate):
        is_searched = [family.name for family in scope.families] == [formula.family.name]
        if not (is_searched and formula == Gate(formula.family, tuple(literals))):
            raise ValueError(
                f"{rule} is not one condition, and cannot be a part of every {scope.title}. "
                "List its conditions one by one."
            )
    return literals
