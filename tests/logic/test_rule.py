"""A rule is a value: it can be combined, edited, compared and stored."""

import copy
import functools
import json
import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
import random_rules
from folders import TESTS
from stored_forms import paths_in

import hof_numba as hof
from hof_numba import Condition, Rule

X, Y = hof.datasets.load("heart", named=True)
parse = Rule.parse


def through_json(rule):
    return Rule.from_dict(json.loads(json.dumps(rule.to_dict(), allow_nan=False)))


def copies_of(rule):
    return rule, parse(str(rule)), through_json(rule), pickle.loads(pickle.dumps(rule))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_a_random_tree_survives_text_and_json(seed):
    table = random_rules.table(seed)
    rule, rows = random_rules.tree(np.random.default_rng(seed), table)
    measured = rule.measure(table, np.arange(len(table)) % 2)
    for again in (*copies_of(rule), measured.rule, through_json(measured.rule)):
        assert (again, hash(again), str(again)) == (rule, hash(rule), str(rule))
        assert again.evaluate(table).tolist() == rows.tolist()
    assert (~rule).evaluate(table).tolist() == (~rows).tolist()
    assert measured.evaluate(table).tolist() == rows.tolist()


@pytest.mark.slow
def test_random_trees_select_the_same_rows_in_a_database(database):
    table, rng = random_rules.table(0), np.random.default_rng(1)
    database.load(table)
    for _ in range(12):
        rule, rows = random_rules.tree(rng, table, depth=2)
        measured = rule.measure(table, np.arange(len(table)) % 2)
        for form in parse(str(rule)), measured:
            assert database.selects(form.to_sql(database.dialect)) == rows.tolist(), rule
        if database.dialect != "mysql":
            assert database.selects(rule.to_sql()) == rows.tolist(), rule


def deepest(levels):
    return functools.reduce(
        lambda inner, n: ~(inner ^ f"age > {n}" if n % 2 else inner | "smokes"),
        range(levels),
        parse("age < 5"),
    )


def test_a_rule_at_the_limit_of_nesting_works_everywhere(database):
    table, rule = random_rules.table(0)[["age", "smokes"]], deepest(20)
    assert copies_of(rule) == (rule,) * 4
    if database.dialect == "sqlite":  # before version 3.46, its parser has a limit of its own
        rule = deepest(8)
    selected = database.load(table).selects(rule.to_sql(database.dialect))
    assert selected == rule.evaluate(table).tolist()
    with pytest.raises(ValueError, match="21 levels of nesting, and the limit is 20"):
        deepest(21)


@pytest.mark.parametrize("family", ["and", "or", "xor", "at_least"])
def test_the_rule_of_a_search_of_raw_columns(family):
    table, labels = hof.datasets.load("hepatitis")
    result = hof.find_rules(table, labels, family, score="f1", top_k=3, max_order=2, penalty=0)
    each = [feature.evaluate(table) for feature in result.features]
    assert len(each) > 1
    for rule in copies_of(result.rule):
        assert rule == result.rule
        assert (rule.evaluate(table) == np.any(each, axis=0)).all()


@pytest.mark.slow
@pytest.mark.parametrize("family", ["and", "or", "xor", "at_least", "truth_table"])
def test_the_rule_of_a_search_of_bits_is_true_where_it_predicts_the_positive_class(family):
    bits, labels = hof.paper.encode("heart")
    for table in bits, 2 * bits.to_numpy() - 1:
        result = hof.search(table, labels, family, max_order=4, negations=True, top_k=6)
        assert result.rule == result.best.rule
        for feature in result.features:
            for rule in copies_of(feature.rule):
                assert rule == feature.rule
                assert (rule.evaluate(table) == (feature.predict(table) == "present")).all()


@pytest.mark.slow
def test_a_found_cut_of_every_kind_survives_text():
    from released.programs_5371e33 import KINDS, LATE

    narrow = pd.DataFrame({"x": np.float32([0.1, 0.2, 0.3, 0.7] * 15)})
    cases = [(KINDS[[name]], y) for name in KINDS for y in (LATE, ~LATE, np.arange(60) // 20 == 1)]
    for table, y in [*cases, *((narrow, narrow["x"] >= cut) for cut in narrow["x"][1:4])]:
        found = hof.find_rules(table, y).rule
        for rule in copies_of(found):
            assert rule == found
            assert (rule.evaluate(table) == found.evaluate(table)).all(), rule


def test_conditions_rules_and_text_combine():
    old, male = Condition("age", ">", 60), Condition("sex", "=", "male")
    assert old & male == parse("age > 60 AND sex = male")
    assert old | parse("a") | "b" == parse("age > 60 OR a OR b")
    assert str(~old ^ male) == "NOT (age > 60) XOR sex = male"
    assert Rule.at_least(2, [old, "a", ~male]) == parse(
        "at least 2 of (age > 60, a, not sex = male)"
    )
    assert (old & male & ~old).conditions == (old, male)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: parse("a") & 3, "not a int"),
        (lambda: parse("a") and parse("b"), "Use &"),
        (lambda: parse("a") & hof.find_rules(X, Y).best, r"Pass its \.rule"),
        (lambda: Rule("a"), "Rule.parse"),
        (lambda: Rule.at_least(3, ["a", "b"]), "must ask for 1 to 2"),
        (lambda: Rule.at_least(1, []), "at least one part"),
        (lambda: Rule.at_least(1, "a"), "must be a list"),
        (lambda: Rule.at_least(1.5, ["a", "b"]), "whole number"),
        (lambda: parse("size > M").to_sql(), "does not know the order"),
    ],
)
def test_misuse_is_refused(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_equality():
    alike = [
        "a AND b AND x in {1, 2}",
        "(x in {2.0, 1} and a) and not not b",
        "b & (a = True) & x in (1, 2)",
    ]
    assert len(set(map(parse, alike))) == 1
    others = ["a OR b", "a AND b", "NOT a AND b", "NOT (a AND b)", "a = 1 AND b", 'a = "1" AND b']
    others += ["TABLE 0100 OF (a, b)", "AT LEAST 1 OF (a, b)", "AT LEAST 2 OF (a, b)"]
    assert len(set(map(parse, others))) == len(others)
    with pytest.raises(AttributeError):
        parse("a").conditions = ()


@pytest.mark.parametrize(
    ("rule", "old", "new", "expected"),
    [
        ("a AND x > 127.5", "x>127.50", "x > 125", "a AND x > 125"),
        ("(a AND b) OR (NOT a AND c)", "a", "d", "(d AND b) OR (NOT d AND c)"),
        ("a AND NOT b", "NOT b", "b", "a AND b"),
        ("a AND b AND c", "c AND a", "d OR e", "(d OR e) AND b"),
        ("NOT (a AND b AND c)", "a AND b", "d", "NOT (d AND c)"),
        ("NOT (a OR b) AND c", "a OR b", "NOT d", "d AND c"),
        ("a AND b", "b", "c AND d", "a AND c AND d"),
        ("a", "a", "a", "a"),
        (
            "AT LEAST 2 OF (a, b, c)",
            Condition("b", "=", True),
            parse("x < 1"),
            "AT LEAST 2 OF (a, x < 1, c)",
        ),
    ],
)
def test_replace(rule, old, new, expected):
    before = parse(rule)
    assert str(before.replace(old, new)) == expected
    assert before == parse(rule)


@pytest.mark.parametrize("old", ["x > 127", "NOT a", "a OR x > 127.5", "a AND b"])
def test_replace_refuses_what_is_not_there(old):
    with pytest.raises(ValueError, match="has no part"):
        parse("a AND x > 127.5").replace(old, "c")


def test_an_edit_reads_its_column_as_the_found_rule_did(read, tmp_path):
    rows = "".join(f"{-999 if n % 5 == 0 else n},{'yes' if n % 2 else 'no'}\n" for n in range(60))
    table = read("dose,smoker\n" + rows, missing=["-999"])
    found = hof.find_rules(table, (table["dose"] <= 32) & table["smoker"]).rule
    rounded = found.replace(found.conditions[0], "dose <= 30").replace(
        "smoker = yes", "smoker = no"
    )
    assert rounded == parse("dose <= 30 AND smoker = no")
    as_pandas_reads_it = pd.read_csv(tmp_path / "table.data")
    for rule in rounded, through_json(rounded):
        flagged = rule.evaluate(as_pandas_reads_it)
        assert (flagged == ((table["dose"] <= 30) & ~table["smoker"])).all()
        assert "-999" in rule.to_sql()


def test_an_edit_keeps_the_order_of_levels():
    table = random_rules.table(0)[["size"]]
    found = hof.find_rules(table, table["size"] > "S").rule
    edited = found.replace("size > S", "size > M")
    assert str(edited) == "size > M in (S < M < extra large)"
    assert (edited.evaluate(table.astype(object)) == (table["size"] > "M")).all()


def test_the_truth_table_is_over_the_conditions_in_their_order():
    rule = parse("(b AND NOT a) OR (a AND x > 1) OR AT LEAST 2 OF (a, b, c)")
    expected = [
        (b and not a) or (a and x) or a + b + c >= 2 for c, x, a, b in product([0, 1], repeat=4)
    ]
    assert [condition.column for condition in rule.conditions] == ["b", "a", "x", "c"]
    assert hof.walsh.truth_table(rule).tolist() == expected
    assert hof.walsh.truth_table(parse("TRUE")).tolist() == [True]
    with pytest.raises(ValueError, match="25 conditions"):
        hof.walsh.truth_table(parse(" OR ".join(f"x{n}" for n in range(25))))


def test_jupyter_shows_a_nested_rule_as_an_outline_and_names_as_text():
    markup = parse('"<b>$x$" > 1 AND NOT (a OR b = "<i>")')._repr_html_()
    assert markup.count("<ul") == 2
    assert "&lt;b&gt;<span>$</span>x" in markup
    assert "<i>" not in markup
    assert "<ul" not in parse("a AND b")._repr_html_()


def mixed_rule():
    found = hof.find_rules(X, Y, "or", max_order=2, penalty=0.005).rule
    return found & ~Rule.at_least(2, ["age > 60", "sex = female", "40 <= max_heart_rate < 150"])


def test_format_version_1_opens():
    stored = Rule.from_dict(json.loads((TESTS / "stored/rule_v1.json").read_text()))
    assert stored == mixed_rule()
    assert (stored.evaluate(X) == mixed_rule().evaluate(X)).all()


@pytest.mark.slow
def test_a_damaged_rule_is_a_value_error_or_works():
    whole, n_refused = mixed_rule().to_dict(), 0
    for (*path, last), value in product(paths_in(whole), [None, True, "x", [], {}, -1, 10**400]):
        damaged = copy.deepcopy(whole)
        functools.reduce(lambda part, key: part[key], path, damaged)[last] = value
        try:
            rule = Rule.from_dict(damaged)
            assert parse(str(rule)) == rule
            rule.to_sql(), rule.evaluate(X[:5])
        except (ValueError, UserWarning):
            n_refused += 1
    assert n_refused > 4 * len(list(paths_in(whole)))


def test_other_stored_forms_are_refused():
    stored = parse("a").to_dict()
    deep = functools.reduce(lambda inner, _: {"family": "and", "parts": [inner]}, range(5000), {})
    for other, message in (
        (stored | {"version": 2}, "Upgrade"),
        (stored | {"rule": deep}, "at most 20 levels"),
        (hof.find_rules(X, Y).to_dict(), "SearchResult.from_dict"),
    ):
        with pytest.raises(ValueError, match=message):
            Rule.from_dict(other)
