"""What to believe of a rule for a quantity, above all where the values are skewed."""

import itertools

import numpy as np
import pandas as pd
import pytest
import simulations
from matplotlib import pyplot
from simulations import COSTS, NOISY_COSTS
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import RepeatedKFold, cross_val_predict

import hof_numba as hof
from hof_numba._evaluation import new_rows
from hof_numba._results.confusion import Confusion
from hof_numba._search.cuts import association

pytestmark = pytest.mark.slow


def test_the_gain_is_that_of_a_logistic_regression():
    rng = np.random.default_rng(0)
    heights, sizes = rng.normal(size=200), rng.integers(1, 4, 200) * 1.0
    flagged = heights + rng.normal(size=200) > 1.5
    model = LogisticRegression(C=1e12, tol=1e-9).fit(heights[:, None], flagged, sizes)
    chances = [
        np.full(200, np.average(flagged, weights=sizes)),
        model.predict_proba(heights[:, None]),
    ]
    before, after = (log_loss(flagged, p, sample_weight=sizes, normalize=False) for p in chances)
    gain = association._gain_in_ranks
    assert gain(flagged, heights, sizes) == pytest.approx(before - after, abs=1e-3)
    assert gain(~flagged, heights, sizes) == 0
    of_classes = association.log_likelihood_gain(Confusion.of(flagged, heights > 0, sizes))
    assert gain(flagged, np.sign(heights), sizes) == pytest.approx(of_classes, abs=1e-3)


@pytest.mark.parametrize(
    "heights", [np.arange(12.0), np.arange(12) // 9 * 1.0, 3.0 ** np.arange(12)]
)
@pytest.mark.parametrize("n_flagged", [1, 3, 6])
def test_the_tail_bounds_the_share_of_all_shuffles(heights, n_flagged):
    subsets = [np.isin(range(12), rows) for rows in itertools.combinations(range(12), n_flagged)]
    sums = np.array(subsets) @ heights
    for flagged, total in zip(subsets, sums, strict=True):
        bound = np.exp(association._log_tail_of_ranks(flagged, heights, np.ones(12)))
        assert bound >= (sums >= total).mean() - 1e-12


@pytest.mark.parametrize("title", [t for t in COSTS if t != "Skewed: an AND"])
def test_a_planted_segment_is_found_without_junk(title):
    found = [simulations.columns_found(COSTS[title], seed)[1] for seed in range(14)]
    assert np.mean(found) >= 0.85


def test_where_skew_hides_the_segment_the_result_says_so_and_believes_no_junk():
    assert not np.any([simulations.misleads_on_skewed_costs(seed) for seed in range(10)])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "options", [{}, {"score": "mean", "min_coverage": 0.02}, {"score": "total"}]
)
def test_one_huge_value_buys_no_condition_and_no_belief(seed, options):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(300, 5)), rng.lognormal(size=300) - 2
    y[X[:, 0].argmax() if seed % 2 else 0] = 1e9
    result = hof.find_rules(X, y, top_k=3, **options)
    assert [feature.order for feature in result.features] == [1]
    assert "Luck alone could give such a rule" in repr(result)


def test_a_segment_that_extreme_values_hide_is_found_by_following_the_advice():
    X, y = COSTS["An AND"].draw(np.random.default_rng(0))
    y[0] = 100
    hidden, squares = hof.find_rules(X, y), np.sort((y - y.mean()) ** 2)
    assert hidden.best.order == 1
    warning = f"three rows hold {squares[-3:].sum() / squares.sum():.0%} of the variance"
    shown = repr(hof.SearchResult.from_dict(hidden.to_dict()))
    assert shown.index(f"{warning}; in one, y is 100.") < shown.index("Best AND")
    assert warning in str(hof.assess(X, y, max_order=1, n_resamples=0, n_permutations=0))
    result = hof.find_rules(X, y.clip(*np.quantile(y, [0.01, 0.99])))
    assert (result.best.columns, result.chance_bound < 0.001) == ((0, 1), True)
    assert "three rows" not in repr(result)
    lowest = hof.find_rules(X, y, positive="low", score="mean", min_coverage=0.1, max_order=1)
    assert "three rows" not in repr(lowest)


@pytest.mark.parametrize("weight", [10**3, 10**6, 10**12])
@pytest.mark.parametrize("row", [0, 1, 2])
def test_one_heavy_row_takes_no_evidence_from_the_others(weight, row):
    X, y = COSTS["One condition"].draw(np.random.default_rng(0))
    weights = np.where(np.arange(len(y)) == row, weight, 1)
    assert hof.find_rules(X, y, max_order=1, sample_weight=weights).chance_bound < 1e-9


def test_a_small_truth_table_gives_its_function_but_a_lone_value_does_not():
    X = np.array(list(itertools.product([0, 1], repeat=3)))
    assert hof.find_rules(X, 2.5 * X.all(axis=1), score="r2").best.order == 3
    X = np.random.default_rng(0).normal(size=(200, 5))
    assert hof.find_rules(X, np.eye(200)[0], score="r2").best.order == 1


@pytest.mark.parametrize("title", NOISY_COSTS)
def test_noise_is_not_believed(title):
    options = {"n_permutations": 19, "n_repeats": 1, "max_order": 2}
    claims = [simulations.claims_on_noisy_costs(title, seed, **options) for seed in range(8)]
    p, bound, order, claims_a_gain = np.transpose(claims)
    assert (p <= 0.05).sum() <= 2
    assert np.median(p) > 0.2
    assert (bound <= 0.05).sum() + (order > 1).sum() + claims_a_gain.sum() <= 1


def test_the_held_out_score_is_that_of_the_regressors_predictions():
    X, y = COSTS["An AND"].draw(np.random.default_rng(0), 150)
    found = hof.assess(X, y, n_repeats=1, max_order=2, n_resamples=10)
    folds = RepeatedKFold(n_splits=5, n_repeats=1, random_state=0)
    predicted = cross_val_predict(hof.RuleRegressor(max_order=2), X, y, cv=folds)
    expected = 1 - ((y - predicted) ** 2).mean() / y.var()
    assert found.held_out.at["score", "value"] == pytest.approx(expected)
    assert found.held_out.index.tolist() == [
        "coverage",
        "mean",
        "mean_outside",
        "difference",
        "score",
    ]
    assert set(found.stability.index[:2]) == set(found.rivals.index) == {0, 1}
    assert "It should flag" in str(found)
    scores, _ = hof.plots.assessment(found).child_axes
    assert "p < 0.001" in [text.get_text() for text in scores.texts]
    pyplot.close("all")


@pytest.mark.parametrize(
    "options", [{}, {"score": "mean", "min_coverage": 0.3}, {"score": "total"}]
)
def test_low_values_are_assessed_as_the_high_ones_of_the_opposite(options):
    X, y = COSTS["One condition"]._replace(sigma=1.5).draw(np.random.default_rng(0), 60)
    options = {"n_permutations": 19, "n_resamples": 3, "top_k": 2, "max_order": 1, **options}
    high, low = hof.assess(X, y - 4, **options), hof.assess(X, 4 - y, positive="low", **options)
    assert (low.result.rule, low.p_value) == (high.result.rule, high.p_value)
    assert ("no clear gain" in str(low)) == ("no clear gain" in str(high))
    assert low.held_out.loc["mean", ["value", "high", "low"]].tolist() == pytest.approx(
        (-high.held_out.loc["mean"]).tolist()
    )


def test_the_held_out_intervals_hold():
    case = COSTS["An AND"]._replace(n_rows=150, options=(("max_order", 2),))
    holds = [simulations.cost_intervals_hold(case, seed) for seed in range(14)]
    assert np.mean(holds, axis=0).min() >= 0.85


def test_a_leak_is_pointed_out():
    X, y = COSTS["One condition"].draw(np.random.default_rng(0), 200)
    bands = pd.qcut(y, 20, labels=False).astype(str)
    table = pd.DataFrame({"x": X[:, 0], "tax": -np.sqrt(y), "band": bands})
    found = hof.assess(table, y, max_order=1, n_repeats=1, n_resamples=0)
    assert "Each of columns 'tax' and 'band' predicts all but perfectly" in str(found)


def test_a_held_out_total_is_for_all_the_rows_though_a_fold_is_missing(monkeypatch):
    X, y = np.arange(100)[:, None] % 2, np.tile([-1.5, 2.5], 50)
    options = {"score": "total", "n_repeats": 1, **simulations.ONLY_FOLDS}
    looks, search = itertools.count(), new_rows.search_again
    monkeypatch.setattr(
        new_rows, "search_again", lambda *given: search(*given) if next(looks) else (None, False)
    )
    found = hof.assess(X, y, **options)
    assert not found.exact
    assert found.held_out.at["score", "value"] == pytest.approx(
        100 * 2.5 * found.held_out.at["coverage", "value"]
    )
