"""A comparison as a report for someone who does not program."""

from argparse import Namespace

from .._rules import wording
from .._rules.comparison import Comparison
from .._rules.de_morgan import without_duals
from .._rules.family import DEFAULT_FAMILIES, SINGLE
from .._rules.result import SearchResult
from .._rules.score import ACCURACY
from .._text import amount, counted, paragraph
from .question import Question

_UNEVEN = 2 / 3  # the majority's share, above which balancing the classes is worth advising


def opening(question: Question, comparison: Comparison, flags: Namespace) -> str:
    """First any warning that the rules are of no use, and then what was asked."""
    parts = _verdict(comparison), _introduction(question, comparison, flags)
    return "\n\n".join(filter(None, parts))


def _verdict(comparison: Comparison) -> str:
    results = comparison.results.values()
    winner = max(results, key=lambda result: result.accuracy)
    measure, counts = winner.best._measure, winner.best._confusion
    found, missed = counts.true_positive, counts.false_negative
    positive_is_rare = found + missed < counts.false_positive + counts.true_negative
    if not positive_is_rare:
        found, missed = counts.true_negative, counts.false_positive
    rare_class, _ = wording.outcomes_in_a_sentence(winner.best._classes, positive_is_rare)
    rare = f"{amount(found + missed)} rows where {rare_class}"
    is_uneven = measure == ACCURACY and winner.baseline > _UNEVEN
    advice = (
        "Accuracy favours the common answer. To count both answers equally, add "
        "--class-weight balanced."
    )
    if winner.accuracy <= winner.baseline:
        exact = all(result.exact for result in results)
        verdict = wording.none_beats_baseline("rule", measure, exact) + "."
        if not is_uneven:
            return paragraph(f"{verdict} Try more --cuts, a higher --max-order, or other columns.")
        return paragraph(f"{verdict} There are only {rare}. {advice}")
    if is_uneven and found < missed:
        return paragraph(f"The best rule finds only {amount(found)} of the {rare}. {advice}")
    return ""


def _introduction(question: Question, comparison: Comparison, flags: Namespace) -> str:
    n_rows, n_bits = question.bits.shape
    n_columns = len({condition.column for condition in question.conditions})
    orders = f"{flags.min_order} or more"
    if flags.max_order is not None:
        orders = (
            f"{flags.min_order} to {flags.max_order}"
            if flags.min_order < flags.max_order
            else flags.max_order
        )
    sentences = [
        f"Predicting {question.labels.name} on {n_rows:,} rows, "
        f"from {counted(n_bits, 'yes/no condition')} on {counted(n_columns, 'column')}.",
        f"Rules have {orders} conditions (--max-order).",
        f"Negations are {'allowed (--no-negations)' if flags.negations else 'off'}.",
        f"The time limit is {flags.time_limit:g} s (--time-limit)." if flags.time_limit else "",
        "Rows count by their weight." if flags.sample_weight else "",
        comparison.single.best._measure.explanation,
    ]
    return paragraph(" ".join(sentences))


def report(question: Question, comparison: Comparison, negations: bool) -> str:
    single, results = comparison.single, comparison.results
    measure, classes = single.best._measure, single.best._classes
    always, _ = wording.outcomes_in_a_sentence(classes, comparison.majority_is_positive)
    title = "Always the commonest answer" if measure == ACCURACY else "Always the same answer"
    parts = [
        f"{title}: {wording.score_in_words(single.baseline, measure)}\n  {always}.",
        _section("Best single condition", single, question),
    ]
    if list(results) == [SINGLE.name]:
        parts.append("AND, OR and XOR need at least two conditions, and this table gives one.")
    else:
        for family in without_duals(DEFAULT_FAMILIES) if negations else DEFAULT_FAMILIES:
            title = wording.title_with_dual(family) if negations else family.title
            parts.append(_section(f"Best {title}", results[family.name], question))
    parts.append(
        paragraph(
            '"Proved" means that no rule of that kind, made of these conditions, does better on '
            "these rows. On new rows, expect less."
        )
    )
    return "\n\n".join(parts)


def _section(title: str, result: SearchResult, question: Question) -> str:
    """A rule that does no better than a constant answer is not shown: it could only mislead."""
    useful = [feature for feature in result.features if feature.accuracy > result.baseline]
    measure = result.best._measure
    score = wording.score_in_words(result.accuracy, measure)
    baseline = wording.baseline_in_words(measure)
    if useful:
        lines = [f"{title}: {score}, {'proved' if result.exact else 'NOT PROVED: time ran out'}"]
        lines += wording.rule_in_sentences(result.best, question.conditions)
    elif result.exact:
        lines = [f"{title}: none beats {baseline} (at most {score})"]
    else:
        lines = [f"{title}: none found that beats {baseline}, NOT PROVED: time ran out"]
    if not result.exact:
        lines.append(wording.bound_in_words(result, "rule of this kind"))
        lines.append(wording.how_to_get_a_proof())
    elif useful and result.n_ties != 1:
        lines.append(wording.ties_in_a_sentence(result))
    for rank, feature in enumerate(useful[1:], 2):
        lines.append(f"Number {rank}: {wording.score_in_words(feature.accuracy, measure)}")
        lines += wording.rule_in_sentences(feature, question.conditions)
        if not feature.exact:
            lines.append("Its place in this list is not proved.")
    if 0 < len(useful) < len(result.features):
        lines.append(f"The next rules do not beat {baseline}.")
    return "\n  ".join(lines)
