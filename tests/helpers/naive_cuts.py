"""The slow, obvious twin of the search over every cut. It imports nothing from the package."""

import math
import operator
from fractions import Fraction
from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd

JOINS = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


def mcc(tp, fp, fn, tn):
    spread = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return (tp * tn - fp * fn) / math.sqrt(spread) if spread else 0


SCORES = {
    "accuracy": lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn),
    "balanced_accuracy": lambda tp, fp, fn, tn: (tp / (tp + fn) + tn / (tn + fp)) / 2,
    "f1": lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn),
    "mcc": mcc,
    "precision": lambda tp, fp, fn, tn: tp / (tp + fp) if tp else 0,
    "recall": lambda tp, fp, fn, tn: tp / (tp + fn),
    "specificity": lambda tp, fp, fn, tn: tn / (tn + fp),
}


def as_set(flags):
    """Rows as the bits of one integer."""
    return sum(1 << row for row, flag in enumerate(flags) if flag)


def is_ordered(column):
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    return column.cat.ordered if is_category else column.dtype.kind in "iufmM"


def rows_where(column, test, value):
    if isinstance(column.dtype, pd.CategoricalDtype):
        value = column.cat.categories.get_loc(value)
        column = column.cat.codes.where(column.notna())
    return as_set(pd.notna(cell) and test(cell, value) for cell in column)


def conditions(table, directions=None, cuts=None):
    """Each allowed condition that is not constant, as its column and the rows where it holds.

    `cuts` may have only lists.
    """
    found = set()
    for name, column in table.items():
        way, listed = (directions or {}).get(name), (cuts or {}).get(name)
        values = list(column.dropna().drop_duplicates().sort_values())
        tests = [(test, v) for v in values for test in (operator.eq, operator.ne)]
        if is_ordered(column):
            tests = tests[2:4] if len(values) == 3 and listed is None else []
            tests += [(t, v) for v in listed or values[:-1] for t in (operator.gt, operator.le)]
        if way in ("high", "low"):
            tests = [
                (t, v) for t, v in tests if t is (operator.gt if way == "high" else operator.le)
            ]
        elif way is not None:
            tests = [(operator.eq, way)]
        sets = [rows_where(column, test, value) for test, value in tests]
        if way is None and listed is None:
            sets += [as_set(column.isna()), as_set(column.notna())]
        found |= {(name, rows) for rows in sets if rows not in (0, 2 ** len(table) - 1)}
    return sorted(found)


def shortest_rules(conditions, family, max_order, fixed=(), columns=()):
    """For each set of rows that some rule flags, the lowest order of such a rule.

    Every rule has the `fixed` conditions, and some condition on each of the `columns`.
    """
    orders, taken = {}, {name for name, _ in fixed}
    for order in range(max(1, len(fixed)), max_order + 1):
        for chosen in combinations(conditions, order - len(fixed)):
            names = {name for name, _ in chosen}
            repeats_a_column = len(names - taken) < len(chosen)
            if (family in ("and", "or") or not repeats_a_column) and names | taken >= set(columns):
                for flagged in members([rows for _, rows in (*fixed, *chosen)], family):
                    orders.setdefault(flagged, order)
    return orders


def members(sets, family):
    """The rows that each rule on these conditions flags. At least m hold if some m all hold."""
    if family != "at_least":
        return [reduce(JOINS[family], sets)]
    return [
        reduce(operator.or_, (reduce(operator.and_, some) for some in combinations(sets, m)))
        for m in range(1, len(sets) + 1)
    ]


def counts(flagged, labels, weights):
    """True and false positives, and false and true negatives."""
    cells = [0, 0, 0, 0]
    for row, (label, weight) in enumerate(zip(labels, weights, strict=True)):
        cells[2 * (not flagged >> row & 1) + (not label)] += weight
    return tuple(cells)


def is_allowed(cells, min_recall=0, min_specificity=0, min_precision=0, min_coverage=0):
    tp, fp, fn, tn = cells
    pairs = [
        (Fraction(tp, tp + fn), min_recall),
        (Fraction(tn, tn + fp), min_specificity),
        (Fraction(tp, tp + fp or 1), min_precision),
        (Fraction(tp + fp, sum(cells)), min_coverage),
    ]
    return all(share >= Fraction(str(least)) for share, least in pairs)


def best_rule(rules, labels, weights, score, penalty, **constraints):
    """The winner's order and counts, or None. Weights are whole numbers."""
    ranked = []
    for flagged, order in rules.items():
        cells = counts(flagged, labels, weights)
        if is_allowed(cells, **constraints):
            merit = round(score(*cells) - penalty * order, 11)
            ranked.append((-merit, order, -cells[0], cells[1], cells))
    return (min(ranked)[1], min(ranked)[4]) if ranked else None


def baseline(labels, weights, score, **constraints):
    constants = [counts(flagged, labels, weights) for flagged in (0, 2 ** len(labels) - 1)]
    allowed = [score(*cells) for cells in constants if is_allowed(cells, **constraints)]
    return max(allowed, default=min(score(*cells) for cells in constants))


def quantity_score(flagged, values, weights, score, min_coverage=0):
    """Of a rule for high values, exactly; or None if it does not count."""
    inside = [weight * (flagged >> row & 1) for row, weight in enumerate(weights)]
    size, whole = sum(inside), sum(weights)
    total = sum(map(operator.mul, inside, values))
    if Fraction(size, whole) < Fraction(str(min_coverage)):
        return None
    if score == "total":
        return total
    if score == "mean":
        return Fraction(total, size)
    if size in (0, whole):
        return 0
    overall = Fraction(sum(map(operator.mul, weights, values)), whole)
    means = (overall * whole - total) / (whole - size), Fraction(total, size)

    def squared_error(predicted):
        return sum(w * (v - p) ** 2 for w, v, p in zip(weights, values, predicted, strict=True))

    two_means = [means[flagged >> row & 1] for row in range(len(values))]
    explained = 1 - squared_error(two_means) / squared_error([overall] * len(values))
    return explained if means[1] >= means[0] else None


def frontier(rules, labels, weights, **constraints):
    """True positives, false positives and order, by rising recall."""
    points = {}
    for flagged, order in {**rules, 0: 0, 2 ** len(labels) - 1: 0}.items():
        if is_allowed(cells := counts(flagged, labels, weights), **constraints):
            points[cells[:2]] = min(order, points.get(cells[:2], order))

    def is_beaten(tp, fp):
        return any(t >= tp and f <= fp and (t, f) != (tp, fp) for t, f in points)

    return sorted((*p, order) for p, order in points.items() if order and not is_beaten(*p))


def random_table(rng, n_rows, n_columns, most_values=9):
    """Columns of every kind, some with gaps, and labels of both classes."""
    table = {}
    for place in range(n_columns):
        codes = rng.integers(rng.integers(2, most_values + 1), size=n_rows)
        codes[:2] = 0, 1
        forms = [
            codes * 0.37 - 1,
            codes * 3,
            pd.Timestamp("2024-02-27") + pd.to_timedelta(codes * 17, "h"),
            pd.Categorical.from_codes(codes, [f"L{-i}" for i in range(most_values)], ordered=True),
            np.array(list("abc'\"e"), object)[codes % 6],
            (codes % 2).astype(bool),
        ]
        column = pd.Series(forms[rng.integers(len(forms))])
        if rng.random() < 0.4:
            gaps = (rng.random(n_rows) < 0.2) & (np.arange(n_rows) > 1)
            column = (column.astype(object) if column.dtype == bool else column).mask(gaps)
        table[f"c{place}"] = column
    labels = rng.random(n_rows) < rng.choice([0.2, 0.5, 0.7])
    labels[:2] = True, False
    return pd.DataFrame(table), labels
