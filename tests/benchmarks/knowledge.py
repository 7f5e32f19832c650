"""A search with what is known, beside the free one; and how soon the workbench answers."""

import statistics
from functools import partial

import ipywidgets
import numpy as np
import pandas as pd
from rows import Ratio, Wait
from timing import best_time, side_by_side
from workbenches import controls, press

import hof_numba as hof


def numbers(n_rows, n_columns):
    """Normal columns. The labels are an AND of three conditions, with 10% flipped."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("v")
    is_inside = (X["v0"] > 0) & (X["v1"] < 0.5) & (X["v2"] > -0.5)
    return X, is_inside ^ (rng.random(n_rows) < 0.1)


def things_to_know(X, y):
    pulls = X.select_dtypes("number").corrwith(y == max(y))
    weakest, *_, strongest = pulls.abs().sort_values().index
    quartiles = {name: X[name].quantile([0.25, 0.5, 0.75]) for name in pulls.index}
    sign = ">" if pulls[strongest] > 0 else "<="
    return {
        "a required condition": {"require": f"{strongest} {sign} {X[strongest].median()}"},
        "the weakest column required": {"require": weakest},
        "all directions": {"directions": {n: "high" if p > 0 else "low" for n, p in pulls.items()}},
        "all directions wrong": {
            "directions": {n: "low" if p > 0 else "high" for n, p in pulls.items()}
        },
        "three cuts of each column": {"cuts": quartiles},
        "`min_specificity=0.9`": {"min_specificity": 0.9},
    }


def searches():
    cases = [
        ("AND on Adult", hof.datasets.load("adult"), "and"),
        ("checklist on sonar", hof.datasets.load("sonar"), "at_least"),
        ("AND on 2,000 × 20 numbers", numbers(2000, 20), "and"),
    ]
    for title, (X, y), family in cases:
        free = partial(hof.find_rules, X, y, family, progress=False)
        for known, options in things_to_know(X, y).items():
            (ours, result), (theirs, _) = side_by_side(partial(free, **options), free, repeats=5)
            assert result.exact
            yield Ratio(f"{title}, with {known}", ours, "the free search", theirs, 1)


def drags():
    for n_rows, n_columns in (50_000, 20), (500, 5_000):
        bench = hof.widgets.workbench(*numbers(n_rows, n_columns), "v0 > 1 AND v1 < 1 AND v2 > 0")
        slider = controls(bench, ipywidgets.IntSlider)[0]
        times = [best_time(partial(setattr, slider, "value", stop), 1)[0] for stop in range(9)]
        work = f"`workbench`, a dragged cut on {n_rows:,} × {n_columns:,} numbers"
        yield Wait(work, statistics.median(times), 0.2)


def buttons():
    for label in ("Add the best next condition", "Find the best cuts for these columns"):
        bench = hof.widgets.workbench(*numbers(50_000, 20), "v0 > 1 AND v1 < 1")
        taken, _ = best_time(partial(press, bench, label), 1)
        yield Wait(f"`workbench`, “{label}” on 50,000 × 20 numbers", taken)


def run():
    yield from searches()
    yield from drags()
    yield from buttons()
