"""Conditions that a user gives, in the form in which a search takes them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._inputs import MISSING
from ..._logic.condition import Condition
from ..._logic.family.formula import Formula, Literal
from ..._logic.rule import Rule
from ..._logic.terms import Source, Term
from ..._logic.typed import Fitted, all_fitted_to_rows, fitted_to_rows
from .columns import RankedColumn
from .table import RawTable

_SEVERAL_COLUMNS = -1  # the position of a nested formula


def given_literal(table: RawTable, condition: Condition) -> Literal:
    """The condition in its column's own terms, as if a search had found it."""
    (position,) = table.positions_of([condition.column])
    fitted = fitted_to_rows(condition, table.frame, position)
    return Literal(_term(table, position, fitted, condition.value))


def typed_term(table: RawTable, condition: Condition) -> Term:
    """The condition fitted to its column, and still written as it was typed."""
    return given_literal(table, condition).atom._replace(condition=condition)


def _term(table: RawTable, position: int, fitted: Fitted, given: Any) -> Term:
    meant, about = fitted
    # A float32 is compared as 0.20000000298023224, but was given as 0.2.
    is_respelled = about.is_float32 and meant._is_about_order and not isinstance(given, str)
    written = replace(meant, value=given) if is_respelled else meant
    return Term(written, Source(meant, about, position, table.frame.shape[1], table.named))


def rows_where(table: RawTable, formula: Formula) -> NDArray[np.bool_]:
    return Rule(formula).evaluate(table.frame)


def offering_only(table: RawTable, formula: Formula) -> RankedColumn:
    """A column whose one condition is this formula."""
    position = formula.atom.source.position if isinstance(formula, Literal) else _SEVERAL_COLUMNS
    column = RankedColumn.of_given(position, [formula], rows_where(table, formula))
    return column.offering(operators=(">",))


def fixed_column(table: RawTable, formula: Formula) -> RankedColumn:
    """The column that puts this formula into every rule."""
    return offering_only(table, formula).offering(is_required=True, is_fixed=True)


def cut_only_at(table: RawTable, column: RankedColumn, cuts: Sequence[Any]) -> RankedColumn:
    """The column with `x > v` and `x <= v` for these values, and no other condition."""
    conditions = [Condition(column.name, ">", cut) for cut in cuts]
    pairs = zip(all_fitted_to_rows(conditions, table.frame, column.position), cuts, strict=True)
    terms = [_term(table, column.position, *pair) for pair in pairs]
    terms.sort(key=lambda term: term.meant._height)
    values = pd.Series(column.values)
    n_passed = sum((term.meant._answer(values) for term in terms), np.zeros(len(values), int))
    ranks = np.append(n_passed, MISSING)[column.ranks]
    return RankedColumn.of_given(column.position, list(map(Literal, terms)), ranks)


def with_operator(cut: Formula, operator: str) -> Literal:
    (((written, source), _),) = cut.literals()
    meant = replace(source.condition, operator=operator)
    return Literal(Term(replace(written, operator=operator), replace(source, condition=meant)))
