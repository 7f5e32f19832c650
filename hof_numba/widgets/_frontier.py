"""Slide along the frontier."""

import ipywidgets
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .. import Feature, Frontier
from .._text import for_html
from .._words import wording
from .._words.account import what_it_finds
from .._words.views import frontier_headline, frontier_proof
from ..plots._style import look_of
from ..plots._trade_offs import check_frontier, draw_roc_steps, roc_point
from ._confusion import draw_confusion
from ._explorer import Explorer, row


def frontier_explorer(curve: Frontier) -> ipywidgets.Widget:
    """Slide from the strictest rule of a frontier to the most generous, and see each one's counts.

    Parameters
    ----------
    curve : Frontier
        What `hof_numba.frontier` returned. The slider shows a rule's place in `curve.features`.

    Returns
    -------
    ipywidgets.Widget
        The explorer. Make it the last line of a cell to see it.

    Raises
    ------
    ValueError
        If the frontier has no rules.
    TypeError
        If `curve` is no frontier.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("heart", named=True)
    >>> explorer = hof.widgets.frontier_explorer(hof.frontier(X, y, "or"))
    """
    check_frontier(curve)
    rules = curve.features
    if not rules:
        raise ValueError(f"There is nothing to slide along. {frontier_headline(curve)}")
    most_balanced = max(range(len(rules)), key=lambda place: rules[place].score)
    slider = ipywidgets.IntSlider(
        most_balanced, max=len(rules) - 1, description="Rule", layout={"width": "32em"}
    )

    def draw(figure: Figure) -> str:
        rule = rules[slider.value]
        _draw_curve(figure.add_axes((0.11, 0.16, 0.4, 0.8)), curve, rule)
        draw_confusion(figure.add_axes((0.7, 0.16, 0.28, 0.58)), rule)
        lines = [what_it_finds(rule._counts), " ".join(frontier_proof(curve))]
        return "<br>".join([wording.rule_in_html(rule), *map(for_html, lines)])

    return Explorer(draw, (6.6, 2.8), [row(slider)], [slider])


def _draw_curve(ax: Axes, curve: Frontier, chosen: Feature) -> None:
    draw_roc_steps(ax, curve, markersize=2.5, **look_of(chosen._gate.family))
    ax.plot([0, 1], [0, 1], "--", color="#888888", linewidth=1)
    ax.plot(*roc_point(chosen), "ko", markersize=11, fillstyle="none", mew=1.5, clip_on=False)
    ax.set(xlabel="Negative rows that are flagged", ylabel="Recall")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks([0, 0.5, 1])
        axis.set_major_formatter(PercentFormatter(1))
