"""`find_rules` and `frontier`, beside an optimal tree and a forest."""

from functools import partial

import numpy as np
import pandas as pd
import peers
from rows import Ratio
from sklearn.ensemble import RandomForestClassifier
from timing import best_time, peak_megabytes, side_by_side

import hof_numba as hof

find_rules = partial(hof.find_rules, progress=False)


def run():
    for part in (optimal_tree, forest, tall):
        yield from part()


def optimal_tree():
    for name, title in ("wbc3", "WBC3"), ("ionosphere", "ionosphere"), ("sonar", "sonar"):
        X, y = hof.datasets.load(name)
        theirs, correct = peers.ask_about_table("pycontree", X.to_numpy(float), y == max(y))
        for family in ("and", "or"):
            job = partial(find_rules, X, y, family, score="accuracy", penalty=0)
            ours, result = best_time(job, 10)
            assert result.exact
            assert correct is None or result.correct <= correct  # such a rule is such a tree
            work = f"`find_rules`, {family.upper()} of 3 on {title}"
            yield Ratio(work, ours, "pycontree", theirs, 20, peak_megabytes(job))


def forest():
    X, y = hof.datasets.load("adult")
    fit = partial(RandomForestClassifier(n_jobs=2, random_state=0).fit, pd.get_dummies(X), y)
    jobs = {
        "`find_rules`, AND on Adult": (partial(find_rules, X, y, "and"), 3),
        "`find_rules`, OR on Adult": (partial(find_rules, X, y, "or"), 3),
        "`frontier`, AND on Adult": (partial(hof.frontier, X, y, progress=False), 1 / 3),
    }
    (theirs, _), *answers = side_by_side(fit, *(job for job, _ in jobs.values()))
    for (work, (job, target)), (ours, result) in zip(jobs.items(), answers, strict=True):
        assert result.exact
        yield Ratio(work, ours, "a random forest", theirs, target, peak_megabytes(job))


def mixed(n_rows):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, 8)), columns=list("abcdefgh"))
    X["count"] = rng.integers(50, size=n_rows)
    X["kind"] = pd.Categorical.from_codes(rng.integers(12, size=n_rows), list("ABCDEFGHIJKL"))
    return X, ((X["a"] > 0.3) & (X["b"] < 1) & (X["kind"] != "B")) ^ (rng.random(n_rows) < 0.1)


def tall():
    jobs = [partial(find_rules, *mixed(n_rows)) for n_rows in (100_000, 1_000_000)]
    (short, _), (long, result) = side_by_side(*jobs)
    assert result.best.columns == ("a", "b", "kind")
    work, baseline = "`find_rules` on `mixed(1_000_000)`", "15 × `mixed(100_000)`"
    yield Ratio(work, long, baseline, 15 * short, 1, peak_megabytes(jobs[1]))
