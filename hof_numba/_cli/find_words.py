"""What `hof-numba find` prints, for someone who does not program."""

import shlex
from argparse import Namespace

import numpy as np

from .._rules import summary, wording
from .._rules.family.base import Notation
from .._rules.metric import METRICS, Metric
from .._rules.score import Confusion
from .._text import amount, counted, paragraph
from .trials import Trial, Trials


def report(trials: Trials, flags: Namespace) -> str:
    metric = METRICS[flags.score]
    parts = [
        _verdict(trials),
        _introduction(trials, metric, flags),
        _winner(trials, metric),
        _figures(trials, metric),
        _later_rules(trials),
        "\n".join(_other_family(trial, trials, metric) for trial in trials.each[1:]),
        _closing(trials, flags),
    ]
    return "\n\n".join(filter(None, parts))


def _verdict(trials: Trials) -> str:
    result = trials.result
    if result._scope is None or summary.beats_baseline(result, result._scope):
        return ""
    kind = "rule" if len(trials.each) > 1 else result.best._family.title
    return paragraph(summary.none_beats_baseline(kind, result, result._scope, trials.all_proved))


def _introduction(trials: Trials, metric: Metric, flags: Namespace) -> str:
    best, scope = trials.result.best, trials.result._scope
    assert scope is not None
    target, _ = wording.outcomes_in_a_sentence(best._classes, positive_first=True)
    counts = best._confusion
    sentences = [
        f"Looking for the {amount(counts.positives())} of {amount(sum(counts))} rows",
        f"where {target}, in {counted(trials.table.X.shape[1], 'other column')}.",
        "Rows count by their weight." if flags.sample_weight else "",
        f"Rules have {scope.rules_in_words()}, and are judged by {metric.name} (--score).",
        metric.explanation,
        f"They must meet {scope.constraints_in_words()}." if scope.constraints else "",
        summary.penalty_in_words(scope) if scope.has_penalty else "",
    ]
    return paragraph(" ".join(sentences))


def _winner(trials: Trials, metric: Metric) -> str:
    result = trials.result
    best = result.best
    kind = (
        "a single condition" if best.order == 1 else f"{best._family.article} {best._family.title}"
    )
    proof = "proved" if best.exact else "NOT PROVED: time ran out"
    if best.exact and not trials.all_proved:
        proof = "proved only within its own kind"
    lines = [f"Best rule: {kind}, {proof}", *wording.rule_in_sentences(best)]
    if not best.exact:
        lines.append(wording.bound_in_words(result))
    return "\n  ".join(lines)


def _score(metric: Metric, counts: Confusion) -> str:
    assert metric.function is not None
    return metric.text(metric.function(*np.array(counts, np.float64)))


def _figures(trials: Trials, metric: Metric) -> str:
    """The winner on the searched rows, beside the same search on held-out rows."""
    winner, result = trials.each[0], trials.result
    columns = {"searched rows": result.best._confusion}
    if winner.held_out is not None:
        columns["cross-validated"] = winner.held_out
    shown = [metric, *(METRICS[name] for name in ("recall", "precision"))]
    rows = {"": list(columns)}
    rows |= {m.name: [_score(m, counts) for counts in columns.values()] for m in shown}
    rows["lift"] = [f"{counts.lift():.2f}".replace("nan", "-") for counts in columns.values()]
    rows["found"] = [amount(counts.true_positive) for counts in columns.values()]
    rows["wrongly flagged"] = [amount(counts.false_positive) for counts in columns.values()]
    lines = [f"  {name:17}{''.join(f'{c:>17}' for c in cells)}" for name, cells in rows.items()]
    lines.append(f"  A constant answer scores {metric.text(result.baseline)}.")
    if winner.remark:
        state = "Not cross-validated" if winner.held_out is None else "In cross-validation"
        lines.append(f"  {state}: {winner.remark}.")
    return "\n".join(lines)


def _later_rules(trials: Trials) -> str:
    result, parts = trials.result, []
    for rank, feature in enumerate(result.features[1:], 2):
        assert feature._added is not None
        title = f"Rule {rank}" + ("" if feature.exact else ", NOT PROVED: time ran out")
        lines = [title, *wording.rule_in_sentences(feature), summary.what_it_adds(feature._added)]
        parts.append("\n  ".join(lines))
    if parts and result._scope:
        parts.append(paragraph(" ".join(summary.later_rules_in_words(result, result._scope))))
    return "\n\n".join(parts)


def _other_family(trial: Trial, trials: Trials, metric: Metric) -> str:
    if trial.result is None:
        line = "none meets the constraints" if trial.is_proved else "none found, NOT PROVED"
    else:
        best = trial.result.best
        held_out = [trial.remark] * bool(trial.remark)
        if trial.held_out is not None:
            held_out.insert(0, f"cross-validated {_score(metric, trial.held_out)}")
        elif held_out:
            held_out = [f"not cross-validated: {trial.remark}"]
        line = metric.text(best.score) + f" ({', '.join(held_out)})" * bool(held_out)
        line += ", proved: " if best.exact else ", NOT PROVED: "
        terms = [wording.condition_in_a_sentence(each, False) for each in best.conditions]
        is_same = best.order == 1 and best.conditions == trials.result.best.conditions
        line += "the same condition" if is_same else best._family.formula(Notation(terms))
    return f"Best {trial.family.title}: {line}"


def _closing(trials: Trials, flags: Namespace) -> str:
    result = trials.result
    sentences = ['"Proved" means that no such rule does better on these rows.']
    if any(trial.held_out for trial in trials.each):
        sentences.append(
            f"Cross-validation repeats the search {trials.n_folds} times, and tests each time on "
            "the rows that it left out: expect that on new rows."
        )
        sentences += [summary.weights_count_as_rows()] * bool(trials.folds.splits_rows)
    sentences += summary.advice_on_precision(result, result._scope) if result._scope else []
    if result.exact and len(result.features) < flags.top_k:
        sentences.append("The list ends because no further rule beats a constant answer.")
    if not (result.exact and trials.all_proved):
        sentences += ["Time ran out before all was proved.", summary.how_to_get_a_proof()]
    lines = [paragraph(" ".join(sentences))]
    if flags.save:
        words = ["hof-numba", "apply", str(flags.save), "FILE", "--out", "CSV"]
        words += [f"--names={name}" for name in flags.names]
        words += [f"--subheader-rows={flags.subheader_rows}"] if flags.subheader_rows else []
        lines.append(f"Saved. To label other rows: {shlex.join(words)}")
    return "\n".join(lines)
