"""One rule in sentences, as in `age is above 54.5`, for someone who does not program."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any

from .._logic.condition import Condition, column_name
from .._logic.family import TRUTH_TABLE
from .._logic.family.formula import Formula, Gate, Literal
from .._packing.target import Classes
from .._results.feature import Feature
from .._results.measurement import QuantityMeasurement
from .._spelling import setting
from .._text import amount, for_html, for_terminal, value_text
from . import quantities, wording

OUT_OF_TIME = "NOT PROVED: time ran out"

# What follows "is" in a sentence: for most values, and for dates.
_VERBS = {
    ">": ("above ", "after "),
    ">=": ("at least ", "on or after "),
    "<": ("below ", "before "),
    "<=": ("at most ", "on or before "),
    "=": ("", ""),
}
_OPPOSITES = {"!=": "=", "not in": "in", "is not missing": "is missing"}


def condition_in_a_sentence(condition: Condition, name: str, negated: bool = False) -> str:
    """`age is above 54.5`, or `age is not above 54.5`."""
    operator, value = _OPPOSITES.get(condition.operator, condition.operator), condition.value
    if operator == "is missing":
        test = "missing"
    elif operator == "in":
        test = f"one of {', '.join(map(value_in_a_sentence, value))}"
    elif operator == "in range":
        test = f"from {value_text(value[0])} to below {value_text(value[1])}"
    else:
        is_moment = isinstance(value, datetime.date | datetime.time)
        test = _VERBS[operator][is_moment] + value_in_a_sentence(value)
    says_not = negated != (condition.operator in _OPPOSITES)
    return for_terminal(f"{name} is {'not ' * says_not}{test}")


def value_in_a_sentence(value: Any) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else value_text(value)


def outcomes_in_a_sentence(classes: Classes, positive_first: bool = True) -> tuple[str, str]:
    first, second = wording.class_names(classes, positive_first, value_in_a_sentence)
    name = "y" if classes.name is None else classes.name
    return for_terminal(f"{name} is {first}"), for_terminal(second)


def literal_in_a_sentence(literal: Literal) -> str:
    term = literal.atom
    words = condition_in_a_sentence(term.condition, term.name, literal.is_negated)
    return (
        words
        + (", nor missing" if literal.is_negated else " or missing")
        * term.condition._is_true_on_gaps
    )


def _has_a_heading(gate: Gate) -> bool:
    """No heading can say what a truth table or a constant does."""
    return bool(gate.parts) and gate.family.name != TRUTH_TABLE.name


def _heading(gate: Gate) -> str:
    """Such as `both of these hold:`."""
    heading = gate.family.heading(len(gate.parts)).removeprefix("If ")
    return f"it is not so that {heading}" if gate.is_negated else heading


def _outline(formula: Formula, write: Callable[[Literal], str]) -> list[str]:
    """A heading, and under it an item for each part."""
    if isinstance(formula, Literal) or not _has_a_heading(formula):
        return [formula.written(write)]
    lines = [_heading(formula)]
    for first, *rest in (_outline(part, write) for part in formula.parts):
        lines += [f"  {formula.family.bullet} {first}", *(f"  {line}" for line in rest)]
    return lines


def outline_in_html(formula: Formula) -> str:
    """A nested rule as lists inside lists."""
    if isinstance(formula, Literal) or not _has_a_heading(formula):
        return wording.in_html(formula)
    items = "".join(f"<li>{outline_in_html(part)}</li>" for part in formula.parts)
    return f'{for_html(_heading(formula))}<ul style="margin: 0">{items}</ul>'


def formula_in_sentences(
    formula: Formula, then: str, write: Callable[[Literal], str] = literal_in_a_sentence
) -> list[str]:
    first, *rest = _outline(formula, write)
    return [f"If {first}" + "," * (not rest), *rest, f"then {then}."]


def rule_in_sentences(feature: Feature, of_bits: Sequence[Condition] = ()) -> list[str]:
    """`of_bits` has the meaning of each searched bit, if that is known."""
    needless = [feature._literals[place].atom for place in feature._measurement.needless]
    unsupported = [feature._literals[place] for place in feature._measurement.unsupported]

    def write(literal: Literal) -> str:
        words = literal_in_a_sentence(literal)
        if of_bits:
            meaning = of_bits[literal.atom.source.position]
            words = condition_in_a_sentence(
                meaning, column_name(meaning.column), literal.is_negated
            )
        words += f" ({wording.UNSUPPORTED})" * (literal in unsupported)
        return words + " (adds nothing)" * (literal.atom in needless)

    if isinstance(feature._measurement, QuantityMeasurement):
        then, otherwise = map(for_terminal, quantities.outcomes(feature._measurement))
    else:
        then, otherwise = outcomes_in_a_sentence(feature._classes, not feature.inverted)
    return formula_in_sentences(feature._uninverted, f"{then}; otherwise {otherwise}", write)


def rule_and_finds(feature: Feature, of_bits: Sequence[Condition] = ()) -> list[str]:
    if isinstance(feature._measurement, QuantityMeasurement):
        return [*rule_in_sentences(feature), quantities.what_it_flags(feature._measurement.means)]
    positive, _ = outcomes_in_a_sentence(feature._classes)
    found, wrongly_flagged, missed, _ = feature._counts
    return [
        *rule_in_sentences(feature, of_bits),
        f"It finds {amount(found)} of the {amount(found + missed)} rows where {positive}, "
        f"and wrongly flags {amount(wrongly_flagged)}.",
    ]


def section(title: str, *lines: str) -> str:
    """A title, and indented under it those lines that are not empty."""
    return "\n  ".join([title, *filter(None, lines)])


def weights_count_as_rows() -> str:
    return (
        "A weight of k counts as k rows that were seen. If the weights come from a survey, that "
        f"overstates what is known: set {setting('survey_weights', True)}."
    )
