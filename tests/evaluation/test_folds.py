"""A table of counts is cross-validated as its rows written out would be."""

import re

import numpy as np
import pandas as pd
import pytest

import hof_numba as hof
from hof_numba._evaluation.repeats import Folds


@pytest.mark.slow
def test_the_command(command):
    counts = pd.read_csv("counts.csv")
    counts.loc[counts.index.repeat(counts.pop("n"))].to_csv("rows.csv", index=False)
    said = [
        command(f"find {each} --target ill").out for each in ("counts.csv --weights n", "rows.csv")
    ]
    counted, written_out = (re.search(r"balanced accuracy +\S+ +(\S+)%", out)[1] for out in said)
    assert counted == written_out
    assert 84 < float(counted) < 86
    assert "--survey-weights" in said[0]


@pytest.mark.slow
@pytest.mark.parametrize("class_weight", [None, "balanced", {"yes": 1.5}])
def test_cross_validate(class_weight, command):
    counts = pd.read_csv("counts.csv")
    rows = counts.loc[counts.index.repeat(counts["n"])]
    means = [
        hof.cross_validate(
            t[["smoker", "sex"]], t["ill"], sample_weight=w, class_weight=class_weight
        )
        .groupby("family")["test_accuracy"]
        .mean()
        for t, w in ((counts, counts["n"]), (rows, None))
    ]
    assert means[0].to_dict() == pytest.approx(means[1].to_dict(), abs=0.015)


@pytest.mark.parametrize("scale", [1, 10**12])
@pytest.mark.parametrize("survey_weights", [False, True])
def test_all_the_weight_is_held_out_once(survey_weights, scale):
    weights = scale * np.random.default_rng(0).integers(4, size=40)
    folds = Folds(np.arange(40) < 12, weights, survey_weights)
    held_out = np.array([fold.test for fold in folds.split(5)])
    assert (held_out.sum(axis=0) == weights).all()
    assert ((held_out > 0).sum(axis=0).max() == 1) == survey_weights


def test_survey_weights_do_not_make_noise_look_real(command):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((80, 6))).add_prefix("x")
    table.assign(y=rng.integers(2, size=80), w=rng.integers(500, 3000, 80)).to_csv(
        "t.csv", index=False
    )
    said = command("find t.csv --target y --weights w --survey-weights --max-order 2").out
    searched, held_out = map(float, re.search(r"accuracy +(\S+)% +(\S+)%", said).groups())
    assert held_out < searched - 8
