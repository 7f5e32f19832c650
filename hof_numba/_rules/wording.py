"""How conditions, rules and results are put into words.

There are two manners. Symbols, as in `if age > 54.5 AND smokes then ...`, are for Python and
Jupyter. Sentences, as in `age is above 54.5`, are for someone who does not program.
"""

import datetime
import math
import re
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from .._packing.target import Classes
from .._spelling import option, setting
from .._text import amount, counted, for_html, for_terminal
from .family import FAMILIES, TRUTH_TABLE, Family
from .family.base import Notation
from .metric import METRICS, Metric
from .score import ACCURACY, SCORES, Score

if TYPE_CHECKING:  # they call this module to word themselves
    from .condition import Condition
    from .feature import Feature
    from .result import SearchResult

NOT_SEARCHED = "not searched: time ran out"
EDITED = "edited since it was stored"
_MOST_TIES_IN_DIGITS = 10**15

# What follows "is" in a sentence: for most values, and for dates.
_VERBS = {
    ">": ("above ", "after "),
    ">=": ("at least ", "on or after "),
    "<": ("below ", "before "),
    "<=": ("at most ", "on or before "),
    "=": ("", ""),
}
_OPPOSITES = {"!=": "=", "not in": "in", "is not missing": "is missing"}


def value_text(value: Any) -> str:
    """7.0 is written as 7, since a missing cell turns a column of integers into floats."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return value.date().isoformat()
    return str(value)


def _column_name(column: Hashable) -> str:
    return column if isinstance(column, str) else f"column {column}"


def condition_in_symbols(condition: "Condition", column: str | None = None) -> str:
    """It leaves out what a missing value gives, as the names of bits do."""
    column = _column_name(condition.column) if column is None else column
    operator, value = condition.operator, condition.value
    if operator == "in range":
        return f"{value_text(value[0])} <= {column} < {value_text(value[1])}"
    if operator in ("in", "not in"):
        return f"{column} {operator} {{{', '.join(map(value_text, value))}}}"
    return f"{column} {operator}" + ("" if value is None else f" {value_text(value)}")


def condition_in_a_sentence(condition: "Condition", negated: bool) -> str:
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
    return for_terminal(f"{_column_name(condition.column)} is {'not ' * says_not}{test}")


def value_in_a_sentence(value: Any) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else value_text(value)


def outcomes(classes: Classes, positive_first: bool) -> tuple[str, str]:
    """Both classes in symbols. The first follows y's name: `disease = present`, `absent`."""
    first, second = _both_classes(classes, positive_first, str)
    return first if classes.name is None else f"{classes.name} = {first}", second


def outcomes_in_a_sentence(classes: Classes, positive_first: bool) -> tuple[str, str]:
    first, second = _both_classes(classes, positive_first, value_in_a_sentence)
    return for_terminal(
        f"{'y' if classes.name is None else classes.name} is {first}"
    ), for_terminal(second)


def class_names(classes: Classes) -> tuple[str, str]:
    """The positive class and the other, without y's name."""
    return _both_classes(classes, True, str)


def _both_classes(classes: Classes, positive_first: bool, word: Any) -> tuple[str, str]:
    positive = word(classes.positive)
    negative = f"not {positive}" if classes.negative is None else word(classes.negative)
    return (positive, negative) if positive_first else (negative, positive)


def score_in_words(score: float, measure: Score | Metric) -> str:
    if math.isnan(score):
        return "not counted"
    if isinstance(measure, Metric) and not measure.is_share:
        return f"{measure.name} {measure.text(score)}"
    is_accuracy = measure in (ACCURACY, METRICS["accuracy"])
    return f"{score:.1%} {'right' if is_accuracy else measure.name}"


def baseline_in_words(measure: Score | Metric) -> str:
    """Under class weights, the best constant answer need not be the majority."""
    return "the majority class" if measure == ACCURACY else "a constant answer"


def none_beats_baseline(kind: str, measure: Score | Metric, exact: bool) -> str:
    """A search that was cut short can speak only of the rules that it found."""
    return f"No {kind}{'' if exact else ' that was found'} beats {baseline_in_words(measure)}"


def title_with_dual(family: Family) -> str:
    """`AND or OR`, for where negations make the two one."""
    return f"{family.title} or {FAMILIES[family.dual].title}" if family.dual else family.title


def how_to_get_a_proof() -> str:
    return f"For a proof, lower {option('max_order')} or raise {option('time_limit')}."


def column_names(feature: "Feature") -> list[str]:
    named = feature._layout.named
    return [_column_name(column) if named else f"x{column}" for column in feature.columns]


def _names(feature: "Feature") -> list[str]:
    """Of each bit or condition."""
    if not feature._conditions:
        return column_names(feature)
    names = map(condition_in_symbols, feature._conditions, column_names(feature))
    return [
        f"({name} or missing)" if condition._is_true_on_gaps else name
        for condition, name in zip(feature._conditions, names, strict=True)
    ]


def _terms(feature: "Feature", opposite: bool = False) -> list[str]:
    """Each column as it stands in a formula, in brackets where it could be misread."""
    keywords = {"NOT", *(family.title for family in FAMILIES.values() if family.title.isupper())}
    terms = []
    for name, negated in zip(_names(feature), feature.negated, strict=True):
        is_negated = negated != opposite
        if re.search(r"\s", name) if is_negated else keywords & set(re.split(r"\W", name)):
            name = f"({name})"
        terms.append(f"NOT {name}" if is_negated else name)
    return terms


def _notation(feature: "Feature") -> Notation:
    return Notation(_terms(feature), _terms(feature, opposite=True))


def formula(feature: "Feature") -> str:
    """`age > 54.5 AND NOT smokes`."""
    return feature._family.formula(_notation(feature))


def rule(feature: "Feature", condition: str | None = None) -> str:
    then, otherwise = outcomes(feature._classes, positive_first=not feature.inverted)
    return f"if {condition or formula(feature)} then {then}, else {otherwise}"


def rule_on_one_line(feature: "Feature", condition: str | None = None) -> str:
    """With its remarks, for the cell of a table."""
    return rule(feature, condition) + "".join(f" [{remark}]" for remark in remarks(feature))


def rule_in_full(feature: "Feature", start: str = "") -> str:
    """After `start`. A checklist or a table follows on lines of its own."""
    summary, lines = feature._family.listing(_notation(feature)) or (None, [])
    indent = " " * (len(start) + 2)
    return f"\n{indent}".join([start + rule_on_one_line(feature, summary), *lines])


def remarks(feature: "Feature") -> list[str]:
    """What a reader should know before trusting the rule."""
    if feature._is_edited:
        return [EDITED]
    found = [] if feature.exact else ["not proved best: the search was cut short"]
    needless = [name for name, no in zip(_names(feature), feature._needless, strict=True) if no]
    if feature.constant:
        names_the_majority = ", so it only names the majority" * (feature._measure == ACCURACY)
        found.append(f"constant on these rows{names_the_majority}")
    elif len(needless) == 1:
        found.append(f"{needless[0]} adds nothing")
    elif needless:
        found.append(f"each of these adds nothing to the rest: {'; '.join(needless)}")
    return found


def formula_in_html(feature: "Feature") -> str:
    terms, opposites = (
        [f"<code>{for_html(t)}</code>" for t in ts] for ts in _notation(feature)[:2]
    )
    return feature._family.formula(Notation(terms, opposites, _bold))


def _bold(text: str) -> str:
    return f"<b>{for_html(text)}</b>"


def rule_in_html(feature: "Feature", ending: str = "") -> str:
    """With its remarks. `ending` closes the first line."""
    listing = feature._family.listing(_notation(feature)._replace(box="☐"))
    condition = _bold(listing.summary) if listing else formula_in_html(feature)
    then, otherwise = map(_bold, outcomes(feature._classes, not feature.inverted))
    asides = "".join(f" <i>[{for_html(remark)}]</i>" for remark in remarks(feature))
    below = "".join(
        f'<br><code style="white-space: pre; background: none">  {for_html(line)}</code>'
        for line in (listing.lines if listing else ())
    )
    return f"if {condition} then {then}, else {otherwise}{asides}{ending}{below}"


def rule_in_sentences(feature: "Feature", of_bits: Sequence["Condition"] = ()) -> list[str]:
    """Lines that end with what the rule finds. `of_bits` has the meaning of each searched bit."""
    places = feature._layout.positions
    conditions = [of_bits[place] for place in places] if of_bits else feature._before_negation
    facts = zip(conditions, feature.negated, feature._needless, strict=True)
    items = [
        condition_in_a_sentence(condition, negated) + " (adds nothing)" * needless
        for condition, negated, needless in facts
    ]
    lines = [f"If {items[0]},"]
    if feature.order > 1:
        family = feature._family
        lines = [family.heading(feature.order), *(f"  {family.bullet} {item}" for item in items)]
    then, otherwise = outcomes_in_a_sentence(feature._classes, not feature.inverted)
    positive, _ = outcomes_in_a_sentence(feature._classes, positive_first=True)
    found, wrongly_flagged, missed, _ = feature._confusion
    return [
        *lines,
        f"then {then}; otherwise {otherwise}.",
        f"It finds {amount(found)} of the {amount(found + missed)} rows where {positive}, "
        f"and wrongly flags {amount(wrongly_flagged)}.",
    ]


def headlines(result: "SearchResult") -> list[str]:
    """The lines that go above a result's rules."""
    best = result.best
    title, measure = best._family.title, best._measure
    score = score_in_words(best._score, measure)
    if measure == ACCURACY:
        score += f" ({amount(best.correct)} of {amount(sum(best._confusion))})"
    score += f", against {result.baseline:.1%} for {baseline_in_words(measure)}."
    lines = [f"Best {title}{', proved' if result.exact else ' found, not proved'}: {score}"]
    if best._score <= result.baseline:
        verdict = none_beats_baseline(title, measure, result.exact) + "."
        if measure == ACCURACY and result.baseline > 0.5:
            verdict += " To look for the rarer class, try class_weight='balanced'."
        lines.insert(0, verdict)
    return lines


def footnotes(result: "SearchResult") -> list[str]:
    """The lines that go below them."""
    lines = [_orders_in_words(*result._orders)] if result._orders else []
    if result.exact:
        lines.append(_ties(result, "subset"))
    else:
        lines.append(f"The search was cut short. {bound_in_words(result)} {how_to_get_a_proof()}")
    if result.best.family == TRUTH_TABLE.name:
        lines.append("To see its Walsh spectrum, pass .best to hof_numba.plots.spectrum.")
    return lines


def _orders_in_words(lowest: int, highest: int) -> str:
    sizes = counted(lowest, "column") if lowest == highest else f"{lowest} to {highest:,} columns"
    shorter = f" Shorter rules need {setting('min_order', 1)}." * (lowest > 1)
    return f"Subsets of {sizes} were searched.{shorter}"


def bound_in_words(result: "SearchResult", kind: str | None = None) -> str:
    """What is known of the rules that a search had no time for."""
    measure, kind = result.best._measure, kind or result.best._family.title
    bound = measure.text(result.upper_bound)
    is_perfect = bound == measure.text(1) and measure in (*METRICS.values(), *SCORES.values())
    if is_perfect or math.isinf(result.upper_bound):
        return f"No bound is known on how much better another {kind} may be."
    return f"No {kind} exceeds {bound}."


def ties_in_a_sentence(result: "SearchResult") -> str:
    if result.n_ties is None or result.n_ties >= _MOST_TIES_IN_DIGITS:
        return _ties(result, "rule")
    return f"{counted(result.n_ties - 1, 'other rule')} would do just as well."


def _ties(result: "SearchResult", noun: str) -> str:
    n_ties = result.n_ties
    if n_ties is None or result.order_range is None:
        return f"Other {noun}s may score the same; counting them took too long."
    if n_ties == 1:
        return f"No other searched {noun} scores as well."
    lowest, highest = result.order_range
    orders = f"order {lowest}" if lowest == highest else f"orders {lowest} to {highest}"
    is_short = n_ties < _MOST_TIES_IN_DIGITS
    count = f"{n_ties:,}" if is_short else f"At least 2^{n_ties.bit_length() - 1}"
    return f"{count} {noun}s tie, of {orders}."
