"""Every estimator behaves as scikit-learn expects."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import hof_numba as hof
from hof_numba import encoding

# The checks train on noise, and give encoders of categories ever new random numbers.
EXPECTED = ["ignore::sklearn.exceptions.ConvergenceWarning", "ignore:No value of column"]
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings(*EXPECTED)]

TRANSFORMERS = [
    hof.Binarizer(),
    hof.HighOrderFeatures(),
    hof.PolynomialBasis(2),
    *(getattr(encoding, name)() for name in encoding.__all__),
]


def faulty_checks(estimator):
    if sklearn.__version__.startswith("1.6.") and isinstance(estimator, hof.RuleClassifier):
        reason = "For a binary classifier, this release's check gives its two fits unlike labels."
        return {"check_sample_weight_equivalence_on_dense_data": reason}
    return {}


@estimator_checks.parametrize_with_checks(
    [
        *TRANSFORMERS,
        hof.Perceptron(),
        hof.RuleClassifier(),
        hof.RuleRegressor(),
        hof.HighOrderClassifier(),
        hof.HighOrderRegressor(),
    ],
    expected_failed_checks=faulty_checks,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X has no column names")  # the checks mix arrays and frames
@pytest.mark.parametrize("transformer", TRANSFORMERS, ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
    ],
)
def test_checks_of_names_and_pandas_output(transformer, check):
    check(type(transformer).__name__, transformer)


def test_all_of_them_in_one_grid_search_with_pandas_output():
    X, y = hof.datasets.load("heart")
    columns = ColumnTransformer(
        [
            ("bins", encoding.BinEncoder([45, 60]), ["age"]),
            ("cut", encoding.ThresholdEncoder(), ["oldpeak"]),
            ("hot", encoding.OneHotEncoder(), ["chest_pain"]),
            ("binary", encoding.BinaryEncoder(), ["resting_ecg"]),
            ("steps", encoding.ThermometerEncoder(), ["vessels"]),
            ("rank", encoding.NumericEncoder(), ["slope"]),
            ("parts", encoding.FactoredEncoder(), ["sex"]),
            ("bits", hof.Binarizer(), ["thal", "exercise_angina"]),
            (
                "powers",
                make_pipeline(encoding.Standardizer(), hof.PolynomialBasis(1)),
                ["cholesterol", "max_heart_rate"],
            ),
        ],
        verbose_feature_names_out=False,
    )
    model = make_pipeline(columns, hof.Perceptron(50)).set_output(transform="pandas")
    grid = {
        "columntransformer__powers__polynomialbasis__order": [2, 3],
        "columntransformer__bits__nominal": ["one-hot", "binary"],
    }
    search = GridSearchCV(model, grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.7
    names = set(search.best_estimator_[-1].feature_names_in_)
    assert {"45 <= age < 60", "vessels >= 2", "thal = 7", "cholesterol max_heart_rate"} <= names


@pytest.mark.parametrize(
    "model", [hof.HighOrderClassifier(n_rules=2), hof.Perceptron(20)], ids=repr
)
def test_ordered_labels_are_scored_as_plain_ones(model):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2))
    plain = np.where(X[:, 0] + rng.normal(size=200) / 2 > 0, "high", "low")
    ordered = pd.Series(pd.Categorical(plain, ["low", "high"], ordered=True))
    assert model.fit(X, ordered).classes_.tolist() == ["high", "low"]
    for estimator, scoring in (model, "roc_auc"), (CalibratedClassifierCV(model), "neg_log_loss"):
        scores = [cross_val_score(estimator, X, y, cv=2, scoring=scoring) for y in (plain, ordered)]
        assert scores[1] == pytest.approx(scores[0])
