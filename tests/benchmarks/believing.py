"""`assess` beside a forest's cross-validation, and one further search of a table that is ranked."""

from functools import partial

import earlier
import pandas as pd
from inputs import numbers, shuffled
from rows import Ratio
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
from timing import best_time, peak_megabytes, side_by_side

import hof_numba as hof
from hof_numba._evaluation.assessing import question_of
from hof_numba._evaluation.repeats import Resample
from hof_numba._evaluation.searching_again import resampled, search_again

TABLES = {"heart": "Heart", "german": "German", "wbc3": "WBC3", "sonar": "sonar", "adult": "Adult"}
FAMILIES = ["and", "or", "at_least"]
FOREST = "a forest, cross-validated"


def forest(X, y):
    model = RandomForestClassifier(n_jobs=2, random_state=0)
    return partial(cross_val_score, model, pd.get_dummies(X), y, cv=5)


def beside_a_forest(title, X, y, targets):
    jobs = [partial(hof.assess, X, y, family, progress=False) for family, _ in targets.values()]
    repeats = 3 if len(X) < 10_000 else 1
    (theirs, _), *answers = side_by_side(forest(X, y), *jobs, repeats=repeats)
    for (words, (_, target)), job, (ours, checked) in zip(
        targets.items(), jobs, answers, strict=True
    ):
        assert checked.exact
        memory = None if words else peak_megabytes(job)  # to trace an assessment is slow
        yield Ratio(f"`assess` on {title}{words}", ours, FOREST, theirs, target, memory)


def further_search():
    X, y = hof.datasets.load("heart")
    question, deadline = question_of(X, y)

    def on_resamples():
        for seed in range(20):
            search_again(question, resampled(question.table, Resample(seed)), deadline)

    theirs, _ = earlier.find_rules(X, y, repeats=200)
    ours = best_time(on_resamples, 10)[0] / 20
    return Ratio("A further search of Heart, AND", ours, f"a call at {earlier.COMMIT}", theirs, 4)


def run():
    for name in ("heart", "adult"):  # loads all that is needed; a tall table has its own kernels
        hof.assess(*hof.datasets.load(name), FAMILIES, n_resamples=0, progress=False)
    targets = {"": ("and", 1), " with AND, OR and checklists": (FAMILIES, 1 / 3)}
    for name, title in TABLES.items():
        yield from beside_a_forest(title, *hof.datasets.load(name), targets)
    noise = shuffled(*numbers(500, 20))
    yield from beside_a_forest("500 × 20 numbers of noise", *noise, {"": ("and", 1 / 3)})
    yield further_search()
