"""A comparison in words, for someone who does not program."""

import re
import textwrap
from argparse import Namespace
from typing import Any

from .._search.feature import Feature
from .._search.result import SearchResult, describe_ties
from .._search.target import Classes
from .._text import counted
from .question import Question

_TITLES = {"first": "Best single condition", "and": "Best AND", "or": "Best OR", "xor": "Best XOR"}
_OPENINGS = {
    "and": ("If both of these hold:", "If all of these hold:"),
    "or": ("If either of these holds, or both:", "If at least one of these holds:"),
    "xor": ("If exactly one of these holds:", "If an odd number of these hold:"),
}
_VERBS = {" > ": "above ", " = ": "", " is ": ""}


def introduction(question: Question, flags: Namespace) -> str:
    n_rows, n_bits = question.bits.shape
    orders = f"{flags.min_order} or more"
    if flags.max_order is not None:
        orders = (
            f"{flags.min_order} to {flags.max_order}"
            if flags.min_order < flags.max_order
            else flags.max_order
        )
    sentences = [
        f"Predicting {question.y.name} on {n_rows:,} rows, "
        f"from {counted(n_bits, 'yes/no condition')} "
        f"on {counted(len(set(question.sources)), 'column')}.",
        f"Rules have {orders} conditions (--max-order).",
        f"Negations are {'allowed (--no-negations)' if flags.negations else 'off'}.",
        f"The time limit is {flags.time_limit:g} s (--time-limit)." if flags.time_limit else "",
        "Accuracy is by weight." if flags.sample_weight or flags.class_weight else "",
    ]
    return _paragraph(" ".join(sentences))


def report(question: Question, results: dict[str, SearchResult], negations: bool) -> str:
    first = results["first"]
    hits, _, misses, _ = first.best._confusion
    is_common = 2 * (hits + misses) >= sum(first.best._confusion)
    always, _ = _outcomes(first.best._classes, positive_first=is_common)
    parts = [f"Always the commonest answer: {first.baseline:.1%} right\n  {always}."]

    titles = _TITLES | ({"and": "Best AND or OR"} if negations else {})
    for name, result in results.items():
        if not (negations and name == "or"):
            parts.append(_section(titles[name], result, question))
    if len(results) == 1:
        parts.append("AND, OR and XOR need at least two conditions, and this table gives one.")
    parts.append(
        _paragraph(
            '"Proved" means that no rule of that kind, made of these conditions, gets more of '
            "these rows right. On new rows, expect less."
        )
    )
    return "\n\n".join(parts)


def _section(title: str, result: SearchResult, question: Question) -> str:
    proof = "proved" if result.exact else "NOT PROVED: time ran out"
    lines = [f"{title}: {result.accuracy:.1%} right, {proof}"]
    for rank, feature in enumerate(result.features, 1):
        if rank > 1:
            lines.append(f"  Number {rank}: {feature.accuracy:.1%} right")
        lines += [f"  {line}" for line in _rule(feature, question)]
        if rank == 1 and not result.exact:
            lines.append(f"  No rule of this kind exceeds {result.upper_bound:.1%}.")
            lines.append("  For a proof, lower --max-order or raise --time-limit.")
        elif rank == 1 and result.n_ties != 1:
            lines.append(f"  {_ties(result)}")
        elif not feature.exact:
            lines.append("  Its place in this list is not proved.")
    return "\n".join(lines)


def _ties(result: SearchResult) -> str:
    if result.n_ties is None or result.n_ties >= 10**15:
        return describe_ties(result.n_ties, result.order_range).replace("subsets", "rules")
    return f"{counted(result.n_ties - 1, 'other rule')} would do just as well."


def _rule(feature: Feature, question: Question) -> list[str]:
    conditions = [
        _condition(str(bit), question.sources[position], negated) + " (adds nothing)" * needless
        for bit, position, negated, needless in zip(
            feature.columns,
            feature._layout.positions,
            feature.negated,
            feature._needless,
            strict=True,
        )
    ]
    lines = [f"If {conditions[0]},"]
    if feature.order > 1:
        lines = [_OPENINGS[feature.family][feature.order > 2], *(f"  - {c}" for c in conditions)]
    then, otherwise = _outcomes(feature._classes, positive_first=not feature.inverted)
    lines.append(f"then {then}; otherwise {otherwise}.")
    if feature.constant:
        lines.append("This gives the same answer on every row, so it tells nothing.")
    return lines


def _condition(bit: str, column: str, negated: bool) -> str:
    """Binarizer's `age > 54.5` as `age is above 54.5`, or as `age is not above 54.5`."""
    test = bit.removeprefix(column)
    if verb := next((verb for verb in _VERBS if test.startswith(verb)), None):
        value = test.removeprefix(verb)
        word = "after " if verb == " > " and re.match(r"\d{4}-", value) else _VERBS[verb]
        return _printable(f"{column} is {'not ' * negated}{word}{value}")
    return _printable(f"{column} is {'not ' * negated}yes")


def _outcomes(classes: Classes, positive_first: bool) -> tuple[str, str]:
    positive = _value(classes.positive)
    negative = f"not {positive}" if classes.negative is None else _value(classes.negative)
    first, second = (positive, negative) if positive_first else (negative, positive)
    return _printable(f"{classes.name} is {first}"), _printable(second)


def _value(label: Any) -> str:
    return ("yes" if label else "no") if isinstance(label, bool) else str(label)


def _printable(text: str) -> str:
    """A line break or a terminal code in a cell is shown, not obeyed."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def _paragraph(text: str) -> str:
    return textwrap.fill(_printable(" ".join(text.split())), 80, break_on_hyphens=False)
