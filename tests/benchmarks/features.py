"""The Walsh transform, the polynomial basis and the perceptron."""

import warnings

import numba
import numpy as np
import peers
from sklearn import linear_model, preprocessing
from timing import best_time, ratio_row, row, seconds

import hof_numba as hof


def run():
    for dtype in ("float32", "float64"):
        for n_inputs in (16, 20, 22, 26):
            targets = {1: "1×", 2: "1.5×"} if n_inputs >= 22 else {1: "1×"}
            transform("fht_cpu", n_inputs, dtype, targets)
    transform("pyfwht", 20, "int32", {2: "4×"})
    basis()
    perceptron()


def transform(peer, n_inputs, dtype, target_by_threads):
    # The two sides take turns, so that a slow spell of the machine falls on both.
    theirs, ours, all_threads = (
        [],
        {threads: [] for threads in target_by_threads},
        numba.get_num_threads(),
    )
    for _ in range(3):
        theirs.append(peers.ask(peer, n_inputs, dtype))
        for threads, timings in ours.items():
            numba.set_num_threads(min(threads, all_threads))
            timings.append(peers.time_in_place(lambda a: hof.fwht(a, out=a), n_inputs, dtype))
    numba.set_num_threads(all_threads)

    for threads, target in target_by_threads.items():
        work = f"`fwht`, 2^{n_inputs} {dtype}, {'one thread' if threads == 1 else 'two threads'}"
        taken, digest = min(ours[threads])
        if None in theirs:
            row(work, seconds(taken), f"{peer} did not install or finish", target=target)
        else:
            assert digest == min(theirs)[1]
            ratio_row(work, taken, peer, min(theirs)[0], target)


def basis():
    X = np.random.default_rng(0).normal(size=(100_000, 20))
    ours, mine = best_time(lambda: hof.PolynomialBasis(3).fit_transform(X)[::97].copy())
    theirs, other = best_time(
        lambda: preprocessing.PolynomialFeatures(3).fit_transform(X)[::97].copy()
    )
    np.testing.assert_allclose(mine, other)
    ratio_row("`PolynomialBasis(3)`, 100,000 × 20", ours, "scikit-learn", theirs, "3×")


def perceptron():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 20))
    y = X @ rng.normal(size=20) + rng.normal(size=100_000) > 0
    peer = linear_model.Perceptron(max_iter=10, shuffle=False, tol=None)
    with warnings.catch_warnings(action="ignore"):  # ten passes do not converge
        ours, mine = best_time(lambda: hof.Perceptron(10).fit(X, y))
        theirs, other = best_time(lambda: peer.fit(X, y))
    np.testing.assert_allclose(mine.coef_, other.coef_)
    ratio_row("`Perceptron`, 10 passes, 100,000 × 20", ours, "scikit-learn", theirs, "1.5×")
