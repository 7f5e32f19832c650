"""On a tall table, halving goes on in a copy of the undecided rows."""

import naive_cuts as naive
import numpy as np
import pytest
from random_questions import FAMILIES, flagged_by

import hof_numba as hof
from hof_numba._search.cuts.strategy import SpanBranching

pytestmark = pytest.mark.slow

N_COPIES = 300
QUESTIONS = [
    {"score": "mcc"},
    {"score": "precision", "min_coverage": 0.3},
    {"score": "r2"},
    {"score": "mean", "min_coverage": 0.2},
]


@pytest.fixture
def was_compacted(monkeypatch):
    made, make = [], SpanBranching._compaction
    monkeypatch.setattr(SpanBranching, "_compaction", lambda *a: made.append(make(*a)) or made[-1])
    return lambda: any(copy and copy.ends.any() for copy in made)


def short_table(seed):
    """It comes with the numbers of its rows that make a tall one, in runs or scattered."""
    rng = np.random.default_rng(seed)
    X, y = naive.random_table(rng, 70, 2)
    X["number"] = np.where(rng.random(len(y)) < 0.1, np.nan, rng.integers(40, size=len(y)))
    weights = rng.integers(1, [2, 4, 10**6][seed % 3], len(y))
    rows = np.arange(len(y)).repeat(N_COPIES)
    return X, y, weights, rows if seed % 4 == 3 else rng.permutation(rows)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_frontier_is_that_of_a_brute_force(family, was_compacted):
    for seed in range(4):
        X, y, weights, rows = short_table(seed)
        rules = naive.shortest_rules(naive.conditions(X), family, 3)
        tall = X.iloc[rows].reset_index(drop=True)
        curve = hof.frontier(tall, y[rows], family, sample_weight=weights[rows])
        found = [(*naive.counts(flagged_by(f, X), y, weights)[:2], f.order) for f in curve.features]
        assert found == naive.frontier(rules, y, weights.tolist())
    assert was_compacted()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question["score"])
def test_copies_of_rows_score_as_their_weights_do(family, question, was_compacted):
    for seed in range(6):
        X, y, weights, rows = short_table(seed)
        if question["score"] in ("r2", "mean"):
            y = y + np.random.default_rng(seed).integers(50, size=len(y))
        tall, options = X.iloc[rows].reset_index(drop=True), question | {"penalty": 0}
        short = hof.find_rules(X, y, family, sample_weight=weights, **options)
        found = hof.find_rules(tall, y[rows], family, sample_weight=weights[rows], **options)
        assert found.best.score == pytest.approx(short.best.score, abs=1e-9)
        assert found.best.order == short.best.order
    assert was_compacted()


@pytest.mark.parametrize("family", FAMILIES)
def test_a_turn_may_end_inside_a_copy(family, was_compacted, monkeypatch):
    X, y, _, rows = short_table(0)
    expected = [feature.score for feature in hof.frontier(X, y, family, max_order=2).features]
    monkeypatch.setattr("hof_numba._search.scheduler.TURN_WORK", 6000)
    curve = hof.frontier(X.iloc[rows].reset_index(drop=True), y[rows], family, max_order=2)
    assert [feature.score for feature in curve.features] == pytest.approx(expected)
    assert was_compacted()
