"""What `hof-numba find` prints."""

import math
import shlex
from collections.abc import Callable
from functools import partial

from ..._results.assessment import Assessment
from ..._results.measurement import QuantityMeasurement
from ..._results.result import CoveringResult
from ..._results.score import SCORES
from ..._text import amount, counted, for_terminal, number, paragraph
from .. import wording
from ..account import Account, Entry, account_of
from ..belief import Belief, belief_in
from ..sentences import OUT_OF_TIME, outcomes_in_a_sentence, rule_and_finds, section

_MUCH_THE_COMMONER = 2 / 3


def find_report(
    assessment: Assessment, n_columns: int, is_weighted: bool, names_the_class: bool
) -> str:
    result, belief = assessment.result, belief_in(assessment)
    account = account_of(result)
    parts = [
        _paragraph(*[] if names_the_class else _on_the_commoner_class(result)),
        _paragraph(account.verdict, *belief.warnings, account.caution),
        _introduction(result, account, n_columns, is_weighted),
        _winner(result, account),
        _figures(assessment),
        _paragraph(*belief.new_rows, *belief.luck),
        "\n".join(map(_paragraph, belief.firmness)),
        *(_later_rule(rank, entry, belief) for rank, entry in enumerate(account.entries[1:], 2)),
        _paragraph(account.later_rules, account.end_of_list),
        "\n".join(map(for_terminal, belief.other_families)),
        _closing(result, account, belief),
    ]
    return "\n\n".join(filter(None, parts))


def _paragraph(*sentences: str) -> str:
    return paragraph(" ".join(sentences))


def _on_the_commoner_class(result: CoveringResult) -> list[str]:
    if result.best._measurement.metric.of_quantity:
        return []
    classes, share = result.best._classes, result.best._counts.prevalence()
    if share < _MUCH_THE_COMMONER:
        return []
    target, other = outcomes_in_a_sentence(classes)
    return [
        f"The rule flags the commoner class: {target} in {share:.0%} of the rows.",
        f"To look for the rarer one, add --positive {shlex.quote(other)}.",
    ]


def _introduction(
    result: CoveringResult, account: Account, n_columns: int, is_weighted: bool
) -> str:
    measurement, scope = result.best._measurement, result._scope
    metric, rows = measurement.metric, amount(measurement.weight)
    if metric.of_quantity:
        target, rows = wording.what_is_flagged(measurement.target), f"those of the {rows}"
    else:
        target, _ = outcomes_in_a_sentence(result.best._classes)
        rows = f"the {amount(result.best._counts.positives())} of {rows}"
    return _paragraph(
        f"Looking for {rows} rows",
        f"where {target}, in {counted(n_columns, 'other column')}.",
        "Rows count by their weight." if is_weighted else "",
        f"Each {scope.kind} of {scope.rules_in_words()}, is judged by {metric.name} (--score).",
        metric.explanation,
        f"It must meet {scope.constraints_in_words()}." if scope.constraints else "",
        *scope.restrictions.sentences(),
        account.penalty,
    )


def _winner(result: CoveringResult, account: Account) -> str:
    best, family = result.best, result.best._gate.family
    kind = "a single condition" if best.order == 1 else f"{family.article} {family.title}"
    title = f"Best {result._scope.allowed}rule: {kind}, {'proved' if best.exact else OUT_OF_TIME}"
    return section(title, *rule_and_finds(best), account.bound)


def _further_figures(result: CoveringResult) -> dict[str, tuple[str, float, Callable]]:
    """By title: its row in a report, its value on the searched rows, and how to write it."""
    measurement, share = result.best._measurement, SCORES["recall"].text
    if isinstance(measurement, QuantityMeasurement):
        means = measurement.means
        figures = means.figures()
        return {
            "coverage": ("coverage", figures["coverage"], share),
            "mean": ("mean", figures["mean"], partial(number, beside=means.mean_outside)),
            "mean outside": (
                "mean_outside",
                figures["mean_outside"],
                partial(number, beside=means.mean),
            ),
        }
    counts, has_specificity = result.best._counts, result._scope.min_specificity
    return {
        "recall": ("recall", counts.recall(), share),
        "precision": ("precision", counts.precision(), share),
        "lift": ("lift", counts.lift(), "{:.2f}".format),
        **(
            {"specificity": ("specificity", counts.specificity(), share)} if has_specificity else {}
        ),
    }


def _figures(assessment: Assessment) -> str:
    """The winner on the searched rows, beside the same search on held-out rows."""
    best, held_out = assessment.result.best, assessment._checks.held_out.report
    metric = best._measurement.metric
    figures = {
        metric.name: ("score", best.score, metric.text),
        **_further_figures(assessment.result),
    }
    rows = {
        "": ["searched rows", "cross-validated", "95% interval"][: 1 if held_out is None else 3]
    }
    for title, (row, searched, write) in figures.items():
        rows[title] = [_cell(write, searched)]
        if held_out is not None:
            value, low, high = held_out.loc[row]
            rows[title] += [_cell(write, value), _cell(write, low, high)]
    first = max(17, *map(len, rows))
    widths = [max(17, *map(len, column)) + 2 for column in zip(*rows.values(), strict=True)]
    lines = [
        f"  {name:{first}}{''.join(map(str.rjust, row, widths))}" for name, row in rows.items()
    ]
    return "\n".join(
        [*lines, f"  A constant answer scores {metric.text(assessment.result.baseline)}."]
    )


def _cell(write: Callable[[float], str], *values: float) -> str:
    return "-" if math.isnan(values[0]) else " to ".join(map(write, values))


def _later_rule(rank: int, entry: Entry, belief: Belief) -> str:
    title = f"Rule {rank}" + f", {OUT_OF_TIME}" * (not entry.feature.exact)
    held_out = belief.segments.get(rank, "")
    return section(title, *rule_and_finds(entry.feature), entry.lines[-1], held_out)


def _closing(result: CoveringResult, account: Account, belief: Belief) -> str:
    scope = result._scope
    rule = f"{scope.allowed}rule of its length or less" if scope.needs_evidence else "such rule"
    proved = f'"Proved" means that no {rule} does better on these rows.'
    return _paragraph(proved, *belief.method, account.advice, *belief.cut_short, account.remedy)
