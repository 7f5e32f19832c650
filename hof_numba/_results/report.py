"""How a rule does on some labelled rows, with intervals."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import are_copies, as_labels, as_weights, label_codes, listed
from .._packing.target import Classes
from .._tables.matching import KnownValues
from .._text import RuleTable
from .confusion import Confusion
from .score import Score

_Z = NormalDist().inv_cdf(0.975)
_N_DRAWS = 20_000
COLUMNS = ["value", "low", "high"]
_TP, _FP, _FN, _TN = range(4)
_SHARES = {  # the cells of the part, and those of the rest
    "coverage": ([_TP, _FP], [_FN, _TN]),
    "precision": ([_TP], [_FP]),
    "recall": ([_TP], [_FN]),
    "specificity": ([_TN], [_FP]),
}
FIGURES = *Confusion._fields, *_SHARES, "lift", "rows"


def positive_rows(classes: Classes, y: Any, rows: Any) -> NDArray[np.bool_]:
    """Whether each label is the rule's positive class. `rows` is from `rows_of`."""
    known = classes.named()
    codes, labels = label_codes(KnownValues(known, expects_others=True).match(as_labels(y, rows)))
    strangers = [label for label in labels if label not in known]
    if len(known) == 1 and known[0] not in labels:  # only like labels can be meant as the rest
        strangers = [s for s in strangers if isinstance(s, str) != isinstance(known[0], str)]
    elif classes.has_other_labels:
        strangers = []
    if strangers:
        raise ValueError(f"y holds {listed(strangers)}, but the rule predicts {listed(known)}.")
    return np.array([label == classes.positive for label in labels], bool)[codes]


def weights_of(sample_weight: Any, rows: Any) -> NDArray:
    """`rows` is from `rows_of`."""
    if not len(rows):
        raise ValueError("X and y have no rows, so there is nothing to report.")
    return np.ones(len(rows)) if sample_weight is None else as_weights(sample_weight, rows)


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """Rows to count a rule on. Where one is `flagged` by a fraction, that much of it is."""

    is_positive: NDArray[np.bool_]
    weights: NDArray
    survey_weights: bool
    groups: NDArray[np.intp] | None = None  # rows of one group were not seen independently

    def report_of_a_list(self, flagged_by_each: Sequence[NDArray[np.bool_]]) -> pd.DataFrame:
        """See `SearchResult.report`."""
        so_far = np.logical_or.accumulate(flagged_by_each)
        table = self.added_by_rank(np.diff(so_far, axis=0, prepend=False))
        counts = [Confusion.of(each, self.is_positive, self.weights) for each in flagged_by_each]
        table.insert(0, "precision", [each.precision() for each in counts])
        table.insert(1, "recall", [each.recall() for each in counts])
        return table

    def added_by_rank(self, added_by_each: Iterable[NDArray]) -> pd.DataFrame:
        """From the rows that each rule of a list is the first to flag."""
        reports = map(self.report, added_by_each)
        rows = [[*added["value"].iloc[:2], *added.loc["precision"]] for added in reports]
        names = ["true_positive", "false_positive", "precision", "low", "high"]
        ranks = pd.RangeIndex(1, len(rows) + 1, name="rank")
        return RuleTable(rows, ranks, [f"added_{name}" for name in names])

    def report(self, flagged: NDArray, metric: Score | None = None) -> pd.DataFrame:
        """See `Feature.report`. With a metric, there is a further row: `score`."""
        sides, classes = (flagged * 1.0, 1.0 - flagged), (self.is_positive, ~self.is_positive)
        cells = np.column_stack([side * truth for side in sides for truth in classes])
        weights = self.weights.astype(np.float64)
        counts = weights @ cells
        # A cell's variance is its count if the weights are copies, and else their sum of squares.
        sums, variances = counts, counts
        if not are_copies(weights, self.survey_weights):
            weights /= weights.max()  # so that no square overflows
            sums, variances = weights @ cells, weights**2 @ cells

        table = _shares_and_counts(counts, sums, variances)
        draws = _figures(_draws_by_row(sums, variances), counts.sum(), metric)
        table["lift"] = _widened([Confusion(*sums).lift()] * 3, draws["lift"])
        table["rows"] = [sums.sum() ** 2 / variances.sum()] * 3
        if metric:
            table["score"] = _widened([metric.of_rule(Confusion(*counts))] * 3, draws["score"])
        if self.groups is not None:
            by_group = np.array([np.bincount(self.groups, weights * cell) for cell in cells.T]).T
            for name, drawn in _figures(_draws_by_group(by_group), counts.sum(), metric).items():
                table[name] = _widened(table[name], drawn)
            table["rows"] = [sums.sum() ** 2 / (by_group.sum(axis=1) ** 2).sum()] * 3
        return pd.DataFrame.from_dict(table, "index", columns=COLUMNS)

    def figures(self, metric: Score, flagged: NDArray[np.bool_]) -> dict[str, float]:
        """For `compare_rules`."""
        counts = Confusion.of(flagged, self.is_positive, self.weights)
        shares = {name: getattr(counts, name)() for name in ("precision", "recall", "specificity")}
        return {"score": metric.of_rule(counts), **shares}

    def lead(self, metric: Score, flagged: NDArray, other: NDArray) -> NDArray:
        """One rule's score less another's, with its interval by the Bayesian bootstrap.

        A row falls into one of eight cells, by its label and by what each rule says. Both scores
        come from the same draws of those cells, so the rows on which they agree cancel out.
        """
        cells = np.bincount(4 * ~other + 2 * ~flagged + ~self.is_positive, self.weights, 8)
        draws = np.random.default_rng(0).dirichlet(cells + 0.5, _N_DRAWS).T * cells.sum()
        by_rule = draws.reshape(2, 2, 2, _N_DRAWS)
        # Without the other rule's axis, the cells are in the order tp, fp, fn, tn.
        ours, theirs = (metric.of(*by_rule.sum(axis).reshape(4, _N_DRAWS)) for axis in (0, 1))
        lead = self.figures(metric, flagged)["score"] - self.figures(metric, other)["score"]
        low, high = np.quantile(ours - theirs, [0.025, 0.975])
        return np.array([lead, np.minimum(low, lead), np.maximum(high, lead)])


def _shares_and_counts(counts: NDArray, sums: NDArray, variances: NDArray) -> dict[str, list]:
    def share(part: list[int], rest: list[int]) -> NDArray:
        return _share(*(each[cells].sum() for each in (sums, variances) for cells in (part, rest)))

    table = {}
    for cell, name in enumerate(Confusion._fields):
        others = [other for other in range(4) if other != cell]
        table[name] = [counts[cell], *share([cell], others)[1:] * counts.sum()]
    return table | {name: share(*cells).tolist() for name, cells in _SHARES.items()}


def _share(part: float, rest: float, part_variance: float, rest_variance: float) -> NDArray:
    """The share, and its interval for as many unweighted rows as would know it equally well."""
    if not (whole := part + rest):
        return np.full(3, math.nan)
    share = part / whole
    variance = (1 - share) ** 2 * part_variance + share**2 * rest_variance
    kish = whole**2 / (part_variance + rest_variance)
    return wilson(share, part * rest / variance if part and rest else kish)


def _draws_by_row(sums: NDArray, variances: NDArray) -> NDArray:
    """What the four counts may truly be, by Jeffreys' prior. Lift and scores rest on all four."""
    usual_weight = variances.sum() / sums.sum()
    row_weights = np.divide(variances, sums, out=np.full(4, usual_weight), where=sums > 0)
    return np.random.default_rng(0).gamma(sums / row_weights + 0.5, row_weights, (_N_DRAWS, 4))


def _draws_by_group(by_group: NDArray) -> NDArray:
    """The same, from how the groups' counts vary. Here Jeffreys' half a row is half a group."""
    rng, sums, sizes = np.random.default_rng(0), by_group.sum(axis=0), by_group.sum(axis=1)
    spread = np.cov((by_group - np.outer(sizes, sums / sums.sum())).T) * len(by_group)
    errors = rng.multivariate_normal(0 * sums, spread, _N_DRAWS, check_valid="ignore")
    freedom = len(by_group) - 1  # few groups tell little of their own spread: Student's t
    draws = (sums + errors / np.sqrt(rng.chisquare(freedom, (_N_DRAWS, 1)) / freedom)).clip(min=0)
    # A cell without rows borrows the usual size from the other cell of its class.
    like = np.where(sums > 0, by_group, np.roll(by_group, 2, axis=1))
    usual_size = (like**2).sum(axis=0) / like.sum(axis=0).clip(min=1e-300)
    return draws + rng.gamma(0.5, usual_size, draws.shape)


def _figures(draws: NDArray, total: float, metric: Score | None) -> dict[str, NDArray]:
    """Each figure of a report, for each draw of the four counts."""
    with np.errstate(all="ignore"):
        cells = total * (draws.T / draws.sum(axis=1))
        figures = dict(zip(Confusion._fields, cells, strict=True))
        for name, (part, rest) in _SHARES.items():
            figures[name] = cells[part].sum(axis=0) / cells[part + rest].sum(axis=0)
        figures["lift"] = figures["recall"] / figures["coverage"]
    return figures | ({"score": metric.of(*cells)} if metric else {})


def _widened(figure: list[float], draws: NDArray) -> list[float]:
    """A value and its interval, which now holds the middle 95% of the draws."""
    (value, low, high), draws = figure, draws[np.isfinite(draws)]
    if math.isnan(value) or not len(draws):
        return figure
    lowest, highest = np.quantile(draws, [0.025, 0.975])
    return [value, min(low, lowest), max(high, highest)]


def wilson(share: float, size: float) -> NDArray:
    """The share, with Wilson's score interval, which holds up near 0 and 1 and on few rows."""
    pull = _Z**2 / size
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.array([share, *np.clip([middle - reach, middle + reach], [0, share], [share, 1])])
