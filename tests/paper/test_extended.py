"""The study of the open questions. The whole of it takes minutes, so these run parts."""

from itertools import combinations

import naive
import pandas as pd
import pytest
from folders import ROOT
from joblib import parallel_config
from random_tables import noise

from hof_numba._cli import main
from hof_numba._logic.family import FAMILIES
from hof_numba.paper import _extended, _study
from hof_numba.paper._extended import encodings, models
from hof_numba.paper._survey import collection, regression_collection

pytestmark = pytest.mark.slow

FIGURES = ROOT / "figures"


@pytest.mark.parametrize(
    ("name", "variant", "correct"),
    [
        ("german", "accuracy", [721, 725, 730]),
        ("wbc2", "accuracy", [156, 154, 161]),
        ("tic_tac_toe", "entropy", [676, 718, 942]),
    ],
)
def test_xor_wins_come_out_of_the_study(name, variant, correct):
    found = encodings.variants(name).set_index("variant")
    assert found.loc[variant, ["and", "or", "xor"]].tolist() == correct
    committed = pd.read_csv(FIGURES / "encodings.csv", index_col=["dataset", "variant"]).loc[name]
    pd.testing.assert_frame_equal(found, committed)


@pytest.mark.parametrize("family", ["and", "or"])
@pytest.mark.parametrize("seed", range(6))
def test_shutting_out_the_inverse(seed, family):
    X, y = noise(30, 5, seed)
    subsets = [subset for order in range(2, 6) for subset in combinations(range(5), order)]
    expected = max((naive.value(X, family, subset) == y).sum() for subset in subsets)
    assert encodings._without_inverse(pd.DataFrame(X), pd.Series(y), FAMILIES[family]) == expected


def test_the_command_repeats_the_committed_rows_for_one_table(tmp_path, monkeypatch, capsys):
    only_heart = _study.published().loc[["heart"]]
    monkeypatch.setattr(_study, "published", lambda: only_heart)
    monkeypatch.setattr(_extended, "FURTHER", ["sonar"])
    monkeypatch.setattr(collection, "SOURCES", {"Balance": collection.SOURCES["Balance"]})
    monkeypatch.setattr(
        regression_collection, "SOURCES", {"Servo": regression_collection.SOURCES["Servo"]}
    )
    monkeypatch.setattr(models, "N_SPLITS", 2)  # these rows are not compared below
    with parallel_config("sequential"):
        assert main(["paper", "--extended", "--out", str(tmp_path)]) == 0
    assert "Held-out accuracy" in capsys.readouterr().out
    assert "(5)" in (tmp_path / "encodings.md").read_text()  # sonar's bound on the order

    assert {path.name for path in tmp_path.iterdir()} == {
        path.name
        for path in FIGURES.iterdir()
        if not path.name.startswith(("lecture", "speed", "benchmarks"))
    }
    for study in ("held_out", "chance", "survey", "survey_shapes", "survey_regression"):
        ours, committed = (pd.read_csv(folder / f"{study}.csv") for folder in (tmp_path, FIGURES))
        committed = committed[committed["dataset"].isin(["heart", "Heart", "Balance", "Servo"])]
        pd.testing.assert_frame_equal(ours, committed.reset_index(drop=True))
