"""Sums of rules on tables too large for a full search."""

import pickle

import numpy as np
import pandas as pd
import pytest
from tables import noise

import hof_numba as hof
from hof_numba._models.shortlist import promising_bits, shortlist_size
from hof_numba._packing.sample import Sample

MODELS = [hof.HighOrderClassifier, hof.HighOrderRegressor, hof.HighOrderFeatures]


@pytest.mark.parametrize("model", MODELS)
def test_a_wide_table_gets_a_shortlist_and_the_model_says_so(model):
    X, _ = noise(1000, 400)
    y = X[:, 7] & X[:, 150] & ~X[:, 290] & X[:, 399]
    with pytest.warns(UserWarning, match="1,000 rows of 400 bits.* among the 32 bits") as said:
        rules = model().fit(X, y).rules_
    assert [warning.filename for warning in said] == [__file__]
    assert rules["rule"].tolist() == ["x7 AND x150 AND NOT x290 AND x399"]
    assert not rules["exact"].any()
    pd.testing.assert_frame_equal(model(shortlist=32).fit(X, y).rules_, rules)  # and no warning


def test_a_bit_that_matters_only_within_a_shorter_rule_is_shortlisted():
    X, _ = noise(4000, 300)
    within = X[:, 20] & X[:, 200]
    effect = np.where(X[:, 299], 10 * within - 1, -2 * within + 2)  # of x299 alone: none
    rules = hof.HighOrderRegressor(n_rules=1, shortlist=12).fit(X, effect).rules_
    assert rules["rule"].tolist() == ["x20 AND x200 AND x299"]


def test_pairs_are_searched_among_all_the_bits():
    X, _ = noise(500, 300)
    model = hof.HighOrderClassifier(shortlist=3).fit(X, X[:, 123] ^ X[:, 277])
    assert model.rules_["rule"].tolist() == ["x123 XOR x277"]


@pytest.mark.parametrize(
    ("asked", "max_order", "n_bits", "size"),
    [
        (None, 4, 900, None),
        (50, 6, 900, 50),
        (50, None, 900, 50),
        (50, 4, 50, None),
        (50, 2, 900, None),
        ("auto", 4, 100, None),
        ("auto", 2, 50_000, None),
        ("auto", 5, 900, None),
        ("auto", None, 900, None),
        ("auto", 4, 0, None),
    ],
)
def test_when_there_is_a_shortlist(asked, max_order, n_bits, size):
    assert shortlist_size(asked, max_order, n_bits, 2000) == size


def test_of_the_bundled_tables_only_adult_is_large():
    def is_large(name):
        X, y = hof.datasets.load(name)
        try:
            shortlist_size("auto", 4, hof.Binarizer(cuts=3).fit_transform(X, y).shape[1], len(X))
        except UserWarning:
            return True
        return False

    assert list(filter(is_large, hof.datasets.catalog().index)) == ["adult"]


@pytest.mark.parametrize(
    ("value", "error"), [("all", TypeError), (2, ValueError), (3.5, TypeError)]
)
def test_a_bad_shortlist_is_refused(value, error):
    with pytest.raises(error, match="shortlist must be"):
        hof.HighOrderClassifier(shortlist=value).fit(*noise(20, 5))


@pytest.mark.parametrize("seed", range(3))
def test_bits_are_ranked_by_their_covariance_with_the_label(seed):
    X, y = noise(300, 40, seed)
    weights = np.random.default_rng(seed).integers(1, 100, size=300)
    bitsets = Sample.read(X, y, sample_weight=weights).bitsets
    within = X[:, 0]
    covariances = np.cov(y[within], X[within].T, fweights=weights[within])[0, 1:]
    expected = sorted([0, *np.argsort(-np.abs(covariances))[:9]])
    assert promising_bits(bitsets, [0], [bitsets.columns[0]], 10) == expected


def test_a_model_that_was_pickled_without_the_parameter_opens():
    X, y = noise(50, 4)
    model = hof.HighOrderClassifier().fit(X, y)
    del model.shortlist
    assert pickle.loads(pickle.dumps(model)).get_params()["shortlist"] == "auto"
