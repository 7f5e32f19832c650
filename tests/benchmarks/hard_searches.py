"""The slowest searches over cuts: order 4, tall tables, noise, quantities and frontiers."""

from functools import partial

import earlier
import pandas as pd
import peers
import pytest
from inputs import numbers, shuffled
from rows import Ratio, Wait
from sklearn.datasets import load_diabetes
from timing import best_time, peak_megabytes, side_by_side

import hof_numba as hof

find_rules = partial(hof.find_rules, progress=False)
TITLES = {"and": "AND", "xor": "XOR", "at_least": "Checklist"}


def beside_the_release(title, X, y, family, order, target):
    """With no penalty, so that both prove the best rule of the highest order."""
    options = {"family": family, "max_order": order, "penalty": 0}
    job = partial(find_rules, X, y, **options)
    find_rules(*numbers(len(X), 4), **options)  # loads the kernels
    # They take turns, so that a slow spell of the machine falls on both.
    rounds = [(earlier.find_rules(X, y, **options), best_time(job, 1)) for _ in range(2)]
    (theirs, score), (ours, result) = (
        min(runs, key=lambda run: run[0] or 0) for runs in zip(*rounds, strict=True)
    )
    assert result.exact
    assert score is None or result.best.score == pytest.approx(score, abs=1e-12)
    work = f"{TITLES[family]} of {order} on {title}"
    return Ratio(work, ours, earlier.COMMIT, theirs, target, peak_megabytes(job))


def long_tall_and_noisy():
    for family in ("xor", "at_least"):
        yield beside_the_release("1,000 × 20", *numbers(1000, 20), family, 4, 4)
        yield beside_the_release("100,000 × 20", *numbers(100_000, 20), family, 3, 4)
    for family in ("and", "at_least"):
        yield beside_the_release(
            "shuffled WBC3", *shuffled(*hof.datasets.load("wbc3")), family, 3, 3
        )


def quantities():
    X, y = hof.datasets.load("abalone")
    jobs = (
        partial(find_rules, X, y, score="r2", penalty=0),
        partial(find_rules, X, y > y.median(), penalty=0),
    )
    (ours, _), (theirs, _) = side_by_side(*jobs, repeats=10)
    baseline = "the same, split at the median"
    yield Ratio(
        "`find_rules` by r2 on abalone", ours, baseline, theirs, 1 / 10, peak_megabytes(jobs[0])
    )

    diabetes = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    for title, (X, y) in {"abalone": hof.datasets.load("abalone"), "diabetes": diabetes}.items():
        columns = pd.get_dummies(X).to_numpy(float)
        theirs, score = peers.ask_about_table(
            "pysubgroup_on_a_quantity", columns, y.to_numpy(float)
        )
        job = partial(find_rules, X, y, score="r2", penalty=0)
        ours, result = best_time(job, 10)
        assert result.exact
        assert result.best.score >= (score or 0)
        work = f"`find_rules` by r2 on {title}: {result.best.score:.1%}"
        baseline = f"pysubgroup: {score:.1%}" if theirs else "pysubgroup"
        yield Ratio(work, ours, baseline, theirs, 5, peak_megabytes(job))


def frontiers():
    X, y = numbers(100_000, 10)
    theirs, _ = best_time(partial(find_rules, X, y), 3)
    ours, curve = best_time(partial(hof.frontier, X, y, steps=200, progress=False), 1)
    assert curve.exact
    yield Ratio("`frontier` in 200 steps on 100,000 × 10", ours, "`find_rules`", theirs, 1 / 30)

    with pytest.warns(RuntimeWarning, match="steps"):
        taken, curve = best_time(partial(hof.frontier, X, y, time_limit=10, progress=False), 1)
    assert not curve.exact
    yield Wait("The whole frontier of the same, with `time_limit=10`", taken, 11)


def run():
    for part in (long_tall_and_noisy, quantities, frontiers):
        yield from part()
