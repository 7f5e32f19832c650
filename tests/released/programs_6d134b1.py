"""Short programs that use only what commit 6d134b1 made public. Their answers must not change."""

import datetime
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import hof_numba as hof

from .answers import facts

X, Y = hof.datasets.load("heart")
BITS = hof.Binarizer().fit_transform(X, Y)
WEIGHTS = 1 + np.arange(len(Y)) % 4 / 10
SIZES = pd.DataFrame({"size": ["M", "S", None, "XL", "M", "L"]})
AGES = pd.DataFrame({"age": [15, 18, np.nan, 40, 62, 71]})
WAVE = [3, 1, -4, 1, 5, -9, 2, 6]
FILE = "Ward 3\n\nname;age;smokes;seen\nAnn;41,5;yes;31.01.2024\nBo;?;No;02.02.2024\n"


def _search(family, **options):
    result = hof.search(BITS, Y, family, **options)
    if "class_weight" in options:
        return facts(result, BITS)
    return facts(result, BITS), result.to_frame(), str(result), result.to_dict()


def _encode(encoder, table):
    outputs = encoder.fit(table, [0, 0, 0, 1, 1, 1]).transform(table)
    back = encoder.inverse_transform(outputs) if hasattr(encoder, "inverse_transform") else None
    return encoder.get_feature_names_out(), np.asarray(outputs), back


def _permutation_test(**options):
    test = hof.permutation_test(X, Y, "or", n_permutations=5, max_order=2, **options)
    numbers = test.p_value, test.null_distribution, test.n_permutations, test.max_order
    return *numbers, test.exact, str(test)


def _classifier():
    """Not the weights, which were shrunk too far, nor the later rules that depend on them."""
    model = hof.HighOrderClassifier(n_rules=1).fit(X, Y)
    shapes = model.predict_proba(X).shape, model.decision_function(X).shape
    bits = model.binarizer_.get_feature_names_out()
    rules = model.rules_.drop(columns="weight")
    return rules, list(model.rules_), model.classes_, model.predict(X[:12]), shapes, bits


def _regressor():
    model = hof.HighOrderRegressor(n_rules=3).fit(X.drop(columns="age"), X["age"])
    return model.rules_, model.intercept_, model.predict(X[:5])


def _perceptron():
    points, labels = hof.datasets.example("xor")
    lifted = hof.PolynomialBasis(2).fit_transform(points)
    model = hof.Perceptron(keep_history=True).fit(lifted, labels)
    learnt = ["coef_", "intercept_", "classes_", "n_updates_", "n_passes_", "converged_"]
    answers = model.predict(lifted), model.decision_function(lifted)
    return [*(getattr(model, name) for name in learnt), model.history_], answers


def _basis(**options):
    basis = hof.PolynomialBasis(**options).fit([[2, 3, 5]])
    return basis.get_feature_names_out(), basis.transform([[2, 3, 5]])


def _paper():
    study = hof.paper.run()
    with TemporaryDirectory() as folder:
        files = sorted(path.name for path in study.save(folder))
    parts = study.differences[:3], study.rules[:6], study.by_order[:8]
    return study.table1, study.table2, *parts, files


def _read_table(**options):
    with TemporaryDirectory() as folder:
        Path(folder, "ward.csv").write_text(FILE)
        return hof.read_table(Path(folder, "ward.csv"), **options)


def _command(flags):
    with TemporaryDirectory() as folder:
        X.assign(disease=Y).to_csv(Path(folder, "heart.csv"), index=False)
        words = f"-m hof_numba search heart.csv --target disease --json --csv out.csv {flags}"
        done = subprocess.run(
            [sys.executable, *words.split()], cwd=folder, capture_output=True, check=True
        )
        return json.loads(done.stdout), pd.read_csv(Path(folder, "out.csv"))


def _plot(name, *arguments):
    ax = Figure().subplots()
    assert getattr(hof.plots, name)(*arguments, ax=ax) is ax
    return ax.has_data()


def _lifting():
    axes = hof.plots.lifting(
        *hof.datasets.example("line"), hof.PolynomialBasis(2), axes=Figure().subplots(1, 2)
    )
    return [ax.has_data() for ax in axes]


def _explorer(name, *arguments):
    return "image/png" in getattr(hof.widgets, name)(*arguments)._repr_mimebundle_()


_XOR, _codes = hof.datasets.example("xor"), hof.encoding
PROGRAMS = {
    "search and": lambda: _search("and"),
    "search or": lambda: _search("or", negations=True, max_order=3, top_k=3),
    "search xor": lambda: _search("xor", min_order=3, method="exhaustive", positive="absent"),
    "search weighted": lambda: _search("or", sample_weight=WEIGHTS, n_jobs=1, time_limit=600),
    "search balanced": lambda: _search("and", sample_weight=WEIGHTS, class_weight="balanced"),
    "search class weights": lambda: _search("xor", class_weight={"present": 2.5}),
    "compare": lambda: hof.compare(BITS, Y),
    "compare negations": lambda: hof.compare(BITS, Y, negations=True, max_order=3),
    "best_by_order": lambda: [hof.best_by_order(BITS, Y, f, max_order=3) for f in ("or", "xor")],
    "score_masks": lambda: [hof.score_masks(BITS, Y, f, [0, 5, 999]) for f in ("and", "or", "xor")],
    "score_all": lambda: [hof.score_all(BITS.iloc[:, :3], Y, f) for f in ("and", "or", "xor")],
    "cross_validate": lambda: hof.cross_validate(X, Y, n_splits=2, n_repeats=1, max_order=2),
    "cross_validate weighted": lambda: hof.cross_validate(
        X, Y, n_splits=2, n_repeats=1, max_order=2, random_state=3, sample_weight=WEIGHTS
    ),
    "permutation_test": _permutation_test,
    "permutation_test quick": lambda: _permutation_test(keep_null=False, random_state=1),
    "HighOrderClassifier": _classifier,
    "HighOrderRegressor": _regressor,
    "Perceptron": _perceptron,
    "PolynomialBasis": lambda: [_basis(), _basis(groups=[[0], [1, 2]], interaction_only=True)],
    "Binarizer": lambda: _encode(hof.Binarizer(), SIZES.join(AGES)),
    "Binarizer options": lambda: _encode(
        hof.Binarizer("median", 2, "binary", "impute"), SIZES.join(AGES)
    ),
    "Binarizer encodings": lambda: _encode(hof.Binarizer(encodings={"age": "thermometer"}), AGES),
    "BinEncoder": lambda: _encode(_codes.BinEncoder([18, 65]), AGES),
    "BinaryEncoder": lambda: _encode(_codes.BinaryEncoder(), SIZES),
    "FactoredEncoder": lambda: _encode(_codes.FactoredEncoder({"length": len}), SIZES),
    "NumericEncoder": lambda: _encode(_codes.NumericEncoder(["S", "M", "L", "XL"]), SIZES),
    "OneHotEncoder": lambda: _encode(_codes.OneHotEncoder(), SIZES),
    "Standardizer": lambda: _encode(_codes.Standardizer(), AGES),
    "ThermometerEncoder": lambda: _encode(_codes.ThermometerEncoder(), SIZES),
    "ThresholdEncoder": lambda: _encode(_codes.ThresholdEncoder(), AGES),
    "fwht": lambda: [hof.fwht(WAVE), hof.fwht(WAVE, norm="ortho"), hof.walsh.fwht([WAVE], axis=0)],
    "ifwht": lambda: [hof.ifwht(WAVE), hof.walsh.ifwht(WAVE, norm="forward")],
    "walsh_coefficients": lambda: [hof.walsh_coefficients(t) for t in (WAVE, [True, False])],
    "walsh.basis": lambda: hof.walsh.basis(5, 3),
    "walsh.reconstruct": lambda: [hof.walsh.reconstruct(WAVE), hof.walsh.reconstruct(WAVE, 2)],
    "walsh.weight_by_order": lambda: hof.walsh.weight_by_order(WAVE),
    "read_table": lambda: [_read_table(), _read_table(nominal=["smokes"], ignore=["seen"])],
    "datasets.catalog": lambda: hof.datasets.catalog()[["rows", "task", "licence"]],
    "datasets.load": lambda: [part[:3] for part in hof.datasets.load("hepatitis")],
    "datasets.example": lambda: hof.datasets.example("harder"),
    "paper.encode": lambda: hof.paper.encode("heart", "median")[0][:3],
    "paper.run": _paper,
    "hof-numba search": lambda: _command("--top-k 2 --nominal thal --max-order 3"),
    "plots.butterfly": lambda: _plot("butterfly", WAVE),
    "plots.comparison": lambda: _plot("comparison", hof.compare(BITS, Y)),
    "plots.decision_regions": lambda: _plot("decision_regions", lambda t: t["x1"] > 0, *_XOR),
    "plots.encoding": lambda: _plot("encoding", _codes.OneHotEncoder(), SIZES),
    "plots.folds": lambda: _plot("folds", hof.cross_validate(BITS, Y, n_splits=2, max_order=2)),
    "plots.hadamard": lambda: _plot("hadamard", 2),
    "plots.lifting": _lifting,
    "plots.null_distribution": lambda: _plot(
        "null_distribution", hof.permutation_test(BITS, Y, "or", n_permutations=5)
    ),
    "plots.points": lambda: _plot("points", *_XOR),
    "plots.spectrum": lambda: _plot("spectrum", WAVE),
    "plots.weight_by_order": lambda: _plot("weight_by_order", WAVE),
    "widgets.encoding_explorer": lambda: _explorer("encoding_explorer", X),
    "widgets.perceptron_explorer": lambda: _explorer("perceptron_explorer"),
    "widgets.rule_explorer": lambda: _explorer("rule_explorer", BITS, Y),
    "widgets.spectrum_explorer": lambda: _explorer("spectrum_explorer"),
    "widgets.threshold_explorer": lambda: _explorer("threshold_explorer", X, Y),
}

_NAMES = [
    ("a", 1),
    pd.Timestamp("2024-01-31 08:00", tz="UTC"),
    pd.Interval(0, 2.5),
    b"\xff",
    np.inf,
    7,
]
_ODDLY_NAMED = BITS.iloc[:, :6].set_axis(pd.Index(_NAMES, dtype=object), axis=1)
_DAYS = Y.map({"absent": datetime.date(2024, 1, 1), "present": datetime.date(2025, 1, 1)})
_WIDE = np.random.default_rng(0).random((len(Y), 70)) < 0.5

# Searches whose results are stored: the table, the labels, the family and the options.
STORED = {
    "plain": (BITS, Y, "and", {}),
    "negations and several rules": (BITS, Y, "or", {"negations": True, "max_order": 3, "top_k": 3}),
    "an array": (BITS.to_numpy(), (Y == "present").to_numpy(), "xor", {}),
    "one class against the rest": (BITS.iloc[:, :3], X["thal"], "or", {"positive": 7}),
    "real weights": (BITS, Y, "or", {"sample_weight": WEIGHTS}),
    "balanced": (BITS, Y, "or", {"class_weight": "balanced"}),
    "class weights": (BITS, Y, "and", {"class_weight": {"present": 2.5}}),
    "names that JSON lacks": (_ODDLY_NAMED, _DAYS, "xor", {"min_order": 6}),
    "constant, with countless ties": (np.ones((len(Y), 200), bool), Y, "and", {}),
    "cut short": (_WIDE, Y, "xor", {"time_limit": 0.05}),
}
