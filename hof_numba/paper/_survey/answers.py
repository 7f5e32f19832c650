"""The survey's questions, answered across tables. Each table counts once.

An interval says how far a mean could move with another set of tables like these. It is a 95%
symmetric bootstrap-t interval over the tables, with a fixed seed.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binomtest

from ..._evaluation.repeats import resamples
from ..._logic.family import AND, CHECKLIST, MAJORITY, OR, SINGLE, TRUTH_TABLE, XOR
from .measure import (
    DEPTHS,
    REGRESSION_DEPTHS,
    SEARCHED_OVER_EVERY_CUT,
    over_every_cut,
    tree,
    with_negations,
)
from .shapes import BOTH_WAYS, FEWER_BITS, ONE_WAY_SHAPES, SHAPES

PARTS = {"searched": "searched", "held_out": "held out"}
RIVAL, RIVAL_OVER_EVERY_CUT = "and or or", "and or or over every cut"
_N_RESAMPLES = 10_000
FEWEST_TABLES = 20  # on fewer, the interval misses the truth too often, and none is given

BELOW_THE_CEILING = {
    SINGLE.name: "single column",
    **{family.name: family.title for family in (AND, OR, XOR, CHECKLIST)},
    with_negations(AND): "AND or OR, with negations",
    with_negations(CHECKLIST): "checklist, with negations",
}
# For each family, its model with one cut for each column, and its model over every cut.
ONE_CUT_AND_EVERY = {
    "AND or OR": (with_negations(AND), RIVAL_OVER_EVERY_CUT),
    XOR.title: (XOR.name, over_every_cut(XOR)),
    CHECKLIST.title: (with_negations(CHECKLIST), over_every_cut(CHECKLIST)),
}

# The models for a quantity, by title; and the pairs of them that are compared.
REGRESSORS = {
    "single condition": SINGLE.name,
    **{family.title: over_every_cut(family) for family in SEARCHED_OVER_EVERY_CUT},
    "AND or OR": RIVAL_OVER_EVERY_CUT,
    **{tree(depth): tree(depth) for depth in REGRESSION_DEPTHS},
}
REGRESSION_PAIRS = [
    *((title, "single condition") for title in REGRESSORS if title != "single condition"),
    (XOR.title, "AND or OR"),
    (CHECKLIST.title, "AND or OR"),
    *((title, tree(2)) for title in ("AND or OR", XOR.title, CHECKLIST.title)),
]


def means(folds: pd.DataFrame) -> pd.DataFrame:
    """Mean scores in per cent, by origin and table (rows) and by part and model (columns).

    Two more models choose between AND and OR in each fold, by the searched rows.
    """
    parts = [folds]
    for name, pair in (
        (RIVAL, (AND.name, OR.name)),
        (RIVAL_OVER_EVERY_CUT, map(over_every_cut, (AND, OR))),
    ):
        if (both := folds[folds["model"].isin(list(pair))].reset_index()).empty:
            continue
        better = both.groupby(["dataset", "fold"])["searched"].idxmax()
        parts.append(both.loc[better].set_index("dataset").assign(model=name))
    table = pd.concat(parts).pivot_table(list(PARTS), ["origin", "dataset"], "model", sort=False)
    return (100 * table).round(3)  # so that equal counts give equal means


def _by_origin_and_part(means: pd.DataFrame) -> Iterator[tuple[dict, pd.DataFrame]]:
    for origin, tables in means.groupby("origin"):
        for part, title in PARTS.items():
            yield {"origin": origin, "rows": title, "tables": len(tables)}, tables[part]


def _estimate(amounts: pd.Series, per: pd.Series | None = None) -> dict[str, float]:
    """The mean of `amounts`, or its ratio to the mean of `per`, with a bootstrap interval."""
    n = len(amounts)
    pairs = np.array([amounts, np.ones(n) if per is None else per], np.float64)
    picks = resamples(_N_RESAMPLES, n, random_state=0)
    with np.errstate(divide="ignore", invalid="ignore"):  # a table may offer no gain at all
        value, error = _ratio_and_error(*pairs)
        resampled, errors = _ratio_and_error(*pairs[:, picks])
        misses = np.nan_to_num(np.abs(resampled - value) / errors)
        reach = error * np.quantile(misses, 0.95) if n >= FEWEST_TABLES else np.nan
    ends = {"value": value, "low": value - reach, "high": value + reach}
    return {name: round(float(end), 3) for name, end in ends.items()}


def _ratio_and_error(amounts: NDArray, per: NDArray) -> tuple[NDArray, NDArray]:
    """The ratio of means along the last axis, and a number proportional to its standard error."""
    ratio = amounts.mean(axis=-1) / per.mean(axis=-1)
    return ratio, (amounts - ratio[..., None] * per).std(axis=-1) / np.abs(per.mean(axis=-1))


def _lead(ours: pd.Series, theirs: pd.Series) -> dict[str, float]:
    """The mean difference, and a sign test of the tables where there is any."""
    ahead, behind = int((ours > theirs).sum()), int((ours < theirs).sum())
    p_value = binomtest(ahead, ahead + behind).pvalue if ahead + behind else 1.0
    counts = {"ahead": ahead, "behind": behind, "p_value": float(f"{p_value:.3g}")}
    return _estimate(ours - theirs) | counts


def _share_of_tables(is_so: pd.Series) -> list[float]:
    """The Clopper-Pearson interval for the share of tables where `is_so` holds, in per cent."""
    return [round(100 * end, 3) for end in binomtest(int(is_so.sum()), len(is_so)).proportion_ci()]


def xor_is_best(accuracies: pd.DataFrame) -> pd.Series:
    """Whether XOR strictly beats the majority, the best single column, AND and OR (Table 1)."""
    return accuracies[XOR.name] > accuracies[[MAJORITY, SINGLE.name, AND.name, OR.name]].max(axis=1)


def xor(means: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for labels, accuracies in _by_origin_and_part(means):
        is_best = xor_is_best(accuracies)
        low, high = _share_of_tables(is_best)
        is_still = is_best & (accuracies[XOR.name] > accuracies[with_negations(AND)])
        best = {"best": is_best.sum(), "best_against_negations": is_still.sum()}
        best |= {"best_low": low, "best_high": high}
        rows.append(labels | best | _lead(accuracies[XOR.name], accuracies[RIVAL]))
    return pd.DataFrame(rows)


def ceiling(means: pd.DataFrame) -> pd.DataFrame:
    """Each model's mean gain as a share of the truth table's. A mean of ratios would instead be
    dominated by the tables with least to gain."""
    rows = []
    for labels, accuracies in _by_origin_and_part(means):
        gains = accuracies.sub(accuracies[MAJORITY], axis=0)
        for model in BELOW_THE_CEILING:
            share = _estimate(100 * gains[model], gains[TRUTH_TABLE.name])
            if labels["rows"] == PARTS["searched"]:  # on these, nothing beats the truth table
                share["high"] = np.minimum(share["high"], 100.0)
            rows.append(labels | {"model": model} | share)
    return pd.DataFrame(rows)


def shapes(best_shapes: pd.DataFrame) -> pd.DataFrame:
    """On how many tables each shape is the best: with the real labels, and in each shuffle."""
    rows = []
    for origin, found in best_shapes.groupby("origin"):
        counts = found.groupby(["shape", "shuffle"]).size().unstack(fill_value=0)
        counts = counts.reindex([*SHAPES, BOTH_WAYS, FEWER_BITS], fill_value=0)
        counts.loc[BOTH_WAYS] = counts.loc[[s for s in SHAPES if s not in ONE_WAY_SHAPES]].sum()
        for shape, count in counts.iterrows():
            real, shuffled = count.iloc[0], count.iloc[1:]
            spread = shuffled.mean(), shuffled.min(), shuffled.max()
            rows.append((origin, found.index.nunique(), shape, real, *spread))
    return pd.DataFrame(rows, columns=["origin", "tables", "shape", "real", "value", "low", "high"])


def cuts(means: pd.DataFrame) -> pd.DataFrame:
    """The lead of each family over every cut: over itself with one cut, and over the trees."""
    rows = []
    for labels, accuracies in _by_origin_and_part(means):
        for family, (one_cut, every_cut) in ONE_CUT_AND_EVERY.items():
            for title, rival in {"one cut": one_cut, **{tree(d): tree(d) for d in DEPTHS}}.items():
                lead = _lead(accuracies[every_cut], accuracies[rival])
                rows.append(labels | {"family": family, "against": title} | lead)
    return pd.DataFrame(rows)


def regression(means: pd.DataFrame) -> pd.DataFrame:
    """Each lead of one model for a quantity over another."""
    return pd.DataFrame(
        labels
        | {"family": ours, "against": theirs}
        | _lead(scores[REGRESSORS[ours]], scores[REGRESSORS[theirs]])
        for labels, scores in _by_origin_and_part(means)
        for ours, theirs in REGRESSION_PAIRS
    )
