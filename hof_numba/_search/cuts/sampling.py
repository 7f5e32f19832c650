"""How the rows were sampled, and so how much each one tells.

Ten visits of one patient tell less than ten patients do, and a survey weight of 1,000 is still one
row that was seen. Here a row's weight is signed, as in `RawTable.weights`; 0 leaves the row out.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._inputs import are_copies, as_column
from ..._packing.quantity import QuantityTarget
from ..._packing.target import Target
from ..._results.confusion import Confusion
from ..._spelling import option


@dataclass(frozen=True, eq=False)
class Sampling:
    are_copies: bool  # whether a weight of k stands for k rows that were seen
    groups: NDArray[np.intp] | None = None  # for each row, the number of its group

    @classmethod
    def read(
        cls, rows: Any, target: Target | QuantityTarget, groups: Any, survey_weights: bool
    ) -> "Sampling":
        """`rows` is from `rows_of`."""
        weights = target.sample_weight
        copies = weights is None or (target.unit == 1 and are_copies(weights, survey_weights))
        if groups is None:
            return cls(copies)
        if isinstance(groups, str):
            raise TypeError(
                f"groups takes a value for each row, and not a column's name. Pass "
                f"groups=X[{groups!r}], and drop that column from X."
            )
        numbers = pd.factorize(as_column("groups", groups, rows))[0]
        if n_missing := np.count_nonzero((numbers < 0) & (target.weights != 0)):
            raise ValueError(
                f"{option('groups')} is missing in {n_missing:,} of {len(numbers):,} rows. Drop "
                "those rows, or give each a group of its own."
            )
        return cls(copies, numbers)

    @property
    def is_plain(self) -> bool:
        """Whether all that is counted was seen, and seen independently."""
        return self.are_copies and self.groups is None

    def take(self, rows: NDArray) -> "Sampling":
        if self.groups is None:
            return self
        return replace(self, groups=pd.factorize(self.groups[rows])[0])

    def unit_weights(self, weights: NDArray) -> NDArray:
        """The rows' weights if each group, or else each row that was seen, counts as one."""
        seen = np.abs(weights) if self.are_copies else np.abs(np.sign(weights))
        if self.groups is None:
            return seen
        return seen / np.bincount(self.groups, seen).clip(min=1)[self.groups]

    def counts_of_units(self, flagged: NDArray, weights: NDArray) -> Confusion:
        return Confusion.of(flagged, weights > 0, self.unit_weights(weights))

    def effective_counts(self, flagged: NDArray, weights: NDArray) -> Confusion:
        """The counts of as many independent rows as would tell as much about this rule."""
        if self.is_plain:
            return Confusion.of(flagged, weights > 0, np.abs(weights))
        rows = np.flatnonzero(weights)
        flagged, labels, sizes = flagged[rows], weights[rows] > 0, np.abs(weights[rows]) * 1.0
        if len(np.unique(flagged)) < 2 or len(np.unique(labels)) < 2:
            return Confusion(0, 0, 0, 0)
        if not self.are_copies:  # to weigh a whole class up adds nothing to what is known
            sizes /= np.where(labels, sizes[labels].mean(), sizes[~labels].mean())
        effect = self.take(rows).design_effect(flagged, labels, sizes)
        return Confusion.of(flagged, labels, sizes / effect)

    def design_effect(self, flagged: NDArray, labels: NDArray, sizes: NDArray) -> float:
        """By what factor the rule's covariance with the label varies more than in plain rows."""
        terms = flagged - np.average(flagged, weights=sizes)
        terms *= labels - np.average(labels, weights=sizes)
        as_plain = sizes @ terms**2
        variance = as_plain if self.are_copies else sizes**2 @ terms**2
        if (groups := self.groups) is not None:
            means = np.bincount(groups, sizes * flagged) / np.bincount(groups, sizes)
            within = flagged - means[groups]
            spreads = np.bincount(groups, sizes * within**2)
            # An effect that shows inside the groups is no likeness of a group's rows.
            slope = (sizes * within) @ labels / (spreads.sum() or 1)
            totals = np.bincount(groups, sizes * terms) - slope * spreads
            variance = max(variance, totals @ totals)
        return float(variance / as_plain)
