"""The reproduction's four figures."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from .._search.problem import FAMILIES
from ..plots._style import COLOURS, FAMILY_NAMES, MARKERS, PAGE_WIDTH, render_all
from ._published import TITLES

_COLUMNS = ("first", *FAMILIES)
MAJORITY: dict[str, Any] = {"color": "#888888", "linestyle": (0, (3, 1.5)), "linewidth": 1.0}
_PUBLISHED: dict[str, Any] = {"color": "black", "marker": "_", "linestyle": "", "markersize": 8.5}
_BITS = "#e9e9e9"


def figure_files(
    table1: pd.DataFrame, table2: pd.DataFrame, by_order: pd.DataFrame
) -> dict[str, bytes]:
    return render_all(
        {
            "accuracy": partial(accuracy, table1),
            "orders": partial(orders, table2),
            "accuracy_by_order": partial(accuracy_by_order, table1, by_order),
            "ours_against_published": partial(ours_against_published, table1),
        }
    )


def family_look(family: str, size: float = 5) -> dict[str, Any]:
    size *= 0.8 if family == "first" else 1  # a diamond looks larger
    return {"color": COLOURS[family], "marker": MARKERS[family], "markersize": size}


def family_keys(families: tuple[str, ...]) -> list[Line2D]:
    return [Line2D([], [], linestyle="", label=FAMILY_NAMES[f], **family_look(f)) for f in families]


def legend_above(figure: Figure, handles: list) -> None:
    figure.legend(
        handles=handles, loc="outside upper center", ncols=len(handles), handletextpad=0.4
    )


def accuracy(table1: pd.DataFrame) -> Figure:
    figure = Figure((PAGE_WIDTH, 3.5))
    ax, places = figure.subplots(), np.arange(len(table1))
    for place in places[::2]:
        ax.axvspan(place - 0.5, place + 0.5, color="#f5f5f5", linewidth=0, zorder=0)
    ax.hlines(table1["majority"], places - 0.42, places + 0.42, **MAJORITY)
    for x, family in zip(places + np.linspace(-0.3, 0.3, 4)[:, None], _COLUMNS, strict=True):
        ax.vlines(x, table1["majority"], table1[family], color=COLOURS[family], linewidth=1.2)
        ax.plot(x, table1[family], linestyle="", **family_look(family))
        ax.plot(x, table1[f"{family}_published"], **_PUBLISHED)
        for place in places[table1["constant"].str.contains(rf"\b{family}\b")]:
            height = table1[family].iloc[place] - 1.3
            ax.text(x[place], height, "constant", rotation=90, ha="center", va="top", size=7)
    ax.set_xticks(places, [TITLES[name] for name in table1.index])
    ax.set(xlim=(-0.5, len(table1) - 0.5), ylim=(50, 100), ylabel="Best accuracy (%)")
    ax.tick_params(axis="x", length=0)
    ax.grid(axis="y")
    published = Line2D([], [], label="published", **_PUBLISHED)
    legend_above(
        figure, [*family_keys(_COLUMNS), published, Line2D([], [], label="majority", **MAJORITY)]
    )
    return figure


def orders(table2: pd.DataFrame) -> Figure:
    table2 = table2.sort_values("bits", kind="stable")
    figure = Figure((PAGE_WIDTH, 3.5))
    ax = figure.subplots()
    ax.bar(range(len(table2)), table2["bits"], width=0.9, color=_BITS, zorder=0)
    for place, (_, row) in enumerate(table2.iterrows()):
        ax.text(place, row["bits"] + 0.4, row["bits"], ha="center", color="#555555")
        for x, family in zip(place + np.array([-0.32, -0.05, 0.22]), FAMILIES, strict=True):
            ours, theirs = (_ends(row[column]) for column in (family, f"{family}_published"))
            ax.plot([x, x], ours, linewidth=2, **family_look(family))
            ax.plot([x + 0.12] * 2, theirs, color="black", linewidth=0.7, marker="_", markersize=4)
    ax.set_xticks(range(len(table2)), [TITLES[name] for name in table2.index])
    ax.set(xlim=(-0.55, len(table2) - 0.45), ylabel="Order of the best features")
    ax.tick_params(axis="x", length=0)
    published = Line2D([], [], color="black", linewidth=0.7, label="published")
    legend_above(
        figure, [*family_keys(FAMILIES), published, Patch(color=_BITS, label="number of bits")]
    )
    return figure


def _ends(order_range: str) -> list[int]:
    ends = order_range.split("-")
    return [int(ends[0]), int(ends[-1])]


def accuracy_by_order(table1: pd.DataFrame, by_order: pd.DataFrame) -> Figure:
    figure = Figure((PAGE_WIDTH, 3.8))
    for place, name in enumerate(table1.index, 1):
        ax = figure.add_subplot(2, 5, place, title=TITLES[name], xticks=[2, 4, 6, 8])
        ax.axhline(table1.loc[name, "majority"], **MAJORITY)
        for family in FAMILIES:
            curve = 100 * by_order.loc[name].loc[family, "accuracy"]
            ax.plot(curve, linewidth=1.1, **family_look(family, size=3))
        ax.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5]))
    figure.supxlabel("Order: the number of columns in the feature", size="medium")
    figure.supylabel("Best accuracy at that order (%)", size="medium")
    legend_above(figure, [*family_keys(FAMILIES), Line2D([], [], label="majority", **MAJORITY)])
    return figure


def ours_against_published(table1: pd.DataFrame) -> Figure:
    figure = Figure((PAGE_WIDTH / 2 + 0.5, 4.0))
    ax, ends = figure.subplots(), np.array([63, 100])
    ax.fill_between(ends, ends - 1, ends + 1, color=_BITS, linewidth=0, label="within 1 point")
    for family in _COLUMNS:
        theirs, ours = table1[f"{family}_published"], table1[family]
        ax.plot(
            theirs,
            ours,
            linestyle="",
            alpha=0.85,
            label=FAMILY_NAMES[family],
            **family_look(family),
        )
        for name in table1.index[(ours - theirs).abs().round(1) > 1]:
            side = 1 if ours[name] < theirs[name] else -1
            ax.annotate(
                f"{TITLES[name]}, {FAMILY_NAMES[family]}",
                (theirs[name], ours[name]),
                (12 * side, -6 * side),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                arrowprops={"arrowstyle": "-", "linewidth": 0.5, "relpos": (side < 0, 0.5)},
            )
    ax.set(xlim=ends, ylim=ends, aspect="equal")
    ax.set(xlabel="Published accuracy (%)", ylabel="Our accuracy (%)")
    ax.legend(loc="lower right")
    return figure
