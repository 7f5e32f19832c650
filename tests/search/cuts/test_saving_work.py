"""What spares a search over cuts some work must not change its answer."""

import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
from random_questions import FAMILIES

import hof_numba as hof
from hof_numba._evaluation.assessing import question_of
from hof_numba._runtime.clock import Deadline
from hof_numba._search.cuts.lucky_rules import LuckyRules
from hof_numba._search.cuts.upper_bound import lowered_bound


def weak_signal(seed):
    """An AND of three that is about as strong as the test of evidence asks."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(12, size=(rng.integers(80, 400), 4)))
    is_inside = (X[0] > 3) & (X[1] > 3) & (X[2] < 8)
    return rng, X, rng.random(len(X)) < 0.25 + rng.uniform(0.1, 0.6) * is_inside


@pytest.mark.slow
def test_to_skip_the_lucky_rules_changes_no_winner(monkeypatch):
    def winners():
        for seed in range(150):
            rng, X, y = weak_signal(seed)
            families = rng.permutation(FAMILIES)[: rng.integers(1, 3)].tolist()
            options = {
                "score": rng.choice(["balanced_accuracy", "accuracy", "f1", "mcc", "precision"]),
                "sample_weight": rng.integers(1, 3, len(y)) if seed % 5 == 0 else None,
                "max_order": 3 + (seed % 7 == 0),
                "min_coverage": 0.1 * (seed % 2),
            }
            best = hof.find_rules(X, y, families, **options).best
            yield best.order, round(best.score, 12)

    could_equal, answers = LuckyRules.could_equal, []

    def recorded(lucky, winner):
        answers.append((bool(lucky.best_cases(9)), could_equal(lucky, winner)))
        return answers[-1][1]

    monkeypatch.setattr(LuckyRules, "could_equal", recorded)
    with_skipping = list(winners())
    assert set(answers) == {(False, False), (True, False), (True, True)}
    monkeypatch.setattr(LuckyRules, "of", lambda *_: None)
    assert with_skipping == list(winners())


@pytest.mark.slow
@pytest.mark.parametrize("families", [["and", "or", "at_least"], ["or", "at_least", "and"]])
@pytest.mark.parametrize("seed", range(6))
def test_families_that_share_their_work_give_the_first_of_the_best(seed, families):
    _, X, y = weak_signal(seed)
    y = y if seed % 2 else ~y
    each = [hof.find_rules(X, y, family, penalty=0).best for family in families]
    first = max(each, key=lambda best: (round(best.score, 12), -best.order))
    best = hof.find_rules(X, y, families, penalty=0).best
    assert (best.family, best.order, best.score) == (first.family, first.order, first.score)


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("largest_weight", [1, 2**20])
def test_a_table_that_is_weighed_in_stretches(family, largest_weight):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(10, size=(40_000, 3)))
    y = (rng.random(len(X)) < 0.45 + 0.01 * X[0] * (X[1] > 2)).to_numpy()
    weights = rng.integers(largest_weight, size=len(y)) + 1
    signed = np.where(y, weights, -weights)
    # The cells of the table are few, so the brute force can take them for its rows.
    cells = pd.Series(signed).groupby([X[0], X[1], X[2]]).sum()
    rules = naive.shortest_rules(naive.conditions(cells.index.to_frame(index=False)), family, 3)
    flags = [list(rows.to_bytes(len(cells) // 8, "little")) for rows in rules]
    nets = np.unpackbits(np.uint8(flags), axis=1, bitorder="little") @ cells.to_numpy()
    result = hof.find_rules(X, y, family, score="accuracy", penalty=0, sample_weight=weights)
    assert result.correct == weights[~y].sum() + nets.max()


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("score", ["balanced_accuracy", "r2"])
def test_given_time_the_bound_closes_in_on_the_truth(family, score):
    _, X, y = weak_signal(0)
    y = y + X[3] / 10 if score == "r2" else y
    truth = hof.find_rules(X, y, family, score=score, penalty=0).best.score
    question, _ = question_of(X, y, family=family, score=score, penalty=0)
    objective = question.objective(question.table.weights)
    for reached in (truth, truth - 0.2):
        assert truth <= lowered_bound(question, objective, reached, 1, Deadline()) < truth + 0.06
    assert lowered_bound(question, objective, truth, 1, Deadline.after(0)) == 1
