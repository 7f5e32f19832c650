"""`Rule.measure`, the report of a list of rules, and where a claim of proof can come from."""

import dataclasses

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import hof_numba as hof

X, Y = hof.datasets.load("heart", named=True)
SICK = (Y == "present").to_numpy()
NESTED = hof.Rule.parse("age > 55 AND (sex = male OR NOT oldpeak <= 1)")
FLAGGED = ((X["age"] > 55) & ((X["sex"] == "male") | (X["oldpeak"] > 1))).to_numpy()


@pytest.mark.parametrize("weights", [None, np.arange(len(Y)) % 3, np.arange(len(Y)) / 7])
@pytest.mark.parametrize(
    ("score", "twin"),
    [
        ("balanced_accuracy", metrics.balanced_accuracy_score),
        ("f1", metrics.f1_score),
        ("mcc", metrics.matthews_corrcoef),
    ],
)
def test_the_counts_are_real(score, twin, weights):
    measured = NESTED.measure(X, Y, score=score, sample_weight=weights)
    assert measured.score == pytest.approx(twin(SICK, FLAGGED, sample_weight=weights))
    assert measured.accuracy == pytest.approx(np.average(SICK == FLAGGED, weights=weights))
    assert (measured.predict(X) == np.where(FLAGGED, "present", "absent")).all()


def test_a_measured_rule_as_a_feature():
    nested = NESTED.measure(X, Y, positive="absent", score=lambda tp, fp, fn, tn: tp - 2 * fp)
    assert nested.score == (FLAGGED & ~SICK).sum() - 2 * (FLAGGED & SICK).sum()
    assert (nested.family, nested.order, nested.inverted) == ("nested", 3, False)
    assert (nested.columns, nested.conditions) == (("age", "sex", "oldpeak"), NESTED.conditions)
    assert str(nested).startswith(f"if {NESTED} then disease = absent, else present\n")
    flat = hof.Rule.parse("AT LEAST 2 OF (age > 55, NOT sex = male, oldpeak > 1)").measure(X, Y)
    assert (flat.family, flat.at_least, flat.negated) == ("at_least", 2, (False, True, False))


@pytest.mark.parametrize("family", ["and", "or", "xor", "at_least"])
def test_a_found_rule_keeps_its_counts_when_measured_and_loses_its_proof(family):
    found = hof.find_rules(X, Y, family, max_order=2).best
    measured = found.rule.measure(X, Y)
    assert (measured.score, measured.correct) == (found.score, found.correct)
    assert (found.exact, measured.exact) == (True, False)
    for shown in str(measured), repr(measured), measured._repr_html_():
        assert not any(word in shown.lower() for word in ("prov", "best", "search", "edited"))


def test_a_measured_rule_shows_how_it_did():
    measured = NESTED.measure(X, Y)
    found = f"It finds {(FLAGGED & SICK).sum()} of {SICK.sum()}"
    for shown in str(measured), measured._repr_html_():
        assert found in shown
        assert f"{measured.score:.1%} balanced accuracy" in shown


def test_a_rule_measured_for_the_wrong_class_says_so():
    assert "set positive" in str(NESTED.measure(X, Y, positive="absent"))
    assert "set positive" not in str(NESTED.measure(X, Y))


def test_a_printed_table_hides_no_column():
    result = hof.find_rules(X, Y, top_k=2, max_order=1)
    for table in result.report(X, Y), result.to_frame(), hof.compare_rules({"a": NESTED}, X, Y):
        assert set(table.columns) <= set(str(table).split())


def test_a_proof_cannot_be_moved_to_another_rule():
    result, measured = hof.find_rules(X, Y), NESTED.measure(X, Y)
    for feature, change in (
        (result.best, {"family": "or"}),
        (result.best, {"rule": NESTED}),
        (measured, {"exact": True}),
    ):
        with pytest.raises(TypeError):
            dataclasses.replace(feature, **change)
    with pytest.raises(ValueError, match="Only a search"):
        dataclasses.replace(result, features=(measured,))


@pytest.mark.parametrize("weights", [None, np.arange(120) % 4])
def test_the_report_of_a_list(weights):
    result = hof.find_rules(X[:150], Y[:150], score="f1", top_k=3, max_order=1, penalty=0)
    rows, labels, sick = X[150:], Y[150:], SICK[150:]
    report = result.report(rows, labels, weights)
    assert (report.index.tolist(), report.index.name) == ([1, 2, 3], "rank")
    left = np.ones(len(rows), int) if weights is None else weights
    for feature, line in zip(result.features, report.itertuples(), strict=True):
        own = feature.report(rows, labels, weights)["value"]
        assert (line.precision, line.recall) == pytest.approx((own["precision"], own["recall"]))
        flagged = feature.evaluate(rows)
        added = left[flagged & sick].sum(), left[flagged & ~sick].sum()
        assert (line.added_true_positive, line.added_false_positive) == added
        interval = binomtest(added[0], sum(added)).proportion_ci(method="wilson")
        assert (line.added_low, line.added_high) == pytest.approx(interval)
        assert line.added_precision == pytest.approx(added[0] / sum(added))
        left = left * ~flagged


def test_a_rule_that_adds_no_row_has_no_added_precision():
    result = hof.find_rules(X, Y, score="f1", top_k=2)
    flagged = result.best.evaluate(X)
    assert result.report(X[flagged], Y[flagged]).loc[2, "added_precision":].isna().all()
