"""All that is to be said of a search's result, once. `views` and `reports` only lay it out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._logic.family import TRUTH_TABLE
from .._packing.quantity import Quantity
from .._results.confusion import Confusion
from .._results.feature import Feature
from .._results.measurement import Measurement, QuantityMeasurement
from .._results.result import CoveringResult, RankedResult, SearchResult
from .._results.scope import LUCK, Scope
from .._results.score import ACCURACY, SCORES, Score
from .._spelling import is_for_the_command, option, setting
from .._text import amount, counted
from . import quantities, wording
from .sentences import weights_count_as_rows

OVER_THE_SEARCH = "allowing for every rule that was searched"
_MOST_TIES_IN_DIGITS = 10**15
_EDITED = "These rules were edited, so no search vouches for them. To count one, use its report."


class Entry(NamedTuple):
    """One rule of a result."""

    feature: Feature
    figures: dict[str, str]  # for a table, by column
    lines: Sequence[str] = ()  # the same figures in words


@dataclass(frozen=True)
class Account:
    """Each text is whole sentences, or empty if there is nothing to say."""

    headline: str
    entries: Sequence[Entry]
    verdict: str = ""  # a warning that the rules are of no use
    doubt: str = ""  # a warning that the winner could be luck
    caution: str = ""  # a warning that a few extreme values may have chosen it
    assurance: str = ""  # that it is not luck
    scope: str = ""  # what was searched, and whether to the end
    bound: str = ""  # on the rules that there was no time for
    ties: str = ""
    penalty: str = ""
    advice: str = ""
    later_rules: str = ""  # how they were chosen
    end_of_list: str = ""  # why it is shorter than was asked
    remedy: str = ""  # how to get a proof

    @property
    def above(self) -> list[str]:
        warning = f"{self.verdict} {self.doubt}".strip()
        return [text for text in (warning, self.caution, self.headline) if text]

    @property
    def below(self) -> list[str]:
        notes = self.scope, self.bound, self.ties, self.penalty, self.assurance, self.advice
        return [text for text in (*notes, self.later_rules, self.end_of_list, self.remedy) if text]


def account_of(result: SearchResult, kind: str | None = None) -> Account:
    """`kind` names the rules of a ranking, in place of their family's title."""
    if not result.best._measurement.is_known:
        return Account(_EDITED, [Entry(feature, {}) for feature in result.features])
    if isinstance(result, CoveringResult):
        return _of_a_covering(result)
    assert isinstance(result, RankedResult)
    return _of_a_ranking(result, kind or result.best._gate.family.title)


def _of_a_ranking(result: RankedResult, kind: str) -> Account:
    best = result.best
    metric, counts = best._measurement.metric, best._counts
    baseline, verdict = wording.baseline_in_words(metric), ""
    if best.score <= result.baseline:
        verdict = wording.none_beats(baseline, kind, result.exact) + "."
        if metric == ACCURACY and result.baseline > 0.5:
            verdict += " To look for the rarer class, try class_weight='balanced'."
    rows = f" ({amount(best.correct)} of {amount(sum(counts))})" * (metric == ACCURACY)
    scope = [_orders_in_words(*result._orders)] if result._orders else []
    scope += ["The search was cut short."] * (not result.exact)
    remedy = f"For a proof, lower {option('max_order')} or raise {option('time_limit')}."
    spectrum = "To see its Walsh spectrum, pass .best to hof_numba.plots.spectrum."
    return Account(
        _headline(result, baseline, rows),
        [
            Entry(f, {metric.name: metric.text(f.score), "order": str(f.order)})
            for f in result.features
        ],
        verdict,
        scope=" ".join(scope),
        bound=_bound(result, kind),
        ties=_ties(result) * result.exact,
        advice=spectrum * (best.family == TRUTH_TABLE.name),
        remedy=remedy * (not result.exact),
    )


def _of_a_covering(result: CoveringResult) -> Account:
    best, scope, is_a_list = result.best, result._scope, len(result.features) > 1
    metric, verdict = best._measurement.metric, ""
    if not result._beats(best._measurement.sign * result.baseline):
        kind = scope.allowed + (scope.title if len(scope.families) == 1 else "rule")
        verdict = wording.none_beats("a constant answer", kind, best.exact)
        verdict += " with conditions that the data supports" * scope.needs_evidence
        verdict += " by more than its penalty." if scope.cost else "."
        verdict = f"{verdict} {_how_to_beat_a_constant(metric)}".rstrip()
    baseline = "all the rows" if metric.of_quantity == "mean" else "a constant answer"
    remedy = "Time ran out before all was proved. " * best.exact + how_to_prove_over_cuts()
    return Account(
        _headline(result, baseline, allowed=scope.allowed),
        [_entry(feature, is_a_list) for feature in result.features],
        verdict,
        **_on_luck(result.chance_bound, scope),
        scope=scope_in_words(scope, best.exact),
        bound=_bound(result, scope.kind),
        penalty=_penalty(scope, best) * (scope.max_order != max(1, scope.restrictions.n_required)),
        **_advice(best._measurement, scope),
        later_rules=_later_rules(result) * is_a_list,
        end_of_list=_end_of_list(scope) * (result.exact and len(result.features) < scope.top_k),
        remedy=remedy * (not result.exact),
    )


def _advice(measurement: Measurement, scope: Scope) -> dict[str, str]:
    if isinstance(measurement, QuantityMeasurement):
        return quantities.on_extremes(measurement, scope)
    advice = f"Precision alone favours tiny rules. For a larger one, set {option('min_coverage')}."
    is_precision = measurement.metric == SCORES["precision"]
    return {"advice": advice * (is_precision and not (scope.min_coverage or scope.min_recall))}


def _on_luck(bound: float | None, scope: Scope) -> dict[str, str]:
    if bound is None:
        return {}
    if bound > LUCK:
        return {"doubt": "Luck alone could give such a rule. To test it, use hof_numba.assess."}
    figure = p_in_words(bound, is_a_bound=True)
    assurance = f"Luck is an unlikely cause: {figure}, {OVER_THE_SEARCH}."
    return {"assurance": " ".join([assurance, *provisos_to_p(scope)])}


def provisos_to_p(scope: Scope) -> list[str]:
    beforehand = "That holds only if the allowed rules were chosen without a look at these labels."
    return [*[beforehand] * bool(scope.restrictions), *[weights_count_as_rows()] * scope.has_copies]


def p_in_words(p: float, is_a_bound: bool) -> str:
    if p < 0.001:
        return "p < 0.001"
    rounded_up = math.ceil(round(1000 * p, 6)) / 1000
    return f"p is at most {rounded_up:g}" if is_a_bound else f"p = {rounded_up:g}"


def _penalty(scope: Scope, best: Feature) -> str:
    if scope.needs_evidence and best._measurement.is_perfect and best.order > 1:
        return "It makes no mistake, so it is kept without further evidence for each condition."
    if scope.needs_evidence:
        return (
            f"Of rules with {scope.orders_in_words()}, a longer one wins only if the data supports "
            f"each condition{' that is not required' * bool(scope.restrictions.n_required)}."
        )
    words = f"A condition must add more than {scope.cost:g} to the score ({option('penalty')})."
    return words * (scope.cost > 0)


def _end_of_list(scope: Scope) -> str:
    words = "The list ends because no further rule beats a constant answer"
    return words + (" by more than luck could." if scope.needs_evidence else ".")


def _headline(result: SearchResult, baseline: str, rows: str = "", allowed: str = "") -> str:
    best = result.best
    metric, target = best._measurement.metric, best._measurement.target
    aim = f" for where {wording.what_is_flagged(target)}" if isinstance(target, Quantity) else ""
    return (
        f"Best {allowed}{best._gate.family.title}{' found' * (not best.exact)}{aim}, "
        f"{'not ' * (not best.exact)}proved: "
        f"{wording.score_in_words(best.score, metric)}{rows}, "
        f"against {metric.text(result.baseline)} for {baseline}."
    )


def _entry(feature: Feature, is_in_a_list: bool) -> Entry:
    measurement, metric = feature._measurement, feature._measurement.metric
    figures, added = {metric.name: metric.text(feature.score)}, measurement.added
    if isinstance(measurement, QuantityMeasurement):
        means = measurement.means
        figures |= quantities.figures_of(means)
        weight, total = added or (means.weight, means.total)
        name, figure = quantities.added_figure(weight, total, measurement)
        newly = {"newly flags": amount(weight), f"their {name}": figure}
        lines = [quantities.what_it_flags(means)]
        adds = f"Beyond the rules above, it flags {amount(weight)}, with a {name} of {figure}."
    else:
        counts = feature._counts
        figures |= {**figures_of(counts), "lift": f"{counts.lift():.2f}"}
        found, wrong = added or counts[:2]
        newly = {"newly finds": amount(found), "newly flags wrongly": amount(wrong)}
        lines, adds = [what_it_finds(counts)], _what_it_adds(found, wrong)
    if added:
        lines.append(adds + " That could be luck." * ((measurement.chance_bound or 0) > LUCK))
    return Entry(feature, figures | (newly if is_in_a_list else {}), lines)


def figures_of(counts: Confusion) -> dict[str, str]:
    return {
        "finds": amount(counts.true_positive),
        "wrongly flags": amount(counts.false_positive),
        "recall": f"{counts.recall():.1%}",
        "precision": f"{counts.precision():.1%}",
    }


def what_it_finds(counts: Confusion) -> str:
    found, wrong, missed, _ = counts
    words = f"It finds {amount(found)} of {amount(found + missed)} ({counts.recall():.1%})"
    words += f" and wrongly flags {amount(wrong)}"
    if found + wrong:
        words += f": precision {counts.precision():.1%}, lift {counts.lift():.2f}"
    return words + "."


def how_it_did(feature: Feature) -> list[str]:
    """The figures of a measured rule. It may have been counted for the wrong class."""
    if isinstance(feature._measurement, QuantityMeasurement):
        return quantities.how_it_did(feature._measurement)
    counts = feature._counts
    advice = "That is worse than chance. If it is meant to flag another class, set positive."
    return [what_it_finds(counts), *[advice] * (counts.lift() < 1)]


def _what_it_adds(found: float, wrong: float) -> str:
    words = f"Beyond the rules above, it finds {amount(found)} and wrongly flags {amount(wrong)}"
    return words + (f": precision {found / (found + wrong):.1%}." if found + wrong else ".")


def _how_to_beat_a_constant(metric: Score) -> str:
    if metric.of_quantity == "total":
        return "A total is of use only if some values are above 0 and some below, as profits are."
    return {
        "accuracy": f"For a rare class, try {setting('score', 'f1')}.",
        "recall": f"To flag every row is perfect by recall, so set {option('min_precision')}.",
        "specificity": f"To flag no row is perfect by specificity, so set {option('min_recall')}.",
    }.get(metric.name, "")


def _orders_in_words(lowest: int, highest: int) -> str:
    sizes = counted(lowest, "column") if lowest == highest else f"{lowest} to {highest:,} columns"
    shorter = f" Shorter rules need {setting('min_order', 1)}." * (lowest > 1)
    return f"Subsets of {sizes} were searched.{shorter}"


def scope_in_words(scope: Scope, exact: bool) -> str:
    start = "Proved on these rows, over" if exact else "The search was cut short. It was to compare"
    return "\n".join([f"{start} {scope.in_words()}.", *scope.restrictions.sentences()])


def how_to_prove_over_cuts() -> str:
    options = map(option, ("max_order", "cuts", "time_limit"))
    return "For a proof, lower {}, set a number of {}, or raise {}.".format(*options)


def _bound(result: SearchResult, kind: str) -> str:
    if result.best.exact:
        return ""
    metric = result.best._measurement.metric
    bound, is_ours = metric.text(result.upper_bound), metric.is_share or metric in SCORES.values()
    if (is_ours and bound == metric.text(1)) or math.isinf(result.upper_bound):
        return f"No bound is known on how much better another {kind} may be."
    return f"No {kind} {'exceeds' if result.best._measurement.sign > 0 else 'is below'} {bound}."


def _ties(result: SearchResult) -> str:
    n_ties, noun = result.n_ties, "rule" if is_for_the_command() else "subset"
    if n_ties is None or result.order_range is None:
        return f"Other {noun}s may score the same; counting them took too long."
    if n_ties == 1:
        return f"No other searched {noun} scores as well."
    is_short = n_ties < _MOST_TIES_IN_DIGITS
    if is_short and is_for_the_command():
        return f"{counted(n_ties - 1, 'other rule')} would do just as well."
    lowest, highest = result.order_range
    orders = f"order {lowest}" if lowest == highest else f"orders {lowest} to {highest}"
    count = f"{n_ties:,}" if is_short else f"At least 2^{n_ties.bit_length() - 1}"
    return f"{count} {noun}s tie, of {orders}."


def _later_rules(result: CoveringResult) -> str:
    family, has_several = result.best._gate.family, len(result._scope.families) > 1
    sought = "Each later rule was sought" + f" as {family.article} {family.title}" * has_several
    if result._scope.distinct == "columns":
        return f"{sought} among the columns that no earlier one uses."
    words = f"{sought} on the rows that no earlier one flags."
    # Such a rule is right for the rows that were left, but a reader would take it for a segment.
    ranks = [str(i) for i, f in enumerate(result.features, 1) if _adds_poor_rows(f)]
    if not ranks:
        return words
    which = f"Rule {ranks[0]} adds" if len(ranks) == 1 else f"Rules {', '.join(ranks)} add"
    if isinstance(target := result.best._measurement.target, Quantity):
        way = target.positive
        return f"{words}\n{which} rows that are {way} only among those, and not in the whole table."
    remedy = f"set {option('min_precision')}"
    if result.best._measurement.metric != SCORES["f1"]:
        remedy += f" or try {setting('score', 'f1')}"
    return f"{words}\n{which} rows that are positive less often than the table's: {remedy}."


def _adds_poor_rows(feature: Feature) -> bool:
    if isinstance(feature._measurement, QuantityMeasurement):
        return quantities.adds_poor_rows(feature._measurement)
    (found, wrong), counts = feature._measurement.added or (0, 0), feature._counts
    return found * sum(counts) < counts.positives() * (found + wrong)
