"""The explorers, driven through their controls without a browser."""

import html

import ipywidgets
import naive
import numpy as np
import pandas as pd
import pytest

import hof_numba as hof
from hof_numba import widgets

X, Y = hof.datasets.load("heart")
BITS = hof.Binarizer().fit_transform(X, Y)


def control(explorer, label):
    controls = (child for row in explorer.children[:-2] for child in row.children)
    return next(child for child in controls if child.description.startswith(label))


def said(explorer):
    return explorer._repr_mimebundle_()["text/plain"]


def picture(explorer):
    return explorer._repr_mimebundle_()["image/png"]


def test_ticking_columns():
    explorer = widgets.rule_explorer(BITS, Y)
    before = picture(explorer)
    control(explorer, "Family").value = "xor"
    control(explorer, "thal = 7").value = True
    three = BITS[[*BITS.columns[:2], "thal = 7"]].to_numpy()
    mine = naive.search(three, (Y == "present").to_numpy(), "xor", min_order=3).rules[0].correct
    best = hof.search(BITS, Y, "xor", min_order=1)
    assert f"{mine} rows, {best.correct - mine} fewer than the best XOR." in said(explorer)
    assert picture(explorer) != before

    control(explorer, "Tick the best").click()
    assert said(explorer).startswith(str(best.best))
    for name in best.best.columns:
        control(explorer, name).value = False
    assert said(explorer) == "Tick at least one column."


def test_ticking_a_checklist_and_a_truth_table():
    explorer = widgets.rule_explorer(BITS, Y, "at_least")
    control(explorer, "Tick the best").click()
    assert said(explorer).startswith("if at least")
    assert said(explorer).count("☐") == 5
    best = hof.search(BITS, Y, "at_least", max_order=5).correct
    assert f"{best} rows, no fewer than the best checklist of up to 5 columns." in said(explorer)

    control(explorer, "Family").value = "truth_table"
    control(explorer, "Tick the best").click()
    best = hof.search(BITS, Y, "truth_table", max_order=4).correct
    assert f"{best} rows, no fewer than the best truth table of up to 4 columns." in said(explorer)
    for name in BITS.columns[:9]:
        control(explorer, name).value = True
    assert said(explorer) == "Tick at most 8 columns for a truth table."


def test_dragging_a_cut():
    explorer = widgets.threshold_explorer(X, Y)
    control(explorer, "Column").value = "vessels"
    control(explorer, "Cut").value = 2.5
    moved = hof.Binarizer(encodings={"vessels": hof.encoding.ThresholdEncoder(2.5)})
    expected = hof.compare(moved.fit_transform(X, Y), Y, max_order=4)
    assert said(explorer).splitlines() == [
        f"{family.upper()} {row.accuracy:.1%}: {row.rule}"
        for family, row in expected[2:].iterrows()
    ]


def test_stepping_the_perceptron():
    explorer = widgets.perceptron_explorer()
    control(explorer, "Data").value = "xor"
    assert "No update yet" in said(explorer)
    for _ in range(6):  # two more than there are
        control(explorer, "Step").click()
    assert "θ = (0, 0, 0, 0, 4, 0), θ₀ = 0\n4 of 4 right" in said(explorer)
    control(explorer, "Order").value = 1
    assert "has not converged" in said(explorer)
    control(explorer, "Data").value = "line"
    control(explorer, "Update").value = 2
    assert "Pass 1" in said(explorer)


def test_flipping_a_truth_table():
    explorer = widgets.spectrum_explorer()
    assert "0, 0.75, 0, 0.25" in said(explorer)
    control(explorer, "Parity").click()
    assert "x0 XOR x1 XOR x2, which, itself or inverted, is right on 100.0%" in said(explorer)
    control(explorer, "000").value = True
    assert "87.5%" in said(explorer)
    assert control(explorer, "000").description == "000 → +1"


def test_choosing_a_code():
    explorer = widgets.encoding_explorer(X.assign(word=["a", None, 3] * 90), "chest_pain")
    assert "4 values, and the one-hot code makes 4 columns" in said(explorer)
    control(explorer, "Column").value = "age"
    assert "too many to draw" in said(explorer)
    control(explorer, "Column").value = "word"
    for code, _ in control(explorer, "Code").options:
        control(explorer, "Code").value = code
        assert (
            "must hold numbers" if code in ("quartiles", "standardised") else "3 values"
        ) in said(explorer)


def test_names_stay_text():
    name = r"<b>x</b> $\bad$"
    table = pd.DataFrame({name: [0, 1, 2, 3] * 5, "other": [0, 1] * 10})
    y = np.where(table[name] > 1, name, "no")
    made = [
        widgets.rule_explorer(table > 0, y),
        widgets.threshold_explorer(table, y),
        widgets.encoding_explorer(table),
    ]
    for explorer in made:
        assert name in said(explorer)
        assert html.escape("<b>x</b>") in explorer._repr_mimebundle_()["text/html"]


def test_a_still_picture_goes_with_the_live_widget_or_replaces_it(monkeypatch):
    explorer, live = widgets.spectrum_explorer(2), "application/vnd.jupyter.widget-view+json"
    assert isinstance(explorer, ipywidgets.Widget)
    assert {live, "image/png"} <= set(explorer._repr_mimebundle_())
    monkeypatch.setenv("HOF_NUMBA_STILL_PICTURES", "1")
    assert live not in explorer._repr_mimebundle_()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: widgets.rule_explorer(X, Y), "Binarizer"),
        (lambda: widgets.rule_explorer(BITS, Y, "nand"), "'nand' is not among"),
        (lambda: widgets.threshold_explorer(BITS, Y), "no cut to drag"),
        (lambda: widgets.spectrum_explorer(9), "up to 4"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(ValueError, match=message):
        make()
