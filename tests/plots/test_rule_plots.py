"""The pictures of frontiers and rules show the figures that they are given."""

import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import hof_numba as hof


@pytest.fixture
def ax():
    return Figure(layout="constrained", figsize=(9, 7)).subplots()


@pytest.fixture(scope="module")
def heart():
    return hof.datasets.load("heart")


@pytest.mark.parametrize("kind", ["roc", "precision_recall"])
def test_the_frontier_with_a_marked_rule(ax, heart, kind):
    curve = hof.frontier(*heart, "or", max_order=2)
    hof.plots.frontier(curve, kind, marked=curve.features[9], ax=ax)
    table = curve.to_frame()
    x, y = (
        (1 - table.specificity, table.recall) if kind == "roc" else (table.recall, table.precision)
    )
    drawn = ax.lines[0].get_xydata()[slice(1, -1) if kind == "roc" else slice(None)]
    assert drawn == pytest.approx(np.column_stack([x, y]))
    assert ax.lines[-1].get_xydata()[0] == pytest.approx([x[9], y[9]])


def test_lift_with_intervals(ax, heart):
    X, y = heart
    rules = hof.find_rules(X[:180], y[:180], score="f1", top_k=3, penalty=0)
    hof.plots.lift(rules, X[180:], y[180:], ax=ax)
    lifts = np.array([rule.report(X[180:], y[180:]).loc["lift"] for rule in rules.features])
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(lifts[:, 0])
    assert np.array([line.get_xdata() for line in ax.lines[:3]]) == pytest.approx(lifts[:, 1:])


@pytest.mark.slow
@pytest.mark.parametrize("family", ["and", "or", "xor", "at_least"])
@pytest.mark.parametrize("seed", range(6))
def test_the_shade_holds_just_the_flagged_rows(ax, seed, family):
    X, y = naive.random_table(np.random.default_rng(seed), 90, 2)
    curve = hof.frontier(X, y, family).features
    rule = max(curve, key=lambda rule: len(set(rule.columns)))
    hof.plots.rule(rule, X, y, ax=ax).figure.draw_without_rendering()
    points = np.concatenate([dots.get_offsets() for dots in ax.collections])
    in_shade = sum(any(p.get_bbox().contains(*point) for p in ax.patches) for point in points)
    assert (len(points), in_shade) == (90, rule.evaluate(X).sum())


def test_each_condition_of_a_checklist_is_shaded_on_its_strip(ax, heart):
    model = hof.RuleClassifier("at_least").fit(*heart)
    hof.plots.rule(model.rule_, *heart, ax=ax)
    widths = pd.Series([p.get_width() for p in ax.patches], [p.get_y() for p in ax.patches])
    shares = [condition.evaluate(heart[0]).mean() for condition in model.rule_.conditions]
    assert model.rule_.at_least == 2
    assert widths.groupby(level=0).sum().tolist() == pytest.approx(shares)


def test_odd_names_stay_text_and_what_is_unproved_says_so(ax):
    X = pd.DataFrame({f"$\\bad{{{n}}}$": np.arange(40) * n % 11 for n in range(1, 4)})
    y = pd.Series(np.where((X > 2).all(axis=1), "$\\yes$", "$\\no$"), name="_$\\y$")
    rule = hof.find_rules(X, y).best
    hasty = hof.frontier(X, y, time_limit=1e-9)
    for draw in (
        lambda: hof.plots.rule(rule, X, y, ax=ax),
        lambda: hof.plots.lift([rule, hasty.features[0]], X, y, ax=ax),
        lambda: hof.plots.frontier(hasty, marked=rule, ax=ax),
    ):
        ax.clear()
        draw().figure.draw_without_rendering()
    assert "not proved" in ax.get_legend().get_texts()[0].get_text()


def test_refusals(ax, heart):
    result = hof.find_rules(*heart)
    with pytest.raises(TypeError, match=r"one rule, such as result\.best"):
        hof.plots.rule(result, *heart, ax=ax)
    with pytest.raises(TypeError, match=r"must come from hof_numba\.frontier"):
        hof.plots.frontier(result, ax=ax)
    with pytest.raises(ValueError, match="the same class"):
        hof.plots.lift([result, hof.find_rules(*heart, positive="absent")], *heart, ax=ax)


def shaded_spans(ax):
    return [(round(p.get_y()), round(p.get_x(), 2), round(p.get_width(), 2)) for p in ax.patches]


def test_a_nested_rule_is_shaded_where_each_column_speaks_for_it():
    rows = pd.DataFrame({"a": np.arange(100), "b": np.arange(100)[::-1], "c": np.arange(100) % 4})
    rule = hof.Rule.parse("(a < 20 AND b >= 50) OR NOT (a < 90 OR 1 <= c < 3)")
    ax = hof.plots.rule(rule, rows, rows["a"] % 2, ax=Figure().subplots())
    expected = [(0, 0, 0.2), (0, 0.9, 0.1), (1, 0.5, 0.5), (2, 0, 0.25), (2, 0.75, 0.25)]
    assert shaded_spans(ax) == expected
    assert {"cut at 20", "cut at 90", "cut at 3"} <= {text.get_text() for text in ax.texts}
    assert "prov" not in ax.get_title("left")


def test_a_nested_rule_on_two_columns_is_shaded_where_it_flags():
    rows = pd.DataFrame([(a, b) for a in range(10) for b in range(10)], columns=["a", "b"])
    rule = hof.Rule.parse("(a < 2 AND b >= 5) OR NOT (a < 9 OR b in {3, 4})")
    ax = hof.plots.rule(
        rule.measure(rows, rows["a"] % 2), rows, rows["a"] % 2, ax=Figure().subplots()
    )
    area = sum(patch.get_width() * patch.get_height() for patch in ax.patches)
    assert area == pytest.approx(rule.evaluate(rows).mean())


def test_lift_takes_typed_rules_for_the_class_of_the_others():
    rows, labels = hof.datasets.load("heart", named=True)
    found = hof.find_rules(rows, labels, positive="absent").best
    typed = hof.Rule.parse("age < 50 AND (sex = female OR oldpeak < 1)")
    ax = hof.plots.lift([found, typed], rows, labels, ax=Figure().subplots())
    is_well = labels == "absent"
    assert ax.patches[1].get_width() == pytest.approx(
        is_well[typed.evaluate(rows)].mean() / is_well.mean()
    )
    assert "prov" not in ax.get_yticklabels()[1].get_text()


def test_a_typed_formula_has_a_spectrum():
    ax = hof.plots.spectrum(hof.Rule.parse("age > 60 XOR smokes"), ax=Figure().subplots())
    assert [bar.get_height() for bar in ax.containers[0]] == [0, 0, 0, -1]
    assert "A: age > 60;  B: smokes" in ax.get_xlabel()


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_an_assessment(ax, heart, is_shuffled):
    X, y = heart[0].add_prefix("$"), heart[1].sample(frac=1, random_state=0).to_numpy()
    found = hof.assess(X, y if is_shuffled else heart[1], max_order=1, n_repeats=1, n_resamples=9)
    assert hof.plots.assessment(found, ax=ax) is ax
    ax.figure.canvas.draw()
    scores, firmness = ax.child_axes
    constant, searched, interval, held_out, *shuffles = (line.get_xdata() for line in scores.lines)
    assert (constant[0], searched[0]) == (0.5, found.result.best.score)
    assert [*held_out, *interval] == found.held_out.loc["score"].tolist()
    luck_reaches = max(*shuffles)
    assert (luck_reaches >= searched[0]) == is_shuffled
    assert 0.55 < luck_reaches < 0.7
    assert firmness.patches[0].get_width() == found._checks.resampled.conditions[0].share


def test_an_assessment_without_time_or_of_another_type(ax, heart):
    found = hof.assess(*heart, time_limit=1e-9)
    assert "cut short" in hof.plots.assessment(found, ax=ax).get_title("left")
    with pytest.raises(TypeError, match="must come from assess"):
        hof.plots.assessment(found.result)
