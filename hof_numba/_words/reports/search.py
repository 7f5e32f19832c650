"""What `hof-numba search` prints."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._logic.condition import Condition
from ..._logic.family import DEFAULT_FAMILIES, SINGLE
from ..._results.comparison import Comparison
from ..._results.de_morgan import without_duals
from ..._results.measurement import ClassMeasurement
from ..._results.result import SearchResult
from ..._results.score import ACCURACY
from ..._text import amount, counted, paragraph
from .. import wording
from ..account import account_of
from ..sentences import OUT_OF_TIME, outcomes_in_a_sentence, rule_and_finds, section

_UNEVEN = 2 / 3  # the majority's share, above which balancing the classes is worth advising


class Asked(NamedTuple):
    """What was searched, and how."""

    n_rows: int
    conditions: Sequence[Condition]  # the meaning of each bit
    min_order: int
    max_order: int | None
    negations: bool
    time_limit: float | None
    is_weighted: bool


def search_opening(comparison: Comparison, asked: Asked) -> str:
    """First any warning that the rules are of no use, and then what was asked."""
    parts = _verdict(comparison), _introduction(comparison.single.best._of_a_class, asked)
    return "\n\n".join(map(paragraph, filter(None, parts)))


def _verdict(comparison: Comparison) -> str:
    results = comparison.results.values()
    winner = max(results, key=lambda result: result.accuracy)
    measurement = winner.best._of_a_class
    metric, counts = measurement.metric, measurement.counts
    positive_is_rare = counts.prevalence() < 0.5
    found, _, missed, _ = counts if positive_is_rare else counts[::-1]
    rare_class, _ = outcomes_in_a_sentence(measurement.classes, positive_is_rare)
    rare = f"{amount(found + missed)} rows where {rare_class}"
    is_uneven = metric == ACCURACY and winner.baseline > _UNEVEN
    advice = (
        "Accuracy favours the common answer. To count both answers equally, add "
        "--class-weight balanced."
    )
    if winner.accuracy <= winner.baseline:
        exact = all(result.exact for result in results)
        verdict = wording.none_beats(wording.baseline_in_words(metric), "rule", exact) + "."
        if not is_uneven:
            return f"{verdict} Try more --cuts, a higher --max-order, or other columns."
        return f"{verdict} There are only {rare}. {advice}"
    if is_uneven and found < missed:
        return f"The best rule finds only {amount(found)} of the {rare}. {advice}"
    return ""


def _introduction(measurement: ClassMeasurement, asked: Asked) -> str:
    n_columns = len({condition.column for condition in asked.conditions})
    lowest, highest = asked.min_order, asked.max_order
    orders = f"{lowest}" + (
        " or more" if highest is None else f" to {highest}" * (lowest < highest)
    )
    sentences = [
        f"Predicting {measurement.classes.name} on {asked.n_rows:,} rows, from",
        f"{counted(len(asked.conditions), 'yes/no condition')} on {counted(n_columns, 'column')}.",
        f"Rules have {orders} conditions (--max-order).",
        f"Negations are {'allowed (--no-negations)' if asked.negations else 'off'}.",
        f"The time limit is {asked.time_limit:g} s (--time-limit)." if asked.time_limit else "",
        "Rows count by their weight." if asked.is_weighted else "",
        measurement.metric.explanation,
    ]
    return " ".join(sentences)


def search_report(comparison: Comparison, asked: Asked) -> str:
    single, results = comparison.single, comparison.results
    metric, classes = single.best._of_a_class.metric, single.best._classes
    always, _ = outcomes_in_a_sentence(classes, comparison.majority_is_positive)
    title = "Always the commonest answer" if metric == ACCURACY else "Always the same answer"
    parts = [
        section(f"{title}: {wording.score_in_words(single.baseline, metric)}", f"{always}."),
        _family("Best single condition", single, asked.conditions),
    ]
    if list(results) == [SINGLE.name]:
        parts.append("AND, OR and XOR need at least two conditions, and this table gives one.")
    else:
        for family in without_duals(DEFAULT_FAMILIES) if asked.negations else DEFAULT_FAMILIES:
            title = wording.title_with_dual(family) if asked.negations else family.title
            parts.append(_family(f"Best {title}", results[family.name], asked.conditions))
    closing = (
        '"Proved" means that no rule of that kind, made of these conditions, does better on '
        "these rows. On new rows, expect less."
    )
    return "\n\n".join([*parts, paragraph(closing)])


def _family(title: str, result: SearchResult, of_bits: Sequence[Condition]) -> str:
    # A rule that does no better than a constant answer is not shown: it could only mislead.
    useful = [feature for feature in result.features if feature.accuracy > result.baseline]
    account, metric = account_of(result, "rule of this kind"), result.best._of_a_class.metric
    score, baseline = (
        wording.score_in_words(result.accuracy, metric),
        wording.baseline_in_words(metric),
    )
    if useful:
        lines = [f"{title}: {score}, {'proved' if result.exact else OUT_OF_TIME}"]
        lines += [*rule_and_finds(result.best, of_bits), account.ties * (result.n_ties != 1)]
    elif result.exact:
        lines = [f"{title}: none beats {baseline} (at most {score})"]
    else:
        lines = [f"{title}: none found that beats {baseline}, {OUT_OF_TIME}"]
    lines += [account.bound, account.remedy]
    for rank, feature in enumerate(useful[1:], 2):
        lines.append(f"Number {rank}: {wording.score_in_words(feature.accuracy, metric)}")
        lines += rule_and_finds(feature, of_bits)
        lines.append("Its place in this list is not proved." * (not feature.exact))
    if 0 < len(useful) < len(result.features):
        lines.append(f"The next rules do not beat {baseline}.")
    return section(*lines)
