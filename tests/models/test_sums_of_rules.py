import numpy as np
import pandas as pd
import pytest
import simulations
from random_tables import noise
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer as SignOf
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler

import hof_numba as hof


@pytest.mark.slow
def test_a_noisy_parity_of_four_among_thirty_is_learnt_to_the_ceiling():
    X, _ = noise(4000, 30)
    parity = X[:, [3, 11, 17, 28]].sum(axis=1) % 2 == 1
    y = parity ^ (np.random.default_rng(1).random(4000) < 0.1)
    model = hof.HighOrderClassifier().fit(X[:2000], y[:2000])
    assert model.rules_.loc[1, "rule"] == "x3 XOR x11 XOR x17 XOR x28"
    assert model.score(X[2000:], y[2000:]) >= (parity == y)[2000:].mean() - 0.01
    assert model.predict_proba(X[2000:])[parity[2000:], 1].mean() == pytest.approx(0.9, abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("spread", [0, 0.3])
@pytest.mark.parametrize("seed", range(4))
def test_the_regressor_recovers_a_planted_sum_of_rules(seed, spread):
    X = noise(1500, 15, seed)[0]
    y = 1 + 3 * X[:, :3].all(axis=1) - 2 * (X[:, 4] ^ X[:, 5] ^ X[:, 6]) + 1.5 * (X[:, 7] | X[:, 8])
    y += spread * np.random.default_rng(seed).normal(size=1500)
    weights = hof.HighOrderRegressor().fit(X, y).rules_.set_index("rule")["weight"]
    planted = {"x0 AND x1 AND x2": 3, "x4 XOR x5 XOR x6": -2, "x7 OR x8": 1.5}
    assert weights[weights.abs() > 0.3].to_dict() == pytest.approx(planted, abs=0.1)
    assert spread or len(weights) == 3


def test_the_regressor_runs_on_abalone():
    X_train, X_test, y_train, y_test = train_test_split(
        *hof.datasets.load("abalone"), random_state=0
    )
    assert hof.HighOrderRegressor().fit(X_train, y_train).score(X_test, y_test) > 0.4


def test_the_table_of_rules_is_the_whole_model():
    X, y = hof.datasets.load("heart")
    model = hof.HighOrderClassifier(n_rules=6).fit(X, y)
    bits = model.binarizer_.transform(X)

    def is_true(rule, family):
        terms = rule.split(f" {family.upper()} ")
        values = [~bits[t[4:].strip("()")] if t.startswith("NOT ") else bits[t] for t in terms]
        count = np.sum(values, axis=0)
        return {"or": count > 0, "xor": count % 2 == 1}.get(family, count == len(terms))

    rules = model.rules_.itertuples()
    by_hand = model.intercept_ + sum(r.weight * is_true(r.rule, r.family) for r in rules)
    assert len(model.rules_) == 6
    np.testing.assert_allclose(model.decision_function(X[X.columns[::-1]]), by_hand)


@pytest.mark.slow
@pytest.mark.parametrize("negations", [False, True])
@pytest.mark.parametrize("family", ["and", "or", "xor"])
def test_only_what_is_allowed_is_used(family, negations):
    model = hof.HighOrderClassifier([family], n_rules=8, max_order=3, negations=negations)
    rules = model.fit(*hof.datasets.load("tic_tac_toe")).rules_
    assert family in set(rules["family"]) <= {"first", family}
    assert rules["order"].max() <= 3
    assert negations or not rules["rule"].str.contains("NOT").any()


@pytest.mark.slow
def test_several_classes_on_ordered_columns():
    X_train, X_test, y_train, y_test = train_test_split(*hof.datasets.load("car"), random_state=0)
    model = hof.HighOrderClassifier().fit(X_train, y_train)
    assert model.score(X_test, y_test) > 0.9
    assert "weight for vgood" in model.rules_


@pytest.mark.slow
def test_a_weight_is_that_many_copies_and_fractions_are_ratios():
    X, y = hof.datasets.load("heart")
    copies, model = np.arange(len(y)) % 3, hof.HighOrderClassifier(n_rules=8)
    rows = X.index.repeat(copies)
    pd.testing.assert_frame_equal(
        model.fit(X, y, copies).rules_, model.fit(X.loc[rows], y[rows]).rules_
    )
    pd.testing.assert_frame_equal(
        model.fit(X, y, np.full(len(y), 1 / 512)).rules_, model.fit(X, y).rules_
    )


def test_a_table_that_tells_nothing_gives_the_base_rate():
    X = np.ones((8, 2))
    assert hof.HighOrderClassifier().fit(X, [0] * 6 + [1] * 2).predict_proba(X)[0] == pytest.approx(
        [0.75, 0.25]
    )
    assert hof.HighOrderRegressor().fit(noise(8, 3)[0], [2.5] * 8).rules_.empty


def test_rules_from_searches_cut_short_are_marked():
    X, y = noise(300, 200)
    model = hof.HighOrderClassifier(time_limit=1e-6).fit(X, X[:, 0] & y)
    assert not model.rules_["exact"].all()


def test_other_binarizers_in_a_grid_search():
    X, y = hof.datasets.load("pima")
    grid = {"binarizer": [hof.Binarizer("median"), KBinsDiscretizer(2, strategy="uniform")]}
    search = GridSearchCV(hof.HighOrderClassifier(n_rules=3), grid, cv=2, error_score="raise")
    assert search.fit(X, y).best_score_ > 0.68


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"families": ["nand"]}, "'nand'"),
        ({"families": []}, "families"),
        ({"n_rules": 0}, "n_rules"),
        ({"max_order": 0}, "max_order"),
    ],
)
def test_bad_parameters_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        hof.HighOrderClassifier(**options).fit(*noise(20, 3))


@pytest.mark.parametrize("n_noise_columns", [0, 5])
@pytest.mark.parametrize(("n_positive", "n_rows"), [(20, 100), (30, 1000), (5, 1000)])
def test_a_column_that_equals_a_rare_label_finds_every_case(n_positive, n_rows, n_noise_columns):
    y = np.arange(n_rows) < n_positive
    X = np.column_stack([y, noise(n_rows, n_noise_columns)[0]])
    model = hof.HighOrderClassifier().fit(X, y)
    assert model.predict(X).tolist() == y.tolist()
    assert model.rules_["rule"].tolist() == ["x0"]


@pytest.mark.slow
@pytest.mark.parametrize("terms", [["01", "23"], ["012", "34"], ["0123"], ["01", "23", "45"]])
@pytest.mark.parametrize("seed", range(3))
def test_an_or_of_ands_without_noise_is_learnt_exactly(seed, terms):
    X, _ = noise(1300, 8, seed)
    y = np.any([X[:, list(map(int, term))].all(axis=1) for term in terms], axis=0)
    assert hof.HighOrderClassifier().fit(X[:300], y[:300]).score(X, y) == 1


def test_noise_keeps_the_strong_ridge():
    X, y = noise(300, 12)
    assert abs(hof.HighOrderClassifier().fit(X, y).decision_function(X)).max() < 2


@pytest.mark.parametrize("kind", [hof.HighOrderClassifier, hof.HighOrderRegressor])
def test_predict_needs_only_the_columns_of_the_rules(kind):
    X, y = hof.datasets.load("heart")
    model = kind(n_rules=2).fit(X, y == "present")
    used = [name for name in X if model.rules_["rule"].str.contains(name).any()]
    assert "age" not in used
    assert (model.predict(X[used]) == model.predict(X)).all()
    assert (model.predict(X.assign(age="unknown")) == model.predict(X)).all()
    with pytest.raises(ValueError, match=f"lacks the column '{used[0]}'"):
        model.predict(X[used[1:]])


def test_a_grid_reaches_into_the_default_binarizer():
    X, y = hof.datasets.load("heart")
    model = hof.HighOrderClassifier(n_rules=2)
    search = GridSearchCV(model, {"binarizer__cuts": [2]}, cv=2, error_score="raise").fit(X, y)
    assert (search.best_estimator_.binarizer_.cuts, model.binarizer) == (2, None)


def test_a_binarizer_that_takes_no_weights_is_sent_none():
    X, y = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60) % 2
    X[:, 0] = y - 0.5
    weights = np.arange(60) % 3
    for binarizer in (SignOf(), make_pipeline(StandardScaler(), SignOf())):
        assert hof.HighOrderClassifier(binarizer=binarizer).fit(X, y, weights).score(X, y) == 1
        options = {"binarizer": binarizer, "sample_weight": weights, "min_order": 1}
        assert hof.cross_validate(X, y, n_repeats=1, **options)["test_accuracy"].max() == 1
        assert hof.permutation_test(X, y, "or", n_permutations=9, **options).p_value == 0.1


@pytest.mark.slow
def test_on_noise_a_sum_has_next_to_no_rules():
    sizes = np.array([simulations.rules_in_sums_on_noise(seed) for seed in range(6)])
    assert sizes.mean() <= 0.5


def test_class_weights_add_no_evidence_and_a_pipeline_still_gets_a_column():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 4)), rng.random(200) < 0.1
    assert hof.HighOrderClassifier(class_weight={True: 50}, n_rules=4).fit(X, y).rules_.empty
    assert hof.HighOrderFeatures(n_rules=4).fit_transform(X, y).shape == (200, 1)
