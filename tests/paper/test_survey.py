"""The survey of five families. `test_extended` runs it through the command."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from folders import ROOT
from joblib import parallel_config

import hof_numba as hof
from hof_numba.paper._survey import answers, collection, measure, parts, regression_parts
from hof_numba.paper._survey.regression_collection import regression_tables
from hof_numba.paper._survey.shapes import SHAPES, shape_of

pytestmark = pytest.mark.slow

FIGURES = ROOT / "figures"
CELLS = np.arange(8)[:, None] >> np.arange(3) & 1 > 0


def test_every_table_is_read_with_two_classes():
    tables = collection.usual_tables([])
    assert Counter(table.origin for table in tables.values()) == {"collected": 35, "made up": 9}
    for name, (X, y, _) in tables.items():
        assert y.value_counts().min() >= 10, name
        assert all(kind == "category" or kind.kind in "if" for kind in X.dtypes), name
    assert tables["NASA defects"].X.shape == (498, 21)  # behind a long header
    assert (tables["Liver"].X.shape, tables["Liver"].y.sum()) == ((345, 5), 155)


def test_every_regression_table_is_read_with_a_quantity():
    tables = regression_tables()
    assert Counter(table.origin for table in tables.values()) == {"collected": 24, "made up": 5}
    for name, (X, y, _) in tables.items():
        assert (len(y) >= 100, y.dtype.kind in "if", y.nunique() > 5) == (True, True, True), name
        assert X.select_dtypes("number").corrwith(y).abs().max() < 0.999, name  # no copy of it
    assert tables["Excitation current"].y[0] == 1.563  # written with a decimal comma


def test_the_committed_regression_answers_follow_from_the_committed_rows():
    folds = pd.read_csv(FIGURES / "survey_regression.csv", index_col=0)
    assert set(folds.index) == set(regression_tables())
    for name, part in regression_parts({"regression_folds": folds}).items():
        assert part.table.as_markdown() == (FIGURES / f"{name}.md").read_text()
    searched = answers.means(folds)["searched"]
    assert searched["first"].tolist() == pytest.approx(
        searched["tree of depth 1"].tolist(), abs=0.01
    )
    assert searched.filter(like="every cut").ge(searched["first"], axis=0).all(axis=None)


def test_the_shapes_are_the_ten_classes_of_functions_that_need_three_bits():
    functions = np.arange(256)[:, None] >> np.arange(8) & 1 > 0
    needs_all = [
        f for f in functions if all((f != f[np.arange(8) ^ bit]).any() for bit in (1, 2, 4))
    ]
    sizes = Counter(shape_of(CELLS, function) for function in needs_all)
    assert [sizes[name] for name in SHAPES] == [16, 48, 8, 24, 24, 24, 48, 8, 16, 2]


def test_an_empty_cell_does_not_make_an_xor():
    one_hot = CELLS[CELLS.sum(axis=1) <= 1]
    assert shape_of(one_hot, one_hot.any(axis=1)) == "AND, or OR"


def test_the_answers_on_figures_that_can_be_checked_by_hand():
    models = {"majority": 50, "first": 55, "and": 60, "or": 70, "truth_table": 90}
    models |= dict.fromkeys(set(answers.BELOW_THE_CEILING) - set(models), 80)
    models |= {f"{name} over every cut": 85 for name in ("and", "or")}
    rows = [
        (name, "collected", 0, model, accuracy / 100, (accuracy + 30 * (model == "and")) / 100)
        for name, xor in enumerate([71, 70, 60] * 7)
        for model, accuracy in (models | {"xor": xor}).items()
    ]
    columns = ["dataset", "origin", "fold", "model", "searched", "held_out"]
    means = answers.means(pd.DataFrame(rows, columns=columns).set_index("dataset"))
    searched, held_out = answers.xor(means).itertuples()
    assert (searched.best, searched.ahead, searched.behind, searched.value) == (7, 7, 7, -3)
    assert searched.low < -3 < searched.high
    # AND is the best on held-out rows, but OR is the rival, as the searched rows chose it.
    assert (held_out.best, held_out.value) == (0, -3)
    shares = answers.ceiling(means).query("rows == 'searched'").set_index("model")["value"]
    assert shares[["and", "or", "xor", "at_least"]].tolist() == [25, 50, 42.5, 75]


def test_the_committed_answers_follow_from_the_committed_rows():
    files = {"folds": "survey.csv", "shapes": "survey_shapes.csv"}
    measured = {name: pd.read_csv(FIGURES / file, index_col=0) for name, file in files.items()}
    assert measured["folds"].index.nunique() == 54
    for name, part in parts(measured).items():
        assert part.table.as_markdown() == (FIGURES / f"{name}.md").read_text()

    searched = answers.means(measured["folds"])["searched"]
    assert (
        searched[list(answers.BELOW_THE_CEILING)].le(searched["truth_table"], axis=0).all(axis=None)
    )


def test_the_survey_of_ones_own_table(monkeypatch):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.random(80) < 0.5, "b": rng.choice(["x", "y"], 80)})
    X["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(9, size=80), "D")
    X["size"] = rng.choice([1, 2, np.inf, np.nan], 80)
    y = X["a"] ^ (X["b"] == "x")
    monkeypatch.setattr(measure, "N_SHUFFLES", 2)
    with parallel_config("sequential"):
        found = hof.paper.run({"mine": (X, y)}, extended=True).extended
    assert found["survey_xor"]["best"].tolist() == [1, 1]
    assert found["survey_xor"]["low"].isna().all()  # one table gives no interval
    assert found["survey_shapes"]["shape"].iloc[0] == "fewer than three bits"
    with pytest.raises(ValueError, match="Table 'few': the rarer class has 3"):
        hof.paper.run({"few": (X, X.index < 3)}, extended=True)
