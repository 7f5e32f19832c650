"""Tables whose truth is known, and what the package claims of them.

The tests try a few seeds of each. `tests/benchmarks/claims.py` tries many, for the manual.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from sklearn.metrics import balanced_accuracy_score, r2_score
from sklearn.model_selection import RepeatedStratifiedKFold

import hof_numba as hof

ALL_FAMILIES = ["and", "or", "xor", "at_least"]
QUIETLY = {"n_jobs": 1, "progress": False}
ONLY_FOLDS = {"n_permutations": 0, "n_resamples": 0, **QUIETLY}


class Planted(NamedTuple):
    """Twelve normal columns, of which the first few decide how likely a row is to be positive."""

    n_rows: int
    n_true: int
    chance: Callable  # of the columns
    options: tuple = ()

    def draw(self, rng, n_rows=None):
        X = rng.normal(size=(n_rows or self.n_rows, 12))
        return X, rng.random(len(X)) < self.chance(X.T)

    def searched_by(self, family):
        return self._replace(options=(*self.options, ("family", family)))


def _noisy(is_inside, inside=0.7, outside=0.1):
    return lambda v: np.where(is_inside(v), inside, outside)


_BY_PRECISION = ("score", "precision"), ("min_coverage", 0.03)
_ONE = Planted(200, 1, _noisy(lambda v: v[0] > 0.5, 0.66, 0.14))
_RARE = Planted(1000, 1, _noisy(lambda v: v[0] > 0.5, 0.11, 0.023))
_BY_F1 = Planted(500, 1, _noisy(lambda v: v[0] > 0.8, 0.5), (("score", "f1"),))


def planted_for(family):
    """The cases of one family, by title."""

    def two(v):
        a, b = v[0] > 0, v[1] < 0.5
        return {"and": a & b, "or": ~a | ~b, "xor": a ^ b}[family]

    def three(v):
        ticks = (v[0] > -0.5) * 1 + (v[1] < 0.5) + (v[2] > -0.3)
        return {"and": ticks == 3, "or": ticks < 3, "xor": ticks % 2 == 1}.get(family, ticks > 1)

    def nested(v):
        if family in ("or", "xor"):  # two tails, of which neither covers 3% by itself
            return np.where((v[0] > 2) | (v[1] > 2), 0.9, np.where(v[0] > 0.5, 0.4, 0.1))
        return np.where(v[0] > 0.5, np.where(v[1] > 0.5, 0.9, 0.4), 0.1)

    # A checklist of two is an AND or an OR, so its noisy case has three.
    noisy = Planted(400, 3, _noisy(three)) if family == "at_least" else Planted(400, 2, _noisy(two))
    cases = {"one": _ONE, "rare": _RARE, "by F1": _BY_F1, "several": noisy}
    cases["by precision"] = Planted(3000, 2, nested, _BY_PRECISION)
    cases["clean"] = Planted(150, 3, three)
    return {title: case.searched_by(family) for title, case in cases.items()}


def columns_found(case, seed, **options):
    """Whether the winner uses a column of noise, and whether it has just the true ones."""
    X, y = case.draw(np.random.default_rng(seed))
    used = set(hof.find_rules(X, y, **dict(case.options), **options, **QUIETLY).best.columns)
    return max(used) >= case.n_true, used == set(range(case.n_true))


# What is required of a table in which v0 > 0.5 alone matters, and whether that helps.
REQUIREMENTS = {
    "the true condition": ("x0 > 0.5", True),
    "the true column": ("x0", True),
    "a condition on noise": ("x1 > {cut}", False),
    "a column of noise": ("x1", False),
}


def with_a_requirement(family, title, seed):
    """Whether the winner has a needless condition, and whether the required one is misjudged."""
    X, y = _ONE.draw(np.random.default_rng(seed), 400)
    required, helps = REQUIREMENTS[title]
    required = required.format(cut=-1 if family == "and" else 1)
    best = hof.find_rules(X, y, family, require=required, **QUIETLY).best
    return best.order > 2 - helps, ("does not show" in str(best)) == helps


def lists_the_three_segments(seed, **options):
    """Each is an AND of two columns of its own, 70% positive against 5% elsewhere."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(3000, 12))
    is_inside = ((X[:, 0:6:2] > [0.3, 0.5, 0.7]) & (X[:, 1:6:2] < -0.5)).any(axis=1)
    y = rng.random(len(X)) < np.where(is_inside, 0.7, 0.05)
    rules = hof.find_rules(X, y, top_k=8, **options, **QUIETLY).features
    return sorted(rule.columns for rule in rules) == [(0, 1), (2, 3), (4, 5)]


def _plain(rng, **options):
    return rng.normal(size=(120, 6)), rng.permutation(120) < 42, options


def _bits(rng):
    return rng.random((300, 3)) < 0.5, rng.permutation(300) < 120, {}


def _weighted(rng):
    X, y, _ = _plain(rng)
    return X, y, {"sample_weight": np.exp(rng.normal(size=len(y)) + X[:, 0] / 2) * (1 + 2 * y)}


def _counts(rng):
    cells = np.indices((3, 3, 2, 2)).reshape(4, -1).T
    counts = rng.poisson(np.where(cells[:, 3], 6, 12))
    return cells[:, :3], cells[:, 3], {"sample_weight": counts}


def _visits(rng, sizes):
    """Each patient has values of their own, from which their visits drift away."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    drift = np.vstack([rng.normal(0, 0.3, (size, 6)).cumsum(axis=0) for size in sizes])
    return rng.normal(size=(len(sizes), 6))[groups] + drift, groups


def _patients(rng):
    is_ill = rng.permutation(40) < 15
    X, groups = _visits(rng, 1 + rng.poisson(np.where(is_ill, 4, 2)))
    return X, is_ill[groups], {"groups": groups}


def _onsets(rng):
    X, groups = _visits(rng, np.full(30, 5))
    return X, np.tile(np.arange(5), 30) >= rng.integers(-2, 9, 30)[groups], {"groups": groups}


def _sites(rng):
    X, groups = _visits(rng, rng.integers(10, 30, 8))
    return X, rng.random(len(X)) < rng.uniform(0.1, 0.7, 8)[groups], {"groups": groups}


_KNOWN = {
    "require": ["x0 > -1", "x1"],
    "directions": dict.fromkeys(range(1, 6), "high"),
    "cuts": {position: [-0.5, 0, 0.5] for position in range(1, 6)},
}
NOISE = {
    "Six columns of numbers": _plain,
    "The same, with all four families": lambda rng: _plain(rng, family=ALL_FAMILIES),
    "The same, with what is known": lambda rng: _plain(rng, **_KNOWN),
    "Three yes/no columns": _bits,
    "Skewed survey weights": _weighted,
    "A table of counts": _counts,
    "40 patients; the ill come more often": _patients,
    "30 patients who fall ill at some visit": _onsets,
    "8 sites with rates of their own": _sites,
}


def claims_on_noise(title, seed, **options):
    """The p-value, the bound and the held-out score."""
    X, y, own = NOISE[title](np.random.default_rng(seed))
    found = hof.assess(X, y, n_resamples=0, random_state=seed, **own, **options, **QUIETLY)
    return found.p_value, found.result.chance_bound, found.held_out.at["score", "value"]


WEAK = Planted(200, 2, _noisy(lambda v: (v[0] > 0) & (v[1] < 0.5), 0.5, 0.2))


def interval_holds(case, seed, n_visits=1):
    """Whether the held-out interval holds the winner's score on 50,000 new rows."""
    rng, options = np.random.default_rng(seed), dict(case.options)
    X, y = case.draw(rng)
    if n_visits > 1:
        options["groups"] = groups = np.repeat(np.arange(len(y)), n_visits)
        X, y = X[groups], y[groups]
    found = hof.assess(X, y, random_state=seed, **options, **ONLY_FOLDS)
    score = options.get("score", "balanced_accuracy")
    truth = found.result.best.rule.measure(*case.draw(rng, 50_000), score=score).score
    return found.held_out.at["score", "low"] <= truth <= found.held_out.at["score", "high"]


def first_look_holds(seed):
    """Whether a workbench's interval holds the score of its best rule on 50,000 new rows."""
    rng = np.random.default_rng(seed)
    draft = hof.widgets.workbench(*WEAK.draw(rng))._draft
    draft.add_the_best_next()
    draft.look()
    _, low, high = draft.looks[0].report.loc["score"]
    return low <= draft.rule.measure(*WEAK.draw(rng, 50_000)).score <= high


def held_out_lead(X, y, n_rows, seed, n_repeats=1):
    """By how much "auto" beats a penalty of 0.005 in balanced accuracy, and the length of each."""
    rng, y, figures = np.random.default_rng(seed), np.asarray(y == max(y)), []
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=n_repeats, random_state=seed)
    for train, test in folds.split(X, y):
        train = rng.permutation(train)[:n_rows]
        if len(set(y[train])) == len(set(y[test])) == 2:
            auto, flat = (
                hof.find_rules(X.iloc[train], y[train], penalty=penalty, **QUIETLY).best
                for penalty in ("auto", 0.005)
            )
            ours, theirs = (
                balanced_accuracy_score(y[test], rule.evaluate(X.iloc[test]))
                for rule in (auto, flat)
            )
            figures.append((ours - theirs, auto.order, flat.order))
    return np.mean(figures, axis=0)


def rules_in_sums_on_noise(seed):
    """How many the classifier keeps, and the regressor on a skewed quantity."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 12))
    classifier = hof.HighOrderClassifier(**QUIETLY).fit(X, rng.random(200) < 0.3)
    regressor = hof.HighOrderRegressor(**QUIETLY).fit(X, rng.lognormal(size=200))
    return len(classifier.rules_), len(regressor.rules_)


class Costs(NamedTuple):
    """Twelve normal columns, and a log-normal cost that is tripled inside one segment."""

    n_rows: int
    n_true: int
    is_inside: Callable  # of the columns
    sigma: float = 0.5  # of the cost's logarithm
    options: tuple = ()
    is_capped: bool = False

    def draw(self, rng, n_rows=None):
        X = rng.normal(size=(n_rows or self.n_rows, 12))
        cost = np.where(self.is_inside(X.T), 3, 1) * rng.lognormal(0, self.sigma, len(X))
        cost = cost.clip(*np.quantile(cost, [0.01, 0.99])) if self.is_capped else cost
        return X, cost - 2.5 * (dict(self.options).get("score") == "total")


def _both(v):
    return (v[0] > 0) & (v[1] < 0.5)


def _two_of_three(v):
    return (v[0] > 0) * 1 + (v[1] < 0) + (v[2] > 0) > 1


_BY_MEAN, _BROAD = (("score", "mean"), ("min_coverage", 0.3)), (("min_coverage", 0.05),)
COSTS = {
    "One condition": Costs(400, 1, lambda v: v[0] > 0.5),
    "An AND": Costs(400, 2, _both),
    "An OR": Costs(400, 2, lambda v: (v[0] > 0.8) | (v[1] < -0.8), options=(("family", "or"),)),
    "An XOR": Costs(400, 2, lambda v: (v[0] > 0) ^ (v[1] < 0.5), options=(("family", "xor"),)),
    "A checklist": Costs(400, 3, _two_of_three, options=(("family", "at_least"),)),
    "Skewed: one condition": Costs(600, 1, lambda v: v[0] > 0.5, 1),
    "Skewed: an AND": Costs(600, 2, _both, 1),
    "Skewed: an AND, with min_coverage": Costs(600, 2, _both, 1, _BROAD),
    "Skewed: an AND, capped": Costs(600, 2, _both, 1, is_capped=True),
    "Skewed: an AND, by mean": Costs(600, 2, _both, 1, _BY_MEAN),
    "Skewed: an AND, by total": Costs(600, 2, _both, 1, (("score", "total"),)),
}


def misleads_on_skewed_costs(seed):
    """Whether junk is said to be no luck, and whether the AND is missed with no word of why."""
    result = hof.find_rules(*COSTS["Skewed: an AND"].draw(np.random.default_rng(seed)), **QUIETLY)
    used, says_why = set(result.best.columns), "cap the target" in repr(result)
    return max(used) > 1 and result.chance_bound <= 0.05, used != {0, 1} and not says_why


def _cost(rng, sigma=1, **options):
    return rng.normal(size=(120, 4)), rng.lognormal(0, sigma, 120), options


def _one_huge_value(rng):
    X, y, _ = _cost(rng)
    return X, np.append(1e6, y[1:]), {}


def _claims(rng):
    X, y, _ = _cost(rng)
    return X, y * (rng.random(len(y)) < 0.15), {}


def _weighted_costs(rng):
    X, y, _ = _cost(rng)
    return X, y, {"sample_weight": np.exp(rng.normal(size=len(y)) + X[:, 0] / 2)}


def _rates(rng):
    """A rate over a short exposure varies more, and weighs less."""
    X, exposure = rng.normal(size=(120, 4)), rng.uniform(0.1, 2, 120)
    return X, rng.poisson(exposure) / exposure, {"sample_weight": exposure}


def _counted_costs(rng):
    cells = np.indices((3, 3, 2, 4)).reshape(4, -1).T
    counts = rng.poisson(6 / (1 + cells[:, 3]) ** 2)
    return cells[:, :3], 5.0 ** cells[:, 3], {"sample_weight": counts, "score": "r2"}


def _costs_of_patients(rng):
    X, groups = _visits(rng, 1 + rng.poisson(2, 40))
    y = rng.lognormal(size=40)[groups] * rng.lognormal(0, 0.3, len(X))
    return X[:, :4], y, {"groups": groups}


NOISY_COSTS = {
    "Log-normal costs": _cost,
    "The same, twice as skewed": lambda rng: _cost(rng, 2),
    "The same, by mean": lambda rng: _cost(rng, score="mean", min_coverage=0.1),
    "The same, where low": lambda rng: _cost(rng, positive="low"),
    "One huge value": _one_huge_value,
    "Mostly zeros": _claims,
    "Skewed survey weights": _weighted_costs,
    "Rates, weighted by exposure": _rates,
    "A table of counts": _counted_costs,
    "40 patients with costs of their own": _costs_of_patients,
}


def claims_on_noisy_costs(title, seed, **options):
    """The p-value, the bound, the length of the winner, and whether a clear gain is claimed."""
    X, y, own = NOISY_COSTS[title](np.random.default_rng(seed))
    found = hof.assess(X, y, n_resamples=0, random_state=seed, **own, **options, **QUIETLY)
    gains = "no clear gain" not in str(found) and "no estimate" not in str(found)
    return found.p_value, found.result.chance_bound, found.result.best.order, gains


def cost_intervals_hold(case, seed):
    """Whether the held-out intervals hold the winner's score and mean on 100,000 new rows."""
    rng, options = np.random.default_rng(seed), dict(case.options)
    found = hof.assess(*case.draw(rng), random_state=seed, **options, **ONLY_FOLDS)
    best, (X, y) = found.result.best, case.draw(rng, 100_000)
    inside = y[best.evaluate(X)]
    scores = {"mean": inside.mean(), "total": inside.sum() * case.n_rows / len(y)}
    score = scores.get(options.get("score"), r2_score(y, best.predict(X)))
    low, high = found.held_out.loc[["score", "mean"], ["low", "high"]].to_numpy().T
    return (low <= [score, inside.mean()]) & (high >= [score, inside.mean()])


def report_of_costs_holds(n_rows, sigma, design, seed):
    """Whether each interval of a report holds the truth; and then those of `compare_rules`."""
    rng, options = np.random.default_rng(seed), {}
    X = rng.random((n_rows, 1))
    y = np.where(X[:, 0] > 0.7, 2, 1) * rng.lognormal(-(sigma**2) / 2, sigma, n_rows)
    if design == "survey":
        options["sample_weight"] = rng.lognormal(0, 0.7, n_rows)
    report = hof.Rule.parse("x0 > 0.7").measure(X, y).report(X, y, **options)
    variance = 1.9 * np.exp(sigma**2) - 1.3**2
    leads = {"r2": 0.09 / variance - 0.21 / variance, "mean": 1.6 - 2, "total": 0.2 * n_rows}
    rules = {"true": "x0 > 0.7", "wider": "x0 > 0.5"}
    ends = [hof.compare_rules(rules, X, y, score=s).loc["wider", ["low", "high"]] for s in leads]
    low, high = np.vstack([report[["low", "high"]], *ends]).T
    truth = np.array([0.3, 2, 1, 1, *leads.values()])
    return (low <= truth) & (truth <= high)
