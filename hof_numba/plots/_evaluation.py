"""Held-out accuracy and chance in pictures."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ._style import COLOURS, FAMILY_NAMES, axes_or_new


def folds(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The result of `cross_validate`: each fold's held-out accuracy, beside both means."""
    ax, labels = axes_or_new(ax, 6.4, 3.0), []
    for place, (family, rows) in enumerate(table.groupby("family", sort=False)):
        held_out, colour = 100 * rows["test_accuracy"], COLOURS.get(family, "#aaaaaa")
        heights = place + np.linspace(-0.15, 0.15, len(rows))
        ax.plot(held_out, heights, "o", color=colour, alpha=0.6, markersize=4.5, mew=0)
        (mean,) = ax.plot(held_out.mean(), place, "k|", markersize=18, markeredgewidth=2)
        (training,) = ax.plot(100 * rows["train_accuracy"].mean(), place, "kx", markersize=7)
        labels.append(
            FAMILY_NAMES.get(family, family) + ("" if rows["exact"].all() else "\n(not proved)")
        )
    ax.set_yticks(range(len(labels)), labels)
    ax.set(ylim=(len(labels) - 0.5, -0.5), xlabel="Accuracy (%); a dot is one held-out fold")
    keys = {"held-out mean": mean, "training mean": training}
    ax.legend(
        keys.values(), keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False
    )
    return ax


def null_distribution(test: Any, *, ax: Axes | None = None) -> Axes:
    """The result of `permutation_test`: the best accuracy on each shuffle, and the real one."""
    if test.null_distribution is None:
        raise ValueError("This test has no null distribution. Run it with keep_null=True.")
    ax, family = axes_or_new(ax, 6.4, 2.8), test.observed.best.family
    levels = np.unique(100 * test.null_distribution)
    # Accuracies come in steps of one row, which uneven bins would turn into false peaks.
    step = np.diff(levels).min() if len(levels) > 1 else 0.5
    width = step * np.ceil(np.ptp(levels) / step / 20 + 1e-9)
    edges = np.arange(levels[0] - step / 2, levels[-1] + width, width).tolist()
    ax.hist(100 * test.null_distribution, edges, color="#bbbbbb", label="shuffled labels")
    p_value = f"p = {test.p_value:.3g}" if test.exact else f"cut short, p ≤ {test.p_value:.3g}"
    ax.axvline(
        100 * test.observed.accuracy, color=COLOURS[family], lw=2.5, label=f"real labels, {p_value}"
    )
    ax.set(xlabel=f"Accuracy of the best {FAMILY_NAMES[family]} (%)", ylabel="Shuffles")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax
