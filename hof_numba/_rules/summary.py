"""How the result of `find_rules` is shown, as text and in Jupyter."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from .._spelling import option, setting
from .._text import amount, for_html
from . import wording
from .feature import Feature
from .metric import METRICS, is_above
from .scope import Scope

if TYPE_CHECKING:  # it calls this module to show itself
    from .result import SearchResult


def as_text(result: "SearchResult", scope: Scope) -> str:
    lines = headlines(result, scope)
    for rank, feature in enumerate(result.features, 1):
        number = f"{rank:3}. " if len(result.features) > 1 else "  "
        lines += [wording.rule_in_full(feature, number), " " * len(number) + what_it_finds(feature)]
        if feature._added is not None:
            lines.append(" " * len(number) + what_it_adds(feature._added))
    return "\n".join([*lines, *footnotes(result, scope)])


def as_html(result: "SearchResult", scope: Scope) -> str:
    measure, rows = result.best._measure, []
    header = ["", "rule", measure.name, "finds", "wrongly flags", "recall", "precision", "lift"]
    for rank, feature in enumerate(result.features, 1):
        counts = feature._confusion
        rows.append([str(rank), wording.rule_in_html(feature), measure.text(feature.score)])
        rows[-1] += [*map(amount, counts[:2]), f"{counts.recall():.1%}"]
        rows[-1] += [f"{counts.precision():.1%}", f"{counts.lift():.2f}"]
        if len(result.features) > 1:
            rows[-1] += map(amount, feature._added or counts[:2])
    header += ["newly finds", "newly flags wrongly"] * (len(result.features) > 1)
    return html_page(headlines(result, scope), header, rows, footnotes(result, scope))


def html_page(
    above: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[str]], below: Iterable[str]
) -> str:
    """A table between lines of text. Its cells are markup already, and one column is `rule`."""
    styles = [' style="text-align: left"' * (name == "rule") for name in header]

    def row(tag: str, cells: Iterable[str]) -> str:
        pairs = zip(styles, cells, strict=True)
        return f"<tr>{''.join(f'<{tag}{style}>{cell}</{tag}>' for style, cell in pairs)}</tr>"

    def paragraphs(lines: Iterable[str]) -> str:
        return "".join(f"<p>{for_html(line)}</p>" for line in lines)

    head, body = row("th", map(for_html, header)), "".join(row("td", cells) for cells in rows)
    table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return f"<div>{paragraphs(above)}{table}{paragraphs([' '.join(below)])}</div>"


def headlines(result: "SearchResult", scope: Scope) -> list[str]:
    best = result.best
    title, measure = best._family.title, best._measure
    lines = [
        f"Best {title}{', proved' if best.exact else ' found, not proved'}: "
        f"{wording.score_in_words(best.score, measure)}, "
        f"against {measure.text(result.baseline)} for a constant answer."
    ]
    if not beats_baseline(result, scope):
        lines.insert(0, none_beats_baseline(title, result, scope, best.exact))
    return lines


def beats_baseline(result: "SearchResult", scope: Scope) -> bool:
    return is_above(result.best.score - scope.penalty * result.best.order, result.baseline)


def none_beats_baseline(kind: str, result: "SearchResult", scope: Scope, exact: bool) -> str:
    measure = result.best._measure
    verdict = wording.none_beats_baseline(kind, measure, exact)
    verdict += " by more than its penalty." if scope.penalty else "."
    advice = {
        "accuracy": f"For a rare class, try {setting('score', 'f1')}.",
        "recall": f"To flag every row is perfect by recall, so set {option('min_precision')}.",
        "specificity": f"To flag no row is perfect by specificity, so set {option('min_recall')}.",
    }
    return f"{verdict} {advice.get(measure.name, '')}".rstrip()


def what_it_finds(feature: Feature) -> str:
    counts = feature._confusion
    found, wrong, missed, _ = counts
    words = f"It finds {amount(found)} of {amount(found + missed)} ({counts.recall():.1%})"
    words += f" and wrongly flags {amount(wrong)}"
    if found + wrong:
        words += f": precision {counts.precision():.1%}, lift {counts.lift():.2f}"
    return words + "."


def what_it_adds(added: tuple[float, float]) -> str:
    found, wrong = added
    words = f"Beyond the rules above, it finds {amount(found)} and wrongly flags {amount(wrong)}"
    return words + (f": precision {found / (found + wrong):.1%}." if found + wrong else ".")


def footnotes(result: "SearchResult", scope: Scope) -> list[str]:
    best, lines = result.best, []
    title = best._family.title
    if best.exact:
        lines.append(f"Proved on these rows, over {scope.in_words(title)}.")
    else:
        lines.append(f"The search was cut short. It was to compare {scope.in_words(title)}.")
        lines.append(wording.bound_in_words(result))
    if scope.has_penalty:
        lines.append(penalty_in_words(scope))
    lines += advice_on_precision(result, scope)
    if len(result.features) > 1:
        lines += later_rules_in_words(result, scope)
    if not result.exact:
        lines.append(
            "Time ran out before the list was proved. " * best.exact + how_to_get_a_proof()
        )
    return lines


def penalty_in_words(scope: Scope) -> str:
    return f"A condition must add more than {scope.penalty:g} to the score ({option('penalty')})."


def advice_on_precision(result: "SearchResult", scope: Scope) -> list[str]:
    if result.best._measure != METRICS["precision"] or scope.min_coverage or scope.min_recall:
        return []
    return [f"Precision alone favours tiny rules. For a larger one, set {option('min_coverage')}."]


def later_rules_in_words(result: "SearchResult", scope: Scope) -> list[str]:
    if scope.distinct == "columns":
        return ["Each later rule was sought among the columns that no earlier one uses."]
    lines = ["Each later rule was sought on the rows that no earlier one flags."]
    # Such a rule is right for the rows that were left, but a reader would take it for a segment.
    ranks = [str(i) for i, feature in enumerate(result.features, 1) if _adds_poor_rows(feature)]
    if ranks:
        remedy = f"set {option('min_precision')}"
        if result.best._measure != METRICS["f1"]:
            remedy += f" or try {setting('score', 'f1')}"
        which = f"Rule {ranks[0]} adds" if len(ranks) == 1 else f"Rules {', '.join(ranks)} add"
        lines.append(f"{which} rows that are positive less often than the table's: {remedy}.")
    return lines


def _adds_poor_rows(feature: Feature) -> bool:
    if feature._added is None:
        return False
    (found, wrong), counts = feature._added, feature._confusion
    return found * sum(counts) < counts.positives() * (found + wrong)


def weights_count_as_rows() -> str:
    return (
        "A weight of k counts as k rows that were seen. If the weights come from a survey, that "
        f"overstates what is known: set {setting('survey_weights', True)}."
    )


def how_to_get_a_proof() -> str:
    options = map(option, ("max_order", "cuts", "time_limit"))
    return "For a proof, lower {}, set a number of {}, or raise {}.".format(*options)
