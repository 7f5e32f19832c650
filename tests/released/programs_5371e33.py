"""Short programs that use what commit 5371e33 added. Their answers must not change.

Each gives `penalty` itself, so that it does not depend on the default.
"""

import datetime
import io
import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import hof_numba as hof

from .answers import rule_facts

X, Y = hof.datasets.load("heart", named=True)
GAPPY, OUTCOME = hof.datasets.load("hepatitis")
BITS, SICK = hof.paper.encode("heart")
WEIGHTS = 1 + np.arange(len(Y)) % 4 / 10
PENALTY = {"penalty": 0.005}
MAJORITY = [0, 0, 0, 1, 0, 1, 1, 1]

_N = np.arange(60)
_DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(_N, "D")
KINDS = pd.DataFrame(
    {
        "day": _DAYS,
        "date": _DAYS.date,
        "zoned": (_DAYS + pd.Timedelta(hours=7)).tz_localize("Europe/Oslo"),
        "month": pd.period_range("2020-01", periods=60, freq="M"),
        "time": [datetime.time(n // 3, n % 3 * 20) for n in _N],
        "wait": pd.to_timedelta(_N * 45, "min"),
        "price": [Decimal(int(n)) / 4 for n in _N],
        "narrow": (_N // 20 / 10).astype(np.float32),
        "size": pd.Categorical.from_codes(_N // 10 % 6, list("ABCDEF")[::-1], ordered=True),
        "band": pd.cut(_N, [-1, 19, 39, 59]),
        "code": pd.Categorical(_N // 20),
        "smokes": _N >= 40,
        "gap": np.where(_N >= 40, np.nan, _N),
    }
)
LATE = _N >= 40

WARD = "Ward 3\n\nfee;smokes;region;seen;ill\n" + "".join(
    f"{n * 7 % 40}{n % 10},5;{'Yes' if n % 3 else 'No'};{('North', 'South', 'West', '?')[n % 4]};"
    f"{13 + n % 15}.01.2024;{'Yes' if n % 3 and n % 4 == 0 and n * 7 % 40 > 9 else 'No'}\n"
    for n in range(80)
)


def _find(family, table=X, labels=Y, **options):
    result = hof.find_rules(table, labels, family, **PENALTY, **options)
    return rule_facts(result, table), result.to_dict()


def _report(**options):
    """Not lift's interval, which was too narrow."""
    report = hof.find_rules(X[:170], Y[:170], **PENALTY).best.report(X[170:], Y[170:], **options)
    return report["value"].to_dict(), report.drop("lift").to_dict("index")


def _frontier():
    curve = hof.frontier(X, Y, "or", max_order=2)
    return curve.exact, curve.to_frame()[:8], str(curve.features[5])


def _rule_classifier():
    model = hof.RuleClassifier("or", score="f1", max_order=2, **PENALTY).fit(X, Y)
    answers = model.predict(X[:9]), model.predict_proba(X[:9]), model.score(X, Y)
    return str(model.rule_), model.result_.exact, model.classes_, answers


def _features():
    model = hof.HighOrderFeatures(n_rules=1).fit(X, Y)
    return model.get_feature_names_out()[-1:], np.asarray(model.transform(X[:9]))[:, -1:]


def _conditions():
    conditions = hof.Binarizer().fit(GAPPY, OUTCOME).conditions_[:6]
    older = hof.Condition("age", "in range", (40, 60), if_missing=True)
    return [(c.column, c.operator, c.value, c.evaluate(GAPPY[:9])) for c in (*conditions, older)]


def command(words, folder):
    line = [sys.executable, "-m", "hof_numba", *words.split()]
    return subprocess.run(line, cwd=folder, capture_output=True, check=True, text=True).stdout


def saved_by_the_command(flags):
    with TemporaryDirectory() as folder:
        Path(folder, "ward.csv").write_text(WARD)
        command(f"find ward.csv --target ill --penalty 0.005 --save rules.json {flags}", folder)
        return json.loads(Path(folder, "rules.json").read_text())


def applied_by_the_command(stored):
    with TemporaryDirectory() as folder:
        Path(folder, "ward.csv").write_text(WARD)
        Path(folder, "rules.json").write_text(json.dumps(stored))
        return command("apply rules.json ward.csv", folder)


def _read_table(content, **options):
    with TemporaryDirectory() as folder:
        Path(folder, "table").write_bytes(content)
        return hof.read_table(Path(folder, "table"), **options)[:5]


def _stata():
    X[:5].to_stata(file := io.BytesIO(), write_index=False)
    return file.getvalue()


def _plot(name, *arguments, **options):
    ax = Figure().subplots()
    assert getattr(hof.plots, name)(*arguments, ax=ax, **options) is ax
    return ax.has_data()


def _explorer(name, *arguments):
    return "image/png" in getattr(hof.widgets, name)(*arguments)._repr_mimebundle_()


def _profit(tp, fp, fn, tn):
    return (4 * tp - 3 * fp) / 100


def _or():
    return hof.find_rules(X, Y, "or", max_order=2, **PENALTY)


_ARFF = b"@relation r\n@attribute n real\n@attribute c {a,'b c'}\n@data\n1.5,a\n?,'b c'\n"
_walsh = hof.walsh
PROGRAMS = {
    "find_rules and": lambda: _find("and"),
    "find_rules or": lambda: _find("or", score="f1", top_k=3, positive="absent"),
    "find_rules xor": lambda: _find("xor", score="mcc", max_order=2, cuts=4),
    "find_rules at_least": lambda: _find("at_least", top_k=2, distinct="columns"),
    "find_rules constrained": lambda: _find("or", score="specificity", min_recall=0.9),
    "find_rules segment": lambda: _find("and", score="precision", min_coverage=0.2),
    "find_rules weighted": lambda: _find("and", sample_weight=WEIGHTS, min_precision=0.8),
    "find_rules own score": lambda: _find("and", score=_profit),
    "find_rules gaps": lambda: _find("or", GAPPY, OUTCOME),
    "find_rules kinds": lambda: [
        str(hof.find_rules(KINDS[[name]], LATE, **PENALTY).best) for name in KINDS
    ],
    "search at_least": lambda: rule_facts(hof.search(BITS, SICK, "at_least", max_order=3), BITS),
    "search truth_table": lambda: rule_facts(
        hof.search(BITS, SICK, "truth_table", max_order=3), BITS
    ),
    "report": _report,
    "report weighted": lambda: _report(sample_weight=WEIGHTS[170:])[0],
    "to_sql": lambda: [
        hof.find_rules(X, Y, family, **PENALTY).best.to_sql()
        for family in ("and", "or", "xor", "at_least")
    ],
    "frontier": _frontier,
    "RuleClassifier": _rule_classifier,
    "HighOrderFeatures": _features,
    "Condition": _conditions,
    "read_table names": lambda: _read_table(
        b"a,b\nkg,h\n1.5,26:10:00\n2.5,1:00:00\n", names=["w", "t"], subheader_rows=1
    ),
    "read_table ARFF": lambda: _read_table(_ARFF),
    "read_table Parquet": lambda: _read_table(X.to_parquet()),
    "read_table Stata": lambda: _read_table(_stata()),
    "walsh.truth_table": lambda: _walsh.truth_table(lambda a, b, c: a and not (b or c)),
    "walsh.influences": lambda: _walsh.influences(hof.walsh_coefficients(np.bool_(MAJORITY))),
    "walsh.noise_stability": lambda: _walsh.noise_stability(
        hof.walsh_coefficients(np.bool_(MAJORITY)), 0.5
    ),
    "walsh.anf": lambda: _walsh.anf(MAJORITY),
    "hof-numba find": lambda: saved_by_the_command("--family or and --folds 2"),
    "plots.frontier": lambda: _plot("frontier", hof.frontier(X, Y, max_order=1)),
    "plots.lift": lambda: _plot("lift", _or(), X, Y),
    "plots.rule": lambda: _plot("rule", _or().best, X, Y),
    "widgets.frontier_explorer": lambda: _explorer(
        "frontier_explorer", hof.frontier(X, Y, max_order=1)
    ),
    "widgets.two_cuts_explorer": lambda: _explorer("two_cuts_explorer", X, Y),
}

_WIDE = pd.DataFrame(np.random.default_rng(0).random((len(Y), 300))).add_prefix("x")

# Searches whose results are stored: the table, the labels, the family and the options.
STORED = {
    "plain": (X, Y, "and", PENALTY),
    "several rules": (X, Y, "or", {"score": "f1", "top_k": 3, **PENALTY}),
    "a checklist": (X, Y, "at_least", {"min_recall": 0.8, **PENALTY}),
    "an array": (X.select_dtypes("number").to_numpy(), Y, "xor", {"cuts": 5, **PENALTY}),
    "a score of one's own": (X, Y, "and", {"score": _profit, **PENALTY}),
    "real weights": (X, Y, "and", {"sample_weight": WEIGHTS, **PENALTY}),
    "gaps": (GAPPY, OUTCOME, "or", PENALTY),
    "cut short": (_WIDE, Y, "xor", {"time_limit": 0.05, **PENALTY}),
    **{f"a column of kind {name}": (KINDS[[name]], LATE, "and", PENALTY) for name in KINDS},
    "a checklist of bits": (BITS, SICK, "at_least", {"max_order": 3}),
    "a truth table": (BITS, SICK, "truth_table", {"max_order": 3}),
}

# The flags of `hof-numba find` for the rules that it saved.
SAVED = {"one rule": "--folds 0", "two rules": "--family and --max-order 1 --top-k 2 --folds 0"}
