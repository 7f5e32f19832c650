"""One column by class, as bars between the places where a dragged cut stops."""

import math
import numbers
import textwrap
from bisect import bisect_left
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from .._frames import EXACT_AS_FLOATS
from .._inputs import MISSING, plain
from .._logic.answers import columns_as_read
from .._logic.condition import ABOUT_MISSING, Condition
from .._logic.family.formula import Literal
from .._logic.terms import Term
from .._search.cuts.columns import RankedColumn
from .._search.cuts.short_cuts import short_cut
from .._search.cuts.table import RawTable
from .._text import for_plot, shortened, value_text
from .._words import wording
from ._style import FLAGGED, NEGATIVE, POSITIVE

SIZE = 7.0, 1.2  # inches
_LEFT, _WIDTH = 0.11, 0.8  # of the bars, as shares of the picture; that of the gaps stands beyond
_FEW_VALUES = 20  # with no more, each value has a stop
_MOST_CATEGORIES = 7  # so that their names have room
_MOST_STOPS = 50
_SKEWED = 10  # times that the middle half of the rows fits into their range
_CHARACTERS_ACROSS = 84
_FROM_BELOW = (">=", "<", "in range")  # these put a row that is just at the cut above it


class ColumnPicture:
    """The open rows of a term's column, in bins. It serves any other term of the same `layout`."""

    def __init__(self, table: RawTable, term: Term) -> None:
        self._classes, self._is_positive = table.classes, table.weights > 0
        meant, (values,) = term.meant, columns_as_read([term], table.frame)
        if meant.levels:
            values = values.astype(object).where(values.isin(meant.levels))
            values = values.astype(pd.CategoricalDtype(meant.levels, ordered=True))
        self.column = column = RankedColumn.of(0, term.name, values)
        self._counts = np.bincount(column.ranks[column.ranks != MISSING], minlength=column.n_ranks)
        self.stops: list[Any] = []
        self._has_others = False
        if column.is_ordered and column.n_ranks > 1:
            bin_of_value = self._lay_out_by_order(meant)
        else:
            bin_of_value = self._lay_out_by_count(meant)
        self._n_bins = len(self.stops) + 1 if self.stops else max(1, len(self._ticks))
        self._bins = np.append(bin_of_value, self._n_bins)[column.ranks]  # the gaps come last

    @staticmethod
    def layout(term: Term) -> tuple:
        meant = term.meant
        values = len(meant._values) if meant._is_about_order else meant._values
        return term.name, values, meant.levels, meant.operator in _FROM_BELOW

    @property
    def operators(self) -> list[str]:
        """Those that make sense for the column."""
        column = self.column
        about_order = [">", ">=", "<", "<="] * column.is_ordered
        return [*about_order, "=", "!=", *ABOUT_MISSING * (column.n_filled < len(column.ranks))]

    def commonest(self, n: int) -> list[Any]:
        """The column's n commonest values, in their own order."""
        return [_as_typed(self.column.values[rank]) for rank in _highest(self._counts, n)]

    def _lay_out_by_count(self, meant: Condition) -> NDArray[np.intp]:
        """The values that the condition names get a bar, however rare they are."""
        values = self.column.values
        is_named = np.array([value in meant._values for value in values], bool)
        shown = _highest(self._counts + is_named * self._counts.sum(), _MOST_CATEGORIES)
        names = [value_text(_as_typed(values[rank])) for rank in shown]
        self._has_others = len(shown) < len(values)
        names += ["others"] * self._has_others
        width = _CHARACTERS_ACROSS // max(1, len(names))
        self._ticks = {
            place + 0.5: textwrap.fill(name, width, max_lines=2, placeholder="…")
            for place, name in enumerate(names)
        }
        bin_of_value = np.full(self.column.n_ranks, len(shown))
        bin_of_value[shown] = range(len(shown))
        return bin_of_value

    def _lay_out_by_order(self, meant: Condition) -> NDArray[np.intp]:
        column, is_from_below = self.column, meant.operator in _FROM_BELOW
        if column.n_ranks <= _FEW_VALUES:
            values = self.commonest(_FEW_VALUES)
            self.stops = values[1:] if is_from_below else values[:-1]
            self._ticks = _spaced({place + 0.5: value for place, value in enumerate(values)})
            return np.arange(column.n_ranks)
        in_round_steps = _round_stops(column, self._counts)
        self.stops, ticks = in_round_steps or (_even_stops(column, self._counts), None)
        edges = {edge: stop for edge, stop in enumerate(self.stops, 1) if stop in (ticks or [stop])}
        self._ticks = _spaced(edges)
        above = Condition(None, ">=" if is_from_below else ">", self.stops[0], levels=column.levels)
        distinct = pd.Series(column.values)
        if distinct.dtype == np.float32:  # a typed cut takes each cell as it prints
            distinct = distinct.astype(str).astype(float)
        return np.sum([replace(above, value=stop)._answer(distinct) for stop in self.stops], axis=0)

    @property
    def margins(self) -> tuple[float, float]:
        """The shares of the picture's width before the first stop, and after the last."""
        return _LEFT + _WIDTH / self._n_bins, 1 - _LEFT - _WIDTH + _WIDTH / self._n_bins

    def edges_of(self, term: Term) -> list[float]:
        """Where each of its cuts lies, in bins from the left. Stop k lies at k + 1."""
        if not (self.stops and term.meant._is_about_order):
            return []
        cut = Condition(None, ">", self.stops[0], levels=term.meant.levels)
        stops, edges = [replace(cut, value=stop)._height for stop in self.stops], []
        for written, meant in zip(term.condition._values, term.meant._values, strict=True):
            are_numbers = all(isinstance(each, numbers.Real) for each in (written, meant))
            height = replace(cut, value=written if are_numbers else meant)._height
            place = bisect_left(stops, height)
            edges.append(place + (1 if height in stops[place : place + 1] else 0.5))
        return edges

    def draw(self, figure: Figure, literal: Literal, holds: NDArray[np.bool_]) -> None:
        """The positive class goes up and the other down, each as shares of its own rows."""
        ax = figure.add_axes((_LEFT, 0.25, 1 - _LEFT, 0.57))
        n_bins, names = self._n_bins, wording.class_names(self._classes)
        gaps = n_bins * np.array([1.03, 1.08])  # the edges of their bar
        self._shade(ax, literal, holds, gaps)

        # With few rows, a bar for each bin would show only noise.
        bins_in_a_bar = math.ceil(n_bins / max(_FEW_VALUES, 2 * math.sqrt(len(holds))))
        starts, tallest, figures = np.arange(0, n_bins, bins_in_a_bar), 0.0, []
        for rows, sign, colour in (
            (self._is_positive, 1, POSITIVE),
            (~self._is_positive, -1, NEGATIVE),
        ):
            shares = np.bincount(self._bins[rows], minlength=n_bins + 1) / rows.sum()
            heights = np.add.reduceat(shares[:-1], starts)
            _bars(ax, np.append(starts, n_bins), sign * heights, colour)
            _bars(ax, gaps, sign * shares[-1:], colour)
            tallest = max(tallest, *heights[: len(heights) - self._has_others], shares[-1])
            figures.append(holds[rows].mean())

        ticks = self._ticks | ({gaps.mean(): "gap"} if (self._bins == n_bins).any() else {})
        ax.set_xticks(list(ticks), map(for_plot, ticks.values()), size="small")
        labels = [for_plot(shortened(name, 10)) for name in names]
        ax.set_yticks([tallest / 2, -tallest / 2], labels)
        ax.set(xlim=(0, n_bins * (1 - _LEFT) / _WIDTH), ylim=(-1.05 * tallest, 1.05 * tallest))
        ax.tick_params(axis="y", length=0)
        ax.tick_params(axis="x", length=2, pad=2)
        ax.spines[:].set_visible(False)
        condition = shortened(wording.found_literal(literal), 40)
        target = shortened(wording.positive_rows_in_words(self._classes), 40)
        how_often = f"{figures[0]:.0%} of the {target}, and {figures[1]:.0%} of the rest"
        figure.text(0.005, 0.86, for_plot(f"{condition} holds in {how_often}"))

    def _shade(self, ax: Axes, literal: Literal, holds: NDArray[np.bool_], gaps: NDArray) -> None:
        n_bins, cuts = self._n_bins, self.edges_of(literal.atom)
        n_true, n_rows = (np.bincount(self._bins, each, n_bins + 1) for each in (holds, None))
        is_true, edges = n_true > n_rows / 2, np.arange(n_bins + 1.0)
        spans = [gaps] if is_true[-1] else []
        if cuts:
            starts_true = literal.atom.condition.operator.startswith("<") != literal.is_negated
            edges = np.array([0, *cuts, n_bins])
            is_true = (np.arange(len(edges)) % 2 == 0) == starts_true
        spans += [edges[place : place + 2] for place in np.flatnonzero(is_true[:-1])]
        for left, right in spans:
            ax.axvspan(left, right, color=FLAGGED, linewidth=0, zorder=0)
        for cut in cuts:
            ax.axvline(cut, color="black", linewidth=1.5)


def _bars(ax: Axes, edges: NDArray, heights: NDArray, colour: str) -> None:
    """One outline for them all, with a slit between each two, which is far quicker to draw."""
    slit = 0.06 * np.diff(edges)
    sides = np.column_stack([edges[:-1] + slit, edges[1:] - slit]).ravel()
    tops = np.column_stack([heights, 0 * heights]).ravel()
    ax.fill_between(sides, tops, step="post", color=colour, linewidth=0)


def _highest(counts: NDArray, n: int) -> NDArray[np.intp]:
    return np.sort(np.argsort(-counts, kind="stable")[:n])


def _as_typed(value: Any) -> Any:
    return float(str(value)) if isinstance(value, np.floating) else plain(value)


def _round_stops(column: RankedColumn, counts: NDArray) -> tuple[list, list] | None:
    """Stops in equal round steps, and those of them to label. None unless the column suits that."""
    if not (isinstance(values := column.values, np.ndarray) and values.dtype.kind in "iuf"):
        return None
    places = counts.cumsum().searchsorted(counts.sum() * np.array([0.01, 0.25, 0.75, 0.99]))
    low, lower, upper, high = values[places].astype(float).tolist()
    if not (
        0 < high - low <= _SKEWED * (upper - lower) and max(-low, high) < EXACT_AS_FLOATS / 1e4
    ):
        return None
    are_whole = bool((values.clip(low, high) % 1 == 0).all())

    def marks(n: int, steps: list[float]) -> list[float]:
        marks = MaxNLocator(n, steps=steps, integer=are_whole).tick_values(low, high)
        rounded = (
            round(mark, 3 - math.floor(math.log10(high - low))) + 0 for mark in map(float, marks)
        )
        return [int(m) if m % 1 == 0 else m for m in rounded if values[0] <= m <= values[-1]]

    return marks(_MOST_STOPS, [1, 5, 10]), marks(12, [1, 2, 5, 10])


def _even_stops(column: RankedColumn, counts: NDArray) -> list[Any]:
    """A round cut after every so many rows, however far apart their values are."""
    # A very common value, such as 0, gets one bin and leaves the others to the rest.
    usual = np.sort(counts)[:-1].sum() / _MOST_STOPS
    below = np.minimum(counts, math.ceil(usual)).cumsum()
    wanted = np.linspace(0, below[-1], _MOST_STOPS)
    values = [column.values[rank] for rank in np.unique([0, 1, *below.searchsorted(wanted)])]
    if column.levels:
        return values[:-1]
    return list(map(plain, map(short_cut, values, values[1:])))


def _spaced(ticks: dict[Any, Any]) -> dict[Any, str]:
    """As many of the ticks as have room for their labels."""
    labels = [(place, shortened(value_text(value), 20)) for place, value in ticks.items()]
    longest = max((len(text) for _, text in labels), default=0) + 2
    return dict(labels[:: max(1, math.ceil(len(labels) * longest / _CHARACTERS_ACROSS))])
