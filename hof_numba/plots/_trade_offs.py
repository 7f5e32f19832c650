"""What rules find, and at what cost: the frontier, and lift."""

import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from .._inputs import check_choice
from .._logic.rule import Rule
from .._results.confusion import Confusion
from .._results.feature import Feature
from .._results.frontier import Frontier
from .._results.measurement import Proof
from .._results.measuring import common_target
from .._results.result import SearchResult
from .._text import amount, for_plot
from .._words import wording
from ._style import axes_or_new, colour_of, look_of

_RING: dict[str, Any] = {"color": "black", "marker": "o", "markersize": 9, "fillstyle": "none"}
_RING |= {"linestyle": "", "clip_on": False, "gid": "rule"}
_GUIDE: dict[str, Any] = {"color": "#888888", "linestyle": "--", "linewidth": 1, "zorder": 1}


def frontier(
    curve: Frontier, kind: str = "roc", *, marked: Any = (), ax: Axes | None = None
) -> Axes:
    """Draw the best rule at every recall. To compare families, draw each on the same axes.

    Parameters
    ----------
    curve : Frontier
        What `hof_numba.frontier` returned.
    kind : {"roc", "precision_recall"}, default "roc"
        Recall against the share of the other rows that are flagged, or precision against recall.
    marked : Feature, SearchResult or list of Feature, optional
        Rules to mark and spell out. They must have been found on the same rows.
    ax : Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If `kind` is unknown.
    TypeError
        If `curve` is no frontier, or `marked` holds anything but rules.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("heart")
    >>> chosen = hof.find_rules(X, y, "or", score="specificity", min_recall=0.9)
    >>> ax = hof.plots.frontier(hof.frontier(X, y, "or"), marked=chosen)
    """
    check_choice("kind", kind, ("roc", "precision_recall"))
    check_frontier(curve)
    rules, family, is_roc = _as_rules(marked), curve._scope.families[0], kind == "roc"
    ax = axes_or_new(ax, 6, 5.2 + 0.35 * len(rules))

    point = roc_point if is_roc else _precision_recall_point
    label = f"Best {family.title} at each recall" + ("" if curve.exact else " (not proved)")
    look = {"markersize": 3, "label": label, **look_of(family)}
    if is_roc:
        draw_roc_steps(ax, curve, **look)
    else:
        x, y = np.reshape([point(feature) for feature in curve.features], (-1, 2)).T
        ax.plot(x, y, linestyle="", **look)
    for feature in curve.features[:1]:
        prevalence = feature._counts.prevalence()
        ax.plot([0, 1], [0, 1] if is_roc else [prevalence] * 2, **_GUIDE)
        ax.set_title(for_plot(f"Rules for {_target(feature)}, on the searched rows"), loc="left")

    for number, rule in enumerate(rules, 1 + sum(line.get_gid() == "rule" for line in ax.lines)):
        spot = point(rule)
        ax.plot(*spot, label=f"{number}: {_wrapped(rule, 70)}", **_RING)
        ax.annotate(str(number), spot, (7, -13) if is_roc else (7, 7), textcoords="offset points")
    recall = "Recall: positive rows that are flagged"
    ax.set_xlabel("Negative rows that are flagged" if is_roc else recall)
    ax.set_ylabel(recall if is_roc else "Precision: flagged rows that are positive")
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(loc="upper left", bbox_to_anchor=(-0.1, -0.16), frameon=False, fontsize="small")
    return ax


def check_frontier(curve: Any) -> None:
    if not isinstance(curve, Frontier):
        raise TypeError(
            f"curve must come from hof_numba.frontier, not be a {type(curve).__name__}."
        )


def roc_point(rule: Feature) -> tuple[float, float]:
    return 1 - rule._counts.specificity(), rule._counts.recall()


def _precision_recall_point(rule: Feature) -> tuple[float, float]:
    return rule._counts.recall(), rule._counts.precision()


def draw_roc_steps(ax: Axes, curve: Frontier, **look: Any) -> None:
    """No rule lies between two of a frontier's, so its curve rises in steps."""
    x, y = np.array([(0, 0), *map(roc_point, curve.features), (1, 1)]).T
    ax.plot(x, y, drawstyle="steps-post", markevery=slice(1, -1), linewidth=1, **look)


def lift(
    rules: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    survey_weights: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw how many times as common the positive class is where each rule flags, with intervals.

    Parameters
    ----------
    rules : Feature, Rule, SearchResult or a list of them
        The rules, which all predict one class. A `Rule` flags the same class as the others, or
        else the label that sorts last.
    X : DataFrame or array
        Rows like those searched. The intervals hold only for rows that were not.
    y : Series or array
        Their labels.
    sample_weight : array, optional
        A weight for each row. If all are whole numbers, they count as that many rows.
    survey_weights : bool, default False
        Whether the weights are those of a survey, in which each row was seen once. That is
        assumed anyway if some weight is not a whole number.
    ax : Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If there is no rule, they predict different classes, or the rows do not suit them.
    TypeError
        If `rules` holds anything but rules.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("german")
    >>> segments = hof.find_rules(X[:700], y[:700], positive="bad", score="f1", top_k=3)
    >>> ax = hof.plots.lift(segments, X[700:], y[700:])
    """
    given = _as_rules(rules, Feature | Rule)
    if not given:
        raise ValueError("rules must hold at least one rule.")
    measured = [each for each in given if isinstance(each, Feature)]
    positive = common_target(measured) and measured[0]._classes.positive
    features = [
        each.measure(X, y, positive=positive, score="balanced_accuracy")
        if isinstance(each, Rule)
        else each
        for each in given
    ]
    reports = [rule.report(X, y, sample_weight, survey_weights=survey_weights) for rule in features]
    labels = [_wrapped(feature, 44) for feature in features]
    row_height = 0.2 + 0.19 * max(2, *(label.count("\n") + 1 for label in labels))
    ax = axes_or_new(ax, 10, 1.2 + row_height * len(features))
    for place, (feature, report) in enumerate(zip(features, reports, strict=True)):
        (value, low, high), counts = report.loc["lift"], report["value"]
        found, flagged = counts["true_positive"], counts["true_positive"] + counts["false_positive"]
        ax.barh(place, value, 0.55, color=colour_of(feature._gate.family), alpha=0.75)
        ax.plot([low, high], [place, place], "k|-", linewidth=1.2)
        note = f"{value:.1f}×: {amount(found)} of {amount(flagged)}"
        note = note if np.isfinite(value) else f"flags {amount(flagged)} rows"
        ax.annotate(note, (1.01, place), xycoords=("axes fraction", "data"), va="center")
    ax.axvline(1, **_GUIDE)
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlim=(0, None), ylim=(len(labels) - 0.5, -0.5))
    prevalence = Confusion(*reports[0]["value"].iloc[:4]).prevalence()
    n_rows = reports[0].loc["rows", "value"]
    ax.set_xlabel(
        f"Times the overall rate of {prevalence:.1%}, with 95% intervals from {n_rows:,.0f} rows"
    )
    ax.set_title(for_plot(f"Lift of {_target(features[0])}"), loc="left")
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _as_rules(given: Any, wanted: Any = Feature) -> list:
    if isinstance(given, SearchResult | Frontier):
        return list(given.features)
    if isinstance(given, wanted):
        return [given]
    if isinstance(given, Rule):
        raise TypeError("This picture needs a rule's counts. Pass rule.measure(X, y).")
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"Expected a rule, a result or a list of rules, not {given!r}.")
    return [rule for each in given for rule in _as_rules(each, wanted)]


def _target(feature: Feature) -> str:
    return wording.outcomes(feature._classes)[0]


def _wrapped(feature: Feature, width: int) -> str:
    """The rule's text for a label. A line breaks between conditions if it can."""
    formula = wording.formula(feature)
    remark = " [not proved]" * (feature._proof is Proof.CUT_SHORT)
    remark += " [edited]" * (not feature._measurement.is_known)
    text = (f"NOT ({formula})" if feature.inverted else formula) + remark
    keyword, lines = f" {feature._gate.family.title} ", [""]
    for part in text.replace(keyword, f"\0{keyword}").split("\0"):
        if lines[-1] and len(lines[-1] + part) > width:
            lines.append("")
        lines[-1] += part
    return for_plot("\n".join(textwrap.fill(line.strip(), width) for line in lines))
