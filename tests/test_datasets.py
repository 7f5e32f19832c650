from importlib import resources

import pandas as pd
import pytest

import hof_numba as hof
from hof_numba.datasets import _pima

CATALOG = hof.datasets.catalog()


@pytest.mark.parametrize("name", CATALOG.index)
def test_each_table_is_as_the_catalog_says(name):
    X, y = hof.datasets.load(name)
    assert len(X) == len(y) == CATALOG.loc[name, "rows"]
    assert y.notna().all()
    assert (y.nunique() == 2) == (CATALOG.loc[name, "task"] == "two classes")
    assert all(dtype == "category" or dtype.kind in "if" for dtype in X.dtypes)


def test_every_bundled_file_is_credited_beside_it():
    folder = resources.files("hof_numba.datasets") / "data"
    names = {file.name.removesuffix(".csv.gz") for file in folder.iterdir()} - {"LICENSE.md"}
    assert names == set(CATALOG.index) - {"pima"}
    licence = (folder / "LICENSE.md").read_text()
    assert all(f"{row.doi} | {row.credit}" in licence for row in CATALOG.drop("pima").itertuples())


def test_codes_and_orders_are_declared():
    assert isinstance(hof.datasets.load("heart")[0]["thal"].dtype, pd.CategoricalDtype)
    car, _ = hof.datasets.load("car")
    assert car.notna().all(axis=None)
    assert (car["safety"].min(), car["safety"].max()) == ("low", "high")


def test_a_mistyped_name_gets_the_nearest():
    with pytest.raises(ValueError, match="Did you mean 'heart'"):
        hof.datasets.load("haert")


def test_a_changed_pima_file_is_refused(monkeypatch, tmp_path):
    (tmp_path / "pima.dat").write_bytes(_pima._locate().read_bytes().replace(b"148", b"149"))
    monkeypatch.setattr(_pima, "_locate", lambda: tmp_path / "pima.dat")
    with pytest.raises(ValueError, match="SHA-256"):
        hof.datasets.load("pima")
