"""What `assess` returns."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._logic.family.formula import Literal
from .._upward import Displayed
from .feature import Feature
from .result import CoveringResult

FIRM = 0.8  # the share of resamples that must choose a condition


class HeldOut(NamedTuple):
    """What the folds showed."""

    report: pd.DataFrame | None  # None if no fold gave a rule
    segments: pd.DataFrame | None
    n_splits: int
    n_folds: int  # in all the repeats
    n_late: int  # folds for which no time was left
    n_cut_short: int
    n_without_a_rule: int


class Luck(NamedTuple):
    """What the shuffles showed, or else the bound."""

    p_value: float
    is_a_bound: bool
    scores: NDArray[np.float64]  # of each shuffle's winner; -inf if it had none
    ceiling: float  # a score that, by the bound, luck reaches at most 5% of the time; or NaN
    is_cut_short: bool


class Firmness(NamedTuple):
    """How often the resamples chose one condition, and the usual range of its cut."""

    literal: Literal
    share: float
    low: Any
    high: Any
    is_required: bool  # whether it or its column was
    is_fixed: bool  # whether it was required as it is, so that no resample had a choice


class Resampled(NamedTuple):
    """What the resamples showed."""

    by_column: pd.DataFrame
    conditions: list[Firmness]  # the winner's
    n_with_a_rule: int  # the shares are of these
    n_done: int
    n_planned: int


class Rivals(NamedTuple):
    """The best rules under a handicap. Each is None if there is none, or no time to find one."""

    without: dict[Any, Feature | None]  # by column
    of_family: dict[str, Feature | None]  # by title
    exact: bool


class Cautions(NamedTuple):
    """What the table itself suggests is amiss."""

    leaks: list[str]  # columns that predict all but perfectly
    repeated_ids: list[str]  # columns that look like groups that were not given


class Checks(NamedTuple):
    held_out: HeldOut
    luck: Luck
    resampled: Resampled
    rivals: Rivals
    cautions: Cautions
    n_rows: int  # of the table, whatever their weights
    n_groups: int | None

    @property
    def are_complete(self) -> bool:
        is_cut_short = self.held_out.n_late or self.held_out.n_cut_short or self.luck.is_cut_short
        has_all_resamples = self.resampled.n_done == self.resampled.n_planned
        return self.rivals.exact and has_all_resamples and not is_cut_short


@dataclass(frozen=True, repr=False, eq=False)
class Assessment(Displayed):
    """A rule, and what to believe of it. Printed, it is a few sentences for a report.

    Attributes
    ----------
    result : SearchResult
        What `find_rules` gives on all the rows.
    held_out : DataFrame
        The table of `Feature.report` with a further row, `score`, from folds in which the family,
        the length and the cuts are all chosen again. The intervals count each row once, however
        many repeats there are, and allow for the folds' rules being other than the winner. Its
        figures are NaN if no fold gave a rule. The score "r2" is that of the folds' predictions,
        and so may be below 0.
    p_value : float
        How often the whole search does as well on shuffled labels; or `result.chance_bound`, if
        that is lower.
    stability : DataFrame
        For each column, the `share` of resamples whose winner uses it. Nine in ten of its cuts
        there lie from `low` to `high`.
    rivals : DataFrame
        For each column of the winner, the `score` and the `rule` of the best without that column,
        and whether that is `exact`.
    segments : DataFrame or None
        With `top_k` above 1, what the rule of each rank adds on held-out rows, as in
        `SearchResult.report`.
    exact : bool
        False if `time_limit` cut any part short. The printed text says which.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("heart", named=True)
    >>> assessment = hof.assess(X, y, "or")
    >>> assessment.p_value < 0.001, assessment.exact
    (True, True)
    >>> bool(assessment.held_out.loc["score", "value"] < assessment.result.best.score)
    True
    """

    result: CoveringResult
    held_out: pd.DataFrame
    p_value: float
    stability: pd.DataFrame
    rivals: pd.DataFrame
    segments: pd.DataFrame | None
    exact: bool
    _checks: Checks
