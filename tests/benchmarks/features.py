"""The Walsh transform, the polynomial basis and the perceptron."""

import warnings
from functools import partial

import numba
import numpy as np
import peers
from rows import Ratio
from sklearn import linear_model, preprocessing
from timing import peak_megabytes, side_by_side

import hof_numba as hof


def run():
    for dtype in ("float32", "float64"):
        for n_inputs in (16, 18, 20, 22, 24, 26):
            targets = {1: 1, 2: 1.5} if n_inputs >= 22 else {1: 1}
            yield from transform("fht-cpu", n_inputs, dtype, targets)
    yield from transform("pyfwht", 20, "int32", {2: 4})
    yield basis()
    yield perceptron()


def in_place(cells):
    hof.fwht(cells, out=cells)


def transform(peer, n_inputs, dtype, target_by_threads):
    theirs, ours = [], {threads: [] for threads in target_by_threads}
    all_threads = numba.get_num_threads()
    for _ in range(5):  # in turns, so that a slow spell of the machine falls on both
        theirs.append(peers.ask(peer.replace("-", "_"), n_inputs, dtype))
        for threads, timings in ours.items():
            numba.set_num_threads(min(threads, all_threads))
            timings.append(peers.time_in_place(in_place, n_inputs, dtype))
    numba.set_num_threads(all_threads)

    their_time, their_digest = min(theirs, key=lambda answer: answer[0] or np.inf)
    memory = peak_megabytes(partial(in_place, np.zeros(2**n_inputs, dtype)))
    for threads, target in target_by_threads.items():
        taken, digest = min(ours[threads])
        assert their_digest in (None, digest)
        work = f"`fwht`, 2^{n_inputs} {dtype}{', one thread' if threads == 1 else ''}"
        yield Ratio(work, taken, peer, their_time, target, memory)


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
