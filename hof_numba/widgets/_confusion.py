"""A rule's four counts as a picture."""

import textwrap

from matplotlib.axes import Axes

from .. import Feature
from .._text import amount, for_plot
from .._words import wording
from ..plots._style import NEGATIVE, POSITIVE


def draw_confusion(ax: Axes, feature: Feature) -> None:
    for place, count in enumerate(feature._counts):
        said, truth = divmod(place, 2)
        colour = POSITIVE if said == truth else NEGATIVE
        ax.bar(truth, 0.96, 0.97, said - 0.48, color=colour, alpha=0.25)
        ax.text(truth, said, amount(count), ha="center", va="center", size=11)
    labels = [_short_label(name) for name in wording.class_names(feature._classes)]
    ax.set_xticks([0, 1], labels)
    ax.set_yticks([0, 1], labels)
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), ylabel="The rule says", title="The truth")
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)


def _short_label(name: str) -> str:
    """A class name, wrapped and then cut short to fit the fixed margins."""
    return for_plot(textwrap.fill(name, 11, max_lines=2, placeholder="…"))
