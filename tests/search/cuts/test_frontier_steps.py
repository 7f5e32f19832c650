"""A frontier in steps, and a whole one that would take long."""

import itertools
import math

import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
from random_questions import FAMILIES, flagged_by

import hof_numba as hof
from hof_numba._runtime import clock
from hof_numba._search.cuts import front_solver


@pytest.mark.slow
@pytest.mark.usefixtures("turns")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(8))
def test_each_step_has_the_brute_forces_best(seed, family):
    rng = np.random.default_rng(seed)
    X, y = naive.random_table(rng, 60, 3)
    weights = rng.integers(1, [2, 4, 10**6][seed % 3], len(y))
    steps, limits = [1, 3, 7, 500][seed % 4], {"min_specificity": 0.5} if seed > 5 else {}
    rules = naive.shortest_rules(naive.conditions(X), family, 3)
    whole, positive = naive.frontier(rules, y, weights.tolist(), **limits), weights[y].sum()
    firsts = (
        next((point for point in whole if point[0] * steps >= step * positive), None)
        for step in range(1, steps + 1)
    )
    curve = hof.frontier(X, y, family, steps=steps, sample_weight=weights, **limits)
    found = [(*naive.counts(flagged_by(f, X), y, weights)[:2], f.order) for f in curve.features]
    assert found == list(filter(None, dict.fromkeys(firsts)))
    assert curve.exact


def test_a_frontier_in_steps_says_so():
    X, y = hof.datasets.load("heart")
    assert "each of 4 evenly spaced recalls" in repr(hof.frontier(X, y, steps=4))
    assert "evenly" not in repr(hof.frontier(X, y, max_order=1))


@pytest.mark.parametrize("steps", [0, -1, 2.5, "10", True, 10**12])
def test_steps_are_a_whole_number(steps):
    with pytest.raises((ValueError, TypeError), match="steps"):
        hof.frontier(*hof.datasets.load("heart"), steps=steps)


def tall_table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(6000, 3)))
    return X, X.sum(axis=1) + rng.normal(size=len(X)) > 0


@pytest.mark.slow
def test_a_slow_frontier_names_steps_once(monkeypatch):
    monkeypatch.setattr(clock, "now", itertools.count(step=0.2).__next__)
    with pytest.warns(RuntimeWarning, match="many minutes.*steps=100") as caught:
        assert hof.frontier(*tall_table(), n_jobs=1).exact
    assert len(caught) == 1


@pytest.mark.slow
def test_the_time_limit_allows_for_describing_the_rules(monkeypatch):
    """On this clock a look takes 1 ms, and so does the making of a feature."""
    ticks, feature_of = itertools.count(step=0.001), front_solver.feature_of
    monkeypatch.setattr(clock, "now", ticks.__next__)
    monkeypatch.setattr(front_solver, "feature_of", lambda *a: (next(ticks), feature_of(*a))[1])
    curve = hof.frontier(*tall_table(), time_limit=1.5, n_jobs=1)
    assert (curve.exact, len(curve.features) > 500) == (False, True)
    assert math.isclose(next(ticks), 1.5, abs_tol=0.2)
    assert "A number of steps" in repr(curve)
