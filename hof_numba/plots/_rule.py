"""A rule drawn over the data of its columns.

Along each column the rows are spread evenly, in the order of their values. So skewed numbers,
dates, categories and gaps all get the room that their rows need.
"""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.patches import Patch, Rectangle
from numpy.typing import NDArray

from .._inputs import MISSING, as_labels, as_table, plain, rows_of
from .._logic.answers import columns_as_read
from .._logic.condition import Condition
from .._logic.family import OR
from .._logic.family.formula import FALSE, Formula, Gate, Literal, with_atoms
from .._logic.rule import Rule
from .._logic.terms import Term
from .._packing.quantity import Quantity, values_of
from .._packing.target import Classes
from .._results.feature import Feature
from .._results.report import positive_rows
from .._search.cuts.columns import RankedColumn
from .._text import counted, for_plot, number, shortened, value_text
from .._words import quantities, wording
from ._style import FLAGGED, NEGATIVE, POSITIVE, axes_or_new

_MOST_POINTS = 1500  # of each class
_HALF_A_CHARACTER = 0.0066  # as a share of an axis
_LOOKS: dict[bool, dict[str, Any]] = {
    True: {"color": POSITIVE, "marker": "o", "s": 12, "linewidths": 0},
    False: {"color": NEGATIVE, "marker": "x", "s": 8, "linewidths": 0.6},
}


def rule(feature: Feature | Rule, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """Draw labelled rows along a rule's columns, and shade where its conditions hold.

    A rule on two columns is drawn as a plane, and any other as one strip for each column. Rows are
    spread evenly in the order of their values, so a length is a share of the rows.

    Parameters
    ----------
    feature : Feature or Rule
        The rule, such as `find_rules(X, y).best`. A `Rule` flags the label that sorts last; for
        another class, pass what its `measure` returns.
    X : DataFrame or array
        Rows like those searched.
    y : Series or array
        Their labels. Up to 1,500 rows of each class are drawn. Of a quantity, up to 3,000 rows are
        drawn, in colours that follow its ranks.
    ax : Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If the rows do not suit the rule.
    TypeError
        If `feature` is no rule.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("wbc3")
    >>> ax = hof.plots.rule(hof.find_rules(X, y, "or", max_order=2).best, X, y)
    """
    if isinstance(feature, Rule):
        feature = feature.measure(X, y)
    if not isinstance(feature, Feature):
        raise TypeError(
            f"feature must be one rule, such as result.best, not a {type(feature).__name__}."
        )
    table, rng = as_table(X), np.random.default_rng(0)
    flagged, rows = feature.rule.evaluate(table), rows_of(X, table)
    if isinstance(target := feature._measurement.target, Quantity):
        draw_rows = partial(_draw_values, values_of(as_labels(y, rows)), target)
    else:
        draw_rows = partial(_draw_classes, positive_rows(target, y, rows), target)
    if not len(flagged):
        raise ValueError("X and y have no rows, so there is nothing to draw.")
    if not (terms := feature.rule._terms):
        raise ValueError(f"The rule is {feature.rule}, and has no column to draw.")
    by_name: dict[str, dict[Term, pd.Series]] = {}
    for term, column in zip(terms, columns_as_read(terms, table), strict=True):
        by_name.setdefault(term.name, {})[term] = column
    scales = [_Scale.of(name, columns, rng) for name, columns in by_name.items()]

    is_plane = len(scales) == 2
    ax = axes_or_new(ax, 7, 5.6 if is_plane else 1.5 + 1.25 * len(scales))
    draw_rows(ax, scales, flagged, rng)
    (_draw_plane if is_plane else _draw_strips)(ax, feature, scales)

    shade = "flagged by the rule" if is_plane else "a condition holds; faint rows are not flagged"
    handles = [*ax.get_legend_handles_labels()[0][::-1], Patch(color=FLAGGED, label=f" {shade}")]
    below = (0, -0.12 if is_plane else 0)
    ax.legend(
        handles=handles, loc="upper left", bbox_to_anchor=below, frameon=False, fontsize="small"
    )
    ax.set_title(
        for_plot(textwrap.fill(wording.rule_on_one_line(feature), 72)), loc="left", size="medium"
    )
    return ax


def _draw_classes(
    is_positive: NDArray,
    classes: Classes,
    ax: Axes,
    scales: list["_Scale"],
    flagged: NDArray,
    rng: np.random.Generator,
) -> None:
    positive, negative = wording.outcomes(classes)
    for is_it, name in (False, negative), (True, positive):
        rows, look = np.flatnonzero(is_positive == is_it), _LOOKS[is_it]
        label = f" {name}: {flagged[rows].sum():,} of {len(rows):,} flagged"
        label += f" ({_MOST_POINTS:,} drawn)" * (len(rows) > _MOST_POINTS)
        ax.scatter([], [], label=for_plot(label), **look)
        rows = rng.permutation(rows)[:_MOST_POINTS]
        if len(scales) == 2:
            ax.scatter(scales[0].places[rows], scales[1].places[rows], alpha=0.7, **look)
            continue
        for strip, scale in enumerate(scales):
            for part, alpha in (rows[~flagged[rows]], 0.25), (rows[flagged[rows]], 0.9):
                heights = strip + (0.02 if is_it else 0.29) + 0.24 * rng.random(len(part))
                ax.scatter(scale.places[part], heights, alpha=alpha, **look)


def _draw_values(
    values: NDArray,
    quantity: Quantity,
    ax: Axes,
    scales: list["_Scale"],
    flagged: NDArray,
    rng: np.random.Generator,
) -> None:
    """A row's colour, and its height in a strip, show its rank, since values may be skewed."""
    shares = (pd.Series(values).rank().to_numpy() - 0.5) / len(values)
    rows = rng.permutation(len(values))[: 2 * _MOST_POINTS]
    look: dict[str, Any] = {"cmap": "viridis_r", "vmin": 0, "vmax": 1, "s": 10, "linewidths": 0}
    if len(scales) == 2:
        ax.scatter(scales[0].places[rows], scales[1].places[rows], c=shares[rows], **look)
    for strip, scale in enumerate(scales if len(scales) != 2 else ()):
        for part, alpha in (rows[~flagged[rows]], 0.15), (rows[flagged[rows]], 0.9):
            heights = strip + 0.53 - 0.51 * shares[part]
            ax.scatter(scale.places[part], heights, c=shares[part], alpha=alpha, **look)

    for side, rows_of_it in ("the others", ~flagged), ("flagged", flagged):
        if rows_of_it.any():
            mean = number(values[rows_of_it].mean(), values.mean())
            ax.plot(
                [],
                [],
                " ",
                label=f" {side}: {counted(int(rows_of_it.sum()), 'row')}, with a mean of {mean}",
            )
    bar = ax.figure.colorbar(
        ScalarMappable(cmap=look["cmap"]), cax=ax.inset_axes((1.03, 0, 0.025, 1))
    )
    ticks = np.linspace(0, 1, 5)
    quartiles = np.quantile(values, ticks, method="nearest")
    bar.set_ticks(ticks.tolist(), labels=[number(each, values.mean()) for each in quartiles])
    drawn = ", by rank" + " in colour and height" * (len(scales) != 2)
    drawn += f"\n({len(rows):,} rows drawn)" * (len(rows) < len(values))
    bar.set_label(for_plot(f"{shortened(str(quantities.name_of(quantity)), 30)}{drawn}"))


@dataclass(frozen=True)
class _Scale:
    """One column from 0 to 1, in *runs* of rows on which its conditions stay the same."""

    name: str
    places: NDArray  # of each row
    edges: NDArray  # of the runs
    answers: dict[Term, NDArray]  # whether each of the column's terms holds in each run
    ticks: dict[float, str]

    @classmethod
    def of(cls, name: str, columns: dict[Term, pd.Series], rng: np.random.Generator) -> "_Scale":
        """`columns` has the column as each of its terms reads it."""
        column = RankedColumn.of(0, name, values := next(iter(columns.values())))
        ranks, n = np.where(column.ranks == MISSING, column.n_ranks, column.ranks), len(values)
        in_order = np.lexsort((rng.random(n), ranks))
        answers = np.array(
            [term.meant._evaluate_on(each)[in_order] for term, each in columns.items()]
        )
        starts = np.flatnonzero(np.append(True, (answers[:, 1:] != answers[:, :-1]).any(axis=0)))
        cuts = {
            below.mean(): f"cut at {value_text(value)}"
            for term, each in columns.items()
            for value, below in _cuts(term, each)
        }
        named = [
            rank
            for term, holds in zip(columns, answers, strict=True)
            if term.meant.operator in ("=", "!=") and not term.meant._is_true_on_gaps
            for rank in ranks[in_order][holds == (term.meant.operator == "=")][:1]
        ]
        return cls(
            name,
            (np.argsort(in_order) + 0.5) / n,
            np.append(starts, n) / n,
            dict(zip(columns, answers[:, starts], strict=True)),
            _ticks(column, ranks, cuts, named),
        )


def _cuts(term: Term, column: pd.Series) -> Iterator[tuple[Any, NDArray]]:
    """Each of the term's cuts as it is written, and the rows that lie below it."""
    meant = term.meant
    if meant._is_about_order and not meant.levels:
        below = "<=" if meant.operator in (">", "<=") else "<"
        for written, value in zip(term.condition._values, meant._values, strict=True):
            yield written, Condition(meant.column, below, value)._evaluate_on(column)


def _ticks(
    column: RankedColumn, ranks: NDArray, cuts: dict[float, str], named: list[int]
) -> dict[float, str]:
    """The cuts; then, where there is room, the named ranks, gaps, common values and quantiles."""
    shares = np.bincount(ranks, minlength=column.n_ranks + 1) / len(ranks)
    middles = shares.cumsum() - shares / 2
    wanted = named + [column.n_ranks] * bool(shares[-1])
    wanted += [rank for rank in np.argsort(-shares, kind="stable")[:12] if shares[rank] > 0.02]
    if column.is_ordered:
        wanted += np.searchsorted(shares.cumsum(), [0.02, 0.25, 0.5, 0.75, 0.98]).tolist()
    ticks = dict(cuts)
    for rank in wanted:
        value = "missing" if rank == column.n_ranks else plain(column.values[rank])
        text = f"{value:.4g}" if isinstance(value, float) else value_text(value)
        text = shortened(text, 20)
        room = (abs(middles[rank] - at) / (len(text + t) + 2) for at, t in ticks.items())
        if min(room, default=1) > _HALF_A_CHARACTER:
            ticks[middles[rank]] = text
    return {place: for_plot(text) for place, text in sorted(ticks.items())}


def _draw_plane(ax: Axes, feature: Feature, scales: list[_Scale]) -> None:
    across, up = scales
    for i, (left, right) in enumerate(pairwise(across.edges)):
        for j, (bottom, top) in enumerate(pairwise(up.edges)):
            holds = {t: a[i] for t, a in across.answers.items()} | {
                t: a[j] for t, a in up.answers.items()
            }
            if feature.rule._value(np.array([[holds[term] for term in feature.rule._terms]]))[0]:
                _shade(ax, left, right, bottom, top)
    ax.set_xticks(list(across.ticks), across.ticks.values())
    ax.set_yticks(list(up.ticks), up.ticks.values())
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_xlabel(for_plot(f"{across.name} (rows evenly spread, in order)"))
    ax.set_ylabel(for_plot(up.name))


def _draw_strips(ax: Axes, feature: Feature, scales: list[_Scale]) -> None:
    for strip, scale in enumerate(scales):
        bits = np.array(list(scale.answers.values())).T
        own = _on_one_column(feature._uninverted, list(scale.answers)) or FALSE
        for holds, (left, right) in zip(own.evaluate(bits), pairwise(scale.edges), strict=True):
            if holds:
                _shade(ax, left, right, strip, strip + 0.55)
        ax.plot([0, 1], [strip + 0.55] * 2, color="black", linewidth=0.8)
        ax.text(0, strip - 0.03, for_plot(scale.name), va="bottom", weight="bold")
        for place, text in scale.ticks.items():
            ax.plot([place] * 2, [strip + 0.55, strip + 0.59], color="black", linewidth=0.8)
            ax.text(place, strip + 0.61, text, ha="center", va="top", size="small")
    ax.set(xlim=(-0.005, 1.005), ylim=(len(scales) - 0.22, -0.25))
    ax.set_axis_off()


def _on_one_column(formula: Formula, terms: list[Term]) -> Formula | None:
    """What the formula asks of the column that has these terms, with their numbers as its atoms.

    They are joined as the rule joins them, or in a checklist by OR.
    """
    if isinstance(formula, Literal):
        return with_atoms(formula, terms.index) if formula.atom in terms else None
    parts = tuple(filter(None, (_on_one_column(part, terms) for part in formula.parts)))
    family = formula.family if formula.family.operator else OR
    return Gate(family, parts, formula.is_negated) if parts else None


def _shade(ax: Axes, left: float, right: float, bottom: float, top: float) -> None:
    ax.add_patch(Rectangle((left, bottom), right - left, top - bottom, color=FLAGGED, zorder=0))
