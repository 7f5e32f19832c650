"""`penalty="auto"`, lists of families, and `chance_bound`."""

import itertools
import json
import math

import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
import simulations
from folders import TESTS
from scipy.stats import chi2_contingency, fisher_exact

import hof_numba as hof
from hof_numba._results.confusion import Confusion
from hof_numba._search.cuts.association import log_likelihood_gain, log_likelihood_gains, log_tail
from hof_numba._search.cuts.evidence import Evidence

FAMILIES = simulations.ALL_FAMILIES
HEART = hof.datasets.load("heart", named=True)


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_planted_rules_are_found_without_junk(family):
    cases = simulations.planted_for(family).values()
    found = [simulations.columns_found(case, seed) for case in cases for seed in range(8)]
    has_junk, is_right = np.mean(found, axis=0)
    assert has_junk <= 0.1
    assert is_right >= 0.85


@pytest.mark.slow
def test_a_flat_penalty_lets_junk_in():
    case = simulations.planted_for("and")["rare"]
    assert all(simulations.columns_found(case, seed, penalty=0.005)[0] for seed in range(3))


@pytest.mark.slow
def test_a_list_has_just_the_planted_segments():
    assert sum(map(simulations.lists_the_three_segments, range(7))) >= 6


@pytest.mark.slow
def test_evidence_costs_no_held_out_accuracy():
    names = "heart", "german", "hepatitis", "voting", "wbc1"
    leads = [simulations.held_out_lead(*hof.datasets.load(name), 1000, 0) for name in names]
    assert np.mean(leads, axis=0)[0] > -0.003


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("longest", [1, 2, 3])
def test_a_winner_is_the_brute_forces_best_of_its_length(seed, longest, monkeypatch, request):
    """Whichever lengths have evidence, and whichever families compete."""
    if seed % 2:
        request.getfixturevalue("tiny_turns")
    monkeypatch.setattr(Evidence, "supports", lambda _, rule: rule.order <= longest)
    monkeypatch.setattr(Evidence, "least_whole_gain", lambda *_: 0)
    rng = np.random.default_rng(seed)
    X, y = naive.random_table(rng, 40, 3)
    families = rng.permutation(FAMILIES)[: rng.integers(1, 4)].tolist()
    score, weights = rng.choice(["f1", "mcc", "accuracy"]), rng.integers(1, 4, len(y))
    best = hof.find_rules(X, y, families, score=score, sample_weight=weights).best

    def brute_force(family, order):
        rules = naive.shortest_rules(naive.conditions(X), family, order)
        _, cells = naive.best_rule(rules, y, weights.tolist(), naive.SCORES[score], 0)
        return naive.SCORES[score](*cells)

    order = best.order if best.score == 1 else longest
    assert best.order <= order
    assert best.score == pytest.approx(max(brute_force(family, order) for family in families))


@pytest.mark.parametrize("penalty", [0, 0.02])
def test_of_a_list_the_best_wins_and_among_equals_the_shortest_and_the_first(penalty):
    options = {"penalty": penalty, "max_order": 2}
    each = [hof.find_rules(*HEART, family, **options).best for family in FAMILIES]
    result = hof.find_rules(*HEART, FAMILIES, **options)
    assert result.best == max(each, key=lambda rule: round(rule.score - penalty * rule.order, 9))
    assert "every AND, OR, XOR or checklist of up to 2" in repr(result)


@pytest.mark.parametrize("family", [[], ["and", "nand"], None, [["and"]]])
def test_a_bad_list_is_refused(family):
    with pytest.raises(ValueError, match="family must be one of"):
        hof.find_rules(*HEART, family)


def test_a_frontier_has_one_family():
    with pytest.raises(ValueError, match="family must be one of"):
        hof.frontier(*HEART, ["and", "or"])


@pytest.mark.parametrize(("family", "ticks"), [("and", [3]), ("xor", [1, 3]), ("at_least", [2, 3])])
def test_a_small_truth_table_gives_its_function(family, ticks):
    X = np.array(list(itertools.product([0, 1], repeat=3)))
    best = hof.find_rules(X, np.isin(X.sum(axis=1), ticks), family).best
    assert (best.order, best.score) == (3, 1)


def test_a_constraint_does_not_leave_a_short_rule_of_no_use(monkeypatch):
    X, y = hof.datasets.load("german")
    options = {"positive": "bad", "score": "specificity", "min_recall": 0.9}
    monkeypatch.setattr(Evidence, "supports", lambda *_: False)
    kept, single = (hof.find_rules(X, y, "or", max_order=n, **options).best for n in (3, 1))
    assert kept.score > single.score + 0.15


def test_an_xor_of_noise_does_not_beat_a_weak_real_condition():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 6))
    y = rng.random(150) < np.where(X[:, 0] > 0, 0.65, 0.35)
    assert hof.find_rules(X, y, "xor", penalty=0).best.order == 3
    assert hof.find_rules(X, y, ["and", "xor"]).best.columns == (0,)


@pytest.mark.parametrize("seed", range(20))
def test_the_gain_and_the_tail_against_scipy(seed):
    cells = np.random.default_rng(seed).integers(1, [60, 20, 30, 200])
    table, counts = cells.reshape(2, 2), Confusion(*cells.tolist())
    g = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood_gain(counts) == pytest.approx(g / 2)
    assert log_likelihood_gains(*table[0], *table.sum(axis=0)) == pytest.approx(g / 2)
    exact = fisher_exact(table, "greater").pvalue
    assert exact * (1 - 1e-9) <= math.exp(log_tail(counts)) <= 2 * exact


def test_the_bound_is_above_the_exact_p_value_of_all_shuffles():
    X, rows = np.arange(12)[:, None] * [1, 5] % 12, range(12)
    bounds = [
        hof.find_rules(X, np.isin(rows, some), max_order=1).chance_bound
        for some in itertools.combinations(rows, 3)
    ]
    assert min(bounds) < 1
    assert all(np.mean(np.less_equal(bounds, bound)) <= bound for bound in set(bounds))


def noise_table(n_rows=150):
    rng = np.random.default_rng(1)
    return rng.normal(size=(n_rows, 5)), rng.random(n_rows) < 0.4


@pytest.mark.parametrize("penalty", ["auto", 0.005])
def test_a_result_says_whether_it_could_be_luck(penalty):
    junk, real = (hof.find_rules(*rows, penalty=penalty) for rows in (noise_table(), HEART))
    assert junk.chance_bound > 0.05 > 1e-6 > real.chance_bound > 0
    assert repr(junk).startswith("Luck alone could give such a rule")
    assert "hof_numba.assess" in junk._repr_html_()
    assert "Luck is an unlikely cause: p < 0.001" in repr(real)
    assert ("data supports" in repr(real)) == (penalty == "auto")


def test_a_later_rule_that_could_be_luck_is_left_out_or_marked():
    assert len(hof.find_rules(*noise_table(), top_k=4).features) == 1
    assert "The list ends because" in repr(hof.find_rules(*noise_table(), top_k=4))
    assert "That could be luck." in repr(hof.find_rules(*noise_table(), top_k=2, penalty=0))


def test_a_search_of_bits_has_no_bound():
    assert hof.search([[0, 0], [0, 1], [1, 1]], [0, 1, 1], "or").chance_bound is None


def test_whole_weights_are_as_much_evidence_as_their_copies():
    (X, y), weights = noise_table(60), np.arange(60) % 4
    weighted = hof.find_rules(X, y, sample_weight=weights)
    copied = hof.find_rules(X.repeat(weights, axis=0), y.repeat(weights))
    assert weighted.best.rule == copied.best.rule
    assert weighted.chance_bound == pytest.approx(copied.chance_bound)


def test_other_weights_and_repeated_rows_add_no_evidence():
    X, y = HEART
    plain, rows = hof.find_rules(X, y, "or"), np.arange(len(y)).repeat(7)
    for same in (
        hof.find_rules(X, y, "or", sample_weight=np.where(y == "present", 900.5, 0.1)),
        hof.find_rules(X, y, "or", sample_weight=np.full(len(y), 900), survey_weights=True),
        hof.find_rules(X.iloc[rows], y.iloc[rows], "or", groups=rows),
    ):
        assert same.best.rule == plain.best.rule
        assert same.chance_bound == pytest.approx(plain.chance_bound, rel=1e-6, abs=0)


def test_an_effect_inside_a_few_large_groups_keeps_its_conditions():
    X, y = simulations.planted_for("and")["several"].draw(np.random.default_rng(0))
    assert hof.find_rules(X, y, groups=np.arange(len(y)) % 5).best.columns == (0, 1)


def test_version_4_keeps_the_bound_and_the_options():
    result = hof.find_rules(*HEART, ["and", "or"], top_k=3)
    stored = json.loads((TESTS / "stored/version_4.json").read_text())
    for data in (stored, json.loads(json.dumps(result.to_dict()))):
        opened = hof.SearchResult.from_dict(data)
        assert (data["version"], opened, repr(opened)) == (4, result, repr(result))
        assert "Each later rule was sought as an OR on the rows" in repr(opened)
        assert opened.chance_bound == pytest.approx(result.chance_bound, abs=0)
    stored["features"][0]["conditions"][0]["value"] = 3
    edited = hof.SearchResult.from_dict(stored)
    assert edited.chance_bound is None
    assert hof.SearchResult.from_dict(edited.to_dict()).best.rule == edited.best.rule


def test_the_estimator_takes_a_list():
    X = pd.DataFrame(list(itertools.product([0, 1], repeat=2)) * 9, columns=["a", "b"])
    assert hof.RuleClassifier(["and", "xor"]).fit(X, X["a"] != X["b"]).rule_.family == "xor"
