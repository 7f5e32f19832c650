"""`require`, `directions`, `cuts` by column and `min_specificity`.

`test_find_rules.py` sets random mixes of them against a brute force.
"""

import datetime
import itertools
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import simulations
from folders import TESTS
from scipy.stats import fisher_exact
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import hof_numba as hof
from hof_numba._search import scheduler
from hof_numba._search.cuts.strategy import SpanBranching

X, Y = hof.datasets.load("heart", named=True)
KNOWN = {
    "require": ["age >= 55", "oldpeak"],
    "directions": {"max_heart_rate": "low", "oldpeak": "high", "sex": "male"},
    "cuts": {"oldpeak": [0.5, 1, 2], "max_heart_rate": 4},
    "min_specificity": 0.8,
}
SAID = [
    "A rule must have age >= 55 and a condition on oldpeak.",
    "only that may count: sex = male, low max_heart_rate and high oldpeak.",
    "A rule may cut max_heart_rate only at 4 quantiles and oldpeak only at 0.5, 1 or 2",
    "min_specificity=0.8",
]


def as_stored(result):
    return hof.SearchResult.from_dict(json.loads(json.dumps(result.to_dict())))


@pytest.mark.slow
def test_every_view_says_which_rules_were_allowed():
    result = hof.find_rules(X, Y, "at_least", **KNOWN)
    assessed = hof.assess(X, Y, "at_least", n_resamples=5, **KNOWN)
    assert assessed.result == result
    for shown in (result, as_stored(result), hof.frontier(X, Y, "at_least", **KNOWN), assessed):
        for text in (repr(shown), shown._repr_html_().replace("&gt;", ">")):
            assert "over every allowed checklist" in text
            assert [words for words in SAID if words not in text] == []
    assert "Required: age >= 55.\nWithout age, the best rule scores" in repr(assessed)
    assert "Of a required column: oldpeak >" in repr(assessed)
    assert "chosen without a look at these labels" in repr(assessed)
    firmness = hof.plots.assessment(assessed).child_axes[-1]
    labels = [label.get_text() for label in firmness.get_yticklabels()]
    assert "age >= 55 (required)" in labels


def test_a_stored_result_keeps_them():
    result = hof.find_rules(X, Y, "at_least", penalty=0, **KNOWN)
    stored = json.loads((TESTS / "stored/version_4_restricted.json").read_text())
    for data in (stored, result.to_dict()):
        opened = hof.SearchResult.from_dict(data)
        assert (data["version"], opened, repr(opened)) == (4, result, repr(result))
    stored["scope"]["restrictions"]["columns"] = []
    assert not hof.SearchResult.from_dict(stored).exact
    stored["scope"]["restrictions"]["columns"] = "oldpeak"
    with pytest.raises(ValueError, match=r"scope.restrictions.columns is 'oldpeak'"):
        hof.SearchResult.from_dict(stored)


def test_only_such_a_result_needs_the_later_format():
    unused = {"require": [], "directions": {}, "cuts": {}, "min_specificity": 0}
    assert hof.find_rules(X, Y, penalty=0, **unused).to_dict()["version"] == 2
    assert hof.find_rules(X, Y, penalty=0, min_specificity=0.9).to_dict()["version"] == 4


@pytest.mark.slow
def test_the_estimator_takes_them():
    model = hof.RuleClassifier("or", **KNOWN | {"min_specificity": 0.3})
    assert clone(model).fit(X, Y).result_ == hof.find_rules(X, Y, **model.get_params())
    assert cross_val_score(model, X, Y).mean() > 0.6


@pytest.mark.slow
def test_rivals_drop_what_is_required_of_their_column():
    assessed = hof.assess(X, Y, require=["age >= 55", "sex"], n_resamples=0)
    without_age = hof.find_rules(X.drop(columns="age"), Y, require="sex").best
    assert assessed.rivals.at["age", "rule"] == without_age.rule


@pytest.mark.slow
def test_a_fold_in_which_a_required_column_is_constant_gives_no_rule():
    rare = X.assign(rare=X.index == 0)
    assessed = hof.assess(rare, Y, require="rare", n_resamples=0, max_order=2)
    assert "2 of the 10 folds gave no rule" in repr(assessed)


@pytest.mark.parametrize(
    "same",
    [
        "age > 55 AND sex = male",
        hof.Rule.parse("sex = male AND age > 55"),
        [hof.Condition("age", ">", 55), "sex = male", "age", "sex", "age > 55"],
        pd.Index(["55 < age", '"sex" == male']),
    ],
)
def test_ways_to_require_the_same(same):
    expected = hof.find_rules(X, Y, require=["age > 55", "sex = male"]).best
    assert hof.find_rules(X, Y, require=same).best == expected


@pytest.mark.parametrize("family", simulations.ALL_FAMILIES)
@pytest.mark.parametrize(
    "text",
    ["40 <= age < 60", "NOT (age > 60)", "thal in {normal, fixed defect}", "(age > 60 or missing)"],
)
def test_any_one_condition_can_be_required(text, family):
    gaps = X.assign(age=X["age"].mask(X.index % 9 == 0))
    result = hof.find_rules(gaps, Y, family, require=text, max_order=2, penalty=0)
    as_a_bit = gaps.assign(bit=hof.Rule.parse(text).evaluate(gaps))
    if family not in ("and", "or"):
        as_a_bit = as_a_bit.drop(columns="thal" if "thal" in text else "age")
    twin = hof.find_rules(as_a_bit, Y, family, require="bit = True", max_order=2, penalty=0)
    assert text in str(result.rule)
    assert result.best.score == twin.best.score
    assert as_stored(result).rule.measure(gaps, Y).score == pytest.approx(result.best.score)


def test_a_checklist_may_be_given_two_cuts_of_one_column():
    best = hof.find_rules(X, Y, "at_least", require=["age >= 55", "age >= 65"], penalty=0).best
    assert best.columns[:2] == ("age", "age")
    assert best.rule.measure(X, Y).score == pytest.approx(best.score)


def test_names_that_look_like_conditions_and_columns_without_names():
    odd = X.rename(columns={"age": "age > 0", "sex": "not given"})
    assert hof.find_rules(odd, Y, require=["age > 0", '"not given"'], max_order=2).best.columns == (
        "age > 0",
        "not given",
    )
    array = X.select_dtypes("number").to_numpy()
    best = hof.find_rules(array, Y, require=["x0 >= 55", 1], cuts={"x1": [140]}, max_order=2).best
    assert str(best.rule).startswith("x0 >= 55 AND x1 ")
    assert best.conditions[1].value == 140
    assert best.rule.measure(array, Y).score == pytest.approx(best.score)


STEPS = np.arange(40) % 10
DAYS = pd.Series(pd.Timestamp("2024-01-25") + pd.to_timedelta(STEPS, "D"))
SIZES = pd.Categorical.from_codes(STEPS, list("zyxwvutsrq"), ordered=True)


@pytest.mark.parametrize(
    ("column", "cuts", "printed"),
    [
        (np.float32(STEPS / 10), [0.7, 0.3], "x > 0.3"),
        ([Decimal(int(step)) / 10 for step in STEPS], [0.7, 0.3], "x > 0.3"),
        (pd.array(STEPS, "Int64"), np.array([7, 3.25]), "x > 3.25"),
        (DAYS, [datetime.date(2024, 2, 1), "2024-01-28"], "x > 2024-01-28"),
        (DAYS.dt.date, ["2024-02-01", "2024-01-28"], "x > 2024-01-28"),
        (DAYS.dt.tz_localize("Asia/Tokyo"), ["2024-02-01", "2024-01-28"], "x > 2024-01-28"),
        (pd.to_timedelta(STEPS, "D"), ["7 days", "3 days"], "x > 3 days"),
        (SIZES, ["s", "w"], "x > w"),
        (SIZES.rename_categories(range(9, -1, -1)), [2, 6], "x > 6"),
    ],
)
def test_listed_cuts_of_each_kind_of_column_print_as_given(column, cuts, printed):
    table = pd.DataFrame({"x": column})
    for options in ({"cuts": {"x": cuts}}, {"require": printed}):
        result = hof.find_rules(table, STEPS > 3, **options)
        assert str(result.best).startswith(f"if {printed} ")
        assert result.accuracy == 1
        assert as_stored(result) == result
        assert (as_stored(result).best.predict(table) == (STEPS > 3)).all()


def test_quantiles_by_column_are_those_of_one_number():
    ordered = X.select_dtypes("number")
    by_column = hof.frontier(ordered, Y, cuts=dict.fromkeys(ordered, 3))
    assert by_column.features == hof.frontier(ordered, Y, cuts=3).features


def test_other_columns_keep_every_cut():
    free = hof.find_rules(X, Y, "or").best
    assert "age" not in free.columns
    assert hof.find_rules(X, Y, "or", cuts={"age": 1}).best.rule == free.rule


@pytest.mark.parametrize("ways", [("high", "low"), ("yes", "no"), (True, False)])
@pytest.mark.parametrize("kind", [bool, int])
def test_directions_of_a_yes_no_column(ways, kind):
    table = pd.DataFrame({"smoker": (STEPS > 3).astype(kind)})
    found = [hof.find_rules(table, STEPS > 3, directions={"smoker": way}) for way in ways]
    assert [result.accuracy for result in found] == [1, 0]


def test_in_unordered_text_high_is_a_value():
    table = pd.DataFrame({"risk": np.array(["low", "medium", "high"])[STEPS % 3]})
    assert str(hof.find_rules(table, STEPS > 3, directions={"risk": "high"}).rule) == "risk = high"


def test_a_required_condition_that_no_row_meets_is_pointed_out():
    with pytest.warns(UserWarning, match="No row has age > 200"):
        assert hof.find_rules(X, Y, require="age > 200").best.constant


def test_cuts_in_another_unit_are_pointed_out():
    with pytest.warns(UserWarning, match="run from 126 to 564. Are they in the same unit"):
        hof.find_rules(X, Y, cuts={"cholesterol": [5.2, 6.2]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": "agee"}, "require: X lacks the column 'agee'. Did you mean 'age'"),
        ({"require": "resting bp"}, "lacks the column 'resting bp'. Did you mean 'resting_bp'"),
        ({"require": ["agee > 3"]}, "require: X lacks the column 'agee'"),
        ({"directions": {"agee": "high"}}, "directions: X lacks the column 'agee'"),
        ({"cuts": {"agee": [50]}}, "cuts: X lacks the column 'agee'"),
        ({"require": ["age >"]}, "require: Expected a value"),
        ({"require": ["age > old"]}, "require: Column 'age' holds numbers"),
        ({"require": [None]}, "require: Expected a rule, a condition or text"),
        ({"require": "age > 50 OR sex = male"}, "cannot be a part of every AND"),
        ({"require": ["age", "sex", "thal", "slope"]}, "4 conditions, which count towards max_"),
        ({"require": "age", "top_k": 2, "distinct": "columns"}, "distinct='columns' forbids"),
        ({"require": ["age > 60", "age < 50"]}, "No row has age > 60 and age < 50"),
        ({"require": ["age > 50", "age < 60"], "family": "or"}, "Every row has age > 50 or age <"),
        ({"require": "constant"}, "names 'constant', but each condition that is allowed on it"),
        ({"require": "age < 50", "directions": {"age": "high"}}, "age < 50, but directions gives"),
        ({"require": "age = 50", "directions": {"age": "low"}}, "age = 50, but directions gives"),
        ({"require": "sex = female", "directions": {"sex": "male"}}, "gives 'sex' as 'male'"),
        ({"directions": {"age": "high"}, "family": ["and", "xor"]}, "cannot go with XOR"),
        ({"directions": {"age": "up"}}, "'high', 'low' or one of its values, not 'up'"),
        ({"directions": {"sex": "high"}}, "only its values, not 'high'. Choose from 'female'"),
        ({"directions": {"sex": "mal"}}, "Did you mean 'male'"),
        ({"directions": ["age"]}, "directions must be a dict"),
        ({"directions": {"vessels": 1}, "cuts": {"vessels": [1]}}, "allows only vessels = 1"),
        ({"cuts": [50, 65]}, "pass a dict"),
        ({"cuts": {"age": 6.5}}, "must be a list of cuts"),
        ({"cuts": {"age": [[50, 65]]}}, "must be a list of cuts"),
        ({"cuts": {"age": []}}, "cuts of 'age' is empty"),
        ({"cuts": {"age": 0}}, "at least 1"),
        ({"cuts": {"age": [np.nan]}}, "cuts of 'age': The operator '>' takes a value"),
        ({"cuts": {"age": [">=65"]}}, "A cut is a plain number"),
        ({"cuts": {"age": ["65+"]}}, "A cut is a plain number"),
        ({"require": "age between 60 and 80"}, "Write a range from low to high"),
        ({"cuts": {"sex": ["male"]}}, "no order to cut"),
        ({"min_specificity": 90}, "a share from 0 to 1"),
        ({"min_specificity": 1, "min_recall": 0.9, "require": "age"}, "No allowed AND .* on age"),
    ],
)
def test_what_is_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        hof.find_rules(X.assign(constant=1), Y, **options)


@pytest.mark.filterwarnings("ignore:.*left out as an identifier")
def test_an_identifier_cannot_be_required():
    with pytest.raises(ValueError, match="'name', which is left out as an identifier"):
        hof.find_rules(X.assign(name=X.index.map("p{}".format)), Y, require="name")


def test_a_rule_that_is_all_required_has_fishers_p_value():
    best = hof.find_rules(X, Y, require=["age >= 55", "sex = male"], max_order=2)
    true, false, missed, rest = best.best._counts
    exact = fisher_exact([[true, false], [missed, rest]], "greater").pvalue
    assert exact <= best.chance_bound < 1.1 * exact


def test_a_required_condition_needs_no_evidence_but_is_marked():
    noise = X.assign(coin=np.random.default_rng(0).random(len(X)) < 0.9)
    result = hof.find_rules(noise, Y, require=["coin = True", "thal"])
    assert {"coin", "thal"} <= set(result.best.columns)
    assert "does not show that it helps: coin = True]" in str(as_stored(result).best)
    wrong_way = hof.find_rules(X, Y, require="thal = normal", max_order=1)
    assert "does not show that it helps: thal = normal" in str(wrong_way.best)


@pytest.mark.slow
@pytest.mark.parametrize("family", simulations.ALL_FAMILIES)
def test_what_is_required_lets_no_junk_in(family):
    found = [
        simulations.with_a_requirement(family, title, seed)
        for title in simulations.REQUIREMENTS
        for seed in range(12)
    ]
    has_junk, is_wrongly_judged = np.mean(found, axis=0)
    assert has_junk <= 0.1
    assert is_wrongly_judged <= 0.1


@pytest.mark.slow
@pytest.mark.usefixtures("tiny_turns")
@pytest.mark.parametrize("family", simulations.ALL_FAMILIES)
def test_a_search_that_is_cut_short_keeps_to_them_and_bounds_the_truth(monkeypatch, family):
    options = {"require": ["age", "cholesterol"], "cuts": 6, "penalty": 0, "n_jobs": 1}
    truth, were_exact = hof.find_rules(X[:60], Y[:60], family, **options).best.score, []
    for n_looks in (0, 30, 300, 10**9):
        looks = itertools.count()
        monkeypatch.setattr(scheduler.Scheduler, "_is_due", lambda _: next(looks) >= n_looks)  # noqa: B023
        result = hof.find_rules(X[:60], Y[:60], family, **options)
        assert {"age", "cholesterol"} <= set(result.best.columns)
        assert result.best.score <= truth <= result.upper_bound
        were_exact.append(result.exact)
    assert (were_exact[0], were_exact[-1]) == (False, True)


@pytest.mark.slow
@pytest.mark.usefixtures("tiny_turns")
@pytest.mark.parametrize("require", [[], ["age >= 55"], ["age", "sex"], ["age", "sex", "thal"]])
def test_the_progress_of_each_order_adds_up_to_all_of_it(monkeypatch, require):
    take_turn, shares = SpanBranching.take_turn, dict.fromkeys(range(len(require) or 1, 4), 0)

    def recorded(strategy, piece, order, *others):
        report = take_turn(strategy, piece, order, *others)
        shares[order] += report.share_done
        return report

    monkeypatch.setattr(SpanBranching, "take_turn", recorded)
    hof.frontier(X[:40], Y[:40], "xor", require=require, cuts=2, n_jobs=1)
    assert list(shares.values()) == pytest.approx([1] * len(shares))
