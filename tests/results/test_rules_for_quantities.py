"""A rule for a quantity: its figures, its words, its stored form, and its estimator."""

import json
import pickle
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import simulations
from folders import TESTS
from matplotlib import pyplot
from scipy import stats
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV

import hof_numba as hof
from hof_numba._text import number

X = pd.DataFrame({"rooms": [1, 2, 3, 4] * 5, "town": list("aaaabbbbccccddddeeee")})
PRICE = (100 + 200 * (X["rooms"] > 2) + 60 * (X["town"] == "a") + X.index % 3).rename("price")
LARGE = (X["rooms"] > 2).to_numpy()


def test_a_result_in_words():
    assert repr(hof.find_rules(X, PRICE, score="r2", top_k=2, penalty=0, max_order=1)).startswith(
        "Best AND for where price is high, proved: 94.6% variance explained, against 0.0% for a "
        "constant answer.\n"
        "  1. if rooms > 2 then price averages 312.9, else 113\n"
        "     It flags 10 of 20 rows (50.0%), whose mean is 199.9 higher than that of the others.\n"
        "  2. if town = a then price averages 260.8, else 201\n"
        "     It flags 4 of 20 rows (20.0%), whose mean is 59.75 higher than that of the others.\n"
        "     Beyond the rules above, it flags 2, with a mean of 160.5."
    )


def test_a_total_without_losses_is_no_question():
    assert "above 0 and some below" in repr(hof.find_rules(X, PRICE, score="total"))
    result = hof.find_rules(X, PRICE - 200, score="total", positive="low")
    assert (result.best.score, result.baseline) == ((PRICE - 200)[~LARGE].sum(), 0)
    assert "beats a constant" not in repr(result)


@pytest.mark.parametrize(
    ("value", "beside", "text"),
    [
        (12345.678, 0, "12,346"),
        (0.00123456, 0, "0.001235"),
        (-2.5, 1, "-2.5"),
        (1e9 + 0.512, 1e9, "1,000,000,000.51"),
        (100.0, 100.0, "100"),
        (3e-9, 0, "3e-09"),
        (-0.0, 1, "0"),
    ],
)
def test_a_mean_has_the_digits_that_tell_it_from_the_other(value, beside, text):
    assert number(value, beside) == text


def test_the_users_text_stays_text():
    result = hof.find_rules(X, PRICE.rename("<b>$x$"), score="r2", top_k=2, penalty=0)
    for shown in (result, result.best, result.to_frame()):
        assert "<b>$" not in shown._repr_html_()
        assert "&lt;b&gt;" in shown._repr_html_()


@pytest.mark.parametrize("weights", [None, np.arange(20) % 3, np.arange(20) / 7])
def test_a_measured_rule_has_the_plain_figures(weights):
    rule, w = hof.Rule.parse("rooms > 2"), np.ones(20) if weights is None else weights
    inside, outside = (np.average(PRICE, weights=w * side) for side in (LARGE, ~LARGE))
    predicted = np.where(LARGE, inside, outside)
    r2 = r2_score(PRICE, predicted, sample_weight=w)
    for score, expected in {"r2": r2, "mean": inside, "total": (w * LARGE) @ PRICE}.items():
        measured = rule.measure(X, PRICE, score=score, sample_weight=weights)
        assert (measured.score, measured.exact) == (pytest.approx(expected), False)
        assert measured.predict(X) == pytest.approx(predicted)
        assert "roved" not in str(measured)
    report = measured.report(X, PRICE, weights)
    assert report["value"].to_dict() == pytest.approx(
        {
            "coverage": np.average(LARGE, weights=w),
            "mean": inside,
            "mean_outside": outside,
            "difference": inside - outside,
        }
    )
    assert (report["low"] < report["value"]).all()
    assert (report["value"] < report["high"]).all()


def test_a_rule_for_the_other_side_or_for_no_row():
    small = hof.Rule.parse("rooms <= 2")
    assert "set positive='low'" in str(small.measure(X, PRICE, score="r2"))
    assert "set positive" not in str(small.measure(X, PRICE, positive="low"))
    none = hof.Rule.parse("rooms > 9").measure(X, PRICE, score="r2")
    assert (none.score, none.constant) == (0, True)
    assert none.predict(X) == pytest.approx(PRICE.mean())
    assert none.report(X, PRICE).loc[["mean", "difference"]].isna().all(axis=None)


def test_the_interval_of_a_cost_stops_at_0_and_is_short_on_its_safe_side():
    cost = np.where(X.index == 3, 10_000, PRICE)
    report = hof.Rule.parse("rooms = 4").measure(X, cost, score="r2").report(X, cost)
    value, low, high = report.loc["difference"]
    assert (report.at["mean", "low"], high - value > 2 * (value - low)) == (0, True)


def test_whole_weights_are_copies_in_a_report():
    best, copies = hof.find_rules(X, PRICE, score="r2").best, np.full(20, 50)
    rows = X.index.repeat(copies)
    written_out = best.report(X.loc[rows], PRICE.loc[rows])
    pd.testing.assert_frame_equal(best.report(X, PRICE, copies), written_out)
    pd.testing.assert_frame_equal(
        best.report(X, PRICE, copies, survey_weights=True), best.report(X, PRICE)
    )


def test_on_many_normal_rows_the_interval_is_students():
    rng = np.random.default_rng(0)
    x, y = rng.random((4000, 1)), 1e9 + rng.normal(size=4000)
    report = hof.Rule.parse("x0 > 0.6").measure(x, y).report(x, y)
    welch = stats.ttest_ind(y[x[:, 0] > 0.6], y[x[:, 0] <= 0.6], equal_var=False)
    assert tuple(report.loc["difference"][1:]) == pytest.approx(
        welch.confidence_interval(), abs=1e-3
    )


@pytest.mark.slow
@pytest.mark.parametrize("design", ["plain", "survey"])
def test_the_intervals_hold_on_skewed_values(design):
    holds = [simulations.report_of_costs_holds(200, 1, design, seed) for seed in range(80)]
    assert np.mean(holds, axis=0).min() >= 0.9
    assert np.mean(holds) < 0.99


@pytest.mark.slow
def test_a_lead_in_r2_allows_for_a_variance_that_the_sample_understates():
    rules, lead = {"true": "x0 > 0.7", "wider": "x0 > 0.5"}, -0.12 / (1.9 * np.exp(1.5**2) - 1.69)
    rng, overstated = np.random.default_rng(0), []
    for x in rng.random((300, 3000, 1)):
        y = np.where(x[:, 0] > 0.7, 2, 1) * rng.lognormal(-(1.5**2) / 2, 1.5, len(x))
        overstated.append(hof.compare_rules(rules, x, y).at["wider", "high"] < lead)
    assert np.mean(overstated) <= 0.04


def test_a_list_says_what_each_rule_adds():
    result = hof.find_rules(X, PRICE, score="r2", top_k=2, penalty=0, max_order=1)
    for table in (result.report(X, PRICE), result.to_frame()):
        figures = table[["coverage", "mean", "added_coverage", "added_mean"]]
        assert figures.loc[2].tolist() == pytest.approx([0.2, 260.75, 0.1, 160.5])


def test_rules_side_by_side():
    rules = {"town": "town = a", "found": hof.find_rules(X, PRICE, score="r2").best}
    table = hof.compare_rules(rules, X, PRICE, score="mean")
    assert table.columns.name == "price is high"
    assert table.loc["town"].tolist() == pytest.approx([260.75, 0.2, 260.75, 201, 0, 0, 0])
    assert table.loc["found", "low"] < table.loc["found", "difference"] == pytest.approx(52.15)
    assert hof.compare_rules(rules, X, PRICE).loc["found", "score"] == rules["found"].score
    assert "wrong side" not in repr(table)
    turned = hof.compare_rules(rules | {"small": "rooms <= 2"}, X, PRICE)
    assert "wrong side, whatever the score: 'small'." in repr(turned)
    with pytest.raises(ValueError, match="predict a quantity"):
        hof.compare_rules(rules, X, PRICE, score="f1")
    with pytest.raises(ValueError, match="a class, and others a quantity"):
        hof.compare_rules(rules | {"class": hof.find_rules(X, LARGE)}, X, PRICE)


def test_the_sql_selects_the_flagged_rows():
    best = hof.find_rules(X, PRICE, "or", score="mean", min_coverage=0.55, penalty=0).best
    with closing(sqlite3.connect(":memory:")) as database:
        X.assign(price=PRICE).to_sql("homes", database)
        query = f"SELECT avg(price) FROM homes WHERE {best.to_sql('sqlite')}"
        assert database.execute(query).fetchone() == pytest.approx([best.score])


def test_version_5_opens_whole_and_an_edit_keeps_only_the_two_means():
    options = {"positive": "low", "score": "mean", "min_coverage": 0.2, "top_k": 2, "penalty": 0}
    result = hof.find_rules(X, PRICE, **options)
    stored = json.loads((TESTS / "stored/version_5.json").read_text())
    for data in (stored, json.loads(json.dumps(result.to_dict(), allow_nan=False))):
        opened = hof.SearchResult.from_dict(data)
        assert (data["version"], repr(opened), opened.rule) == (5, repr(result), result.rule)
        assert opened.best.predict(X) == pytest.approx(result.best.predict(X))
    assert pickle.loads(pickle.dumps(result)) == result == opened

    stored["features"][0]["conditions"][0]["value"] = 3
    edited = hof.SearchResult.from_dict(stored)
    for each in (edited, hof.SearchResult.from_dict(json.loads(json.dumps(edited.to_dict())))):
        assert (each.exact, np.isnan(each.best.score)) == (False, True)
        assert "these means are the old rule's" in repr(each)
        assert each.to_frame()["mean"].isna().all()
        assert set(each.best.predict(X)) == set(opened.best.predict(X))
    stored["features"][0]["means"]["mean"] = "dear"
    with pytest.raises(ValueError, match=r"features\[0\].means.mean is 'dear'"):
        hof.SearchResult.from_dict(stored)


@pytest.mark.parametrize("text", ["rooms > 2", "rooms > 2 AND town != b"])
def test_the_picture_has_every_row_and_both_means(text):
    rule = hof.Rule.parse(text)
    ax = hof.plots.rule(rule.measure(X, PRICE, score="r2"), X, PRICE)
    assert sum(len(points.get_offsets()) for points in ax.collections) == 20
    inside = PRICE[rule.evaluate(X)]
    legend = ax.get_legend().get_texts()[0].get_text()
    assert legend == f" flagged: {len(inside)} rows, with a mean of {inside.mean():.4g}"
    pyplot.close("all")


@pytest.mark.parametrize("y", [PRICE + 0.5, LARGE])
def test_a_picture_that_is_refused_leaves_no_empty_figure(y):
    feature, before = hof.Rule.parse("rooms > 2").measure(X, y), pyplot.get_fignums()
    with pytest.raises(ValueError, match="y holds"):
        hof.plots.rule(feature, X, X["town"])
    assert pyplot.get_fignums() == before


def test_the_picture_names_a_rare_value_that_the_rule_asks_for():
    towns = pd.DataFrame({"town": ["common"] * 199 + ["rare"]})
    ax = hof.plots.rule(hof.Rule.parse("town = rare"), towns, np.arange(200))
    assert "rare" in [text.get_text() for text in ax.texts]
    pyplot.close("all")


@pytest.mark.slow
def test_the_regressor_is_the_search_and_its_score_is_an_option():
    model = hof.RuleRegressor(positive="low").fit(X, PRICE)
    assert model.result_ == hof.find_rules(X, PRICE, score="r2", positive="low")
    assert model.score(X[["rooms"]], PRICE) == pytest.approx(model.rule_.score)
    grid = GridSearchCV(hof.RuleRegressor(min_coverage=0.1), {"score": ["mean", "r2"]}, cv=2)
    assert grid.fit(X, PRICE).best_params_ == {"score": "r2"}
    with pytest.raises(ValueError, match="score must be one of 'r2'"):
        hof.RuleRegressor(score="f1").fit(X, LARGE)
