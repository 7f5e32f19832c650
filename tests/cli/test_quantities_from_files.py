"""`hof-numba find` and `hof-numba apply`, with a quantity as the target."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hof_numba as hof
from hof_numba._cli import main

RNG = np.random.default_rng(0)
HOMES = pd.DataFrame({"area": RNG.integers(30, 150, 90), "town": RNG.choice(list("abc"), 90)})
HOMES["price"] = (np.where(HOMES["area"] > 99, 3000, 1000) + RNG.normal(0, 99, 90)).round(2)
HOMES["stars"] = np.where(HOMES["town"] == "a", 1, 4) + RNG.integers(2, size=90)
FIND = "find homes.csv --target price --ignore stars --max-order 2"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    HOMES.to_csv("homes.csv", index=False)

    def run(line, *more):
        status, (out, err) = main([*line.split(), *more]), capsys.readouterr()
        return status, out, " ".join(f"{out} {err}".split())

    return run


@pytest.mark.slow
def test_the_winner_in_words_beside_its_cross_validation(run):
    status, _, said = run(FIND)
    inside = HOMES.loc[HOMES["area"] > 99, "price"]
    assert status == 0
    assert "those of the 90 rows where price is high" in said
    assert f"then price averages {inside.mean():,.0f}; otherwise" in said
    assert f"It flags {len(inside)} of 90 rows" in said
    assert "On new rows, expect" in said


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), (";", ".")])
def test_apply_writes_the_two_means_as_the_file_writes_numbers(run, separator, mark):
    HOMES.to_csv("homes.csv", index=False, sep=separator, decimal=mark)
    run(f"{FIND} --folds 0 --save rules.json --positive Low --score mean --min-coverage 20%")
    best = hof.SearchResult.from_dict(json.loads(Path("rules.json").read_text())).best
    status, _, said = run("apply rules.json homes.csv --out out.csv")
    written = pd.read_csv("out.csv", sep=separator, decimal=mark)
    assert (status, best.score < 1100) == (0, True)
    assert written["prediction"].tolist() == pytest.approx(best.predict(HOMES), rel=1e-14)
    assert f"On these rows: mean {best.score:,.4g}" in said


def test_a_typed_rule_is_counted_on_a_quantity(run):
    _, out, said = run("apply homes.csv --target price --rule", "town = a")
    means = HOMES.groupby(HOMES["town"] == "a")["price"].mean()
    assert {line[-1] for line in out.splitlines()[1:]} == {"0", "1"}
    assert f"difference {means[True] - means[False]:.4g}" in said


@pytest.mark.parametrize("flags", ["--positive high", "--score r2"])
def test_a_rating_is_a_quantity_if_a_flag_says_so(run, flags):
    assert "If they are amounts" in run("find homes.csv --target stars")[2]
    assert "then stars averages 4." in run(f"find homes.csv --target stars --folds 0 {flags}")[2]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--min-recall 0.9", "--min-recall is about classes"),
        ("--score mean", "needs a --min-coverage"),
        ("--score f1", "'price' is a quantity"),
        ("--positive dear", "--positive must be one of 'high', 'low'"),
        ("--score r2 --target town", "Column 'town' holds the text '"),
    ],
)
def test_what_makes_no_sense_is_refused(run, flags, message):
    status, out, said = run(f"{FIND} {flags}")
    assert (status != 0, out) == (True, "")
    assert message in said
