"""The tables that the benchmarks search, beside those of the tests."""

import numpy as np
from tables import planted_parity

import hof_numba as hof


def dense(n_rows):
    rng = np.random.default_rng(0)
    X = rng.random((n_rows, 60)) < 0.8
    return X, X[:, [3, 17, 29, 41, 55]].all(axis=1) ^ (rng.random(n_rows) < 0.2)


def parity(flipped):
    """An XOR of 20 among 64 fair coins on 2,000 rows, with a share of the labels flipped."""
    return planted_parity(2000, 64, 20, flipped)[:2]


def bits_of(name):
    X, y = hof.datasets.load(name)
    return hof.Binarizer().fit_transform(X, y), y
