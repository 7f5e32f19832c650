"""The tables that the benchmarks search."""

import numpy as np

import hof_numba as hof


def dense(n_rows):
    rng = np.random.default_rng(0)
    X = rng.random((n_rows, 60)) < 0.8
    return X, X[:, [3, 17, 29, 41, 55]].all(axis=1) ^ (rng.random(n_rows) < 0.2)


def noise(n_rows, n_columns):
    rng = np.random.default_rng(0)
    return rng.random((n_rows, n_columns)) < 0.5, rng.random(n_rows) < 0.5


def parity(flipped):
    """An XOR of 20 among 64 fair coins on 2,000 rows, with a share of the labels flipped."""
    rng = np.random.default_rng(0)
    X, columns = rng.random((2000, 64)) < 0.5, rng.choice(64, 20, replace=False)
    flips = rng.permutation(2000) < flipped * 2000
    return X, np.logical_xor.reduce(X[:, columns], axis=1) ^ flips


def adult():
    X, y = hof.datasets.load("adult")
    return hof.Binarizer().fit_transform(X, y), y
