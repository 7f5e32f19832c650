"""Conditions that a user gives, in the form in which a search takes them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..._logic.condition import Condition
from ..._logic.family.formula import Formula, Literal
from ..._logic.rule import Rule
from ..._logic.terms import Source, Term
from ..._logic.typed import fitted_to_rows
from .columns import RankedColumn
from .table import RawTable

_SEVERAL_COLUMNS = -1  # the position of a nested formula


def given_literal(table: RawTable, condition: Condition) -> Literal:
    """The condition in its column's own terms, as if a search had found it."""
    position = table.position_of(condition.column)
    meant, about = fitted_to_rows(condition, table.frame, position)
    # A float32 is compared as 0.20000000298023224, but was given as 0.2.
    written = replace(meant, value=condition.value) if about.is_float32 else meant
    source = Source(meant, about, position, table.frame.shape[1], table.named)
    return Literal(Term(written, source))


def rows_where(table: RawTable, formula: Formula) -> NDArray[np.bool_]:
    return Rule(formula).evaluate(table.frame)


def given_column(table: RawTable, given: Sequence[Formula]) -> RankedColumn:
    """The column that offers one formula, or several cuts `x > v`, and their negations."""
    first = given[0]
    position = first.atom.source.position if isinstance(first, Literal) else _SEVERAL_COLUMNS
    holds = np.array([rows_where(table, formula) for formula in given]).T
    return RankedColumn.of_given(position, given, holds)


def fixed_column(table: RawTable, formula: Formula) -> RankedColumn:
    """The column that puts this formula into every rule."""
    return given_column(table, [formula]).offering(is_required=True, is_fixed=True)


def with_operator(cut: Formula, operator: str) -> Literal:
    (((written, source), _),) = cut.literals()
    meant = replace(source.condition, operator=operator)
    return Literal(Term(replace(written, operator=operator), replace(source, condition=meant)))
