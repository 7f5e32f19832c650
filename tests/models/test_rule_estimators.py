"""`RuleClassifier`, `HighOrderFeatures`, and the models' rules as features."""

from concurrent.futures import ThreadPoolExecutor

import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
from databases import selected_by_sqlite
from sklearn.base import clone
from sklearn.metrics import recall_score
from sklearn.model_selection import GridSearchCV, permutation_test_score
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.utils.class_weight import compute_sample_weight

import hof_numba as hof


@pytest.fixture(scope="module")
def heart():
    return hof.datasets.load("heart")


@pytest.mark.parametrize("positive", ["present", "absent"])
def test_the_classifier_is_find_rules(heart, positive):
    X, y = heart
    options = {"positive": positive, "score": "f1", "min_precision": 0.8}
    model = hof.RuleClassifier("or", **options).fit(X, y)
    assert model.result_ == hof.find_rules(X, y, "or", **options)
    own = X[list(set(model.rule_.columns))]
    assert (model.predict(own) == model.rule_.predict(X)).all()
    assert model.score(X, y) == model.rule_.accuracy
    flagged = model.rule_.evaluate(X)
    shares = model.predict_proba(X)[:, list(model.classes_).index(positive)]
    assert shares == pytest.approx((y == positive).groupby(flagged).transform("mean"))


@pytest.mark.slow
def test_grid_search_and_a_permutation_test(heart):
    grid = {"score": ["recall", "f1"], "family": ["and", "or"]}
    with ThreadPoolExecutor(1) as executor:
        model = hof.RuleClassifier(max_order=2, executor=executor)
        search = GridSearchCV(model, grid, scoring="roc_auc", cv=3, error_score="raise").fit(*heart)
        assert clone(model).executor is executor
    assert search.best_estimator_.get_params()["score"] == "f1"
    assert "score='f1'" in repr(search.best_estimator_)
    *_, p_value = permutation_test_score(hof.RuleClassifier(max_order=1), *heart, n_permutations=9)
    assert p_value == 0.1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("missing", ["indicator", "impute"])
def test_a_models_features_are_its_rules_on_raw_rows(seed, missing):
    X, _ = naive.random_table(np.random.default_rng(seed), 300, 5)
    codes = [pd.factorize(X[name], sort=True)[0] for name in X]
    y = pd.Series((codes[0] > 0) ^ (codes[1] < 1) | (codes[2] == 1) & (codes[3] > 0), name="y")
    binarizer = hof.Binarizer(cuts=3, missing=missing)
    model = hof.HighOrderClassifier(binarizer=binarizer, n_rules=5).fit(X, y)
    values = np.column_stack(
        [rule.evaluate(X[list(set(rule.columns))]) for rule in model.features_]
    )
    weights = model.rules_["weight"].to_numpy()
    assert model.intercept_ + values @ weights == pytest.approx(model.decision_function(X))
    for rule, weight, column in zip(model.features_, weights, values.T, strict=True):
        assert not any(rule.negated)
        assert rule.inverted == (weight < 0)
        assert rule.accuracy == (rule.predict(X) == y).mean()
        assert selected_by_sqlite(X, rule.to_sql()) == column.tolist()
    transformed = hof.HighOrderFeatures(binarizer=binarizer, n_rules=5).fit_transform(X, y)
    assert (transformed.to_numpy() == values).all()
    assert list(transformed) == model.rules_["rule"].tolist()


def test_features_for_a_quantity_and_for_three_classes():
    X = pd.DataFrame({"x": np.arange(90.0)})
    price = pd.Series(np.where(X["x"] > 44, 1.5, 9), name="price")
    for model in (hof.HighOrderRegressor(), hof.HighOrderFeatures()):
        (rule,) = model.fit(X, price).features_
        assert str(rule) == "if x > 44.5 then price = lower, else higher"
    features = hof.HighOrderClassifier().fit(X, np.repeat(list("abc"), 30)).features_
    assert "if x > 59.5 then c, else not c" in map(str, features)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_another_librarys_bits_give_no_features():
    X = np.arange(40.0)[:, None]
    bins = KBinsDiscretizer(2, encode="onehot-dense", strategy="uniform")
    model = hof.HighOrderClassifier(binarizer=bins).fit(X, X[:, 0] > 19)
    with pytest.raises(AttributeError, match="a condition on one raw column"):
        _ = model.features_


@pytest.mark.slow
@pytest.mark.parametrize("class_weight", ["balanced", {False: 1, True: 9}])
def test_class_weights_are_sample_weights_by_class(class_weight):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 3))
    y = X[:, 0] + 2 * rng.normal(size=600) > 3
    model = hof.HighOrderClassifier(class_weight=class_weight).fit(X, y)
    same = hof.HighOrderClassifier().fit(X, y, compute_sample_weight(class_weight, y))
    assert model.predict_proba(X) == pytest.approx(same.predict_proba(X))
    unweighted = hof.HighOrderClassifier().fit(X, y)
    assert recall_score(y, model.predict(X)) > recall_score(y, unweighted.predict(X)) + 0.3


@pytest.mark.parametrize(
    "kind",
    [hof.RuleClassifier, hof.HighOrderClassifier, hof.HighOrderRegressor, hof.HighOrderFeatures],
)
def test_an_array_of_labels_suits_a_frame_with_any_index(kind):
    table = pd.DataFrame({"x": np.arange(40)}, index=np.arange(40)[::-1])
    model = kind().fit(table, np.arange(40) // 20, sample_weight=np.ones(40))
    said = np.ravel(model.predict(table) if hasattr(model, "predict") else model.transform(table))
    assert np.round(said * 1.0).tolist() == [0] * 20 + [1] * 20
