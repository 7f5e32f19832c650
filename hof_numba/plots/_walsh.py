"""The Walsh transform in pictures."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

from .. import walsh
from .._inputs import check_integer
from .._logic.family import XOR
from .._logic.family.truth_table import LETTERS
from .._logic.rule import Rule, as_rule
from .._results.feature import Feature
from .._text import for_plot
from .._words import wording
from ..walsh._transform import as_numbers, checked_length
from ._grid import draw_grid, number
from ._style import NEGATIVE, POSITIVE, axes_or_new, colour_of

_PARITY = colour_of(XOR)
_MARKERS = "osD^v"  # one for each dot that is named


def spectrum(
    coefficients: ArrayLike | Feature | Rule,
    names: Sequence[str] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw Walsh coefficients, grouped by order.

    With up to five inputs each coefficient is a bar. With more it is a dot, and a key names the
    five largest; in an order with over 2,000, a block stands for the middle ones.

    Parameters
    ----------
    coefficients : array, Feature or Rule
        The 2^n Walsh coefficients of one function, a feature of the family "truth_table", or a
        `Rule` of up to 8 conditions.
    names : list of str, optional
        The inputs' names, for the labels. By default they are x0, x1 and so on; or, for a rule,
        letters that a key explains.
    ax : Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If the coefficients are not one row of 2^n real numbers, there are not n names, the
        feature is no truth table, or the rule is too long.
    TypeError
        If they are not numbers at all.

    Examples
    --------
    >>> import hof_numba as hof
    >>> majority = [bin(row).count("1") >= 2 for row in range(8)]
    >>> ax = hof.plots.spectrum(hof.walsh_coefficients(majority), ["a", "b", "c"])
    """
    if isinstance(coefficients, Feature | Rule):
        return _spectrum_of_a_rule(coefficients, names, ax)
    values, n_inputs = one_function(coefficients)
    labels = input_names(names, n_inputs)
    ax = axes_or_new(ax, 6.4, 3.2 if n_inputs <= 5 else 4.4)
    orders = np.bitwise_count(np.arange(len(values)))
    if n_inputs <= 5:
        _bars(ax, values, orders, labels)
    else:
        _dots(ax, values, orders, labels)
    ax.axhline(0, color="black", linewidth=0.7)
    ax.set_ylabel("Walsh coefficient")
    return ax


def _spectrum_of_a_rule(rule: Feature | Rule, names: Sequence[str] | None, ax: Axes | None) -> Axes:
    if isinstance(rule, Rule):
        inputs, where = [str(as_rule(each)) for each in rule.conditions], "the rule is true"
        if len(inputs) > len(LETTERS):
            raise ValueError(
                f"The rule has {len(inputs)} conditions, and the limit is {len(LETTERS)}."
            )
        table = walsh.truth_table(rule)
    elif rule.truth_table is None:
        raise ValueError(
            f"Only a truth table is drawn as it is, and this is {rule.family!r}. Pass its .rule."
        )
    else:
        inputs, table = [literal.atom.name for literal in rule._literals], rule.truth_table
        where = f"it predicts {wording.outcomes(rule._classes)[0]}"
    letters = list(LETTERS[: len(inputs)] if names is None else names)
    ax = spectrum(walsh.walsh_coefficients(table), letters, ax=ax)
    key = [f"{letter}: {name}" for letter, name in zip(letters, inputs, strict=True)]
    lines = [";  ".join(key[i : i + 2]) for i in range(0, len(key), 2) if names is None]
    lines.append(f"The function is +1 where {where}.")
    ax.set_xlabel(for_plot("\n".join([ax.get_xlabel(), *lines]).strip()))
    return ax


def _bars(ax: Axes, values: NDArray, orders: NDArray, names: list[str]) -> None:
    masks = np.argsort(orders, kind="stable")
    places = np.arange(len(masks)) + 0.6 * orders[masks]
    labels = [
        " ".join(for_plot(name) for i, name in enumerate(names) if mask >> i & 1) or "1"
        for mask in masks
    ]
    ax.bar(places, values[masks], color=_PARITY, zorder=2)
    ax.set_xticks(places, labels, rotation=90 if sum(map(len, labels)) > 40 else 0)
    groups = [places[orders[masks] == order] for order in range(len(names) + 1)]
    for group in groups:
        ax.axvspan(group[0] - 0.65, group[-1] + 0.65, color="#f2f2f2", linewidth=0)
    above = ax.secondary_xaxis("top", xlabel="Order")
    above.set_xticks([group.mean() for group in groups], map(str, range(len(groups))))
    above.tick_params(length=0)
    above.spines["top"].set_visible(False)
    reach = 1.1 * (np.abs(values).max() or 1)
    ax.set(xlim=(-0.9, places[-1] + 0.9), ylim=(-reach, reach))


def _dots(ax: Axes, values: NDArray, orders: NDArray, names: list[str]) -> None:
    largest = []
    for order in range(len(names) + 1):
        masks = np.flatnonzero(orders == order)
        if len(masks) > 2000:
            masks = masks[np.argpartition(values[masks], [1000, -1000])[np.r_[:1000, -1000:0]]]
            low, high = values[masks[:1000]].max(), values[masks[1000:]].min()
            ax.fill_between([order - 0.38, order + 0.38], low, high, color=_PARITY, lw=0)
        spread = np.arange(len(masks)) * 0.618034 + 0.5  # the golden ratio spreads evenly
        places = order + 0.7 * (spread % 1 - 0.5)
        ax.scatter(places, values[masks], 10, _PARITY, lw=0)
        top = np.argsort(-np.abs(values[masks]), kind="stable")[: len(_MARKERS)]
        largest += [(masks[i], places[i]) for i in top if values[masks[i]]]
    largest.sort(key=lambda dot: -abs(values[dot[0]]))
    for (mask, x), marker in zip(largest, _MARKERS, strict=False):
        words = " XOR ".join(name for i, name in enumerate(names) if mask >> i & 1) or "constant"
        text = textwrap.fill(f"{number(values[mask])}: {words}", 80, max_lines=2)
        ax.plot(x, values[mask], marker, color="black", fillstyle="none", label=for_plot(text))
    if largest:
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False, fontsize="small")
    ax.set(xticks=range(len(names) + 1), xlabel="Order")


def weight_by_order(coefficients: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw the sum of the squared Walsh coefficients at each order, as bars.

    Parameters
    ----------
    coefficients : array
        The 2^n Walsh coefficients of one function.
    ax : Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If the coefficients are not one row of 2^n real numbers.
    TypeError
        If they are not numbers at all.

    Examples
    --------
    >>> import hof_numba as hof
    >>> majority = [bin(row).count("1") >= 2 for row in range(8)]
    >>> ax = hof.plots.weight_by_order(hof.walsh_coefficients(majority))
    """
    weights = walsh.weight_by_order(one_function(coefficients)[0])
    ax = axes_or_new(ax, 4.8, 3.0)
    ax.bar(range(len(weights)), weights, color=_PARITY)
    ax.set(xticks=range(len(weights)), xlabel="Order", ylabel="Sum of squared coefficients")
    return ax


def hadamard(n_inputs: int, *, ax: Axes | None = None) -> Axes:
    """Draw the Hadamard matrix, which has one basis function in each row.

    Parameters
    ----------
    n_inputs : int
        From 0 to 10. The matrix has 2^n_inputs rows.
    ax : Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If `n_inputs` is out of range.
    TypeError
        If it is not a whole number.

    Examples
    --------
    >>> import hof_numba as hof
    >>> ax = hof.plots.hadamard(3)
    """
    if check_integer("n_inputs", n_inputs, least=0) > 10:
        raise ValueError(
            f"{n_inputs} inputs give 2^{n_inputs} rows, too many to see. Use up to 10."
        )
    matrix = np.array([walsh.basis(mask, n_inputs) for mask in range(2**n_inputs)])
    ax, labels = axes_or_new(ax, 4.8, 4.8), _in_binary(n_inputs)
    draw_grid(ax, matrix, labels, labels)
    ax.set(xlabel="Input", ylabel="Mask")
    return ax


def butterfly(values: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw the fast Walsh transform stage by stage, with every partial sum.

    Parameters
    ----------
    values : array
        What to transform: up to 32 real numbers, whose count is a power of two.
    ax : Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If the values are too many, or not one row of 2^n real numbers.
    TypeError
        If they are not numbers at all.

    Examples
    --------
    >>> import hof_numba as hof
    >>> ax = hof.plots.butterfly([1, 0, 1, 0, 0, 1, 1, 0])
    """
    cells, n_inputs = one_function(values)
    if n_inputs > 5:
        raise ValueError(f"{len(cells)} values are too many to see. Use up to 32.")
    ax = axes_or_new(ax, 2.2 + 1.4 * n_inputs, 1.2 + 0.42 * len(cells))
    added, subtracted = {"color": POSITIVE}, {"color": NEGATIVE, "dashes": (3, 1.5)}
    box = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": "#888888"}
    for stage in range(n_inputs + 1):
        # After k stages, each run of 2^k cells holds its own transform.
        for row, value in enumerate(walsh.fwht(cells.reshape(-1, 2**stage)).ravel()):
            ax.text(stage, row, number(value), ha="center", va="center", bbox=box)
            if stage < n_inputs:
                own: dict = subtracted if row >> stage & 1 else added
                ax.plot([stage, stage + 1], [row, row], linewidth=1.1, **own)
                ax.plot([stage, stage + 1], [row, row ^ 1 << stage], POSITIVE, linewidth=1.1)
    ax.set_xticks(range(n_inputs + 1), ["input", *(f"after bit {i}" for i in range(n_inputs))])
    ax.set_yticks(range(len(cells)), _in_binary(n_inputs))
    ax.set(xlim=(-0.3, n_inputs + 0.3), ylim=(len(cells) - 0.5, -0.5))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    keys = [Line2D([], [], color=POSITIVE), Line2D([], [], color=NEGATIVE, linestyle="--")]
    ax.legend(
        keys,
        ["add", "subtract"],
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=2,
        frameon=False,
    )
    return ax


def one_function(given: ArrayLike) -> tuple[NDArray[np.float64], int]:
    values = as_numbers(given)
    if values.ndim != 1 or values.dtype.kind == "c":
        raise ValueError(
            f"A picture needs one row of real numbers, not {values.dtype} of shape {values.shape}."
        )
    return values.astype(np.float64), checked_length(values).bit_length() - 1


def input_names(names: Sequence[str] | None, n_inputs: int) -> list[str]:
    labels = [f"x{i}" for i in range(n_inputs)] if names is None else list(map(str, names))
    if len(labels) != n_inputs:
        raise ValueError(f"{2**n_inputs} coefficients need {n_inputs} names, not {len(labels)}.")
    return labels


def _in_binary(n_inputs: int) -> list[str]:
    return [f"{index:0{n_inputs}b}" for index in range(2**n_inputs)]
