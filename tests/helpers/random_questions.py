"""Seeded options for `find_rules`, and the rules that a brute force then has to try."""

import operator

import naive_cuts as naive
import numpy as np

import hof_numba as hof

FAMILIES = ["and", "or", "xor", "at_least"]


def random_case(seed):
    """A table, whole weights for the brute force, and the options that stand for them."""
    rng = np.random.default_rng(seed)
    X, y = naive.random_table(rng, rng.integers(6, 45), rng.integers(1, 5))
    weights, options = np.ones(len(y), int), {"n_jobs": 1 + seed % 2}
    options["max_order"] = int(rng.integers(1, 5 if X.shape[1] < 3 else 4))
    if rng.random() < 0.5:
        weights = rng.integers(0, rng.choice([3, 1000]), len(y))
        weights[:2] += 1
        options["sample_weight"] = weights * rng.choice([1, 0.01])
    return rng, X, y, weights, options


COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
EQUALITIES = {"=": operator.eq, "!=": operator.ne}


def random_knowledge(rng, rows, family, max_order):
    """Options that agree with each other, and a function that lists the rules which they allow."""
    require, directions, cuts, fixed, columns = [], {}, {}, [], []
    for name, column in rows.items():
        values, is_ordered = column.dropna().drop_duplicates().tolist(), naive.is_ordered(column)
        tests = COMPARISONS | EQUALITIES if is_ordered else EQUALITIES
        if is_ordered and rng.random() < 0.4:
            cuts[name] = [values[i] for i in rng.permutation(len(values))[:3]]
            cuts[name] += [-7, 1.5, 1.51, 99] * (column.dtype.kind in "if")
        if family != "xor" and rng.random() < 0.4:
            directions[name], tests = values[0], {"=": operator.eq}
            if is_ordered and (name in cuts or rng.random() < 0.8):
                directions[name], sign = [("high", ">"), ("low", "<")][rng.integers(2)]
                tests = {sign: COMPARISONS[sign], f"{sign}=": COMPARISONS[f"{sign}="]}
        if len(require) < max_order and rng.random() < 0.45:
            sign = str(rng.choice(list(tests)))
            holds = naive.rows_where(column, tests[sign], values[0])
            if rng.random() < 0.5 and 0 < holds < 2 ** len(rows) - 1:
                require.append(hof.Condition(name, sign, values[0]))
                fixed.append((name, holds))
            elif naive.conditions(rows[[name]], directions, cuts):
                require.append(name)
                columns.append(name)

    def allowed_rules(used=()):
        conditions = naive.conditions(rows.drop(columns=list(used)), directions, cuts)
        return naive.shortest_rules(conditions, family, max_order, fixed, columns)

    return {"require": require, "directions": directions, "cuts": cuts}, allowed_rules


def knowledge_if(is_wanted, rng, rows, family, max_order):
    knowledge, allowed_rules = random_knowledge(rng, rows, family, max_order)
    if is_wanted and allowed_rules():
        return knowledge, allowed_rules
    return {}, lambda used=(): naive.shortest_rules(
        naive.conditions(rows.drop(columns=list(used))), family, max_order
    )


def assert_is_allowed(feature, require=(), directions=None, cuts=None):
    signs = {"high": ">", "low": "<="}
    conditions = [(c.column, c.operator, c.value) for c in feature.conditions]
    for item in require:
        if isinstance(item, str):
            assert item in feature.columns
        else:
            conditions.remove((item.column, item.operator, item.value))
    for name, sign, value in conditions:
        if (way := (directions or {}).get(name)) is not None:
            assert sign == signs[way] if way in signs else (sign, value) == ("=", way)
        if name in (cuts or {}):
            assert sign in signs.values()
            assert value in cuts[name]


def flagged_by(feature, X):
    return naive.as_set(feature.evaluate(X))
