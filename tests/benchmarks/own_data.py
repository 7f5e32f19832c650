"""Tall and wide tables, the time limit, and the command on a real file."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from timing import best_time, in_new_process, row, seconds

import hof_numba as hof


def dense(n_rows):
    rng = np.random.default_rng(0)
    X = rng.random((n_rows, 60)) < 0.8
    return X, X[:, [3, 17, 29, 41, 55]].all(axis=1) ^ (rng.random(n_rows) < 0.2)


def noise(n_rows, n_columns):
    rng = np.random.default_rng(0)
    return rng.random((n_rows, n_columns)) < 0.5, rng.random(n_rows) < 0.5


def time_and_memory(X, y):
    taken, result = best_time(partial(hof.search, X, y, "and", progress=False))
    assert result.best.columns == (3, 17, 29, 41, 55)
    tracemalloc.start()  # kernels allocate nothing, so this sees all
    hof.search(X, y, "and", progress=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return taken, peak / 2**20


def run():
    (short_time, short_memory), tall = time_and_memory(*dense(100_000)), dense(1_000_000)
    tall_time, tall_memory = time_and_memory(*tall)
    work, target = "AND, 1,000,000 × 60", "at most 12×"
    growth = f"{tall_time / short_time:.1f}×"
    row(f"{work}: time", seconds(tall_time), f"100,000 rows: {seconds(short_time)}", growth, target)
    growth = f"{tall_memory / short_memory:.1f}×"
    row(
        f"{work}: memory above the input's {tall[0].nbytes / 2**20:.0f} MB",
        f"{tall_memory:.0f} MB",
        f"100,000 rows: {short_memory:.1f} MB",
        growth,
        target,
    )

    wide = noise(2000, 20_000)
    for family in ("and", "xor"):
        taken, _ = best_time(partial(hof.search, *wide, family, max_order=2, progress=False), 3)
        row(f"{family.upper()} at order 2, noise, 2,000 × 20,000", seconds(taken))

    weights = np.random.default_rng(0).random(len(tall[1]))
    hopeless = [(*wide, "or", None), (*tall, "xor", None), (*tall, "xor", weights)]
    overruns = [
        best_time(
            partial(hof.search, X, y, family, sample_weight=w, time_limit=1, progress=False), 2
        )[0]
        - 1
        for X, y, family, w in hopeless
    ]
    row(
        "Overrun of `time_limit=1`, worst of three large tables",
        seconds(max(overruns)),
        target="under 0.5 s",
    )

    with tempfile.TemporaryDirectory() as folder:
        X, y = hof.datasets.load("adult")
        X.assign(income=y).to_csv(path := Path(folder) / "adult.csv", index=False)
        arguments = ["search", str(path), "--target", "income"]
        job = f"from hof_numba._cli import main; assert main({arguments}) == 0"
        taken, _ = min(in_new_process(job) for _ in range(2))
    row("`hof-numba search adult.csv --target income`", seconds(taken), target="about 10 s")
