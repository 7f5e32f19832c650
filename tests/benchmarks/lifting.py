"""The polynomial basis and the perceptron, beside scikit-learn's."""

import warnings
from functools import partial

import numpy as np
from rows import Ratio
from sklearn import linear_model, preprocessing
from timing import peak_megabytes, side_by_side

import hof_numba as hof


def run():
    yield basis()
    yield perceptron()


def basis():
    X = np.random.default_rng(0).normal(size=(100_000, 20))

    def some_rows(basis):
        return basis.fit_transform(X)[::97].copy()

    job = partial(some_rows, hof.PolynomialBasis(3))
    (ours, mine), (theirs, other) = side_by_side(
        job, partial(some_rows, preprocessing.PolynomialFeatures(3))
    )
    np.testing.assert_allclose(mine, other)
    work = "`PolynomialBasis(3)`, 100,000 × 20"
    return Ratio(work, ours, "scikit-learn", theirs, 3, peak_megabytes(job))


def perceptron():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 20))
    y = X @ rng.normal(size=20) + rng.normal(size=100_000) > 0
    job = partial(hof.Perceptron(10).fit, X, y)
    peer = partial(linear_model.Perceptron(max_iter=10, shuffle=False, tol=None).fit, X, y)
    with warnings.catch_warnings(action="ignore"):  # ten passes do not converge
        (ours, mine), (theirs, other) = side_by_side(job, peer, repeats=5)
        memory = peak_megabytes(job)
    np.testing.assert_allclose(mine.coef_, other.coef_)
    return Ratio("`Perceptron`, 10 passes, 100,000 × 20", ours, "scikit-learn", theirs, 1.5, memory)
