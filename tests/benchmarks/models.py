"""`Binarizer`, and what fits it: the sum of rules and the permutation test."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from inputs import genotypes, numbers, numbers_and_words
from rows import Ratio
from sklearn.ensemble import RandomForestClassifier
from timing import peak_megabytes, side_by_side

import hof_numba as hof


def run():
    yield binarizer()
    yield classifier("2,000 × 100 numbers", partial(numbers, 2000, 100), 3)
    yield classifier("2,000 × 300 numbers", partial(numbers, 2000, 300), 3)
    yield classifier("100,000 × 50 mixed", partial(numbers_and_words, 100_000), 1)
    for family in ("and", "xor"):
        yield permutation_test(family)


def binarizer():
    X, y = genotypes()
    job = partial(hof.Binarizer().fit_transform, X, y)
    (ours, bits), (theirs, _) = side_by_side(
        job, lambda: np.argsort(X.to_numpy(float), axis=0), repeats=7
    )
    assert bits.shape == X.shape
    baseline = "`np.argsort` of its columns"
    return Ratio("`Binarizer` on `genotypes`", ours, baseline, theirs, 1 / 3, peak_megabytes(job))


def classifier(title, table, repeats):
    (X, y), (new_X, new_y) = table(), table(seed=1)
    job = partial(hof.HighOrderClassifier(progress=False).fit, X, y)
    peer = partial(RandomForestClassifier(n_jobs=2, random_state=0).fit, pd.get_dummies(X), y)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "A full search is slow")
        memory = peak_megabytes(job)
        (ours, model), (theirs, forest) = side_by_side(job, peer, repeats=repeats)
    work = f"`HighOrderClassifier`, {title}: {model.score(new_X, new_y):.1%} held out"
    baseline = f"a random forest: {forest.score(pd.get_dummies(new_X), new_y):.1%}"
    return Ratio(work, ours, baseline, theirs, 1 / 3, memory)


def permutation_test(family):
    X, y = numbers(2000, 200)
    test = partial(hof.permutation_test, y=y, family=family, progress=False)
    job, on_bits = partial(test, X), partial(test, hof.Binarizer().fit_transform(X, y))
    (ours, result), (theirs, other) = side_by_side(job, on_bits)
    assert result.observed == other.observed
    work = f"`permutation_test`, {family.upper()} on 2,000 × 200 numbers"
    return Ratio(work, ours, "the same on its bits", theirs, 1 / 3, peak_megabytes(job))
