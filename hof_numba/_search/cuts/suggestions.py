"""Searches that start from a person's own rule, which is one gate over some parts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..._logic.family import AND, FAMILIES, Family
from ..._logic.family.formula import Formula, Gate, Literal
from ..._results.feature import Feature
from ..._results.result import CoveringResult
from ..._results.scope import AUTO, CONSTRAINTS, LUCK
from .columns import RankedColumn
from .given import fixed_column
from .question import Question
from .solver import solve_for_rules

_AS_SEARCHED = {">": ">", ">=": ">", "<": "<=", "<=": "<="}


class Suggestion(NamedTuple):
    gate: Gate  # with its parts in the person's order
    feature: Feature
    has_evidence: bool = True


def best_of_length(question: Question, family: Family, order: int) -> CoveringResult:
    return _search(question, family, (), order)


def best_on_column(question: Question, position: int) -> Literal:
    """The column's best condition by itself, whatever the constraints."""
    column = question.table.columns[position].offering(is_required=True)
    best = _search(question, AND, [column], 1, **dict.fromkeys(CONSTRAINTS)).best
    return best._literals[0]


def with_the_best_next(question: Question, gate: Gate) -> Suggestion:
    """It has no further part if none helps. A checklist's m is chosen anew."""
    kept = [fixed_column(question.table, part) for part in gate.parts]
    best = _search(question, gate.family, kept, len(kept) + 1, penalty=AUTO).best
    has_evidence = len(best._gate.parts) > len(kept)
    if not has_evidence:
        best = _search(question, gate.family, kept, len(kept) + 1).best
    is_luck = not kept and (best._measurement.chance_bound or 0) > LUCK
    return Suggestion(_in_the_order_of(gate, best._gate), best, has_evidence and not is_luck)


def with_the_best_cuts(question: Question, gate: Gate) -> Suggestion:
    """All the cuts move at once, and keep their directions. Any other part stays as it is."""
    required = [_movable(question, p) or fixed_column(question.table, p) for p in gate.parts]
    best = _search(question, gate.family, required, len(required)).best
    return Suggestion(_in_the_order_of(gate, best._gate), best)


def _movable(question: Question, part: Formula) -> RankedColumn | None:
    if not isinstance(part, Literal) or part.is_negated or part.atom.condition.if_missing:
        return None
    table, operator = question.table, _AS_SEARCHED.get(part.atom.condition.operator)
    column = table.columns.get(part.atom.source.position)
    if not (operator and column and column.is_ordered):
        return None
    if any(cut.atom.condition.operator != ">" for g in column.offer.given for cut in g.literals()):
        return None  # its direction is one value
    column = column.offering(operators=(operator,), is_required=True)
    return column if column.chains(table.weights) else None


def _search(
    question: Question,
    family: Family,
    required: Sequence[RankedColumn],
    max_order: int,
    **changes: Any,
) -> CoveringResult:
    families = (FAMILIES[family.name],)
    scope = replace(question.scope, families=families, max_order=max_order, penalty=0.0)
    scope = replace(scope, **changes)
    table = replace(question.table, required=tuple(required))
    return solve_for_rules(replace(question, table=table, scope=scope), question.running.deadline())


def _in_the_order_of(before: Gate, after: Gate) -> Gate:
    def outline(part: Formula) -> Any:
        """What stays the same when a cut moves."""
        if isinstance(part, Gate):
            return part
        operator = part.atom.condition.operator
        return part.atom.name, _AS_SEARCHED.get(operator, part)

    outlines = list(map(outline, before.parts))

    def place(part: Formula) -> int:
        return outlines.index(outline(part)) if outline(part) in outlines else len(outlines)

    return after._replace(parts=tuple(sorted(after.parts, key=place)))
