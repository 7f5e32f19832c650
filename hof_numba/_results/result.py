"""What a search returns: a ranking from `search`, or a covering list from `find_rules`."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from .. import _upward
from .._inputs import as_table, rows_of
from .._logic.family import OR
from .._logic.rule import Rule, combined
from .._upward import Displayed
from . import stored
from .feature import Feature
from .quantity_report import rows_to_count
from .scope import Scope
from .score import is_above


@dataclass(frozen=True, repr=False)
class SearchResult(Displayed):
    """The best features of one family, and what is proved about them.

    Attributes
    ----------
    features : tuple of Feature
        From `search`, the `top_k` best: by score, then lower order, then column positions, plain
        before negated. From `find_rules`, each is the best of what the earlier ones leave.
    baseline : float
        The score of the best constant answer: usually, of always naming the majority.
    order_range : tuple of int, or None
        The lowest and highest order among all the subsets that reach the best score.
    n_ties : int or None
        How many subsets do. Both are None if counting them took too long, and from `find_rules`.
    exact : bool
        Whether the best score is proved. From `find_rules`, whether the whole list is.
    upper_bound : float
        A score that no rule exceeds. If the winner is proved, this is its score, which only a
        longer rule may exceed: one that lacks evidence, or gains less than its penalty. Where the
        lowest mean or total is sought, it is a bound from below.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
    >>> result = hof.search(X, y, "or")
    >>> result.accuracy, result.baseline, result.exact, result.n_ties
    (1.0, 0.75, True, 1)
    """

    features: tuple[Feature, ...]
    baseline: float
    order_range: tuple[int, int] | None
    n_ties: int | None
    exact: bool
    upper_bound: float

    def __post_init__(self) -> None:
        if self.exact and not self.best.exact:
            raise ValueError("Only a search can make an exact result.")

    @property
    def best(self) -> Feature:
        """The winner, which is the first of `features`."""
        return self.features[0]

    @property
    def rule(self) -> Rule:
        """From `find_rules`, the OR of all its rules. From `search`, the winner's `rule`."""
        return self.best.rule

    @property
    def correct(self) -> float:
        """The rows, or the weight, that the winner gets right."""
        return self.best.correct

    @property
    def accuracy(self) -> float:
        """The winner's `correct` as a share of the whole."""
        return self.best.accuracy

    @property
    def chance_bound(self) -> float | None:
        """An upper bound on the winner's p-value, allowing for every rule that was searched.

        Above 0.05, luck alone could give such a rule; `assess` then tests it more sharply. It is
        None from `search`, and for a result that was edited, or stored without it.
        """
        return self.best._measurement.chance_bound

    def report(
        self, X: Any, y: Any, sample_weight: Any = None, *, survey_weights: bool = False
    ) -> pd.DataFrame:
        """Count how each rule does on labelled rows, and what it adds to the rules above it.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            Rows like those searched. The intervals hold only for rows that were not.
        y : Series or array
            Their labels, or their values of the quantity.
        sample_weight : array, optional
            A weight for each row. If all are whole numbers, they count as that many rows.
        survey_weights : bool, default False
            Whether the weights are those of a survey, as in `Feature.report`.

        Returns
        -------
        DataFrame
            A row for each rule, by rank, with its `precision` and `recall`. For the rows that it
            flags and no earlier rule does, there are `added_true_positive`,
            `added_false_positive` and `added_precision`, whose 95% interval is from `added_low`
            to `added_high`. A share of no rows is NaN. For a quantity, the columns are `coverage`,
            `mean`, `added_coverage` and `added_mean`, and the interval is that of the last.

        Raises
        ------
        ValueError
            If the rows do not suit the rules, or `y` has a label that they do not know.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = hof.datasets.load("adult")
        >>> segments = hof.find_rules(X[:5000], y[:5000], score="f1", top_k=2)
        >>> segments.report(X[5000:], y[5000:])[["precision", "added_precision"]].round(2)
              precision  added_precision
        rank
        1          0.52             0.52
        2          0.57             0.29
        """
        table = as_table(X)
        flagged, rows = [each.rule.evaluate(table) for each in self.features], rows_of(X, table)
        counted = rows_to_count(
            self.best._measurement.target, y, rows, sample_weight, survey_weights
        )
        return counted.report_of_a_list(flagged)

    def to_frame(self) -> pd.DataFrame:
        """List the features in a table.

        Returns
        -------
        DataFrame
            A row for each feature. `coverage` is the share of rows where it is true. Precision,
            recall and the confusion counts are those of its predictions, for the positive class.
            They count sample weights, but class weights change only `correct` and `accuracy`.
            From `find_rules` there are also `score`, `lift`, and the true and false positives that
            a rule adds to the earlier ones. For a quantity, there are the means inside and outside
            in their place.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> hof.search(X, y, "or").to_frame()[["rule", "coverage", "recall"]]
                                       rule  coverage  recall
        rank
        1     if x0 OR x1 then on, else off      0.75     1.0
        """
        return _upward.frames().as_frame(self)

    def to_dict(self) -> dict[str, Any]:
        """Put the result in a form to store, which every later release can read.

        Returns
        -------
        dict
            Plain data, ready for `json.dumps`, with the number of its format.

        Raises
        ------
        TypeError
            If a column's name, a label or a condition's value is of a type that cannot be stored.
        """
        return stored.to_dict(**vars(self))

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "SearchResult":
        """Read a stored result.

        Parameters
        ----------
        data : dict
            What `to_dict` returned, in this release or an earlier one.

        Returns
        -------
        SearchResult
            A result equal to the one that was stored. If `data` has been edited since, its rules
            still predict, but it has no figures and no proof.

        Raises
        ------
        ValueError
            If `data` is no stored result, is damaged, or is in the format of a later release.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> result = hof.search(X, y, "or")
        >>> hof.SearchResult.from_dict(result.to_dict()) == result
        True
        """
        fields = stored.fields_from_dict(data)
        return (CoveringResult if "_scope" in fields else RankedResult)(**fields)


@dataclass(frozen=True, repr=False)
class RankedResult(SearchResult):
    """From `search`. Its rules are rivals, each ranked on all the rows."""

    # The lowest and highest order that was searched. Earlier releases did not store them.
    _orders: tuple[int, int] | None = field(compare=False)


@dataclass(frozen=True, repr=False)
class CoveringResult(SearchResult):
    """From `find_rules`. Each of its rules is the best of what the earlier ones leave."""

    _scope: Scope

    @property
    def rule(self) -> Rule:
        """The OR of all its rules."""
        return combined(OR, (feature.rule for feature in self.features))

    @property
    def _merit(self) -> float:
        """The winner's score, less its penalty. Higher is better."""
        return self.best._measurement.sign * self.best.score - self._scope.cost * self.best.order

    def _beats(self, merit: float) -> bool:
        """Whether the winner's merit is higher by more than rounding."""
        measurement = self.best._measurement
        has_a_unit = measurement.metric.of_quantity and not measurement.metric.is_share
        return is_above(self._merit, merit, 0 if has_a_unit else 1)
