"""Searches that start from a person's own rule, which is one gate over some parts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..._logic.family import AND, FAMILIES, Family
from ..._logic.family.formula import Formula, Gate, Literal
from ..._results.result import CoveringResult
from ..._results.scope import CONSTRAINTS
from ..._results.suggestion import Suggestion
from .columns import Chain, Pick, RankedColumn
from .evidence import Evidence
from .given import fixed_column, offering_only
from .incumbents import Found
from .question import Question
from .solver import solve_for_rules
from .table import RawTable

_AS_SEARCHED = {">": [">"], ">=": [">"], "<": ["<="], "<=": ["<="], "in range": [">", "<="]}


def best_of_length(question: Question, family: Family, order: int) -> CoveringResult:
    return _search(question, family, (), order)


def best_on_column(question: Question, position: int) -> Literal:
    """The column's best condition by itself, whatever the constraints."""
    column = question.table.columns[position].offering(is_required=True)
    best = _search(question, AND, [column], 1, **dict.fromkeys(CONSTRAINTS)).best
    return best._literals[0]


def with_the_best_next(question: Question, gate: Gate) -> Suggestion:
    """It has no further part if none helps. A checklist's m is chosen anew."""
    table = question.table
    kept = [fixed_column(table, part) for part in gate.parts]
    best = _search(question, gate.family, kept, len(kept) + 1).best
    new = [offering_only(table, part) for part in best._gate.parts if part not in gate.parts]
    picks = tuple(Pick(Chain.of_only(column), 0) for column in (*kept, *new))
    evidence = Evidence(table.chains, table.weights, table)
    has_evidence = bool(new) and evidence.supports(Found(0, 0, picks, best._gate.family))
    return Suggestion(_in_the_order_of(gate, best._gate), best, gate.parts, has_evidence)


def with_the_best_cuts(question: Question, gate: Gate) -> Suggestion:
    """All the cuts move at once, and keep their directions. Any other part stays as it is."""
    required, kept = [], []
    for part in gate.parts:
        if not (columns := _movable(question.table, part, gate.family)):
            columns = [fixed_column(question.table, part)]
            kept.append(part)
        required += columns
    best = _search(question, gate.family, required, len(required)).best
    return Suggestion(_in_the_order_of(gate, best._gate), best, tuple(kept))


def _movable(table: RawTable, part: Formula, family: Family) -> list[RankedColumn]:
    """For each of the part's cuts, what may take its place. Empty if they cannot move."""
    if not isinstance(part, Literal) or part.is_negated or part.atom.condition.if_missing:
        return []
    operators = _AS_SEARCHED.get(part.atom.condition.operator, [])
    column = table.columns.get(part.atom.source.position)
    if not (column and column.is_ordered) or (len(operators) > 1 and family != AND):
        return []
    given = (literal.atom.condition for each in column.offer.given for literal in each.literals())
    if any(condition.operator != ">" for condition in given):  # its direction is one value
        return []
    columns = [column.offering(operators=(each,), is_required=True) for each in operators]
    return columns if all(each.chains(table.weights) for each in columns) else []


def _search(
    question: Question,
    family: Family,
    required: Sequence[RankedColumn],
    max_order: int,
    **changes: Any,
) -> CoveringResult:
    families = (FAMILIES[family.name],)
    scope = replace(question.scope, families=families, max_order=max_order, penalty=0.0, **changes)
    table = replace(question.table, required=tuple(required))
    return solve_for_rules(replace(question, table=table, scope=scope), question.running.deadline())


def _in_the_order_of(before: Gate, after: Gate) -> Gate:
    """A moved cut takes the place of one on its column, and a new part comes last."""

    def place(part: Formula) -> int:
        if part in before.parts or isinstance(part, Gate):
            return before.parts.index(part)
        moved = (
            place
            for place, old in enumerate(before.parts)
            if isinstance(old, Literal) and old not in after.parts
            if old.atom.source.position == part.atom.source.position
        )
        return next(moved, len(before.parts))

    return after._replace(parts=tuple(sorted(after.parts, key=place)))
