"""The figures for the survey's questions. Most have a panel for each origin of tables."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..._logic.family import AND, SINGLE, XOR, family_of_row
from ..._text import for_plot
from ...plots._style import PAGE_WIDTH, colour_of, look_of
from .._figures import MAJORITY_LINE, legend_above
from .answers import BELOW_THE_CEILING, PARTS, REGRESSORS, RIVAL, RIVAL_OVER_EVERY_CUT, xor_is_best
from .measure import SEARCHED_OVER_EVERY_CUT, tree
from .shapes import BOTH_WAYS, ONE_WAY_SHAPES
from .sources import MADE_UP

_GREY = "#555555"
_LOWEST_LEAD = -20  # a lower one is drawn here, with its number


def _before_a_noun(words: str) -> str:
    return words.replace(" ", "-")


def _dot(colour: str, rows: str) -> dict[str, Any]:
    """The style of a dot: hollow for the searched rows, and filled for those held out."""
    face = "white" if rows == PARTS["searched"] else colour
    return {"color": colour, "marker": "o", "markerfacecolor": face, "markersize": 4.5, "ls": ""}


def _keys(colour: str) -> list[Line2D]:
    dots = [
        Line2D([], [], label=f"{_before_a_noun(rows)} rows", **_dot(colour, rows))
        for rows in PARTS.values()
    ]
    return [*dots, Line2D([], [], color=colour, label="95% interval")]


def _draw_estimate(ax: Axes, row: Any, place: float, colour: str) -> None:
    height = place + (-0.16 if row.rows == PARTS["searched"] else 0.16)
    ax.plot([row.low, row.high], [height, height], color=colour, linewidth=1.2)
    ax.plot(row.value, height, **_dot(colour, row.rows))


def _label_rows(ax: Axes, labels: Sequence[str]) -> None:
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")
    for place in range(0, len(labels), 2):
        ax.axhspan(place - 0.5, place + 0.5, color="#f5f5f5", linewidth=0, zorder=0)


def _panels(
    figure: Figure, answer: pd.DataFrame, labels: Sequence[str], sharex: bool = True
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    groups = answer.groupby("origin")
    axes = figure.subplots(1, len(groups), sharex=sharex, sharey=True, squeeze=False)[0]
    for ax, (origin, part) in zip(axes, groups, strict=True):
        ax.set_title(
            f"{_before_a_noun(origin).capitalize()} tables ({part['tables'].iloc[0]})", loc="left"
        )
        _label_rows(ax, labels)
        yield ax, part


def xor(means: pd.DataFrame, answer: pd.DataFrame) -> Figure:
    groups, colour = means.groupby("origin"), colour_of(XOR)
    heights = [len(tables) + 1 for _, tables in groups]
    figure = Figure((PAGE_WIDTH * 0.8, 1.5 + 0.135 * sum(heights)))
    axes = figure.subplots(len(groups), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    for ax, (origin, tables) in zip(axes, groups, strict=True):
        leads = {part: tables[part][XOR.name] - tables[part][RIVAL] for part in PARTS}
        by_lead = np.argsort(-leads["held_out"].to_numpy(), kind="stable")
        for part, rows in PARTS.items():
            ax.plot(leads[part].iloc[by_lead], range(len(tables)), **_dot(colour, rows))
        for row in answer[answer["origin"] == origin].itertuples():
            _draw_estimate(ax, row, len(tables), "black")
        is_best = xor_is_best(tables["held_out"]).iloc[by_lead]
        _label_rows(
            ax, [*(for_plot(name) + "*" * won for (_, name), won in is_best.items()), "Mean"]
        )
        ax.tick_params(axis="y", labelsize=7)
        ax.axvline(0, **MAJORITY_LINE)
        ax.set_title(f"{_before_a_noun(origin).capitalize()} tables", loc="left")
    axes[-1].set_xlabel("XOR's lead over AND or OR (points)\n* XOR is the best on held-out rows")
    legend_above(figure, [*_keys(colour)[:2], _keys("black")[2]])
    return figure


def ceiling(answer: pd.DataFrame) -> Figure:
    figure, models = Figure((PAGE_WIDTH, 3.0)), list(BELOW_THE_CEILING)
    for ax, part in _panels(figure, answer, list(BELOW_THE_CEILING.values())):
        ax.axvline(100, **MAJORITY_LINE)
        for row in part.itertuples():
            family = family_of_row(row.model.split()[0])
            _draw_estimate(ax, row, models.index(row.model), colour_of(family) if family else _GREY)
    figure.supxlabel("Share of the truth table's gain over the majority (%)", size="medium")
    legend_above(figure, _keys(_GREY))
    return figure


def shapes(answer: pd.DataFrame) -> Figure:
    answer = answer[answer["shape"] != BOTH_WAYS]
    figure, names = Figure((PAGE_WIDTH, 3.4)), answer["shape"].unique().tolist()
    one_way, other = colour_of(AND), colour_of(XOR)
    colours = [one_way if name in ONE_WAY_SHAPES else other for name in names[:-1]]
    for ax, part in _panels(figure, answer, names, sharex=False):
        places = np.arange(len(part))
        ax.barh(places, part["real"], 0.7, color=[*colours, "#bbbbbb"])
        ax.hlines(places, part["low"], part["high"], color="black", linewidth=1)
        ax.plot(part["value"], places, "k|", markersize=7)
        ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    figure.supxlabel("Tables on which the best function has this shape", size="medium")
    keys = [
        Patch(color=one_way, label="each bit pushes one way"),
        Patch(color=other, label="some bit pushes both ways"),
    ]
    shuffled = Line2D([], [], color="black", marker="|", label="shuffled labels: mean and range")
    legend_above(figure, [*keys, shuffled])
    return figure


def cuts(answer: pd.DataFrame) -> Figure:
    return _leads(answer, 3.6, "Lead of the rule over every cut (points)")


def regression_by_table(means: pd.DataFrame) -> Figure:
    """Each model's lead over the single condition, on each table."""
    families = {family.title: look_of(family) for family in SEARCHED_OVER_EVERY_CUT}
    looks = families | {tree(2): {"color": _GREY, "marker": "|", "markersize": 8}}
    held_out = means["held_out"]
    lead = held_out[RIVAL_OVER_EVERY_CUT] - held_out[SINGLE.name]
    means = means.loc[lead.sort_values(ascending=False, kind="stable").index]
    figure = Figure((PAGE_WIDTH, 1.3 + 0.18 * len(means)))
    for ax, (part, rows) in zip(
        figure.subplots(1, 2, sharex=True, sharey=True), PARTS.items(), strict=True
    ):
        for place, (title, look) in enumerate(looks.items()):
            leads = (means[part][REGRESSORS[title]] - means[part][SINGLE.name]).to_numpy()
            heights = np.arange(len(means)) + (0.16 * place - 0.24) * (title in families)
            ax.plot(
                leads.clip(_LOWEST_LEAD), heights, ls="", label=title, **{"markersize": 3.5} | look
            )
            for lower, height in zip(
                leads[leads < _LOWEST_LEAD], heights[leads < _LOWEST_LEAD], strict=True
            ):
                ax.text(_LOWEST_LEAD, height - 0.3, f"{lower:.0f}", size=6, ha="center")
        _label_rows(
            ax, [for_plot(name) + "*" * (origin == MADE_UP) for origin, name in means.index]
        )
        ax.tick_params(axis="y", labelsize=7)
        ax.axvline(0, **MAJORITY_LINE)
        ax.set_title(f"{_before_a_noun(rows).capitalize()} rows", loc="left")
    figure.supxlabel(
        "Lead over a single condition, in points of variance explained (* made up)", size="medium"
    )
    legend_above(figure, figure.axes[0].get_legend_handles_labels()[0])
    return figure


def regression(answer: pd.DataFrame) -> Figure:
    return _leads(answer, 4.2, "Lead in variance explained (points)")


def _leads(answer: pd.DataFrame, height: float, measure: str) -> Figure:
    figure = Figure((PAGE_WIDTH, height))
    labels = (answer["family"] + ", against " + answer["against"]).tolist()
    colours = {family.title: colour_of(family) for family in SEARCHED_OVER_EVERY_CUT}
    colours["AND or OR"], names = colour_of(AND), list(dict.fromkeys(labels))
    for ax, part in _panels(figure, answer, names, sharex=False):
        ax.axvline(0, **MAJORITY_LINE)
        for row in part.itertuples():
            _draw_estimate(ax, row, names.index(labels[row.Index]), colours.get(row.family, _GREY))
    figure.supxlabel(measure, size="medium")
    legend_above(figure, _keys(_GREY))
    return figure
