"""What Python prints for a rule or a result, and what Jupyter shows."""

from collections.abc import Callable, Iterable, Sequence
from functools import singledispatch
from typing import Any

import numpy as np

from .._logic.rule import Rule
from .._results.assessment import Assessment
from .._results.feature import Feature
from .._results.frontier import Frontier
from .._spelling import option
from .._text import counted, for_html, for_terminal
from . import wording
from .account import account_of, figures_of, how_it_did, how_to_prove_over_cuts, scope_in_words
from .belief import belief_in
from .sentences import outline_in_html

_BREAK = "<br>"
_MOST_SHOWN = 12  # of a frontier's rules


def in_full(feature: Feature) -> str:
    """A found rule's figures are printed with its result. A measured one has only its own text."""
    if not feature._is_measured:
        return wording.rule_in_full(feature)
    score = wording.score_in_words(feature.score, feature._measurement.metric)
    lines = f"On these rows: {score}.", *how_it_did(feature)
    return "\n".join([wording.rule_in_full(feature), *lines])


@singledispatch
def as_text(result: Any) -> str:
    """A search's result, unless another type is registered below."""
    account = account_of(result)
    lines = account.above
    for rank, (feature, figures, words) in enumerate(account.entries, 1):
        start = "  "
        if len(account.entries) > 1:
            start = f"{rank:3}. " + f"{feature.score:6.1%}  " * bool(figures and not words)
        lines += [wording.rule_in_full(feature, start), *(" " * len(start) + w for w in words)]
    return "\n".join([*lines, *account.below])


@singledispatch
def as_html(result: Any) -> str:
    account = account_of(result)
    rows = [
        {"": str(rank), "rule": wording.rule_in_html(entry.feature), **entry.figures}
        for rank, entry in enumerate(account.entries, 1)
    ]
    return _page(account.above, rows, account.below)


@as_text.register
def _(rule: Rule) -> str:
    return f"<Rule: {rule}>"


@as_html.register
def _(rule: Rule) -> str:
    outline = f"<div>True where {outline_in_html(rule._formula)}</div>" * (rule._formula.depth > 1)
    return f"<p>{wording.in_html(rule._formula)}</p>{outline}"


@as_text.register
def _(feature: Feature) -> str:
    score = wording.score_in_words(feature.score, feature._measurement.metric)
    return f"<Feature, {score}: {wording.rule_on_one_line(feature)}>"


@as_html.register
def _(feature: Feature) -> str:
    score = wording.score_in_words(feature.score, feature._measurement.metric)
    rule = f"<p>{wording.rule_in_html(feature, ending=f' ({score})')}</p>"
    if not feature._is_measured:
        return rule
    return f"{rule}<p>{' '.join(how_it_did(feature))}</p>"


@as_text.register
def _(assessment: Assessment) -> str:
    parts = _assessed(assessment, wording.rule_in_full, for_terminal)
    return "\n\n".join("\n".join(lines) for lines in parts)


@as_html.register
def _(assessment: Assessment) -> str:
    parts = _assessed(assessment, lambda rule, start: start + wording.rule_in_html(rule), for_html)
    return f"<div>{''.join(f'<p>{_BREAK.join(lines)}</p>' for lines in parts)}</div>"


def _assessed(
    assessment: Assessment, write: Callable[[Feature, str], str], escape: Callable[[str], str]
) -> list[list[str]]:
    """Paragraphs of lines. `write` takes a rule, and the words before it."""
    result, belief = assessment.result, belief_in(assessment)
    account = account_of(result)

    def lines(*sentences: str) -> list[str]:
        return [escape(sentence) for sentence in sentences if sentence]

    parts = [
        lines(account.verdict, *belief.warnings, *account.caution.splitlines()),
        [write(result.best, "The rule: "), *lines(belief.searched, *belief.new_rows, *belief.luck)],
        lines(*belief.firmness),
    ]
    for rank, entry in enumerate(account.entries[1:], 2):
        held_out = belief.segments.get(rank, "")
        parts.append([write(entry.feature, f"Rule {rank}: "), *lines(entry.lines[-1], held_out)])
    notes = (
        *account.scope.splitlines(),
        account.bound,
        account.penalty,
        *account.advice.splitlines(),
        *account.later_rules.splitlines(),
    )
    parts.append(
        lines(*notes, account.end_of_list, *belief.method, *belief.cut_short, account.remedy)
    )
    return list(filter(None, parts))


@as_text.register
def _(curve: Frontier) -> str:
    rows = _some_rows(curve, lambda feature: for_terminal(wording.formula(feature)))
    table = [list(row) for row in rows[:1]] + [list(row.values()) for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join([*map(str.rjust, cells, widths), rule]) for *cells, rule in table]
    return "\n".join([frontier_headline(curve), *lines, *_frontier_notes(curve)])


@as_html.register
def _(curve: Frontier) -> str:
    rows = _some_rows(curve, wording.formula_in_html)
    return _page([frontier_headline(curve)], rows, _frontier_notes(curve))


def frontier_headline(curve: Frontier) -> str:
    start = f"Frontier of {curve._scope.kind}, {'proved' if curve.exact else 'not proved'}"
    if not curve.features:
        return f"{start}: no rule adds to flagging no row or every row."
    target, _ = wording.outcomes(curve.features[0]._classes)
    return f"{start}: {counted(len(curve.features), 'rule')} for {target}."


def frontier_proof(curve: Frontier) -> list[str]:
    scope = scope_in_words(curve._scope, curve.exact)
    if curve._steps is not None:
        recalls = counted(curve._steps, "evenly spaced recall")
        scope += f" Only the best rule at {'each of ' * (curve._steps > 1)}{recalls} was sought."
    if curve.exact:
        return [scope]
    in_steps = [f"A number of {option('steps')} also saves time."] * (curve._steps is None)
    return [scope, " ".join([how_to_prove_over_cuts(), *in_steps])]


def _frontier_notes(curve: Frontier) -> list[str]:
    only_some = ["Only some are shown. All are in .features, and in .to_frame()."]
    return only_some * (len(curve.features) > _MOST_SHOWN) + frontier_proof(curve)


def _some_rows(curve: Frontier, write: Callable[[Feature], str]) -> list[dict[str, str]]:
    """The figures of a few rules, spread evenly over recall."""
    counts = [feature._counts for feature in curve.features]
    recalls, places = [each.recall() for each in counts], np.arange(len(counts))
    if len(recalls) > _MOST_SHOWN:
        wanted = np.linspace(recalls[0], recalls[-1], _MOST_SHOWN)
        places = np.unique(np.searchsorted(recalls, wanted))
    return [{"": str(i), **figures_of(counts[i]), "rule": write(curve.features[i])} for i in places]


def _page(above: Iterable[str], rows: Sequence[dict[str, str]], below: Iterable[str]) -> str:
    """The rules, then a table of their figures, between lines of text. Cells are markup already.

    In a cell beside its figures, a rule would be squeezed on a small screen, or push them off it.
    """

    def tagged(tag: str, texts: Iterable[str]) -> str:
        return "".join(f"<{tag}>{text}</{tag}>" for text in texts)

    is_a_list = len(rows) > 1
    rules = (f"{row['']}. " * is_a_list + row["rule"] for row in rows)
    names = [name for first in rows[:1] for name in first if name not in ("", "rule")]
    head = tagged("th", map(for_html, ["rule"] * is_a_list + names))
    body = (tagged("td", (row[name] for name in [""] * is_a_list + names)) for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{tagged('tr', body)}</tbody></table>"
    start, end = tagged("p", [*map(for_html, above), *rules]), for_html(" ".join(below))
    return f"<div>{start}{table * bool(names)}<p>{end}</p></div>"
