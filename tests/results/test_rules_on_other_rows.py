"""A rule on other rows: `predict`, `report`, SQL and the stored form."""

import copy
import json
import pickle
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from databases import selected_by_sqlite
from folders import TESTS
from scipy.stats import binomtest
from stored_forms import paths_in

import hof_numba as hof
from hof_numba._logic.family import Family

STORED = TESTS / "stored/search_result_v2.json"


@pytest.mark.parametrize("family", ["and", "or", "xor", "at_least", "truth_table"])
def test_rules_on_bits_have_conditions_scores_reports_and_sql(family):
    bits, y = hof.paper.encode("heart")
    for rule in hof.search(bits, y, family, negations=True, max_order=3, top_k=4).features:
        assert selected_by_sqlite(bits, rule.to_sql()) == rule.evaluate(bits).tolist()
        assert [condition.column for condition in rule.conditions] == list(rule.columns)
        answers = np.column_stack([condition.evaluate(bits) for condition in rule.conditions])
        assert (rule._gate.family.evaluate(answers) == rule.evaluate(bits)).all()
        counts = rule.report(bits, y)["value"]
        assert rule.score == (counts["true_positive"] + counts["true_negative"]) / len(y)


@pytest.mark.parametrize("negated", [False, True])
@pytest.mark.parametrize("if_missing", [False, True])
@pytest.mark.parametrize(
    "question",
    [
        *[(operator, 2) for operator in (">", ">=", "<", "<=", "=", "!=")],
        *[(operator, values) for operator in ("in", "not in") for values in ((), (1, 3))],
        ("in range", (2, 3)),
        ("<", float("inf")),
        ("is missing",),
        ("is not missing",),
    ],
)
def test_every_condition_in_sql(question, if_missing, negated):
    table = pd.DataFrame({"x": [1, 2, 3, None]})
    condition = hof.Condition("x", *question, if_missing=if_missing)
    selected = selected_by_sqlite(table, (~condition if negated else ~~condition).to_sql())
    assert selected == (condition.evaluate(table) != negated).tolist()
    if negation := condition._negation():
        assert (negation.evaluate(table) != condition.evaluate(table)).all()


def test_a_new_family_has_sql_without_writing_any():
    class FirstButNotLast(Family):
        def evaluate(self, bits):
            return bits[:, 0] & ~bits[:, -1]

    table = pd.DataFrame({"a": [1, 1, 0, None, 1], "b": [1, 0, 0, 0, None]})
    where = FirstButNotLast().sql(["a = 1", "b = 1"])
    assert selected_by_sqlite(table, where) == [False, True, False, False, True]


@pytest.fixture(scope="module")
def customers():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "minutes": rng.integers(400, size=300),
            "plan": rng.choice(["1", "2", "gold"], 300),
            "since": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=300), "D"),
            "size": pd.Categorical.from_codes(
                rng.integers(4, size=300), list("SMLX"), ordered=True
            ),
        }
    )
    left = (X["minutes"] > 264) & (X["plan"] != "gold") | (X["since"] > "2022-01") & (
        X["size"] > "M"
    )
    return X, pd.Series(np.where(left, "left", "stayed"), name="state")


@pytest.fixture(scope="module")
def rules(customers):
    return hof.find_rules(*customers, positive="left", score="f1", top_k=2, min_precision=0.9)


def test_only_the_rules_own_columns_are_needed(customers, rules):
    X, _ = customers
    assert rules.best.columns == ("minutes", "plan")
    assert (rules.best.predict(X[["plan", "minutes"]]) == rules.best.predict(X)).all()
    new = pd.DataFrame({"minutes": [300.0, 300, None, 300], "plan": ["new", "gold", "1", None]})
    assert rules.best.predict(new).tolist() == ["left", "stayed", "stayed", "stayed"]
    assert rules.best.predict(new[3:]).tolist() == ["stayed"]
    assert len(rules.best.predict(X[:0])) == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X: X.rename(columns={"plan": "Plan"}), "lacks the column 'plan'. Did you mean"),
        (lambda X: X.assign(minutes="many"), "'minutes' held numbers .* now holds 'many' in row 0"),
        (lambda X: X.assign(minutes=X["minutes"] > 9), "'minutes' held numbers .* True"),
        (lambda X: X.assign(plan=True), "'plan' held text .* now holds True"),
        (lambda X: X.assign(since=7), "'since' held dates"),
        (lambda X: X.assign(since=X["since"].dt.tz_localize("UTC")), "'since' cannot .* time zone"),
        (lambda X: X.assign(size=X["size"].cat.codes), "'size' held text"),
    ],
)
def test_a_missing_or_changed_column_is_an_error(customers, rules, change, message):
    with pytest.raises(ValueError, match=message):
        [rule.predict(change(customers[0])) for rule in rules.features]


def test_bands_that_have_become_text_are_an_error():
    bands = pd.DataFrame({"age": pd.cut([20, 35, 50, 70], [0, 30, 40, 80])})
    with pytest.raises(ValueError, match="'age' held intervals"):
        hof.find_rules(bands, [0, 0, 1, 1]).best.predict(bands.astype(str))


@pytest.mark.parametrize(("before", "now"), [("gold", " Gold"), ("7", "7.0"), ("07", "7")])
def test_another_spelling_of_a_value_gives_a_warning(before, now):
    rule = hof.find_rules([[before], ["a"], ["b"]], [1, 0, 0]).best
    with pytest.warns(UserWarning, match=f"is '{before}', which no row has. Some have '{now}'"):
        rule.predict([[now], ["a"]])


def test_the_report_has_wilsons_intervals(customers, rules):
    X, y = customers
    y = y.mask(y.index % 9 == 0, "stayed")
    report, flagged, left = rules.best.report(X, y), rules.best.evaluate(X), y == "left"
    shares = {
        "coverage": (flagged.sum(), len(y), 1),
        "precision": ((flagged & left).sum(), flagged.sum(), 1),
        "recall": ((flagged & left).sum(), left.sum(), 1),
        "specificity": ((~flagged & ~left).sum(), (~left).sum(), 1),
        "false_negative": ((~flagged & left).sum(), len(y), len(y)),
    }
    for name, (part, whole, scale) in shares.items():
        expected = part / whole, *binomtest(part, whole).proportion_ci(method="wilson")
        assert report.loc[name].tolist() == pytest.approx(np.multiply(expected, scale)), name
    assert list(report.columns) == ["value", "low", "high"]


def test_weights_in_a_report(customers, rules):
    (X, y), rule = customers, rules.best
    copies = np.arange(len(y)) % 3
    repeated = rule.report(X.loc[X.index.repeat(copies)], y.repeat(copies))
    pd.testing.assert_frame_equal(rule.report(X, y, copies), repeated)
    scaled = rule.report(X, y, np.full(len(y), 0.001))
    pd.testing.assert_frame_equal(scaled[4:], rule.report(X, y)[4:])


def test_a_report_on_odd_labels(customers, rules):
    X, y = customers
    one_class = rules.best.report(X[y == "stayed"], y[y == "stayed"])
    assert one_class.loc[["precision", "recall", "lift"]].isna().all(axis=None)
    with pytest.raises(ValueError, match="y holds False, True, but the rule predicts 'left'"):
        rules.best.report(X, y == "left")
    with pytest.raises(ValueError, match="no rows"):
        rules.best.report(X[:0], y[:0])


def test_version_2_as_it_was_first_written(customers):
    stored = json.loads(STORED.read_text())
    result = hof.SearchResult.from_dict(stored)
    assert (stored["version"], result.to_dict()) == (2, stored | {"checksum": mock.ANY})
    X, y = customers
    assert (
        (result.features[0].evaluate(X) | result.features[1].evaluate(X)) == (y == "left")
    ).all()


def test_a_result_pickles_without_the_users_score(customers):
    result = hof.find_rules(*customers, score=lambda tp, fp, fn, tn: tp - fp)
    assert pickle.loads(pickle.dumps(result)) == result


def test_any_damage_to_version_2_is_named(rules):
    whole = rules.to_dict()
    for *path, last in paths_in(whole):
        may_be_absent = "column" in path or last in ("column", "checksum", "chance_bound", "top_k")
        for is_removed in (False, not may_be_absent):
            damaged = parent = copy.deepcopy(whole)
            for key in path:
                parent = parent[key]
            parent[last] = [{}]
            if is_removed and isinstance(parent, dict):
                del parent[last]
            with pytest.raises(ValueError, match=r"damaged|not a stored"):
                hof.SearchResult.from_dict(damaged)
