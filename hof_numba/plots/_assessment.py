"""An assessment in one picture."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes

from .._results.assessment import FIRM, Assessment
from .._results.scope import LUCK
from .._text import counted, for_plot, shortened
from .._words import wording
from .._words.account import account_of, p_in_words
from .._words.belief import cuts_in_words, unmet_constraints
from ._style import axes_or_new, colour_of

_GREY, _FAINT = "#777777", "#d9d9d9"
_SEARCHED, _HELD_OUT, _LUCK = range(3)  # the heights of the upper rows
_FIRST_CONDITION = 4.6  # its height, below the axis of scores


def assessment(assessment: Assessment, *, ax: Axes | None = None) -> Axes:
    """Draw a rule's score on searched and held-out rows, beside luck's; and how firm it is.

    Parameters
    ----------
    assessment : Assessment
        What `assess` returned.
    ax : Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    Axes
        The axes that hold the title. Their two `child_axes` have the scores and the conditions.

    Raises
    ------
    TypeError
        If `assessment` is not from `assess`.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("heart", named=True)
    >>> ax = hof.plots.assessment(hof.assess(X, y, "or"))
    """
    if not isinstance(assessment, Assessment):
        raise TypeError("assessment must come from assess. Pass all of it, and not its result.")
    best = assessment.result.best
    height = _FIRST_CONDITION + best.order  # in rows
    title = [wording.rule_on_one_line(best), *_remarks(assessment)]
    lines = [line for text in title for line in textwrap.wrap(text, 64, break_on_hyphens=False)]
    ax = axes_or_new(ax, 7.5, 1.1 + 0.45 * height + 0.17 * len(lines))
    ax.set_axis_off()
    ax.set_title(for_plot("\n".join(lines)), loc="left", size="medium")
    _draw_scores(ax.inset_axes((0, 1 - 3.3 / height, 1, 3.3 / height)), assessment)
    _draw_firmness(ax.inset_axes((0, 0, 1, best.order / height)), assessment)
    return ax


def _remarks(assessment: Assessment) -> list[str]:
    """What must go wherever the picture goes."""
    luck, leaks = assessment._checks.luck, assessment._checks.cautions.leaks
    account = account_of(assessment.result)
    verdict = "It could be luck" if luck.p_value > LUCK else "Luck is an unlikely cause"
    return [
        f"{verdict}: {p_in_words(luck.p_value, luck.is_a_bound)}.",
        *(f"Column {name!r} is likely a leak." for name in leaks[:1]),
        "A few extreme values may decide it." * bool(account.caution),
        "It beats no constant answer." * bool(account.verdict),
        *unmet_constraints(assessment),
        "The checks were cut short." * (not assessment.exact),
    ]


def _as_percent(share: float, _: float) -> str:
    return f"{100 * share:.6g}%"


def _draw_scores(ax: Axes, assessment: Assessment) -> None:
    result, luck = assessment.result, assessment._checks.luck
    metric, colour = result.best._measurement.metric, colour_of(result.best._gate.family)
    held_out, low, high = assessment.held_out.loc["score"]

    def label(text: str, score: float, row: int) -> None:
        ax.annotate(
            text, (score, row), (0, 7), textcoords="offset points", ha="center", size="small"
        )

    ax.axvline(result.baseline, color=_GREY, linestyle=":")
    ax.plot(result.best.score, _SEARCHED, "o", color=colour, markerfacecolor="white")
    label(metric.text(result.best.score), result.best.score, _SEARCHED)
    if not math.isnan(held_out):
        ax.plot([low, high], [_HELD_OUT] * 2, color=colour, linewidth=2)
        ax.plot(held_out, _HELD_OUT, "o", color=colour)
        label(metric.text(held_out), held_out, _HELD_OUT)
    if len(scores := luck.scores[np.isfinite(luck.scores)]):
        heights = _LUCK + np.linspace(-0.25, 0.25, len(scores))
        ax.plot(scores, heights, "o", color=_GREY, alpha=0.5, markersize=3.5, mew=0)
        of_luck = "shuffled labels\nthe best rule on each"
    elif math.isnan(luck.ceiling):
        where = ax.get_yaxis_transform()
        bound = p_in_words(luck.p_value, luck.is_a_bound)
        ax.text(0.5, _LUCK, bound, transform=where, color=_GREY, ha="center", va="center")
        of_luck = "luck\nby the bound alone"
    else:
        ax.barh(_LUCK, luck.ceiling - result.baseline, 0.4, result.baseline, color=_FAINT)
        ax.plot(luck.ceiling, _LUCK, "|", color=_GREY, markersize=12)
        of_luck = "luck\nseldom gets further"
    of_held_out = "not cross-validated" if math.isnan(held_out) else "with its 95% interval"
    ax.set_yticks(range(3), ["searched rows", f"held-out rows\n{of_held_out}", of_luck])
    ax.use_sticky_edges = False
    ax.margins(x=0.07)
    ax.set(ylim=(2.55, -0.75), xlabel=for_plot(f"{metric.name} (dotted: a constant answer)"))
    if metric.is_share:
        ax.xaxis.set_major_formatter(_as_percent)


def _draw_firmness(ax: Axes, assessment: Assessment) -> None:
    resampled, labels = assessment._checks.resampled, []
    colour = colour_of(assessment.result.best._gate.family)
    for row, each in enumerate(resampled.conditions):
        term = each.literal.atom
        condition = shortened(term.condition._in_symbols(shortened(term.name, 22)), 40)
        condition = "NOT " * each.literal.is_negated + condition
        if each.is_required:
            condition += " (required)" if each.is_fixed else " (required column)"
        cuts = "" if each.is_fixed else cuts_in_words(each)
        labels.append(for_plot(f"{condition}\n{cuts}" if 0 < len(cuts) <= 40 else condition))
        if resampled.n_with_a_rule and not each.is_fixed:
            bar = ax.barh(
                row, each.share, 0.55, color=colour, alpha=1 if each.share >= FIRM else 0.35
            )
            ax.bar_label(bar, [f"{each.share:.0%}"], padding=3, size="small")
    ax.axvline(FIRM, color=_GREY, linestyle=":")
    ax.set_yticks(range(len(labels)), labels)
    chose = f"share of {counted(resampled.n_with_a_rule, 'resample')} that chose the condition"
    ax.set(xlim=(0, 1.09), ylim=(len(labels) - 0.5, -0.5), xlabel=f"{chose} (dotted: firm)")
    if not resampled.n_with_a_rule:
        ax.set_xlabel("no resamples, so it is not known how firm the conditions are")
    ax.xaxis.set_major_formatter(_as_percent)
