"""The tables that the benchmarks search, beside those of the tests."""

import numpy as np
import pandas as pd
from random_tables import planted_parity

import hof_numba as hof


def dense(n_rows):
    rng = np.random.default_rng(0)
    X = rng.random((n_rows, 60)) < 0.8
    return X, X[:, [3, 17, 29, 41, 55]].all(axis=1) ^ (rng.random(n_rows) < 0.2)


def parity(flipped):
    """An XOR of 20 among 64 fair coins on 2,000 rows, with a share of the labels flipped."""
    return planted_parity(2000, 64, 20, flipped)[:2]


def genotypes():
    """5,000 columns of 0, 1 and 2. The label is an XOR of two conditions, with 20% flipped."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(3, size=(2000, 5000))).add_prefix("g")
    return X, (X["g17"] > 0) ^ (X["g4000"] > 1) ^ (rng.random(len(X)) < 0.2)


def numbers(n_rows, n_columns, seed=0):
    """Normal columns. The label depends on an AND of three, a sum of ten others, and chance."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")
    rule = (X["x0"] > 0) & (X["x1"] > -0.5) & (X["x2"] < 0.5)
    return X, 2 * rule + 0.3 * X.iloc[:, 3:13].sum(axis=1) + rng.logistic(0, 0.5, n_rows) > 0.5


def shuffled(X, y):
    return X, np.random.default_rng(0).permutation(np.asarray(y))


def numbers_and_words(n_rows, seed=0):
    """Thirty such numbers, ten counts and ten categories. Two of the new columns matter too."""
    (X, y), rng = numbers(n_rows, 30, seed), np.random.default_rng([seed, 1])
    for j in range(10):
        X[f"count{j}"] = rng.poisson(5, n_rows)
        X[f"kind{j}"] = pd.Categorical.from_codes(rng.integers(8, size=n_rows), list("ABCDEFGH"))
    return X, y | (X["kind0"] == "A") & (X["count0"] > 4)


def bits_of(name):
    X, y = hof.datasets.load(name)
    return hof.Binarizer().fit_transform(X, y), y
