"""`find_rules` is exact for a quantity: against a brute force, and against known answers."""

import itertools
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from fractions import Fraction
from multiprocessing import get_context

import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
from random_questions import FAMILIES, assert_is_allowed, flagged_by, knowledge_if, random_case
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeRegressor

import hof_numba as hof
from hof_numba._search import scheduler

SCORES = {"r2": {}, "mean": {"min_coverage": 0.1}, "total": {}}


def diabetes():
    return load_diabetes(return_X_y=True, as_frame=True, scaled=False)


@pytest.mark.parametrize(
    ("load", "expected"),
    [
        (lambda: hof.datasets.load("abalone"), [0.282174, 0.284242, 0.285011]),
        (diabetes, [0.291542, 0.344333, 0.359170]),
    ],
)
def test_the_answers_of_a_separate_program(load, expected):
    X, y = load()
    results = [hof.find_rules(X, y, max_order=order, penalty=0) for order in (1, 2, 3)]
    assert [result.best.score for result in results] == pytest.approx(expected, abs=5e-7)
    for result in results:
        assert result.exact
        assert r2_score(y, result.best.predict(X)) == pytest.approx(result.best.score)
    numbers = pd.get_dummies(X)
    stump = DecisionTreeRegressor(max_depth=1).fit(numbers, y)
    assert stump.predict(numbers) == pytest.approx(results[0].best.predict(X))


def random_values(rng, n_rows):
    """Whole numbers that often tie, or are skewed, and what they are to be divided by."""
    whole = [
        rng.integers(-2, 4, n_rows),
        rng.integers(0, 2, n_rows) * rng.integers(1, 50, n_rows),
        (1e6 * rng.lognormal(0, 2, n_rows)).astype(int) - 10**6,
        rng.integers(1000, 1100, n_rows),
    ][rng.integers(4)]
    whole[0] = whole[1] + 1
    return whole, int(rng.choice([1, 100]))


def check_against_the_brute_force(seed, family, score):
    rng, X, _, weights, options = random_case(seed)
    whole, divisor = random_values(rng, len(X))
    sign, distinct = rng.choice([1, -1]).item(), rng.choice(["rows", "columns"])
    coverage = rng.choice([0.05, 0.2, 0.6] + [0, 0, 0] * (score != "mean"))
    weight_unit = options.get("sample_weight", weights).sum() / weights.sum()
    unit = {"r2": 1, "mean": 1 / divisor, "total": weight_unit / divisor}[score]
    penalty = Fraction(rng.choice(["0", "0", "0.0301"]))

    kept = weights > 0
    rows, values, weights = X[kept], (sign * whole[kept]).tolist(), weights[kept].tolist()
    knowledge, allowed_rules = knowledge_if(seed % 3 == 0, rng, rows, family, options["max_order"])
    options |= {"score": score, "positive": {1: "high", -1: "low"}[sign], "top_k": 3, **knowledge}
    options |= {"penalty": float(penalty) * unit, "min_coverage": coverage}
    options["distinct"] = distinct = "rows" if knowledge.get("require") else distinct
    left, used = weights, set()

    def rank_of(flagged, order):
        """Of equals, the shortest wins, and then the largest."""
        if (figure := naive.quantity_score(flagged, values, left, score, coverage)) is not None:
            size = sum(weight for row, weight in enumerate(left) if flagged >> row & 1)
            return figure - penalty * order, -order, size, figure

    def best_of_what_is_left():
        ranks = itertools.starmap(rank_of, allowed_rules(used).items())
        return max(filter(None, ranks), default=None)

    def baseline():
        return max(filter(None, (rank_of(flagged, 0) for flagged in (0, 2 ** len(left) - 1))))[0]

    def list_goes_on():
        if len({value for value, weight in zip(values, left, strict=True) if weight}) < 2:
            return False
        return (best := best_of_what_is_left()) is not None and best[-1] > baseline()

    if best_of_what_is_left() is None:
        with pytest.raises(ValueError, match="That is proved"):
            hof.find_rules(X, whole / divisor, family, **options)
        return
    result = hof.find_rules(X, whole / divisor, family, **options)
    unit *= 1 if score == "r2" else sign
    assert (result.exact, result.upper_bound) == (True, result.best.score)
    assert result.best.score == pytest.approx(
        unit * best_of_what_is_left()[-1], rel=1e-12, abs=1e-9
    )
    assert result.baseline == pytest.approx(unit * baseline(), rel=1e-12, abs=1e-9)
    assert hof.SearchResult.from_dict(result.to_dict()) == result
    for rank, feature in enumerate(result.features):
        flagged, beats_a_constant = flagged_by(feature, rows), list_goes_on()
        assert rank_of(flagged, feature.order) == best_of_what_is_left()
        assert_is_allowed(feature, **knowledge)
        assert beats_a_constant or len(result.features) == rank + 1 == 1
        if distinct == "rows":
            left = [weight * (not flagged >> row & 1) for row, weight in enumerate(left)]
        else:
            used.update(feature.columns)
    assert len(result.features) == 3 or not beats_a_constant or not list_goes_on()


@pytest.mark.slow
@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(15))
@pytest.mark.filterwarnings("ignore:None of the cuts")
def test_the_rules_are_those_of_a_brute_force(seed, family, score, request):
    if seed % 5 == 0:
        request.getfixturevalue("tiny_turns")
    check_against_the_brute_force(100 * list(SCORES).index(score) + seed, family, score)


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_real_values_and_weights_on_more_rows_than_a_vector_holds(family):
    rng = np.random.default_rng(1)
    X, _ = naive.random_table(rng, 1100, 3, most_values=25)
    y, weights = rng.lognormal(size=1100) - 1.6, rng.lognormal(size=1100)
    rules = naive.shortest_rules(naive.conditions(X), family, 2)
    flagged = np.array([[rows >> row & 1 for row in range(1100)] for rows in rules if rows])
    flagged = flagged[~flagged.all(axis=1)]
    share, total = flagged @ weights / weights.sum(), flagged @ (weights * y)
    mean, overall = total / (flagged @ weights), np.average(y, weights=weights)
    r2 = share / (1 - share) * (mean - overall) ** 2 / np.cov(y, aweights=weights, ddof=0)
    best = {"r2": r2[mean > overall], "mean": mean[share >= 0.1], "total": total}
    for score, options in SCORES.items():
        found = hof.find_rules(
            X, y, family, score=score, max_order=2, penalty=0, sample_weight=weights, **options
        )
        assert found.best.score == pytest.approx(best[score].max(), rel=1e-10)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("digits", [0, 2, 15])
def test_neither_an_offset_nor_a_unit_changes_the_rule(family, digits):
    rng = np.random.default_rng(digits)
    X = rng.integers(8, size=(80, 4))
    y = (rng.normal(size=80) + (X[:, 0] > 3)).round(digits)
    for score in ("r2", "mean"):
        options = {"score": score, "penalty": 0, **SCORES[score]}
        best = hof.find_rules(X, y, family, **options).best
        for changed in (y + 1e9, y - 1e9, y * 1e-30, y * 1e30):
            result = hof.find_rules(X, changed, family, **options)
            assert result.best.rule == best.rule
            assert "beats a constant" not in repr(result)
            assert score != "r2" or result.best.score == pytest.approx(best.score, rel=1e-6)


def test_one_huge_value_does_not_blur_the_others():
    rng = np.random.default_rng(0)
    X, y = rng.integers(9, size=(200, 3)), rng.normal(size=200) / 1000
    options = {"positive": "low", "score": "mean", "min_coverage": 0.1, "penalty": 0}
    best = hof.find_rules(X, y, **options).best
    y[best.evaluate(X).argmin()] = 1e7
    assert hof.find_rules(X, y, **options).best.score == pytest.approx(best.score)


@pytest.mark.slow
@pytest.mark.usefixtures("tiny_turns")
@pytest.mark.parametrize("positive", ["high", "low"])
@pytest.mark.parametrize("score", SCORES)
def test_a_search_that_is_cut_short_says_so_and_bounds_the_truth(monkeypatch, score, positive):
    rng = np.random.default_rng(0)
    X, y = naive.random_table(rng, 60, 4)[0], rng.normal(size=60)
    options = {"score": score, "positive": positive, "penalty": 0, "n_jobs": 1, **SCORES[score]}
    truth, were_exact = hof.find_rules(X, y, **options).best.score, []
    sign = -1 if positive == "low" and score != "r2" else 1
    for n_looks in (0, 60, 300, 10**9):
        looks = itertools.count(-n_looks)
        monkeypatch.setattr(scheduler.Scheduler, "_is_due", lambda _, c=looks: next(c) >= 0)
        result = hof.find_rules(X, y, **options)
        assert sign * result.best.score <= sign * truth <= sign * result.upper_bound
        assert result.exact == ("not proved" not in str(result.best))
        assert hof.SearchResult.from_dict(result.to_dict()) == result
        were_exact.append(result.exact)
    assert (were_exact[0], were_exact[-1]) == (False, True)


@pytest.mark.slow
def test_neither_threads_nor_processes_change_the_result(monkeypatch):
    monkeypatch.setattr(scheduler, "TURN_WORK", 200_000)
    X, y = diabetes()
    alone = hof.find_rules(X, y, top_k=2, n_jobs=1)
    assert hof.find_rules(X, y, top_k=2, n_jobs=2) == alone
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert hof.find_rules(X, y, top_k=2, executor=pool) == alone


X_SMALL = pd.DataFrame({"a": range(30)})
STEP = np.where(X_SMALL["a"] > 19, 5.5, 1.25)


@pytest.mark.parametrize(
    ("y", "options", "then"),
    [
        (range(30), {}, "y averages 22, else 7"),
        ([Decimal(n) / 2 for n in range(30)], {}, "y averages 11, else 3.5"),
        (
            pd.Series(range(30), dtype="Int64", name="n"),
            {"positive": "low"},
            "n averages 7, else 22",
        ),
        (STEP, {"score": "r2"}, "y averages 5.5, else 1.25"),
        (STEP > 2, {"score": "r2"}, "y averages 1, else 0"),
        (np.arange(30) // 10, {"positive": "high", "min_coverage": 0.5}, "y averages 1.5, else 0"),
        # These were classes before a quantity could be searched, and still are.
        (STEP, {}, "5.5, else 1.25"),
        (range(30), {"positive": 29}, "29, else not 29"),
        (np.where(STEP > 2, "high", "low"), {"positive": "low"}, "low, else high"),
    ],
)
def test_what_counts_as_a_quantity(y, options, then):
    assert str(hof.find_rules(X_SMALL, y, **options).best).endswith(f" then {then}")


def with_first(value):
    return [value, *np.arange(29) / 2]


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (with_first(np.nan), {}, "y is missing in 1 of 30 rows, first in row 0"),
        (with_first(None), {"score": "total"}, "y is missing"),
        (with_first(-np.inf), {}, "y is infinite in 1 of 30 rows, first in row 0"),
        (with_first(1e200), {}, r"beyond the limit of 1e\+100"),
        (with_first("dear"), {"score": "r2"}, "y holds the text 'dear'"),
        ([f"${n}" for n in range(30)], {}, "30 classes.*turn them into numbers"),
        (10**18 + np.arange(30), {}, "Subtract the least"),
        (range(30), {"positive": "lowest"}, "positive must be one of 'high', 'low'"),
        (pd.to_timedelta(range(30), "h"), {"score": "r2"}, "Choose a unit"),
        ([2.5] * 30, {"score": "r2"}, "y is 2.5 in every row"),
        (np.arange(30) // 10, {}, "3 classes.*amounts.*score='r2'"),
        (range(30), {"score": "f1"}, "y is a quantity.*score='r2'"),
        (range(30), {"score": "r2", "positive": 3}, "positive must be one of 'high', 'low'"),
        (range(30), {"score": "mean"}, "needs a min_coverage"),
        (range(30), {"min_recall": 0.5}, "min_recall is about classes"),
        (range(30), {"min_precision": 0.5}, "min_precision is about classes"),
        (range(30), {"min_specificity": 0}, "min_specificity is about classes"),
        (range(30), {"directions": {"a": "low"}}, "has a higher mean inside. That is proved"),
    ],
)
def test_what_makes_no_sense_is_refused(y, options, message):
    with pytest.raises(ValueError, match=message):
        hof.find_rules(X_SMALL, y, **options)


@pytest.mark.parametrize(
    "call",
    [
        lambda y: hof.frontier(X_SMALL, y),
        lambda y: hof.RuleClassifier(score="r2").fit(X_SMALL, y > 9),
        lambda y: hof.widgets.workbench(X_SMALL, y),
        lambda y: hof.widgets.workbench(X_SMALL, y, score="r2"),
        lambda y: hof.widgets.workbench(X_SMALL, y, hof.find_rules(X_SMALL, y).best),
        lambda y: hof.plots.lift(hof.find_rules(X_SMALL, y), X_SMALL, y),
    ],
)
def test_what_takes_only_classes_says_so(call):
    with pytest.raises(ValueError, match="quantity"):
        call(np.arange(30))
