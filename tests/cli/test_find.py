"""`hof-numba find` and `hof-numba apply`."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hof_numba as hof
from hof_numba._cli import main


@pytest.fixture
def people():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "age": rng.integers(20, 80, 200),
            "smoker": rng.choice(["yes", "no"], 200),
            "ward": rng.choice(["01", "02", "B"], 200),
        }
    )
    ill = (table["age"] > 60) | (table["ward"] == "01")
    return table.assign(state=np.where(ill ^ (rng.random(200) < 0.05), "unwell", "fine"))


@pytest.fixture
def run(tmp_path, capsys, monkeypatch, people):
    """Runs a command beside `people.csv`, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    people.to_csv("people.csv", index=False)

    def run(line):
        return main(line.split()), *capsys.readouterr()

    return run


FIND = "find people.csv --target state"


def test_the_winner_in_words_beside_its_cross_validation(run, people):
    status, out, err = run(FIND)
    assert (status, err) == (0, "")
    assert "Best rule: an OR, proved" in out
    assert "- age is above 60\n    - ward is 01\n" in out
    assert re.findall(r"^Best (\w+): \S+%, proved", out, re.M) == ["AND", "XOR"]
    found = hof.assess(people.drop(columns="state"), people["state"], ["and", "or", "xor"])
    figures = found.result.best.score, *found.held_out.loc["score"]
    assert re.search(r"accuracy +{:.1%} +{:.1%} +{:.1%} to {:.1%}\n".format(*figures), out)
    assert "Firm: age is above 60, chosen in 100% of 50 resamples" in out


def test_groups_are_kept_together_and_are_not_searched(run, people):
    visits = people.assign(patient=[f"P{n}" for n in range(200)]).iloc[np.arange(260) % 200]
    visits.to_csv("people.csv", index=False)
    for flags in ("--groups Patient", "--groups patient --ignore patient"):
        status, out, err = run(f"{FIND} {flags} --family or --max-order 1")
        assert (status, err) == (0, "")
        assert re.search(r"3\sother\scolumns.*each\sof\sthe\s200\sgroups", out, re.S)


def test_a_commoner_class_that_was_not_named_is_pointed_out_first(run, people):
    people.assign(state=np.where(people["age"] > 70, "a bad one", "good")).to_csv(
        "people.csv", index=False
    )
    said = " ".join(run(f"{FIND} --folds 0")[1].split())
    assert said.startswith("The rule flags the commoner class: state is good in ")
    assert "add --positive 'a bad one'." in said
    assert "commoner" not in run(f"{FIND} --folds 0 --positive good")[1]


def test_a_checklist_is_found_saved_and_applied(run, people):
    ticks = (people["age"] > 60) * 1 + (people["smoker"] == "yes") + (people["ward"] == "01")
    people.assign(state=np.where(ticks >= 2, "unwell", "fine")).to_csv("people.csv", index=False)
    out = run(f"{FIND} --family or at-least --save rules.json")[1]
    assert "Best rule: a checklist, proved\n  If at least 2 of these 3 hold:\n" in out
    assert "[ ] age is above 60\n    [ ] smoker is yes\n    [ ] ward is 01\n" in out
    assert run("apply rules.json people.csv --out labelled.csv")[0] == 0
    labelled = pd.read_csv("labelled.csv")
    assert labelled["prediction"].equals(labelled["state"])
    assert "'at_least', not 'truth_table'" in run(f"{FIND} --family truth_table")[2]


def test_the_simplest_wins_among_equals(run, people):
    people.assign(state=people["age"] > 50).to_csv("people.csv", index=False)
    out = run(f"{FIND} --penalty 0 --folds 0")[1]
    assert "Best rule: a single condition, proved" in out
    assert out.count("proved: the same condition") == 2
    assert "It was not cross-validated" in out


def test_flags_are_the_options_of_find_rules(run, people):
    people.assign(w=np.arange(200) % 3).to_csv("people.csv", index=False)
    flags = "--family and --score mcc --max-order 2 --penalty 0.01 --min-recall 20% --top-k 2"
    flags += " --min-precision .5 --min-coverage .1 --distinct columns --cuts 4 --positive fine"
    _, out, _ = run(f"{FIND} {flags} --sample-weight w --json --save rules.json")
    assert out == Path("rules.json").read_text()
    table = hof.read_table("people.csv")
    y, weights = table.pop("state"), table.pop("w")
    options = {"score": "mcc", "max_order": 2, "penalty": 0.01, "top_k": 2, "distinct": "columns"}
    options |= {"min_recall": 0.2, "min_precision": 0.5, "min_coverage": 0.1, "cuts": 4}
    expected = hof.find_rules(table, y, positive="fine", sample_weight=weights, **options)
    assert hof.SearchResult.from_dict(json.loads(out)) == expected


def test_what_is_useless_or_unproved_is_said(run, people):
    assert "NOT PROVED" in run(f"{FIND} --time-limit 1e-9 --save rules.json")[1]
    assert "not proved best" in run("apply rules.json people.csv")[2]
    assert "Best AND: none meets" in run(f"{FIND} --min-recall .9 --min-precision .9")[1]
    pd.DataFrame({"a": [0, 1] * 50, "state": [1] * 4 + [0] * 96}).to_csv("people.csv", index=False)
    assert run(f"{FIND} --score accuracy")[1].startswith("No rule beats a constant answer")


def test_apply_keeps_the_cells_and_adds_a_prediction(run):
    run(f"{FIND} --save rules.json")
    # These wards look like numbers, and no rule needs the columns that could not be read.
    lines = ["Age;ward;note;when", "70,5;02;=1+1;01/02/2024", "30;01;-3;x", "NA;02;a,b;"]
    Path("new.csv").write_text("\n".join(lines))
    status, out, err = run("apply rules.json new.csv")
    assert (status, err.splitlines()[0]) == (0, "The rule flags 2 of 3 rows.")
    assert out.splitlines() == [
        "Age;ward;note;when;prediction",
        "70,5;02;'=1+1;01/02/2024;unwell",
        "30;01;-3;x;unwell",
        "NA;02;a,b;;fine",
    ]


def test_apply_reports_if_the_file_has_the_target(run, people):
    people["state"] = people["state"].map({"unwell": "Y", "fine": "N"})
    people.to_csv("people.csv", index=False)
    run(f"{FIND} --family and --top-k 2 --save rules.json")
    _, out, _ = run("apply rules.json people.csv --out labelled.csv")
    labelled = pd.read_csv("labelled.csv", dtype={"ward": str})
    pd.testing.assert_frame_equal(labelled[list(people)], people)
    assert list(labelled)[4:] == ["prediction", "rule_1", "rule_2", "any_rule"]
    found = ((labelled["prediction"] == "Y") & (people["state"] == "Y")).sum()
    assert f"Here it finds {found}, " in out
    assert out.count("95% interval") == 8


def test_apply_on_cells_that_could_be_misread(run):
    Path("t.csv").write_text("region,member,y\n" + "NA,yes,1\nEU,yes,0\nAS,yes,0\nNA,no,0\n" * 3)
    run("find t.csv --target y --missing ? --save r.json")
    assert "flags 3 of 12" in run("apply r.json t.csv")[2]
    Path("t.csv").write_text("region,member\nNA,\nEU,\n")
    assert "'member' is empty" in run("apply r.json t.csv --header")[2]
    Path("t.csv").write_text("region,member\nNA,yes\nEU,maybe\n")
    assert "now holds 'maybe' on line 3" in run("apply r.json t.csv --header")[2]


def test_apply_reads_a_stored_rule_on_bits(run):
    bits = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    bits.to_csv("bits.csv", index=False)
    result = hof.search(bits, ["yes", "no", "no", "yes"], "xor")
    Path("rules.json").write_text(json.dumps(result.to_dict()))
    assert run("apply rules.json bits.csv")[1].split()[1:] == [
        "0,0,yes",
        "0,1,no",
        "1,0,no",
        "1,1,yes",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{FIND} --save ./people.csv", "would write over the table"),
        (f"{FIND} --min-recall 90", "--min-recall is a share"),
        (f"{FIND} --min-recall 1 --min-precision 1 --save new.json", "No AND, OR or XOR of up to"),
        (f"{FIND} --family nand", "--family must be one of"),
        (f"{FIND} --groups state", "is the target"),
        (f"{FIND} --groups patient", "There is no column 'patient'"),
        (f"{FIND} --folds 1", "--folds must be at least 2"),
        ("apply rules.json people.csv --out people.csv", "would write over an input"),
        ("apply rules.json people.csv --out rules.json", "would write over an input"),
        ("apply rules.json people.csv --out new.xlsx", "writes plain CSV"),
        ("apply people.csv rules.json", "is not JSON"),
        ("apply rules.json people.csv --ignore age", "There is no column 'age'"),
        ("apply rules.json words.csv --out new.csv", "'age' held numbers .* now holds 'old'"),
        ("apply rules.json again.csv --out new.csv", "add --ignore prediction"),
        ("apply rules.json coded.csv --out new.csv", "'state' does not suit the rule"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(run, people, line, message):
    run(f"{FIND} --folds 0 --save rules.json")
    people.assign(age="old").to_csv("words.csv", index=False)
    people.assign(prediction=1).to_csv("again.csv", index=False)
    people.assign(state=1).to_csv("coded.csv", index=False)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert re.search(message, err)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_what_is_known_has_flags(run, people):
    flags = "--require age>=40 ward --directions age=high smoker=yes ward=01 --cuts age=50,60"
    status, out, err = run(f"{FIND} {flags} --min-specificity 20% --json")
    known = {"directions": {"age": "high", "smoker": True, "ward": "01"}, "cuts": {"age": [50, 60]}}
    table = people.assign(smoker=people["smoker"] == "yes")
    options = {"require": ["age >= 40", "ward"], "min_specificity": 0.2, **known}
    expected = hof.find_rules(table, table.pop("state"), ["and", "or"], **options)
    assert status == 0
    assert repr(hof.SearchResult.from_dict(json.loads(out))) == repr(expected)
    assert "A rule must have age >= 40 and a condition on ward." in " ".join(err.split())
    assert "Best allowed rule" in err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--cuts age=65", "cut age only at 65,"),
        ("--cuts age=3q", "cut age only at 3 quantiles,"),
        ("--cuts 9 --cuts 3", "with 3 quantile cuts of each column"),
        ("--cuts 3 --cuts age=65", "but not both"),
        ("--cuts age=50 --cuts age=65", "--cuts names 'age' twice"),
        ("--cuts agee=65", "--cuts: X lacks the column 'agee'"),
        ("--directions age", "--directions takes COLUMN=VALUE"),
        ("--directions age=high --family xor", "--directions cannot go with XOR"),
        ("--require age ward --max-order 1", "which count towards --max-order 1"),
    ],
)
def test_flags_by_column(run, flags, words):
    _, out, err = run(f"{FIND} --folds 0 {flags}")
    assert words in " ".join((out + err).split())


def test_a_name_and_a_value_with_an_equals_sign(run, people):
    people.assign(**{"a=b": np.where(people["age"] > 60, ">=60", "less")}).to_csv(
        "odd.csv", index=False
    )
    _, out, _ = run("find odd.csv --target state --folds 0 --directions a=b=>=60")
    assert "may count: a=b = >=60" in " ".join(out.split())
