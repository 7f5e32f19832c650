"""Refusing restrictions that contradict each other, or that leave no rule to search."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._inputs import MISSING
from ..._logic.family import AND, OR, XOR
from ..._logic.text import literal_text
from ..._results.restrictions import HIGH, LOW
from ..._results.scope import Scope
from ..._spelling import option, setting
from ..._text import counted, joined, value_text, warn
from .table import RawTable


def check_the_scope(scope: Scope) -> None:
    restrictions, n_required = scope.restrictions, scope.restrictions.n_required
    if n_required > (scope.max_order or n_required):
        raise ValueError(
            f"{option('require')} asks for {counted(n_required, 'condition')}, which count "
            f"towards {setting('max_order', scope.max_order)}. Raise that."
        )
    if n_required and scope.top_k > 1 and scope.distinct == "columns":
        raise ValueError(
            f"{option('require')} puts the same columns in every rule, and "
            f"{setting('distinct', 'columns')} forbids that. Leave out one of the two."
        )
    if restrictions.directions and XOR in scope.families:
        raise ValueError(
            f"{option('directions')} cannot go with XOR, in which a condition counts for a row or "
            "against it as the others fall. Choose another family."
        )
    cut = dict(restrictions.cuts)
    for name, way in restrictions.directions:
        if name in cut and way not in (HIGH, LOW):
            raise ValueError(
                f"{option('directions')} allows only {name} = {value_text(way)}, so "
                f"{option('cuts')} cannot name that column too."
            )


def check_against_directions(whole: RawTable, allowed: RawTable, ways: dict[int, Any]) -> None:
    """No required condition may be false on a value that a direction puts above a true one."""
    for position, holds in _required_conditions(allowed).items():
        if (way := ways.get(position)) is None:
            continue
        column = whole.columns[position]
        heights = allowed.columns[position].ranks  # 1 where it has the value that is its direction
        if column.is_ordered and way in (HIGH, LOW):
            heights = column.ranks if way == HIGH else -column.ranks
        for text, is_true in holds.items():
            true, false = (
                heights[rows & (column.ranks != MISSING)] for rows in (is_true, ~is_true)
            )
            if len(true) and len(false) and true.min() <= false.max():
                raise ValueError(
                    f"{option('require')} has {text}, but {option('directions')} gives "
                    f"{whole.name_of(position)!r} as {way!r}."
                )


def check_rules_can_vary(table: RawTable, scope: Scope) -> None:
    for holds in _required_conditions(table).values():
        bits = np.array(list(holds.values()))
        settles = {AND.name: not bits.all(axis=0).any(), OR.name: bits.any(axis=0).all()}
        if all(settles.get(family.name) for family in scope.families):
            rows, word = ("No", "and") if scope.families[0] == AND else ("Every", "or")
            fault = (
                f"{rows} row has {joined(list(holds), word)}, so with that in "
                f"{option('require')}, every {scope.title} gives one answer for all the rows."
            )
            if len(holds) > 1:
                raise ValueError(fault)
            warn(fault)  # it may only be rare, and absent from one fold
    for column in table.required:
        if not column.chains(table.weights):
            raise ValueError(
                f"{option('require')} names {table.name_of(column.position)!r}, but each condition "
                "that is allowed on it gives one answer for all the rows."
            )
    if not table.chains:
        raise ValueError(
            "X has no column to use: each is constant or an identifier, or has no allowed cut."
        )


def _required_conditions(table: RawTable) -> dict[int, dict[str, NDArray[np.bool_]]]:
    """By the position of their column and then by their text, the rows where they hold."""
    by_position: dict[int, dict] = defaultdict(dict)
    for column in table.required:
        if column.offer.is_fixed:
            text = column.offer.given[0].written(literal_text)
            by_position[column.position][text] = column.ranks > 0
    return by_position
