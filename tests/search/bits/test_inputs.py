"""What users bring to a search, and what it answers."""

from functools import partial

import naive
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from random_tables import assert_agrees, noise
from scipy import sparse

import hof_numba as hof

X, Y = noise(70, 5)
FRAME = pd.DataFrame(X, columns=list("abcde"))


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "integers": lambda: X.astype(np.int8),
    "floats": lambda: X.astype(np.float32),
    "signs": lambda: 2 * X - 1,
    "objects": lambda: X.astype(object),
    "lists": lambda: X.tolist(),
    "fortran": lambda: np.asfortranarray(X),
    "strided": lambda: X.repeat(2, axis=0).repeat(2, axis=1)[::2, ::2],
    "read-only": lambda: read_only(X),
    "nullable": lambda: FRAME.astype("boolean"),
    "nullable integers": lambda: FRAME.astype("Int8"),
    "categorical": lambda: FRAME.astype(int).astype("category"),
    "arrow": lambda: FRAME.astype("bool[pyarrow]"),
    "arrow table": lambda: pa.Table.from_pandas(FRAME),
    "sparse dtype": lambda: FRAME.astype("Sparse[bool]"),
    "mixed": lambda: FRAME.astype({"a": int, "b": float}).assign(c=2 * FRAME["c"] - 1),
    "polars": lambda: pl.DataFrame(X),
    "csr": lambda: sparse.csr_matrix(X),
    "csc": lambda: sparse.csc_array(X.astype(float)),
    "coo": lambda: sparse.coo_array(X.astype(int)),
    "sparse signs": lambda: sparse.csr_array(2 * X - 1),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_bits_gives_the_same_result_and_is_left_unchanged(form):
    table, expected = FORMS[form](), hof.search(X, Y, "or", top_k=4)
    result = hof.search(table, Y, "or", top_k=4)
    assert [(f._positions, f.correct) for f in result.features] == [
        (f.columns, f.correct) for f in expected.features
    ]
    assert (result.best.predict(table) == expected.best.predict(X)).all()
    assert str(table) == str(FORMS[form]())


@pytest.mark.parametrize(
    ("cell", "said"),
    [(2, "2"), (0.5, "0.5"), ("yes", "'yes'"), (-1, "both 0 and -1")]
    + [(missing, "a missing value") for missing in (None, np.nan, pd.NA, pd.NaT)],
)
def test_a_cell_that_is_no_bit_is_refused_by_column(cell, said):
    frame = FRAME.astype(int).assign(d=[cell, *FRAME["d"][1:].astype(int)])
    with pytest.raises(ValueError, match=f"Column 'd' holds {said}.*Binarizer"):
        hof.search(frame, Y, "and")


@pytest.mark.parametrize("wrap", [np.array, sparse.csr_array, sparse.coo_array])
@pytest.mark.parametrize("cell", [2, 0.5, np.nan, -1])
def test_arrays_that_are_not_bits_are_refused_by_position(cell, wrap):
    table = X.astype(float)
    table[9, 3] = cell
    with pytest.raises(ValueError, match="Column 3 holds"):
        hof.search(wrap(table), Y, "and")


def test_masked_cells_are_missing():
    with pytest.raises(ValueError, match="Column 0 holds a missing value"):
        hof.search(np.ma.array(X, mask=np.eye(70, 5)), Y, "and")


@pytest.mark.parametrize(
    "labels", [("no", "yes"), (False, True), (1, 2), (-1.0, 1.0), (0, "one"), ("B", "a")]
)
@pytest.mark.parametrize("wrap", [list, pd.Series, pd.Categorical])
def test_predict_returns_the_callers_labels(labels, wrap):
    y = [labels[int(bit)] for bit in X[:, 0] & X[:, 2]]
    best = hof.search(X, wrap(y), "and").best
    assert not best.inverted
    assert [(type(label), label) for label in best.predict(X).tolist()] == [(type(v), v) for v in y]


def test_an_ordered_label_keeps_its_declared_order():
    y = pd.Categorical(np.where(X[:, 0] & X[:, 2], "high", "low"), ["low", "high"], ordered=True)
    assert not hof.search(X, y, "and").best.inverted


def test_positive_names_one_class_against_the_rest():
    y = np.where(X[:, 0] & X[:, 2], "cat", np.where(Y, "dog", "eel"))
    best = hof.search(X, y, "and", positive="cat").best
    assert str(best) == "if x0 AND x2 then cat, else not cat"
    assert best.predict(X).tolist() == (y == "cat").tolist()


def test_positive_with_two_classes_still_predicts_labels():
    y = np.where(X[:, 0] & X[:, 2], "cat", "dog")
    best = hof.search(X, y, "and", positive="cat").best
    assert not best.inverted
    assert best.predict(X).tolist() == y.tolist()


def test_class_weights_multiply_sample_weights():
    weights = np.arange(70) % 4
    result = hof.search(X, Y, "or", sample_weight=weights, class_weight={True: 3}, top_k=3)
    assert_agrees(result, naive.search(X, Y, "or", top_k=3, weights=weights * np.where(Y, 3, 1)))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("family", ["and", "or", "xor"])
def test_a_weight_is_that_many_copies(family, class_weight):
    copies, options = np.arange(70) % 4, {"top_k": 5, "class_weight": class_weight}
    y = np.where(copies == 0, 7, Y)  # a third class, in rows that do not count
    repeated = hof.search(X.repeat(copies, axis=0), y.repeat(copies), family, **options)
    assert hof.search(X, y, family, sample_weight=copies, **options) == repeated


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e18, 1e300])
def test_the_scale_of_the_weights_does_not_matter(scale):
    weights = 1 + np.arange(70) % 7
    plain, scaled = (hof.search(X, Y, "or", sample_weight=weights * s) for s in (1, scale))
    assert (scaled.best.columns, scaled.accuracy) == (plain.best.columns, plain.accuracy)
    assert scaled.correct == pytest.approx(plain.correct * scale, rel=1e-9, abs=0)


def test_an_index_with_gaps_and_repeats():
    index = np.arange(70) // 2 * 3
    result = hof.search(FRAME.set_index(index), pd.Series(Y, index), "and")
    assert result == hof.search(FRAME, Y, "and")


@pytest.mark.parametrize(
    "names", [list("abcde"), [4, 3, 2, 1, 0], ["a b", "a_b", "a-b", "a.b", "ab"]]
)
def test_predict_matches_columns_by_name(names):
    frame, y = pd.DataFrame(X, columns=names), X[:, 0] & X[:, 1]
    best = hof.search(frame, y, "and").best
    assert best.columns == tuple(names[:2])
    assert (best.predict(frame[names[::-1]]) == y).all()
    assert (best.predict(frame[names[:2]].assign(other="text")) == y).all()
    with pytest.raises(ValueError, match=f"lacks the column {names[0]!r}"):
        best.predict(frame[names[1:]])
    with pytest.warns(UserWarning, match="no column names"):
        assert (best.predict(X) == y).all()


def test_predict_refuses_an_array_of_another_width():
    with pytest.raises(ValueError, match="has 4 columns, but the searched table had 5"):
        hof.search(X, Y, "and").best.predict(X[:, 1:])


def weights_with(value):
    return {"sample_weight": [value] + [1] * 69}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": np.arange(70) % 3}, "3 classes: 0, 1, 2.*positive="),
        ({"y": ["a"] * 70}, "only one class, 'a'"),
        ({"X": X[:0], "y": []}, "no rows"),
        ({"X": X[:, :0]}, "no columns"),
        ({"X": X[:, 0]}, "table of rows and columns"),
        ({"y": None}, "one value a row"),
        ({"y": Y[1:]}, "70 rows but y has 69"),
        ({"y": pd.Series(Y)[::-1]}, "different indexes"),
        *[({"y": [gap, *Y[1:]]}, "y is missing in 1") for gap in (None, np.nan, pd.NA, pd.NaT)],
        ({"X": FRAME[["a", "b", "a"]]}, "repeats the column name 'a'"),
        ({"X": X[:, :1]}, "1 column, fewer than min_order=2"),
        ({"family": "nand"}, "'and', 'or', 'xor', 'at_least', 'truth_table', not 'nand'"),
        ({"min_order": 0}, "min_order must be at least 1"),
        ({"min_order": 3, "max_order": 2}, "max_order=2 is below min_order=3"),
        ({"max_order": 2.5}, "max_order must be a whole number"),
        ({"top_k": 0}, "top_k must be at least 1"),
        ({"top_k": 10**9}, "above the limit"),
        ({"negations": "no"}, "True or False"),
        ({"method": "fast"}, "method must be one of"),
        ({"time_limit": -1}, "above 0 seconds"),
        ({"time_limit": "1s"}, "number of seconds"),
        ({"n_jobs": 0}, "n_jobs cannot be 0"),
        ({"progress": "yes"}, "progress must be"),
        ({"positive": "maybe"}, "'maybe' is not among the classes that count: False, True"),
        *[(weights_with(bad), "finite and at least 0") for bad in (-1, np.inf, np.nan, None)],
        (weights_with("heavy"), "must hold numbers"),
        ({"sample_weight": np.zeros(70)}, "zero in every row"),
        ({"sample_weight": Y}, "only one class"),
        ({"sample_weight": [1, 2]}, "70 rows but sample_weight has 2"),
        ({"class_weight": "equal"}, "class_weight must be"),
        ({"class_weight": {"cat": 2}}, "names 'cat'"),
        ({"class_weight": {True: -2}}, "finite and at least 0"),
        ({"class_weight": {True: 0, False: 0}}, "no class"),
    ],
)
def test_refusals_name_the_cause(changes, message):
    with pytest.raises((ValueError, TypeError), match=message):
        hof.search(**{"X": FRAME, "y": Y, "family": "and", **changes})


def test_a_table_past_the_limit_is_refused_before_it_is_packed():
    huge = sparse.csr_array((10**6, 10**5), dtype=bool)
    with pytest.raises(ValueError, match="the limit is 8,589,934,592 cells"):
        hof.search(huge, np.arange(10**6) % 2, "and")


def test_compare_on_one_column_still_reports_first():
    table = hof.compare(X[:, :1], X[:, 0])
    assert table.loc["first", "accuracy"] == 1
    assert table.loc[["and", "or", "xor"], "accuracy"].isna().all()


def test_compare_names_an_option_that_it_lacks():
    with pytest.raises(TypeError, match="compare has no option 'top_k'"):
        hof.compare(X, Y, top_k=3)


def test_a_light_class_is_balanced_before_its_weights_are_rounded():
    table, y, weights = [[1, 0], [0, 1], [0, 1], [0, 0]], [1, 1, 1, 0], [98e-11, 1e-11, 1e-11, 100]
    best = hof.search(table, y, "and", min_order=1, sample_weight=weights, class_weight="balanced")
    assert (best.best.columns, best.exact) == ((0,), True)
    assert best.accuracy == pytest.approx(0.99, abs=1e-12)


@pytest.mark.parametrize("scale", [1e-300, 1e-11, 1e14])
def test_the_scale_of_one_class_does_not_matter_once_balanced(scale):
    weights = np.random.default_rng(0).lognormal(size=70)
    options = {"class_weight": "balanced", "max_order": 3}
    for call in (hof.compare, partial(hof.cross_validate, n_splits=2, n_repeats=1)):
        plain, scaled = (
            call(X, Y, sample_weight=weights * np.where(Y, factor, 1), **options)
            for factor in (1, scale)
        )
        shown = [name for name in plain if name.endswith("accuracy")]
        pd.testing.assert_frame_equal(plain[shown], scaled[shown], rtol=1e-9)


@pytest.mark.parametrize("family", ["and", "or"])
def test_a_bit_and_its_negation_are_one_rule(family):
    assert hof.search([[1], [0]], [1, 0], family, min_order=1, negations=True).n_ties == 1
    assert hof.search([[1], [1]], [1, 0], family, min_order=1, negations=True).n_ties == 1


def test_too_many_classes_get_advice_that_can_be_followed():
    for call in (hof.score_all, partial(hof.score_masks, masks=[1]), hof.widgets.rule_explorer):
        with pytest.raises(ValueError, match=r"against the rest, pass y == 2 for y\.$"):
            call(X, np.arange(70) % 3, "and")
    with pytest.raises(
        ValueError, match=r"quantity.*y > 17\.0\. .*find_rules.*HighOrderRegressor"
    ) as refusal:
        hof.search(X, np.arange(70) / 2, "and")
    assert "positive=" not in str(refusal.value)
