"""`find_rules` and `frontier`, beside other searches of cuts and a forest."""

from functools import partial

import numpy as np
import pandas as pd
import peers
from inputs import genotypes
from rows import Ratio
from sklearn.ensemble import RandomForestClassifier
from timing import best_time, peak_megabytes, side_by_side

import hof_numba as hof

find_rules = partial(hof.find_rules, progress=False)


def run():
    for part in (optimal_tree, exact_conjunctions, subgroups, forest, tall, wide):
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


def exact_conjunctions():
    for name in ("heart", "german"):
        X, y = hof.datasets.load(name)
        answer = peers.ask_about_table("optikon", pd.get_dummies(X).to_numpy(float), y == max(y))
        times, counts = (part or (None, None) for part in answer)
        for family, theirs, correct in zip(("and", "or"), times, counts, strict=True):
            options = {"positive": max(y), "score": "accuracy", "max_order": 2, "penalty": 0}
            job = partial(find_rules, X, y, family, **options)
            ours, result = best_time(job, 30)
            assert result.exact
            assert correct in (None, result.correct)
            work = f"`find_rules`, {family.upper()} of 2 on {name.title()}"
            yield Ratio(work, ours, "optikon", theirs, 100, peak_megabytes(job))


def subgroups():
    for name, title in ("wbc3", "WBC3"), ("sonar", "sonar"):
        X, y = hof.datasets.load(name)
        theirs, lead = peers.ask_about_table("pysubgroup_on_bins", X.to_numpy(float), y == max(y))
        job = partial(find_rules, X, y, positive=max(y), penalty=0)
        ours, result = best_time(job, 10)
        their_score = (1 + (lead or 0)) / 2
        assert result.exact
        assert result.best.score >= their_score
        work = f"`find_rules`, AND of 3 on {title}: {result.best.score:.1%} balanced"
        baseline = f"pysubgroup: {their_score:.1%}" if theirs else "pysubgroup"
        yield Ratio(work, ours, baseline, theirs, 10, peak_megabytes(job))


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
    less_memory, memory = map(peak_megabytes, jobs)
    assert memory <= 12 * less_memory
    baseline = f"15 × `mixed(100_000)`, in {less_memory:.0f} MB"
    yield Ratio("`find_rules` on `mixed(1_000_000)`", long, baseline, 15 * short, 1, memory)


def wide():
    X, y = genotypes()
    bits = np.hstack([X.to_numpy() == value for value in range(3)])
    job = partial(find_rules, X, y, "xor", score="accuracy", max_order=2, penalty=0)
    on_bits = partial(hof.search, bits, y, "xor", max_order=2, progress=False)
    (ours, result), (theirs, other) = side_by_side(job, on_bits)
    assert result.correct == other.correct
    work, baseline = "`find_rules`, XOR of 2 on `genotypes`", "`search` on 15,000 ready bits"
    yield Ratio(work, ours, baseline, theirs, 1 / 2, peak_megabytes(job))
