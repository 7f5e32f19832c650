"""The workbench, driven through its controls without a browser."""

import datetime
import itertools
import re
import sqlite3
from contextlib import closing
from decimal import Decimal

import ipywidgets
import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
import simulations
from workbenches import controls, counts_in, named, press, recount, said

import hof_numba as hof
from hof_numba._search import scheduler
from hof_numba.plots._column import ColumnPicture
from hof_numba.widgets import workbench

pytestmark = pytest.mark.slow

X, Y = hof.datasets.load("heart", named=True)
ILL = (Y == "present").to_numpy()
CHECKLIST = "AT LEAST 2 OF (age >= 55, max_heart_rate <= 140, sex = male)"


def sliders(bench):
    return controls(bench, ipywidgets.IntSlider)


def menus_of(bench, place):
    """The column, the operator and the value of one condition."""
    rows = [box for box in controls(bench, ipywidgets.Box) if box.children]
    row = [box for box in rows if getattr(box.children[-1], "description", "") == "Remove"][place]
    return controls(row, ipywidgets.Dropdown | ipywidgets.Text)


def best_on_the_open_rows(bench, family, **options):
    return hof.find_rules(X[~bench.locked], Y[~bench.locked], family, penalty=0, **options).best


def test_it_starts_from_the_best_single_condition_of_the_open_rows():
    bench = workbench(X, Y)
    assert bench.rule == best_on_the_open_rows(bench, "and", max_order=1).rule
    assert named(bench, "Undo").disabled
    assert (bench.locked[ILL].sum(), bench.locked[~ILL].sum()) == (30, 38)


def test_a_typed_rule_is_counted_and_set_beside_the_best_of_its_length():
    bench = workbench(X, Y)
    named(bench, "Rule").value = CHECKLIST.lower()
    assert (bench.rule, named(bench, "Rule").value) == (hof.Rule.parse(CHECKLIST), CHECKLIST)
    ticks = (X["age"] >= 55) * 1 + (X["max_heart_rate"] <= 140) + (X["sex"] == "male")
    counts = recount((ticks >= 2).to_numpy()[~bench.locked], ILL[~bench.locked])
    assert counts_in(said(bench)) == [counts]
    score, best = (
        (1 + counts[0] / counts[1] - counts[2] / counts[3]) / 2,
        best_on_the_open_rows(bench, "at_least"),
    )
    assert f"{score:.1%} balanced accuracy" in said(bench)
    assert f"The proved best checklist of up to 3 conditions is {best.rule}." in said(bench)
    assert f"{best.score:.1%}, {100 * (best.score - score):.1f} points above yours" in said(bench)
    press(bench, "Take the best rule")
    assert bench.rule == best.rule
    assert "the same as yours" in said(bench)


def test_building_a_checklist_from_the_menus():
    bench = workbench(X, Y, "age > 40")
    column, operator, value = menus_of(bench, 0)
    operator.value, value.value = ">=", " 55 "
    named(bench, "Flag rows").label = "at least"
    for name in ("cholesterol", "sex"):
        named(bench, "Another column").label = name
        press(bench, "Add", 1)
    column, operator, value = menus_of(bench, 1)
    column.label = "max_heart_rate"
    value.value = "140"
    assert str(bench.rule) == CHECKLIST
    menus_of(bench, 2)[2].value = "female"
    press(bench, "Remove", 0)
    assert str(bench.rule) == "AT LEAST 2 OF (max_heart_rate <= 140, sex = female)"


def test_a_rule_can_be_emptied_and_begun_again():
    bench = workbench(X, Y, "age > 40")
    named(bench, "Flag rows").label = "any of"
    press(bench, "Remove")
    assert (str(bench.rule), counts_in(said(bench))[0][::2]) == ("FALSE", (0, 0))
    press(bench, "Add the best next")
    press(bench, "Add the best next")
    assert " OR " in str(bench.rule)


def test_a_drag_stops_at_round_cuts_and_is_undone_as_one_step():
    bench = workbench(X, Y, CHECKLIST)
    picture, cuts = controls(bench, ipywidgets.Image)[1].value, []
    for stop in (3, 4, 5):
        sliders(bench)[1].value = stop
        cuts.append(bench.rule.conditions[1].value)
    assert cuts == [cuts[0], cuts[0] + 5, cuts[0] + 10]
    assert cuts[0] % 5 == 0
    assert controls(bench, ipywidgets.Image)[1].value != picture
    sliders(bench)[0].value = 3
    press(bench, "Undo")
    assert str(bench.rule) == CHECKLIST.replace("140", str(cuts[-1]))
    press(bench, "Undo")
    assert str(bench.rule) == CHECKLIST
    assert controls(bench, ipywidgets.Image)[1].value == picture
    press(bench, "Redo")
    assert str(bench.rule) == CHECKLIST.replace("140", str(cuts[-1]))
    sliders(bench)[0].value = 4
    assert named(bench, "Redo").disabled


def test_a_typed_cut_does_not_snap_to_a_stop():
    bench = workbench(X, Y, CHECKLIST)
    menus_of(bench, 1)[2].value = "137.25"
    assert str(bench.rule) == CHECKLIST.replace("140", "137.25")


def test_both_ends_of_a_range_and_the_cuts_of_a_nested_rule_can_be_dragged():
    bench = workbench(X, Y, "45 <= age < 65 AND NOT (sex = male OR oldpeak > 1)")
    for slider in sliders(bench):
        slider.value += 1
    assert str(bench.rule) == "46 <= age < 66 AND NOT (sex = male OR oldpeak > 1.1)"
    assert "46 <= age < 66NOT (sex = male OR oldpeak > 1.1)" in said(bench)
    press(bench, "Remove", 1)
    assert str(bench.rule) == "46 <= age < 66 AND NOT (oldpeak > 1.1)"


@pytest.mark.parametrize("family", simulations.ALL_FAMILIES)
def test_the_best_next_condition_is_that_of_find_rules(family):
    start = ["age >= 55", "sex = male"]
    joins = {"at_least": f"AT LEAST 1 OF ({', '.join(start)})"}
    bench = workbench(X, Y, joins.get(family, f" {family} ".join(start)))
    press(bench, "Add the best next")
    assert bench.rule == best_on_the_open_rows(bench, family, require=start).rule
    assert list(map(str, bench.rule.conditions[:2])) == start


def test_a_nested_part_is_kept_whole():
    inner = "age >= 55 OR sex = male"
    bench = workbench(X, Y, f"({inner}) AND oldpeak > 3")
    rows = X.assign(inner=hof.Rule.parse(inner).evaluate(X))[~bench.locked]
    options = {"require": ["inner = True", "oldpeak"], "directions": {"oldpeak": "high"}}
    twin = hof.find_rules(rows, Y[~bench.locked], max_order=2, **options).best
    press(bench, "Find the best cuts")
    assert str(bench.rule) == f"({inner}) AND {twin.conditions[0]}"
    assert f"Not moved: {inner}." in said(bench)
    press(bench, "Add the best next")
    assert str(bench.rule).startswith(f"({inner}) AND {twin.conditions[0]} AND ")


def test_the_best_cuts_keep_their_directions_and_are_those_of_a_brute_force():
    bench = workbench(X, Y, "oldpeak < 0.5 AND 70 <= age < 72 AND sex = male")
    press(bench, "Find the best cuts")
    assert [c.operator for c in bench.rule.conditions] == ["<=", ">", "<=", "="]
    rows, ill = X[~bench.locked], ILL[~bench.locked]
    age, peak, is_male = (rows[name].to_numpy() for name in ("age", "oldpeak", "sex"))
    ages, weights = np.unique(age)[:-1], np.where(ill, 1 / ill.sum(), -1 / (~ill).sum())
    best = max(
        ((peak[:, None] <= np.unique(peak)[:-1]).T @ (weights * inside * (is_male == "male"))).max()
        for inside in ((low < age) & (age <= high) for low, high in itertools.product(ages, ages))
    )
    assert bench.rule.measure(rows, ill).score == pytest.approx((1 + best) / 2)
    press(bench, "Find the best cuts")
    assert "No cuts do better" in said(bench)


def test_the_search_keeps_to_what_is_known_and_the_person_need_not():
    known = {"directions": {"thal": "normal", "vessels": "low"}, "cuts": {"age": [50, 60]}}
    bench = workbench(X[["age", "thal", "vessels"]], Y, "age > 55 OR vessels > 0", **known)
    assert "below yours. Yours is not among the rules that are searched." in said(bench)
    assert "only that may count: thal = normal and low vessels." in said(bench)
    bench.rule = "age > 75"
    press(bench, "Find the best cuts")
    assert str(bench.rule) in ("age > 50", "age > 60")


def test_constraints_that_cannot_be_met_are_said_in_place():
    bench = workbench(X, Y, "age > 55", min_recall=0.9, min_specificity=0.9)
    assert "It does not meet min_recall=0.9 and min_specificity=0.9." in said(bench)
    press(bench, "Add the best next")
    assert said(bench).count("No such rule meets") == 2
    assert str(bench.rule) == "age > 55"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age > 55 AND AND", "at character 14 of the rule"),
        ("agee > 55", "Did you mean 'age'?"),
        ("age > old", "holds numbers"),
        (" OR ".join(f"age = {n}" for n in range(21)), "21 conditions, and the workbench takes 20"),
    ],
)
def test_a_mistake_is_shown_in_place_and_loses_nothing(text, message):
    bench = workbench(X, Y, CHECKLIST)
    box, counts = named(bench, "Rule"), counts_in(said(bench))
    box.value = text
    assert message in said(bench)
    assert (str(bench.rule), counts_in(said(bench))) == (CHECKLIST, counts)
    sliders(bench)[0].value += 1
    assert box.value == text
    press(bench, "Undo")
    assert box.value == CHECKLIST.replace("55", "56")
    assert message not in said(bench)


def test_a_mistake_in_a_value_and_a_warning_are_shown_too():
    bench = workbench(X, Y, CHECKLIST)
    for text in ("old", "", ">= 60", "1,5"):
        menus_of(bench, 0)[2].value = text
        assert ("cannot answer age >= old" if text == "old" else "Type one value") in said(bench)
        assert (str(bench.rule), menus_of(bench, 0)[2].value) == (CHECKLIST, "55")
    named(bench, "Rule").value = "sex = mal"
    assert "No row has 'mal' in column 'sex'. Did you mean 'male'" in said(bench)


def test_nothing_on_the_screen_depends_on_the_locked_rows():
    locked = workbench(X, Y).locked
    other = X.copy()
    other.loc[locked, ["age", "oldpeak", "thal"]] = [99, 9.9, "normal"]
    seen = []
    for table in (X, other):
        bench = workbench(table, Y, "age > 55 OR thal = normal")
        for label in ("Add the best next", "Find the best cuts"):
            press(bench, label)
        seen.append((said(bench), bench._repr_mimebundle_()["image/png"]))
    assert seen[0] == seen[1]


def test_each_look_is_counted_and_kept():
    bench = workbench(X, Y, "age > 55")
    assert "68 rows are locked away. You have not looked at them." in said(bench)
    press(bench, "Look")
    assert "looked at them once" in said(bench)
    assert named(bench, "Look").disabled
    bench.rule = "age > 60"
    assert len(counts_in(said(bench))) == 2
    press(bench, "Look")
    press(bench, "Undo")
    assert "looked at them 2 times" in said(bench)
    age, ill = X["age"].to_numpy()[bench.locked], ILL[bench.locked]
    assert counts_in(said(bench))[1:] == [recount(age > cut, ill) for cut in (55, 60)]


def test_the_interval_of_a_first_look_holds_the_true_score():
    assert np.mean([simulations.first_look_holds(seed) for seed in range(25)]) >= 0.84


def test_groups_are_locked_whole_and_few_rows_not_at_all():
    groups = np.arange(len(X)) // 3
    locked = workbench(X, Y, groups=groups).locked
    assert 0.2 < locked.mean() < 0.3
    assert set(groups[locked]).isdisjoint(groups[~locked])
    for bench in (workbench(X[:12], Y[:12]), workbench(X, Y, lock_one_in=None)):
        assert not bench.locked.any()
        assert "No rows are locked away" in said(bench)


def test_on_noise_it_says_so():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(200, 8))
    bench = workbench(table, rng.random(200) < 0.4)
    press(bench, "Add the best next")
    assert "It adds no more than luck could" in said(bench)
    assert "luck alone could give a best rule this good" in said(bench)
    real = workbench(table, (table[:, 0] > 0) & (table[:, 1] > 0) & (rng.random(200) < 0.9))
    press(real, "Add the best next")
    assert "luck" not in said(real)


def test_a_condition_that_only_serves_a_constraint_still_needs_evidence():
    bench = workbench(X, Y, "thal = normal", min_specificity=0.9)
    press(bench, "Add the best next")
    assert "It adds no more than luck could" in said(bench)


def test_a_search_that_is_cut_short_says_so_and_can_go_on(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(scheduler.Scheduler, "_is_due", lambda _: True)
        bench = workbench(X, Y, CHECKLIST)
        assert "Time ran out, so this is not proved" in said(bench)
        assert "proved best" not in said(bench)
        press(bench, "Add the best next")
        assert "But time ran out, so that is not proved" in said(bench)
    press(bench, "Search longer")
    assert "The proved best checklist" in said(bench)


def test_the_sql_selects_the_flagged_rows():
    table = X.assign(older=X["age"] > 55)
    bench = workbench(table, Y, "older = yes AND oldpeak > 1")
    named(bench, "SQL").value = "sqlite"
    sql = said(bench).strip().splitlines()[-1]
    with closing(sqlite3.connect(":memory:")) as database:
        table.to_sql("t", database)
        selected = [row for (row,) in database.execute(f'SELECT "index" FROM t WHERE {sql}')]
    assert selected == table.query("older and oldpeak > 1").index.tolist()


def test_names_and_values_stay_text():
    odd = "<img src=x> $a_{$"
    table = pd.DataFrame({odd: X["sex"].map({"male": odd, "female": "b"}), "age": X["age"]})
    labels = Y.map({"present": odd, "absent": "<"}).rename(odd)
    bench = workbench(table, labels, hof.Condition(odd, "=", odd), directions={odd: odd})
    press(bench, "Look")
    named(bench, "Rule").value = f"{odd} >"
    markup = [each.value for each in controls(bench, ipywidgets.HTML)]
    markup.append(bench._repr_mimebundle_()["text/html"])
    assert not re.search(r"<img src=x|(?<!<span>)\$", "".join(markup))
    assert f"rows where {odd} = {odd}" in said(bench)


def test_the_still_picture_has_the_rule_and_its_figures(monkeypatch):
    monkeypatch.setenv("HOF_NUMBA_STILL_PICTURES", "1")
    bench = workbench(X, Y, CHECKLIST)
    still = bench._repr_mimebundle_()
    assert set(still) == {"text/html", "image/png", "text/plain"}
    assert still["text/plain"].startswith(CHECKLIST)
    assert counts_in(still["text/plain"]) == counts_in(said(bench))


def test_a_feature_brings_its_class():
    found = hof.find_rules(X, Y, positive="absent").best
    bench = workbench(X[X.columns[::-1]], Y, found)
    assert bench.rule == found.rule
    assert "rows where disease = absent" in said(bench)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "agee > 5"}, "Did you mean 'age'"),
        ({"sample_weight": ILL}, "The workbench has no option 'sample_weight'"),
        ({"lock_one_in": 0.25}, "lock_one_in must be a whole number"),
        ({"directions": {"age": "up"}}, "'high', 'low' or one of its values"),
    ],
)
def test_what_is_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        workbench(X, Y, **options)


def many_valued_columns(rng, n_rows):
    codes = rng.integers(60, size=n_rows)
    moments = pd.Series(pd.Timestamp("2024-03-01") + pd.to_timedelta(codes * 17, "h"))
    return {
        "normal": rng.normal(size=n_rows) * 1e-7,
        "skewed": np.exp(3 * rng.normal(size=n_rows)) * (codes > 20),
        "float32": np.float32(codes / 10),
        "huge": codes + 2**60,
        "infinite": np.where(codes > 50, np.inf, codes),
        "nullable": pd.Series(codes, dtype="Int64").mask(codes < 5),
        "decimal": [Decimal(int(code)) / 10 for code in codes],
        "moment": moments.dt.tz_localize("UTC").dt.tz_convert("Europe/Paris"),
        "day": moments.dt.date,
        "month": pd.period_range("2020-01", periods=60, freq="M")[codes],
        "duration": pd.to_timedelta(codes, "h"),
        "time": [datetime.time(9, code) for code in codes],
        "level": pd.Categorical.from_codes(codes, [f"L{-i}" for i in range(60)], ordered=True),
        "band": pd.cut(codes, 5),
        "code": pd.Categorical(codes),
        7: codes % 3,
    }


@pytest.mark.parametrize("name", many_valued_columns(np.random.default_rng(0), 1))
@pytest.mark.parametrize("operator", [">", ">="])
def test_in_each_kind_of_column_the_shaded_bins_hold_the_flagged_rows(name, operator):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(many_valued_columns(rng, 300))[[name]]
    bench = workbench(table, rng.random(300) < 0.5, lock_one_in=None)
    if name == "code":
        assert not sliders(bench)
        return
    menus_of(bench, 0)[1].value = operator
    (slider,), n_flagged = sliders(bench), []
    for stop in (1, (slider.max + 1) // 2, slider.max):
        slider.value = 0
        slider.value = stop
        (term,), flagged = bench.rule._terms, bench.rule.evaluate(table)
        picture = ColumnPicture(bench._draft.question.table, term)
        assert (picture.edges_of(term), slider.value) == ([stop + 1], stop)
        assert (flagged == ((picture._bins > stop) & table[name].notna())).all()
        n_flagged.append(flagged.sum())
    assert n_flagged == sorted(n_flagged, reverse=True)


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_done_the_numbers_equal_a_recount_and_undo_leads_back(seed):
    rng = np.random.default_rng(seed)
    table, labels = naive.random_table(rng, 90, 4, most_values=30)
    if seed % 4 == 0:
        table = table.to_numpy()
    bench = workbench(table, labels)
    first = bench.rule
    for _ in range(25):
        kinds = ipywidgets.Button | ipywidgets.Dropdown | ipywidgets.IntSlider
        control = rng.choice([each for each in controls(bench, kinds) if not each.disabled])
        if isinstance(control, ipywidgets.Button):
            control._click_handlers.callbacks[0](control)
        elif isinstance(control, ipywidgets.Dropdown):
            control.index = int(rng.integers(len(control.options)))
        else:
            control.value = int(rng.integers(control.max + 1))
        flagged = hof.Rule.parse(named(bench, "Rule").value).evaluate(table)
        assert (flagged == bench.rule.evaluate(table)).all()
        assert counts_in(said(bench))[0] == recount(flagged[~bench.locked], labels[~bench.locked])
    while not named(bench, "Undo").disabled:
        press(bench, "Undo")
    assert bench.rule == first
