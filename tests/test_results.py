"""How results read, and how they are stored."""

import dataclasses
import datetime
import json
import pickle
from pathlib import Path

import naive
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from tables import awkward, noise

import hof_numba as hof

X, Y = noise(200, 4)
PEOPLE = pd.DataFrame(X, columns=["age > 50", "smokes", "city = Oslo", "runs"])
RISK = pd.Series(np.where(X[:, 0] & ~X[:, 3], "raised", "low"), name="risk")


def test_a_rule_reads_in_the_users_own_words():
    result = hof.search(PEOPLE, RISK, "or", negations=True)
    assert str(result.best) == "if NOT (age > 50) OR runs then risk = low, else raised"
    assert str(result).startswith("Best OR, proved: 100.0% right (200 of 200)")


def test_with_negations_and_and_or_show_the_more_readable_form():
    y = X[:, 0] | X[:, 1]
    rules = hof.compare(PEOPLE, y, negations=True)["rule"]
    assert rules["and"] == rules["or"] == "if age > 50 OR smokes then True, else False"


def test_a_constant_rule_is_pointed_out():
    result = hof.search(*hof.paper.encode("spect"), "and")
    assert result.best.constant
    assert "only names the majority" in str(result)
    assert "798,812 subsets tie, of orders 5 to 22" in result._repr_html_()


def test_a_column_that_adds_nothing_is_pointed_out():
    best = hof.search(PEOPLE.assign(alive=True), PEOPLE["smokes"], "and").best
    assert str(best).endswith("[alive adds nothing]")


def test_features_are_immutable_and_hashable():
    best = hof.search(X, Y, "and").best
    with pytest.raises(dataclasses.FrozenInstanceError):
        best.inverted = True
    assert len({best, hof.search(X, Y, "and").best}) == 1


@pytest.mark.parametrize("family", ["and", "or", "xor"])
@pytest.mark.parametrize("seed", range(6))
def test_the_frame_agrees_with_scikit_learn(seed, family):
    X, y = awkward(seed)
    weights = np.random.default_rng(seed).random(len(y))
    result = hof.search(X, y, family, top_k=4, negations=True, sample_weight=weights)
    for feature, row in zip(result.features, result.to_frame().itertuples(), strict=True):
        value, predicted = feature.evaluate(X), feature.predict(X)
        assert (value == naive.value(X, family, feature.columns, feature.negated)).all()
        assert feature.constant == (len(set(value)) == 1)
        counts = row.true_negative, row.false_positive, row.false_negative, row.true_positive
        assert counts == pytest.approx(
            confusion_matrix(y, predicted, sample_weight=weights).ravel()
        )
        expected = [
            np.average(predicted == y, weights=weights),
            np.average(value, weights=weights),
            precision_score(y, predicted, sample_weight=weights, zero_division=np.nan),
            recall_score(y, predicted, sample_weight=weights),
        ]
        found = [row.accuracy, row.coverage, row.precision, row.recall]
        assert found == pytest.approx(expected, nan_ok=True)


def test_names_stay_text_in_html():
    frame = pd.DataFrame(X[:, :3], columns=["<b>x</b>", "a_$1$", "50% & up"])
    y = np.where(X[:, :3].all(axis=1), "<i>yes</i>", "no")
    result = hof.search(frame, y, "and")
    for shown in (result, result.best, result.to_frame(), hof.compare(frame, y)):
        markup = shown._repr_html_()
        assert "&lt;b&gt;x&lt;/b&gt;" in markup
        assert "50% &amp; up" in markup
        assert "a_<span>$</span>1<span>$</span>" in markup
        assert "<i>yes" not in markup


def test_long_rules_are_displayed_whole():
    table = hof.compare(*hof.paper.encode("chess"))
    assert table.loc["xor", "rule"] in repr(table)
    assert table.loc["xor", "rule"] in table[["rule"]]._repr_html_()


@pytest.mark.parametrize(
    "names",
    [
        None,
        list("abcd"),
        [7, 5, 3, 1],
        pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
        pd.date_range("2024-01-01", periods=4),
        pd.interval_range(0, 4),
    ],
)
@pytest.mark.parametrize(
    "labels", [(0, 1), ("n", "y"), (datetime.date(2024, 1, 1), datetime.date.max)]
)
def test_a_result_survives_json_and_pickle(names, labels):
    table = X if names is None else pd.DataFrame(X, columns=names)
    y = [labels[int(bit)] for bit in Y]
    result = hof.search(table, y, "or", top_k=3, negations=True, class_weight="balanced")
    loaded = hof.SearchResult.from_dict(json.loads(json.dumps(result.to_dict(), allow_nan=False)))
    assert loaded == result == pickle.loads(pickle.dumps(result))
    assert (loaded.best.predict(table) == result.best.predict(table)).all()


def test_a_count_of_thousands_of_digits_is_printed_and_stored():
    table, y = np.ones((4, 15_000), bool), [0, 1, 1, 1]
    result = hof.search(table, y, "and")
    assert result.n_ties == 2**15_000 - 15_001
    assert "At least 2^14999 subsets" in str(result)
    assert hof.SearchResult.from_dict(json.loads(json.dumps(result.to_dict()))) == result


def test_format_version_1_still_opens():
    stored = json.loads((Path(__file__).parent / "stored/search_result_v1.json").read_text())
    assert hof.SearchResult.from_dict(stored) == hof.search(
        PEOPLE, RISK, "or", negations=True, top_k=2
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 99}, "Upgrade"),
        ({"format": "x"}, "not a stored"),
        ({"features": [{}]}, "damaged"),
    ],
)
def test_other_stored_forms_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        hof.SearchResult.from_dict(hof.search(X, Y, "and").to_dict() | changes)
