"""`find_rules` and `frontier` are exact: against a brute force, and a separate program."""

import itertools
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
from folders import TESTS
from random_questions import FAMILIES, assert_is_allowed, flagged_by, knowledge_if, random_case

import hof_numba as hof
from hof_numba._search import scheduler
from hof_numba._search.cuts import scheduler as cut_scheduler

REFERENCE = pd.read_csv(TESTS / "reference/all_cuts.csv")
QUESTIONS = {
    "correct": {"score": "accuracy"},
    "balanced_accuracy": {},
    "f1": {"score": "f1"},
    "mcc": {"score": "mcc"},
    "specificity_at_recall_90": {"score": "specificity", "min_recall": 0.9},
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "row",
    REFERENCE.to_dict("records"),
    ids=lambda row: f"{row['dataset']}-{row['family']}-{row['max_order']}",
)
def test_the_answers_of_a_separate_program(row):
    X, y = hof.datasets.load(row["dataset"])
    options = {name: row[name] for name in ("family", "positive", "max_order")}
    for name, question in QUESTIONS.items():
        if pd.notna(row[name]):
            result = hof.find_rules(X, y, penalty=0, **options, **question)
            figure = result.correct if name == "correct" else result.best.score
            assert result.exact
            assert figure == pytest.approx(row[name], abs=6e-7), name
            assert (result.best.predict(X) == y).sum() == result.correct
    if pd.notna(row["frontier_points"]):
        assert len(hof.frontier(X, y, **options).features) == row["frontier_points"]


def profit(tp, fp, fn, tn):
    return 3 * tp - 2 * fp


@pytest.mark.slow
@pytest.mark.usefixtures("turns")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", [*range(30), *range(1000, 1040)])
@pytest.mark.filterwarnings("ignore:None of the cuts")
def test_the_rules_are_those_of_a_brute_force(seed, family):
    """From seed 1000 on, the user knows something."""
    rng, X, y, weights, options = random_case(seed)
    scores = {**naive.SCORES, profit: profit}
    score = list(scores)[rng.integers(len(scores))]
    if score is profit and "sample_weight" in options:
        options["sample_weight"] = weights  # it is not a share, so its scale matters
    names = "min_recall", "min_specificity", "min_precision", "min_coverage"
    constraints = {name: rng.choice([0.2, 0.5, 0.8]) for name in names if rng.random() < 0.2}
    penalty, distinct = rng.choice([0, 0.005, 0.05]), rng.choice(["rows", "columns"])
    options |= {"score": score, "penalty": penalty, "top_k": 3, **constraints}

    kept = weights > 0
    rows, labels, weights = X[kept], y[kept], weights[kept].tolist()
    knowledge, allowed_rules = knowledge_if(seed >= 1000, rng, rows, family, options["max_order"])
    distinct = "rows" if knowledge.get("require") else distinct
    options |= {**knowledge, "distinct": distinct}
    score, used = scores[score], set()

    def best_of_what_is_left():
        return naive.best_rule(allowed_rules(used), labels, left, score, penalty, **constraints)

    def list_goes_on():
        if len({label for label, weight in zip(labels, left, strict=True) if weight}) < 2:
            return False
        best, baseline = best_of_what_is_left(), naive.baseline(labels, left, score, **constraints)
        return best is not None and score(*best[1]) > baseline + 1e-11

    left = weights
    if best_of_what_is_left() is None:
        with pytest.raises(ValueError, match="That is proved"):
            hof.find_rules(X, y, family, **options)
        return
    result = hof.find_rules(X, y, family, **options)
    assert result.exact
    assert result.upper_bound == result.best.score
    assert hof.SearchResult.from_dict(result.to_dict()).features == result.features
    assert result.baseline == pytest.approx(naive.baseline(labels, left, score, **constraints))
    for rank, feature in enumerate(result.features):
        flagged, beats_a_constant = flagged_by(feature, rows), list_goes_on()
        assert (feature.order, naive.counts(flagged, labels, left)) == best_of_what_is_left()
        assert feature.score == pytest.approx(score(*naive.counts(flagged, labels, weights)))
        assert_is_allowed(feature, **knowledge)
        assert beats_a_constant or len(result.features) == rank + 1 == 1
        if distinct == "rows":
            left = [weight * (not flagged >> row & 1) for row, weight in enumerate(left)]
        else:
            used.update(feature.columns)
    assert len(result.features) == 3 or not beats_a_constant or not list_goes_on()


@pytest.mark.slow
@pytest.mark.usefixtures("turns")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", [*range(100, 115), *range(1100, 1120)])
@pytest.mark.filterwarnings("ignore:None of the cuts")
def test_the_frontier_is_that_of_a_brute_force(seed, family):
    rng, X, y, weights, options = random_case(seed)
    rows, labels, weights = X[weights > 0], y[weights > 0], weights[weights > 0].tolist()
    knowledge, allowed_rules = knowledge_if(seed >= 1000, rng, rows, family, options["max_order"])
    constraints = {"min_specificity": 0.6} if seed % 3 == 0 else {}
    curve = hof.frontier(X, y, family, **options, **knowledge, **constraints)
    for feature in curve.features:
        assert_is_allowed(feature, **knowledge)
    found = [
        (*naive.counts(flagged_by(feature, rows), labels, weights)[:2], feature.order)
        for feature in curve.features
    ]
    assert curve.exact
    assert found == naive.frontier(allowed_rules(), labels, weights, **constraints)
    total = sum(weight for weight, label in zip(weights, labels, strict=True) if label)
    assert curve.to_frame()["recall"].tolist() == pytest.approx([tp / total for tp, *_ in found])


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(3))
def test_many_values_and_more_rows_than_a_vector_holds(seed, family):
    rng = np.random.default_rng(seed)
    X, y = naive.random_table(rng, 1100, 2, most_values=40)
    X["code"] = pd.Categorical(rng.integers(20, size=len(y)))
    rules, ones = naive.shortest_rules(naive.conditions(X), family, 2), [1] * len(y)
    positives = naive.as_set(y)
    best = max(2 * (rows & positives).bit_count() - rows.bit_count() for rows in rules)
    rule = hof.find_rules(X, y, family, score="accuracy", penalty=0, max_order=2).best
    tp, fp, *_ = naive.counts(flagged_by(rule, X), y, ones)
    assert tp - fp == best


@pytest.mark.parametrize("family", FAMILIES)
def test_quantile_cuts_are_searched_exactly(family):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.permutation(60) for name in "abc"})
    y = (X["a"] + X["b"] + rng.integers(30, size=60) > 70).to_numpy()
    result = hof.find_rules(X, y, family, cuts=3, penalty=0)
    rules = naive.shortest_rules(naive.conditions(X // 15), family, 3)
    _, cells = naive.best_rule(rules, y, [1] * 60, naive.SCORES["balanced_accuracy"], 0)
    assert naive.counts(flagged_by(result.best, X), y, [1] * 60) == cells
    assert {condition.value for condition in result.best.conditions} <= {14, 29, 44}
    assert "3 quantile cuts" in repr(result)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_checklists_of_four_and_five(seed, monkeypatch):
    monkeypatch.setattr(scheduler, "TURN_WORK", 20_000)  # so that they pause and split
    rng = np.random.default_rng(seed)
    X, y = naive.random_table(rng, 70, 5, most_values=3)
    weights = rng.integers(1, 2 + seed, len(y))
    rules = naive.shortest_rules(naive.conditions(X), "at_least", 5)
    curve = hof.frontier(X, y, "at_least", max_order=5, sample_weight=weights)
    found = [(*naive.counts(flagged_by(f, X), y, weights)[:2], f.order) for f in curve.features]
    assert found == naive.frontier(rules, y, weights.tolist())
    assert any(f.order > 3 and 1 < f.at_least < f.order for f in curve.features)


@pytest.mark.slow
def test_a_long_checklist_is_found_though_it_cannot_be_proved(monkeypatch):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 30)))
    y = ((X[[3, 8, 15, 21, 29]] > 0).sum(axis=1) >= 3) ^ (X.index % 25 == 0)
    scheduler_class, turns = cut_scheduler.CutScheduler, itertools.count()
    monkeypatch.setattr(scheduler, "TURN_WORK", 1_000_000)
    monkeypatch.setattr(scheduler_class, "_is_due", lambda _: next(turns) > 1200)
    result = hof.find_rules(X, y, "at_least", max_order=5, score="accuracy")
    assert (result.best.columns, result.best.at_least) == ((3, 8, 15, 21, 29), 3)
    assert not result.exact
    assert 0.96 <= result.accuracy < result.upper_bound


def test_the_xor_of_two_real_numbers():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 4)), columns=list("abcd"))
    rule = hof.find_rules(X, (X["a"] > 0.1) ^ (X["b"] > -0.05), "xor").best
    assert (rule.accuracy, rule.columns) == (1, ("a", "b"))
    assert [condition.value for condition in rule.conditions] == pytest.approx(
        [0.1, -0.05], abs=0.01
    )


def test_a_planted_pair_of_genotypes():
    rng = np.random.default_rng(0)
    X = rng.binomial(2, 0.5, size=(1000, 40))
    y = (X[:, 7] == 1) ^ (X[:, 31] == 1) ^ (rng.random(1000) < 0.2)
    rule = hof.find_rules(X, y, "xor").best
    assert str(rule) == "if x7 = 1 XOR x31 = 1 then True, else False"


@pytest.mark.slow
@pytest.mark.usefixtures("tiny_turns")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(4))
def test_a_search_that_is_cut_short_says_so_and_bounds_the_truth(monkeypatch, family, seed):
    X, y = naive.random_table(np.random.default_rng(seed), 60, 4)
    options = {"score": "f1", "penalty": 0, "max_order": 2, "n_jobs": 1}
    truth, were_exact = hof.find_rules(X, y, family, **options).best.score, []

    def cut_short(n_looks, **changes):
        looks = itertools.count()
        monkeypatch.setattr(scheduler.Scheduler, "_is_due", lambda _: next(looks) >= n_looks)
        return hof.find_rules(X, y, family, **options | changes)

    for n_looks in (0, 20, 60, 140, 300, 10**9):
        result, penalised = cut_short(n_looks), cut_short(n_looks, penalty=0.1)
        assert penalised.exact or truth <= penalised.upper_bound
        assert result.best.score <= truth <= result.upper_bound
        assert result.best.exact == result.exact == ("not proved" not in str(result.best))
        assert not result.exact or result.best.score == truth
        were_exact.append(result.exact)
    assert (were_exact[0], were_exact[-1]) == (False, True)


def test_the_shortest_time_limit_still_gives_an_answer():
    X, y = hof.datasets.load("sonar")
    result = hof.find_rules(X, y, max_order=5, top_k=3, time_limit=1e-9)
    assert result.best == hof.SearchResult.from_dict(result.to_dict()).best
    assert result.best.score == hof.find_rules(X, y, max_order=1).best.score
    assert (result.exact, result.upper_bound) == (False, 1)
    curve = hof.frontier(X, y, time_limit=1e-9)
    for shown in (result, curve):
        assert "cut short" in repr(shown)
        assert "cut short" in shown._repr_html_()
    assert curve.to_frame()["rule"].str.contains("not proved").all()
    with pytest.raises(ValueError, match=r"Time ran out .* One may exist"):
        hof.find_rules(X, y, min_recall=0.9, min_precision=0.9, time_limit=1e-9)


@pytest.mark.slow
def test_neither_threads_nor_processes_change_the_result(monkeypatch):
    monkeypatch.setattr(scheduler, "TURN_WORK", 20_000)
    X, y = hof.datasets.load("heart")

    def answers(**options):
        return hof.find_rules(X, y, "xor", top_k=2, **options), hof.frontier(X, y, "or", **options)

    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        assert answers(n_jobs=1) == answers(n_jobs=2) == answers(executor=executor)
        assert executor._processes, "the workers were never used"


def test_progress_is_shown_when_asked_for(capsys):
    hof.find_rules(*hof.datasets.load("heart"), "or", progress=True)
    assert "best balanced accuracy so far" in capsys.readouterr().err


@pytest.mark.usefixtures("tiny_turns")
def test_ctrl_c_leaves_no_thread_behind(monkeypatch):
    X, y = hof.datasets.load("sonar")
    threads, looks = threading.active_count(), itertools.count()

    def interrupt_once_threads_run(_):
        if threading.active_count() > threads and next(looks) > 50:
            raise KeyboardInterrupt

    monkeypatch.setattr(scheduler.Scheduler, "_is_due", interrupt_once_threads_run)
    with pytest.raises(KeyboardInterrupt):
        hof.find_rules(X, y, "xor", max_order=6, n_jobs=2)
    assert threading.active_count() == threads
