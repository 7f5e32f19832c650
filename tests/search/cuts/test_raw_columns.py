"""What `find_rules` makes of real columns and options, and how it shows its answer."""

import datetime
import json
import tracemalloc
from decimal import Decimal
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

import hof_numba as hof
from hof_numba._search.cuts.short_cuts import short_cut

LOW_AND_HIGH = [False, False, True, True]
DAYS = pd.to_datetime(["2024-01-01", "2024-01-03", "2024-01-04", "2024-02-01"])
SIZES = ["S", "M", "L", "XL"]


def only_rule(values, y=LOW_AND_HIGH, **options):
    """The rule on one column, checked to be perfect, stored and read back."""
    X = pd.DataFrame({"x": values})
    result = hof.find_rules(X, y, **options)
    stored = hof.SearchResult.from_dict(json.loads(json.dumps(result.to_dict(), allow_nan=False)))
    assert stored == result
    assert stored.best.predict(X).tolist() == list(y)
    return str(stored.best).removeprefix("if ").removesuffix(" then True, else False")


@pytest.mark.parametrize(
    ("values", "rule"),
    [
        ([20, 61, 62, 70], "x > 61"),
        ([20, 60.3812457221, 61.5, 70], "x > 61"),
        ([-np.inf, -np.inf, 5, np.inf], "x > 0"),
        ([0, 2**62, 2**62 + 1, 2**62 + 2], f"x > {2**62}"),
        (np.array([0, 0.04, 0.1, 1], np.float32), "x > 0.07"),
        (np.array([0, 2**63, 2**63 + 1, 2**64 - 1], np.uint64), f"x > {2**63}"),
        (pd.array([None, 1, 2, 3], "Int64"), "x > 1"),
        (pd.array([None, 1.5, 2.5, 3], "Float64"), "x > 2"),
        (pd.arrays.SparseArray([0, 0, 3, 4]), "x > 0"),
        (np.array([1, 2.5, 4, 5], object), "x > 3"),
        ([Decimal(n) for n in ("0.1", "0.2", "0.3", "0.4")], "x > 0.2"),
        (DAYS, "x > 2024-01-03"),
        (DAYS.date, "x > 2024-01-03"),
        (DAYS.to_period("D"), "x > 2024-01-03"),
        (DAYS.tz_localize("Europe/Paris"), "x > 2024-01-03"),
        (DAYS[0] + pd.to_timedelta([1, 61, 130, 200], "min"), "x > 2024-01-01 02:00:00"),
        (DAYS[0] + pd.to_timedelta([1, 23.5, 33, 40], "h"), "x > 2024-01-01 23:30:00"),
        (DAYS[0] + pd.to_timedelta([-5, 0, 9, 40], "h"), "x > 2024-01-01 01:00:00"),
        (
            [datetime.datetime.fromisoformat(f"2024-0{n}-01T09:00+0{n}:00") for n in range(1, 5)],
            "x > 2024-02-01 09:00:00+02:00",
        ),
        (pd.to_timedelta([1, 20, 30, 50], "h"), "x > 1 days 00:00:00"),
        ([datetime.time(hour) for hour in (1, 9, 12, 20)], "x > 09:00:00"),
        (pd.Categorical(SIZES, SIZES, ordered=True), "x > M"),
        (pd.cut([1, 2, 3, 4], [0, 1, 2, 3, 4]), "x > (1, 2]"),
        (pd.Categorical([5, 9, 7, 7]), "x = 7"),
        (["a", "a", "b", "c"], "x != a"),
        (["yes", "yes", "no", "no"], "x = no"),
        ([True, None, False, False], "x = False"),
        (np.array([1, 2.5, "other", "other"], object), "x = other"),
        ([0, 2, 1, 1], "x = 1"),
        ([Decimal(n) for n in ("0", "0.2", "0.1", "0.1")], "x = 0.1"),
        (DAYS[[0, 2, 1, 1]].date, "x = 2024-01-03"),
        ([1.0, 2, None, None], "x is missing"),
        ([None, None, "a", "a"], "x is not missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_each_kind_of_column(values, rule):
    assert only_rule(values) == rule


def test_a_column_may_serve_twice_but_not_in_an_xor():
    y = [False, True, True, False]
    assert only_rule([1, 2, 3, 4], y) == "x > 1 AND x <= 3"
    assert only_rule(list("abcd"), y, family="or") == "x = b OR x = c"
    assert hof.find_rules(pd.DataFrame({"x": [1, 2, 3, 4]}), y, "xor").best.order == 1


def test_a_cut_lies_between_the_rows_that_it_decides():
    X = pd.DataFrame({"kind": list("aabbbb"), "x": [11.3, 88.4, 11.4, 47.7, 88.3, 90]})
    rule = hof.find_rules(X, [0, 1, 0, 0, 0, 0], penalty=0).best
    assert rule.to_sql() == """"kind" = 'a' AND "x" > 50"""


def test_a_short_cut_always_parts_its_neighbours():
    rng = np.random.default_rng(0)
    values = rng.normal(size=300) * 10.0 ** rng.integers(-30, 30, 300)
    extremes = [-np.inf, np.inf, 0, 5e-324, np.finfo(float).max, -np.finfo(float).max]
    doubles = np.unique([*values, *np.nextafter(values, 0), *extremes])
    for numbers in (doubles, np.unique(values.astype(np.float32)), doubles[[0, -1]]):
        for below, above in pairwise(numbers):
            assert float(below) <= short_cut(below, above) < float(above)


def test_pandas_polars_and_arrays_give_one_rule():
    rng = np.random.default_rng(0)
    days = [
        datetime.date(2024, 1, 1) + datetime.timedelta(int(n)) for n in rng.integers(90, size=200)
    ]
    data = {
        "day": days,
        "size": [None if n == 0 else int(n) for n in rng.integers(9, size=200)],
        "shop": rng.choice(list("abc"), 200).tolist(),
    }
    frame = pd.DataFrame(data)
    y = (frame["day"] > datetime.date(2024, 2, 1)) & (frame["size"] > 3) & (frame["shop"] != "a")
    tables = (
        frame,
        pl.DataFrame(data),
        frame.to_numpy(),
        frame.convert_dtypes(dtype_backend="pyarrow"),
    )
    rules = [hof.find_rules(X, y.to_numpy()).best for X in tables]
    assert len({tuple(str(c).split()[-1] for c in rule.conditions) for rule in rules}) == 1
    for rule, X in [*zip(rules, tables, strict=True), (rules[0], tables[1]), (rules[1], frame)]:
        assert (rule.predict(X) == y).all()


def test_large_polars_integers_stay_exact_beside_a_gap():
    X = pl.DataFrame({"x": [None, *range(2**60, 2**60 + 4)]})
    assert hof.find_rules(X, [0, 0, 0, 1, 1]).accuracy == 1


def test_identifiers():
    X = pd.DataFrame({"ticket": [f"T{n}" for n in range(30)], "age": np.arange(30) % 7})
    y = np.arange(30) < 10
    with pytest.warns(UserWarning, match="'ticket' is left out as an identifier"):
        assert set(hof.find_rules(X, y).best.columns) == {"age"}
    assert hof.find_rules(X.astype({"ticket": "category"}), y, "or", max_order=1).exact
    with pytest.warns(UserWarning, match="'row_id', which seems only to number the rows"):
        hof.find_rules(pd.DataFrame({"row_id": range(30)}), y)


def test_one_class_against_the_rest():
    X, y = pd.DataFrame({"x": range(6)}), pd.Series(list("aabbcc"), name="kind")
    rule = hof.find_rules(X, y, positive="b").best
    assert str(rule) == "if x > 1 AND x <= 3 then kind = b, else not b"
    assert rule.report(X, y).loc["recall", "value"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "nand"}, "family must be one of 'and', 'or', 'xor'"),
        ({"score": "auc"}, "score must be one of"),
        ({"score": lambda tp, fp, fn, tn: fp + 5 * fn}, "gets worse .* minus sign"),
        ({"score": lambda tp, fp, fn, tn: tp + fp}, "gets worse .* false positives fall"),
        ({"score": lambda tp, fp, fn, tn: 1.0}, "must take four arrays"),
        ({"score": lambda truth, guess: 1.0}, "must take four arrays"),
        ({"score": lambda tp, fp, fn, tn: tp if fp else 0}, "use numpy.where"),
        ({"max_order": 0}, "max_order must be at least 1"),
        ({"penalty": -1}, "penalty must be finite and at least 0"),
        ({"penalty": float("nan")}, "penalty must be finite"),
        ({"min_recall": 90}, "min_recall is a share from 0 to 1"),
        ({"min_precision": "high"}, "min_precision must be a number"),
        ({"top_k": 0}, "top_k must be at least 1"),
        ({"distinct": "rules"}, "distinct must be one of"),
        ({"cuts": "some"}, "cuts must be 'all' or a whole number"),
        ({"cuts": 0}, "cuts must be at least 1"),
        ({"min_coverage": 1}, "meets min_coverage=1.0. That is proved"),
        ({"X": np.ones((4, 2))}, "each is constant or an identifier"),
        ({"X": np.empty((4, 0))}, "no column to use"),
        ({"X": np.arange(4)[:, None] * 1j}, "complex numbers"),
        ({"X": pd.DataFrame({"tags": [[1], [2], [3], [4]]})}, "'tags' has cells that cannot"),
        ({"X": scipy.sparse.eye(4)}, "Sparse input"),
    ],
)
def test_refusals(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        hof.find_rules(**{"X": [[1], [2], [3], [4]], "y": LOW_AND_HIGH, **options})


def test_a_score_of_ones_own_sees_the_weights_as_given_and_may_be_infinite():
    X, y, weights = [[1], [2], [3], [4]], [0, 1, 0, 1], [0.5, 0.25, 0.5, 2]
    result = hof.find_rules(X, y, score=lambda tp, fp, fn, tn: 10 * tp - fp, sample_weight=weights)
    assert result.best.score == 22
    assert only_rule([1, 2, 3, 4], score=lambda tp, fp, fn, tn: tp / fp) == "x > 2"


def test_no_limit_on_the_order():
    X = np.array([[n >> digit & 1 for digit in range(5)] for n in range(32)])
    for family, y in ("and", X.all(axis=1)), ("xor", X.sum(axis=1) % 2):
        result = hof.find_rules(X, y, family, max_order=None)
        assert (result.best.order, result.accuracy, result.exact) == (5, 1, True)


def test_a_useless_answer_says_so_first():
    X, y = pd.DataFrame({"x": np.arange(100) % 5}), np.arange(100) < 5
    result = hof.find_rules(X, y, score="accuracy", top_k=3)
    assert len(result.features) == 1
    assert repr(result).startswith("No AND beats a constant answer")
    assert result._repr_html_().startswith("<div><p>No AND beats a constant answer")
    assert "tie" not in repr(result).lower()


def test_a_frontier_lists_neither_constant_answer():
    curve = hof.frontier([[0], [0], [1], [1]], [True, False, True, False], max_order=1)
    assert len(curve.features) == 1
    curve = hof.frontier([[0], [0], [1], [1], [None]], [1, 1, 1, 1, 0], positive=0, max_order=1)
    assert curve.to_frame()["rule"].tolist() == ["if x0 is missing then 0, else 1"]


def test_later_rules_show_the_whole_table_and_what_they_add():
    X = pd.DataFrame({"a": [1] * 6 + [0] * 14, "b": [0] * 4 + [1] * 6 + [0] * 10})
    result = hof.find_rules(X, np.arange(20) < 9, score="precision", top_k=5, max_order=1)
    table = result.to_frame()
    assert table[["true_positive", "false_positive"]].to_numpy().tolist() == [[6, 0], [5, 1]]
    assert table["added_true_positive"].tolist() == [6, 3]
    assert "Beyond the rules above, it finds 3 and wrongly flags 1" in repr(result)
    assert "Precision alone favours tiny rules" in repr(result)


def test_a_later_rule_that_adds_only_poor_rows_is_pointed_out():
    find = partial(hof.find_rules, *hof.datasets.load("heart"), penalty=0.005)
    assert "Rule 3 adds rows that are positive less" in repr(find(top_k=3))
    assert "less often" not in repr(find(top_k=3, min_precision=0.6))


def test_names_stay_text_in_jupyter():
    X = pd.DataFrame({"<b>$x$": ["<i>", "<i>", "a", "b"]})
    y = pd.Series(["<u>", "<u>", "-", "-"], name="<s>")
    for shown in (hof.find_rules(X, y), hof.frontier(X, y), hof.frontier(X, y).to_frame()):
        markup = shown._repr_html_()
        assert "&lt;i&gt;" in markup
        assert not any(text in markup for text in ("$x$", "<i>", "<u>", "<s>"))


def test_memory_stays_within_a_few_times_the_input():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(200_000, 8)))
    y = (X[0] > 0) & (X[1] < 1)
    hof.find_rules(X[:50], y[:50])
    tracemalloc.start()
    hof.find_rules(X, y, n_jobs=2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * X.memory_usage().sum()
