"""Other packages' timings. They run in environments of their own, which lack hof_numba."""

import hashlib
import json
import subprocess
import sys
import tempfile
import time
from functools import partial, reduce
from operator import and_
from pathlib import Path

import numpy as np
from timing import best_time

HOMES = Path(__file__).parents[2] / ".venv"
HOME_OF = {
    "pysubgroup": "old-numpy-peers",
    "pysubgroup_on_bins": "old-numpy-peers",
    "pysubgroup_on_a_quantity": "old-numpy-peers",
    "optikon": "old-numba-peers",
}
MOST_SECONDS = 600


def ask(job, *arguments):
    """What a function of this file returns there: its seconds and answer, or None for both."""
    python = HOMES / HOME_OF.get(job, "peers") / "bin/python"
    command = [python, __file__, job, json.dumps(arguments)]
    try:
        done = subprocess.run(command, capture_output=True, check=True, timeout=MOST_SECONDS)
    except (OSError, subprocess.SubprocessError) as error:
        print(f"{job}: {error}", *(getattr(error, "stderr", None) or b"").splitlines()[-1:])
        return None, None
    return tuple(json.loads(done.stdout.splitlines()[-1]))


def ask_about_table(job, X, y):
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder) / "table.npz", X=X, y=y)
        return ask(job, str(path))


def time_in_place(transform, n_inputs, dtype):
    """The best time on random signs, and a digest of the answer, which is exact in every type."""
    signs = (2 * np.random.default_rng(0).integers(2, size=2**n_inputs) - 1).astype(dtype)
    cells, times = signs.copy(), []
    for _ in range(min(300, 3 + 2 ** (26 - n_inputs))):
        cells[:] = signs
        started = time.perf_counter()
        transform(cells)
        times.append(time.perf_counter() - started)
    return min(times), hashlib.sha256(cells + 0).hexdigest()


def fht_cpu(n_inputs, dtype):
    from fht_cpu import fht

    return time_in_place(fht, n_inputs, dtype)


def pyfwht(n_inputs, dtype):
    from pyfwht import Backend, transform

    # The faster of its processor back ends: left to itself it may look for a GPU.
    choices = (partial(transform, backend=backend) for backend in (Backend.CPU, Backend.OPENMP))
    return min(time_in_place(choice, n_inputs, dtype) for choice in choices)


def as_integer(bits):
    return int.from_bytes(np.packbits(bits).tobytes(), "big")


def greedy_bound(X, y):
    """A score that some AND reaches; and for each class, how to score the ANDs that predict it."""
    columns, labels = [as_integer(column) for column in X.T], as_integer(y)

    def wrong(items):
        return (reduce(and_, map(columns.__getitem__, items)) ^ labels).bit_count()

    def climb(score):
        items, scores = [], []
        while len(scores) < 3 or scores[-1] > scores[-2]:
            others = set(range(len(columns))) - set(items)
            items.append(max(others, key=lambda item: score([*items, item])))
            scores.append(score(items))
        return max(scores[1:])

    scorers = {True: lambda items: len(y) - wrong(items), False: wrong}
    return max(map(climb, scorers.values())), scorers


def pyfim(path):
    """The best AND's score, from each class's closed itemsets that could beat a greedy AND."""
    from fim import eclat

    def best_and(X, y):
        best, scorers = greedy_bound(X, y)
        for label, score in scorers.items():
            rows = [np.flatnonzero(row).tolist() for row in X[y == label]]
            support = max(1, best - int((y != label).sum()))
            closed = eclat(rows, target="c", supp=-support, zmin=2)
            best = max([best, *(score(items) for items, _ in closed)])
        return best

    with np.load(path) as table:
        return best_time(partial(best_and, table["X"], table["y"]), 3)


def pysubgroup(path):
    """The best AND's score, by Apriori for each class, above the same greedy bound."""
    import pandas as pd
    import pysubgroup as ps

    class TrueLessFalse(ps.StandardQF):
        def evaluate(self, subgroup, target, data, statistics=None):
            counts = self.ensure_statistics(subgroup, target, data, statistics)
            return 2 * counts.positives_count - counts.size_sg

        def optimistic_estimate(self, subgroup, target, data, statistics=None):
            return self.ensure_statistics(subgroup, target, data, statistics).positives_count

    def best_and(X, y):
        frame = pd.DataFrame(X).rename(columns=str)
        selectors = [ps.EqualitySelector(name, True) for name in frame]
        best, _ = greedy_bound(X, y)
        for label in (True, False):
            base = int((y != label).sum())
            parts = frame.assign(y=y), ps.BinaryTarget("y", label), selectors, TrueLessFalse(1)
            limits = {"result_set_size": 1, "depth": X.shape[1], "min_quality": best - base}
            found = ps.Apriori(use_numba=False).execute(ps.SubgroupDiscoveryTask(*parts, **limits))
            best = max([best, *(base + int(quality) for quality, _ in found.to_descriptions())])
        return best

    with np.load(path) as table:
        return best_time(partial(best_and, table["X"], table["y"]), 1)


def pysubgroup_on_bins(path):
    """The recall less the false positive rate of the best AND of three, by WRAcc on five bins."""
    import pandas as pd
    import pysubgroup as ps

    def best_and(X, y):
        frame = pd.DataFrame(X).rename(columns=str).assign(y=y)
        selectors = ps.create_selectors(frame, nbins=5, intervals_only=False, ignore=["y"])
        parts = frame, ps.BinaryTarget("y", True), selectors, ps.WRAccQF()
        task = ps.SubgroupDiscoveryTask(*parts, result_set_size=1, depth=3)
        ((quality, _),) = ps.Apriori(use_numba=False).execute(task).to_descriptions()
        return quality / y.var()

    with np.load(path) as table:
        return best_time(partial(best_and, table["X"], table["y"]), 1)


def pysubgroup_on_a_quantity(path):
    """The variance that the best AND of three explains, by the numeric target on five bins."""
    import pandas as pd
    import pysubgroup as ps

    def best_and(X, y):
        frame = pd.DataFrame(X).rename(columns=str).assign(y=y)
        selectors = ps.create_selectors(frame, nbins=5, intervals_only=False, ignore=["y"])
        parts = frame, ps.NumericTarget("y"), selectors, ps.StandardQFNumeric(0.5)
        task = ps.SubgroupDiscoveryTask(*parts, result_set_size=1, depth=3)
        ((_, rule),) = ps.Apriori(use_numba=False).execute(task).to_descriptions()
        return np.corrcoef(rule.covers(frame), y)[0, 1] ** 2

    with np.load(path) as table:
        return best_time(partial(best_and, table["X"], table["y"]), 2)


def optikon(path):
    """The rows that the best AND of two gets right, over every cut; and then the best OR."""
    from optikon import full_propositionalization, max_weighted_support_bb

    def best_and(X, y):
        weights, conditions = np.where(y, 1.0, -1.0), full_propositionalization(X)
        return int((~y).sum() + max_weighted_support_bb(X, weights, conditions, max_depth=2)[1])

    with np.load(path) as table:
        X, y = np.ascontiguousarray(table["X"]), table["y"]
    # An OR is the opposite of an AND for the other class.
    return list(zip(*(best_time(partial(best_and, X, c), 2) for c in (y, ~y)), strict=True))


def pycontree(path):
    """The rows that the best tree of depth 3 gets right, over every cut."""
    from pycontree import ConTree

    with np.load(path) as table:
        X, y = table["X"], table["y"].astype(int)
    seconds, tree = best_time(lambda: ConTree(max_depth=3).fit(X, y), 2)
    return seconds, int((tree.predict(X) == y).sum())


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
