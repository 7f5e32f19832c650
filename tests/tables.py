"""Seeded tables that are awkward on purpose, and one check that many tests share."""

import numpy as np
import pytest


def awkward(seed, most_columns=9, most_rows=140):
    """Bits with constant, repeated, complemented and dependent columns, and uneven classes."""
    rng = np.random.default_rng(seed)
    n_rows = int(rng.choice([2, 4, 9, 30, 63, 64, 65, 129, most_rows]))
    n = int(rng.integers(3, most_columns + 1))
    X = rng.random((n_rows, n)) < rng.choice([0.05, 0.3, 0.5, 0.8, 0.95], n)
    for j in range(n):
        a, b = X[:, rng.integers(n)], X[:, rng.integers(n)]
        X[:, j] = [False, True, a, ~a, a ^ b, *[X[:, j]] * 9][rng.integers(14)]
    y = rng.random(n_rows) < rng.choice([0.02, 0.2, 0.5, 0.9])
    if rng.random() < 0.5:
        logic = rng.choice([np.logical_and, np.logical_or, np.logical_xor])
        y = logic.reduce(X[:, rng.choice(n, 3, replace=False)], axis=1) ^ (rng.random(n_rows) < 0.1)
    y[:2] = False, True
    return X, y


def noise(n_rows, n_columns, seed=0):
    rng = np.random.default_rng(seed)
    return rng.random((n_rows, n_columns)) < 0.5, rng.random(n_rows) < 0.5


def assert_agrees(result, expected):
    found = [(f.columns, f.negated, f.inverted) for f in result.features]
    assert found == [rule[1:] for rule in expected.rules]
    scores = [float(rule.correct) for rule in expected.rules]
    assert [f.correct for f in result.features] == pytest.approx(scores, rel=1e-10)
    assert (result.n_ties, result.order_range) == (expected.n_ties, expected.order_range)
    assert result.exact
    assert result.upper_bound == result.accuracy
