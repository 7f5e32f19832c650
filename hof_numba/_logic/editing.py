"""Changes to a formula as a whole."""

import operator

from .family import CHECKLIST, TRUTH_TABLE
from .family.formula import Formula, Gate, Literal, joined, negated, substituted
from .family.short_formula import short_formula
from .text import canonical_text


def simplified(formula: Formula) -> Formula:
    """The same logic without spare brackets, and with a short formula for a table that has one."""
    if isinstance(formula, Literal):
        return formula
    parts, family = [simplified(part) for part in formula.parts], formula.family
    if family.name == TRUTH_TABLE.name and (short := short_formula(family.setting)):
        return negated(simplified(substituted(short, parts.__getitem__)), formula.is_negated)
    return negated(joined(family, parts), formula.is_negated)


def exchanged(formula: Formula, old: Formula, new: Formula) -> Formula:
    """The formula with `new` wherever it has `old`. It is the same object if it has none."""
    if _are_alike(formula, old):
        return new
    if formula.is_negated and _are_alike(negated(formula), old):
        return negated(new)
    if isinstance(formula, Literal):
        return formula
    places = _places_within(formula, old)
    parts = [
        new if place in places else exchanged(part, old, new)
        for place, part in enumerate(formula.parts)
        if place not in places[1:]
    ]
    is_unchanged = not places and all(map(operator.is_, parts, formula.parts))
    return formula if is_unchanged else formula._replace(parts=tuple(parts))


def with_literal(gate: Gate, place: int, new: Literal | None) -> Gate:
    """The gate with another literal at this place among all its literals, or with none."""
    parts: list[Formula] = []
    for part in gate.parts:
        if not 0 <= place < (n_literals := len(list(part.literals()))):
            parts.append(part)
        elif isinstance(part, Literal):
            parts += [new] if new else []
        elif (inner := with_literal(part, place, new)).parts:
            parts.append(inner)
        place -= n_literals
    family = gate.family
    if len(parts) < len(gate.parts) and family.name == CHECKLIST.name:
        family = family.member(max(1, min(family.setting, len(parts))))
    elif len(parts) < len(gate.parts) and family.has_settings:
        raise ValueError(f"{family.article.title()} {family.title} needs all of its parts.")
    return Gate(family, tuple(parts), gate.is_negated)


def _are_alike(first: Formula, second: Formula) -> bool:
    return any(canonical_text(first, how) == canonical_text(second, how) for how in (False, True))


def _places_within(gate: Gate, old: Formula) -> list[int]:
    """Where the parts of `a AND b` stand in `a AND b AND c`. Empty unless all are there."""
    if not (gate.family.operator and isinstance(old, Gate) and old == Gate(gate.family, old.parts)):
        return []
    free = dict(enumerate(gate.parts))
    for wanted in old.parts:
        place = next((place for place, part in free.items() if _are_alike(part, wanted)), None)
        if place is None:
            return []
        del free[place]
    return [place for place in range(len(gate.parts)) if place not in free]
