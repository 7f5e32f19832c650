"""Checklists and truth tables on bits. Checklists over every cut are in `test_find_rules`."""

import itertools
import json
import pickle
from dataclasses import replace

import naive
import numpy as np
import pandas as pd
import pytest
from folders import TESTS
from matplotlib.figure import Figure
from problems import posed
from random_tables import awkward, noise, random_options
from released.answers import assert_keeps

import hof_numba as hof
from hof_numba._logic.family import DEFAULT_FAMILIES
from hof_numba._runtime.clock import Deadline
from hof_numba._search import scheduler
from hof_numba._search.bits import planner
from hof_numba._search.bits.options import Options
from hof_numba._search.bits.solver import solve
from hof_numba._search.bits.strategies.plain import PlainScan
from hof_numba._search.bits.verbs import compare_in_full
from hof_numba._search.running import QUIETLY
from hof_numba._words.frames import comparison_frame

BOTH = ["at_least", "truth_table"]
REFERENCE = pd.read_csv(TESTS / "reference/more_families.csv", index_col=[0, 1])
BITS, Y = hof.paper.encode("heart")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "family"), REFERENCE.index)
def test_the_answers_of_a_separate_program(name, family):
    expected = REFERENCE.loc[name, family].dropna().tolist()
    found = hof.best_by_order(*hof.paper.encode(name), family, max_order=len(expected))
    assert found["correct"].tolist() == expected
    assert found["exact"].all()


def assert_agrees(result, expected, X, weights):
    assert len(result.features) == len(expected.rules)
    for feature, (correct, columns, predicted) in zip(result.features, expected.rules, strict=True):
        assert (feature.columns, feature.correct) == (columns, pytest.approx(float(correct)))
        agrees = (feature.predict(X) == predicted)[weights > 0]
        assert agrees.all() or (not agrees.any() and 2 * correct == weights.sum())
    assert (result.n_ties, result.order_range) == (expected.n_ties, expected.order_range)
    assert result.exact


@pytest.mark.slow
@pytest.mark.parametrize("family", BOTH)
@pytest.mark.parametrize("seed", range(2000, 2040))
def test_each_way_to_search_agrees_with_the_twin(seed, family, monkeypatch):
    X, y = awkward(seed, most_columns=6, most_rows=600)
    ours, twins = random_options(seed, X, y)
    ours["max_order"] = twins["max_order"] = ours["max_order"] or 5
    expected = naive.search_members(X, y, family, **twins), X, twins["weights"]
    assert_agrees(hof.search(X, y, family, **ours), *expected)
    monkeypatch.setattr(scheduler, "TURN_WORK", 60)
    monkeypatch.setattr(planner, "_QUICK_TRY", 0)  # so that local search runs too
    assert_agrees(hof.search(X, y, family, n_jobs=1 + seed % 2, **ours), *expected)
    if seed % 4 == 0:
        monkeypatch.setattr(planner, "cheapest_scan", PlainScan)
        assert_agrees(hof.search(X, y, family, method="exhaustive", **ours), *expected)


@pytest.mark.parametrize("family", BOTH)
def test_more_columns_than_a_block_holds(family):
    X, y = noise(40, 19)
    options = {"min_order": 1, "max_order": 2, "top_k": 30, "negations": True}
    weights = np.ones(40, int)
    expected = naive.search_members(X, y, family, weights=weights, **options)
    assert_agrees(hof.search(X, y, family, **options), expected, X, weights)


def test_a_checklist_without_its_inverse(monkeypatch):
    problem, options = posed(*noise(50, 5), "at_least", top_k=5, negations=True)
    problem = replace(problem, allows_inverse=False)
    fast = solve(problem, options, Deadline())
    monkeypatch.setattr(planner, "cheapest_scan", PlainScan)
    assert fast == solve(problem, options, Deadline())


@pytest.mark.slow
@pytest.mark.parametrize("family", BOTH)
def test_a_search_that_is_cut_short_has_a_good_long_rule(family, monkeypatch):
    X, _ = noise(1000, 150)
    planted = (20, 61, 99, 130, 149)
    y = (X[:, planted].sum(axis=1) >= 3) ^ (np.arange(1000) % 5 == 0)
    looks = itertools.count()
    monkeypatch.setattr(scheduler.Scheduler, "must_stop", lambda _: next(looks) > 90)
    result = hof.search(X, y, family, max_order=5)
    assert (result.best.columns, result.correct, result.exact) == (planted, 800, False)
    assert "cut short" in str(result.best)


@pytest.mark.parametrize("max_order", [None, 9])
def test_a_truth_table_needs_a_low_order(max_order):
    for call in (
        lambda: hof.search(BITS, Y, "truth_table", max_order=max_order),
        lambda: hof.compare(BITS, Y, families=["or", "truth_table"], max_order=max_order),
        lambda: hof.HighOrderClassifier("truth_table", max_order=max_order).fit(BITS, Y),
    ):
        with pytest.raises(ValueError, match=f"max_order of at most 8, not {max_order}"):
            call()


def test_truth_tables_are_only_for_bits():
    with pytest.raises(ValueError, match="'at_least', not 'truth_table'"):
        hof.find_rules(BITS, Y, "truth_table")


def test_a_checklist_prints_as_a_list_to_tick():
    X = pd.DataFrame(noise(200, 4)[0], columns=["fever", "<cough>", "runs", "tall"])
    y = np.where(X[["fever", "<cough>"]].sum(axis=1) + ~X["runs"] >= 2, "sick", "fine")
    result = hof.search(X, y, "at_least", negations=True)
    assert (result.best.at_least, result.best.truth_table) == (2, None)
    assert str(result.best).splitlines() == [
        "if at least 2 of these 3 hold then sick, else fine",
        "  [ ] fever",
        "  [ ] <cough>",
        "  [ ] NOT runs",
    ]
    assert "\n    [ ] NOT runs\n" in repr(result)
    assert "☐ &lt;cough&gt;" in result._repr_html_()
    one_line = "if AT LEAST 2 OF (fever, <cough>, NOT runs) then sick, else fine"
    assert result.to_frame()["rule"].item() == one_line
    assert hof.search(X, y, "and").best.at_least is None


def table_of(function, n_bits):
    cells = pd.DataFrame(np.arange(2**n_bits)[:, None] >> np.arange(n_bits) & 1 > 0)
    cells.columns = list("abcdefgh"[:n_bits])
    return cells, np.array([bool(function(*row)) for row in cells.to_numpy().tolist()])


def truth_table_of(X, y):
    return hof.search(X, y, "truth_table", min_order=X.shape[1], max_order=X.shape[1]).best


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("a AND (b OR c)", lambda a, b, c: a and (b or c)),
        ("c OR (a AND NOT b)", lambda a, b, c: c or (a and not b)),
        ("a XOR b XOR c", lambda a, b, c: a ^ b ^ c),
        ("AT LEAST 2 OF (a, NOT b, c)", lambda a, b, c: a + (not b) + c >= 2),
        ("(a AND b) OR (NOT a AND c)", lambda a, b, c: b if a else c),
        ("(a AND c) OR (b AND d)", lambda a, b, c, d: (a and c) or (b and d)),
        ("(a AND c) XOR (b OR d)", lambda a, b, c, d: (a and c) != (b or d)),
        (
            "(a OR h) AND (b OR (c XOR d)) AND (AT LEAST 2 OF (e, f, g))",
            lambda a, b, c, d, e, f, g, h: (a or h) and (b or c != d) and e + f + g >= 2,
        ),
    ],
)
def test_a_truth_table_prints_as_a_short_formula(formula, function):
    X, y = table_of(function, function.__code__.co_argcount)
    rule = truth_table_of(X, y)
    assert str(rule) == f"if {formula} then True, else False"
    assert rule.truth_table.tolist() == y.tolist()
    assert (hof.walsh_coefficients(rule.truth_table) == hof.score_all(X, y, "xor")).all()


def as_python(formula):
    words = {"NOT ": "~", "AND": "&", "XOR": "^", "OR": "|", "TRUE": "a | ~a", "FALSE": "a & ~a"}
    for m in range(9):
        formula = formula.replace(f"AT LEAST {m} OF (", f"at_least({m}, ")
    for word, symbol in words.items():
        formula = formula.replace(word, symbol)
    return formula


@pytest.mark.slow
@pytest.mark.parametrize("n_bits", [3, 4, 5])
def test_a_formula_means_what_its_table_does_though_cells_are_empty(n_bits):
    X, _ = table_of(lambda *_: True, n_bits)
    rng, n_formulas = np.random.default_rng(n_bits), 0
    names = {**X, "at_least": lambda m, *parts: sum(part.astype(int) for part in parts) >= m}
    for _ in range(40):
        rows = rng.permutation(len(X))[: rng.integers(3, len(X) + 1)]
        y = np.append([True, False], rng.random(len(rows) - 2) < 0.4)
        rule = truth_table_of(X.iloc[rows], y)
        assert (rule.predict(X.iloc[rows]) == y).all()
        if "table" not in (formula := str(rule)[3:].split(" then")[0]):
            assert eval(as_python(formula), names).tolist() == rule.truth_table.tolist()
            n_formulas += 1
    assert n_formulas >= (40 if n_bits == 3 else 5)


def test_two_values_of_one_column_give_an_or():
    colours = pd.Series(["red", "blue", *["grey"] * 3])
    bits = pd.get_dummies(colours)[["red", "blue"]]
    assert str(truth_table_of(bits, colours != "grey")).startswith("if red OR blue then")


def test_a_truth_table_without_a_short_formula_prints_as_a_table():
    X, y = table_of(lambda *bits: sum(bits) in (1, 2) and not bits[0] & bits[1], 4)
    assert str(truth_table_of(X, y)).splitlines() == [
        "if this table has a T then True, else False",
        *(f"  {name.upper()}: {name}" for name in "abcd"),
        "        A = 0 1 0 1",
        "        B = 0 0 1 1",
        "  -----------------",
        "  C=0 D=0 | . T T .",
        "  C=1 D=0 | T T T .",
        "  C=0 D=1 | T T T .",
        "  C=1 D=1 | T . . .",
    ]


def test_the_spectrum_of_a_truth_table():
    rule = truth_table_of(*table_of(lambda a, b, c: a + b + c >= 2, 3))
    ax = hof.plots.spectrum(rule, ax=Figure().subplots())
    assert [bar.get_height() for bar in ax.containers[0]] == [0, -0.5, -0.5, -0.5, 0, 0, 0, 0.5]
    assert "A: a" in ax.get_xlabel()
    with pytest.raises(ValueError, match="Only a truth table"):
        hof.plots.spectrum(hof.search(BITS, Y, "or").best)


def test_compare_and_its_picture_take_any_families():
    names = ["truth_table", "at_least", "or"]
    table = hof.compare(BITS, Y, families=names, max_order=3, negations=True)
    assert table.index.tolist() == ["majority", "first", *names]
    for name in names:
        assert (
            table.loc[name, "correct"]
            == hof.search(BITS, Y, name, max_order=3, negations=True).correct
        )
    labels = hof.plots.comparison(table, ax=Figure().subplots()).get_yticklabels()
    assert [label.get_text() for label in labels[2:4]] == ["truth table: 83.3%", "checklist: 83.3%"]
    with pytest.raises(ValueError, match="Each of families must be one of"):
        hof.compare(BITS, Y, families=[])


def test_families_that_were_sent_to_a_worker_compare_alike():
    copies = pickle.loads(pickle.dumps(DEFAULT_FAMILIES))
    table = comparison_frame(
        compare_in_full(BITS, Y, Options(negations=True), QUIETLY, families=copies)
    )
    assert table.equals(hof.compare(BITS, Y, negations=True))


def test_held_out_rows_and_shuffles_get_an_order_that_suits():
    X, y = hof.datasets.load("heart")
    folds = hof.cross_validate(X, y, families=["and", *BOTH], n_repeats=1)
    assert set(folds.query("family != 'majority' and family != 'first'")["max_order"]) == {4}
    searched = folds.pivot(index="fold", columns="family", values="train_accuracy")
    assert (searched["truth_table"] >= searched["at_least"]).all()
    assert (searched["at_least"] > searched["and"]).all()
    for family, order in ("at_least", 5), ("truth_table", 4):
        test = hof.permutation_test(BITS, Y, family, n_permutations=9, negations=True)
        assert (test.p_value, test.max_order) == (0.1, order)


@pytest.mark.parametrize("family", BOTH)
def test_a_sum_of_rules_can_use_them(family):
    X = pd.DataFrame(noise(400, 6)[0], columns=list("abcdef"))
    y = X[["a", "c", "f"]].sum(axis=1) >= 2
    model = hof.HighOrderClassifier(family).fit(X, y)
    assert model.rules_["rule"].str.startswith("AT LEAST 2 OF").tolist() == [True]
    assert (model.features_[0].predict(X) == y).all()


STORED = TESTS / "stored/more_families_v2.json"


def results_to_store():
    results = {name: hof.search(BITS, Y, name, max_order=4, top_k=2) for name in BOTH}
    return results | {"raw": hof.find_rules(*hof.datasets.load("heart"), "at_least", penalty=0.005)}


def test_the_stored_form_is_version_2_and_opens():
    stored = json.loads(STORED.read_text())
    for name, result in results_to_store().items():
        assert_keeps(result.to_dict(), stored[name])
        assert stored[name]["version"] == 2
        assert hof.SearchResult.from_dict(stored[name]) == result


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("at_least", value) for value in (None, 0, 5, True, "2", 2.0)],
        *[("truth_table", value) for value in (None, [True], [0, 1] * 8, "01" * 8)],
    ],
)
def test_a_damaged_setting_is_refused(name, value):
    stored = json.loads(STORED.read_text())[name]
    stored["features"][0][name] = value
    with pytest.raises(ValueError, match=rf"damaged: features\[0\].{name}"):
        hof.SearchResult.from_dict(stored)
