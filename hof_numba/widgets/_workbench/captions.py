"""What a workbench says, in HTML."""

from ..._evaluation.draft import Draft, Look
from ..._logic.family.formula import Formula, Gate
from ..._results.confusion import Confusion
from ..._results.scope import LUCK, NoRuleError
from ..._results.score import Score, is_above
from ..._results.suggestion import Suggestion
from ..._text import counted, for_html, joined
from ..._words import wording

SEARCHING = "Searching for the best rule of this length…"
_COULD_BE_LUCK = (
    "By a cautious bound, luck alone could give a best rule this good. To test the search, use "
    "hof_numba.assess."
)


def lines(*markup: str) -> str:
    return f'<div style="line-height: 1.6">{"<br>".join(filter(None, markup))}</div>'


def mistake(message: object) -> str:
    """A message that points at a place needs its lines, and letters of one width."""
    first, *rest = str(message).split("\n")
    place = f'<pre style="margin: 0; line-height: 1.3">{"<br>".join(map(for_html, rest))}</pre>'
    colour = "color: var(--jp-error-color1, #b00020)"
    return f'<div style="{colour}; line-height: 1.6">{for_html(first)}{place * bool(rest)}</div>'


def how_it_does(draft: Draft) -> str:
    counts, question = draft.counts, draft.question
    score = wording.score_in_words(question.metric.of_rule(counts), question.metric)
    rows = f"the {sum(counts):,} open rows" if draft.table.is_locked.any() else "all the rows"
    unmet = f"It does not meet {question.scope.constraints_in_words()}."
    return lines(
        f"On {rows}: <b>{for_html(score)}</b>.",
        for_html(_what_it_flags(draft, counts)),
        for_html(_shares(counts)),
        for_html(unmet) * (not draft.meets_the_constraints()),
    )


def _what_it_flags(draft: Draft, counts: Confusion) -> str:
    found, wrong, missed, rest = map(round, counts)
    target = wording.positive_rows_in_words(draft.question.table.classes)
    return (
        f"It finds {found:,} of the {found + missed:,} {target}, and wrongly flags "
        f"{wrong:,} of the other {wrong + rest:,}."
    )


def _shares(counts: Confusion) -> str:
    shares = [f"Recall is {counts.recall():.1%}", f"specificity {counts.specificity():.1%}"]
    return joined(shares + [f"precision {counts.precision():.1%}"] * bool(counts.flagged())) + "."


def against_its_rival(draft: Draft) -> str:
    rival, metric = draft.rival(), draft.question.metric
    if isinstance(rival, NoRuleError):
        return lines(for_html(no_rule(draft, rival)))
    scope, best, score = rival._scope, rival.best, metric.of_rule(draft.counts)
    kind = f"{scope.kind} of {scope.orders_in_words()}"
    kind = f"{scope.allowed}single condition" if scope.max_order == 1 else kind
    kind += f" that meets {scope.constraints_in_words()}" * bool(scope.constraints)
    start = f"The proved best {kind}"
    if not best.exact:
        start = f"Time ran out, so this is not proved: the best {kind} that was found"
    gap, aside = "the same as yours", ""
    if is_above(best.score, score):
        gap = f"{_gap(best.score - score, metric)} above yours"
    elif is_above(score, best.score):
        gap = f"{_gap(score - best.score, metric)} below yours"
        aside = " Yours is not among the rules that are searched." * best.exact
    return lines(
        f"{for_html(start)} is {wording.in_html(best.rule._formula)}.",
        f"That scores {metric.text(best.score)}, <b>{gap}</b>.{aside}",
        for_html(" ".join(scope.restrictions.sentences())),
        _COULD_BE_LUCK * ((rival.chance_bound or 0) > LUCK),
    )


def _gap(gap: float, metric: Score) -> str:
    if not metric.is_share:
        return f"{gap:.3g}"
    return f"{100 * gap:.1f} points" if gap >= 0.0005 else "less than 0.1 points"


def no_rule(draft: Draft, error: NoRuleError) -> str:
    wish = draft.question.scope.constraints_in_words()
    if error.is_proved:
        return f"No such rule meets {wish}. That is proved on these rows."
    return f"Time ran out before a rule was found that meets {wish}."


def on_adding(best: Suggestion) -> str:
    new = [wording.in_html(part) for part in best.gate.parts if part not in best.kept]
    if not new:
        return _unless_cut_short(best, "No further condition improves the rule.")
    doubt = " <b>It adds no more than luck could</b>, so you may want to undo it."
    return _unless_cut_short(best, f"Added {new[0]}.") + doubt * (not best.has_evidence)


def on_moving_cuts(best: Suggestion, has_moved: bool) -> str:
    words = "These are the best cuts" if has_moved else "No cuts do better"
    words += " for these columns, in these directions."
    kept = [wording.in_html(part) for part in best.kept if _has_a_cut(part)]
    return _unless_cut_short(best, words + f" Not moved: {'; '.join(kept)}." * bool(kept))


def _has_a_cut(formula: Formula) -> bool:
    return any(literal.atom.condition._is_about_order for literal in formula.literals())


def parts_in_brackets(gate: Gate) -> str:
    """The menus have a row for each condition, and cannot show how those are nested."""
    items = "".join(f"<li>{wording.in_html(part)}</li>" for part in gate.parts)
    outline = f'<ul style="margin: 0; line-height: 1.6">{items}</ul>'
    return outline * (gate.depth > 1)


def _unless_cut_short(best: Suggestion, words: str) -> str:
    return words + " But time ran out, so that is not proved." * (not best.feature.exact)


def on_the_locked_rows(draft: Draft) -> str:
    if not (n_locked := int(draft.table.is_locked.sum())):
        return lines("No rows are locked away, so all these figures flatter the rule.")
    n_looks = len(draft.looks)
    times = {0: "not looked at them", 1: "looked at them once"}
    words = f"You have <b>{times.get(n_looks, f'looked at them {n_looks} times')}</b>."
    advice = "Settle on a rule first: the figures above flatter it, and these will not."
    if n_looks:
        advice = "If a look guides your choice of a rule, these rows flatter it too."
    looks = [_look(draft, number, look) for number, look in enumerate(draft.looks, 1)]
    return lines(f"{counted(n_locked, 'row')} are locked away. {words} {advice}", *looks)


def _look(draft: Draft, number: int, look: Look) -> str:
    metric, (score, low, high) = draft.question.metric, look.report.loc["score"]
    counts = Confusion(*look.report.loc[list(Confusion._fields), "value"])
    figures = f"{wording.score_in_words(score, metric)} (95% interval: "
    figures += f"{metric.text(low)} to {metric.text(high)})."
    return (
        f"Look {number}: {wording.in_html(look.rule._formula)}<br>"
        f"&emsp;<b>{for_html(figures)}</b> {for_html(_what_it_flags(draft, counts))}"
    )


def to_take_away(text: str) -> str:
    """One click selects all of it."""
    style = "user-select: all; white-space: pre-wrap"
    return lines(f'<code style="{style}">{for_html(text)}</code>')
