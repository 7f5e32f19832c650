"""What a search returns."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from .._text import RuleTable
from . import stored, summary, wording
from .feature import Feature
from .scope import Scope

_EDITED = "These rules were edited, so no search vouches for them. To count one, use its report."


@dataclass(frozen=True, repr=False)
class SearchResult:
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
        A score that no rule exceeds. If the winner is proved, this is its score, which a longer
        rule may exceed by no more than its penalty.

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
    _scope: Scope | None = None  # only from `find_rules`
    _orders: tuple[int, int] | None = field(default=None, compare=False)  # that `search` looked at

    @property
    def best(self) -> Feature:
        """The winner, which is the first of `features`.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> hof.search(X, y, "or").best
        <Feature, 100.0% right: if x0 OR x1 then on, else off>
        """
        return self.features[0]

    @property
    def correct(self) -> float:
        """The rows, or the weight, that the winner gets right.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> hof.search(X, y, "or").correct
        4
        """
        return self.best.correct

    @property
    def accuracy(self) -> float:
        """The winner's `correct` as a share of the whole.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> hof.search(X, y, "xor").accuracy
        0.75
        """
        return self.best.accuracy

    def to_frame(self) -> pd.DataFrame:
        """List the features in a table.

        Returns
        -------
        DataFrame
            A row for each feature. `coverage` is the share of rows where it is true. Precision,
            recall and the confusion counts are those of its predictions, for the positive class.
            They count sample weights, but class weights change only `correct` and `accuracy`.
            From `find_rules` there are also `score`, `lift`, and the true and false positives that
            a rule adds to the earlier ones.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> hof.search(X, y, "or").to_frame()[["rule", "coverage", "recall"]]
                                       rule  coverage  recall
        rank
        1     if x0 OR x1 then on, else off      0.75     1.0
        """
        ranks = pd.RangeIndex(1, len(self.features) + 1, name="rank")
        row = _row if self._scope is None else _row_with_score
        return RuleTable([row(feature) for feature in self.features], index=ranks)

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

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> stored = hof.search(X, y, "or").to_dict()
        >>> stored["version"], stored["family"]
        (1, 'or')
        """
        return stored.to_dict(self)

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
        return cls(**stored.fields_from_dict(data))

    def __repr__(self) -> str:
        if self.best._is_edited:
            return "\n".join([_EDITED, *(wording.rule_in_full(f, "  ") for f in self.features)])
        if self._scope is not None:
            return summary.as_text(self, self._scope)
        rules = [wording.rule_in_full(self.best, "  ")]
        if len(self.features) > 1:
            ranked = enumerate(self.features, 1)
            rules = [wording.rule_in_full(f, f"{i:3}. {f._score:6.1%}  ") for i, f in ranked]
        return "\n".join([*wording.headlines(self), *rules, *wording.footnotes(self)])

    def _repr_html_(self) -> str:
        if self.best._is_edited:
            rules = [[wording.rule_in_html(feature)] for feature in self.features]
            return summary.html_page([_EDITED], ["rule"], rules, [])
        if self._scope is not None:
            return summary.as_html(self, self._scope)
        rows = [
            [str(rank), f"{feature._score:.1%}", str(feature.order), wording.rule_in_html(feature)]
            for rank, feature in enumerate(self.features, 1)
        ]
        header = ["", self.best._measure.name, "order", "rule"]
        return summary.html_page(wording.headlines(self), header, rows, wording.footnotes(self))


def _row(feature: Feature) -> dict[str, Any]:
    counts = feature._confusion
    flagged = counts.true_positive + counts.false_positive
    covered = counts.false_negative + counts.true_negative if feature.inverted else flagged
    return {
        "rule": wording.rule_on_one_line(feature),
        "order": feature.order,
        "correct": feature.correct,
        "accuracy": feature.accuracy,
        "exact": feature.exact,
        "coverage": covered / sum(counts),
        "precision": counts.precision(),
        "recall": counts.recall(),
        **counts._asdict(),
        "columns": feature.columns,
        "negated": feature.negated,
        "inverted": feature.inverted,
        "constant": feature.constant,
    }


def _row_with_score(feature: Feature) -> dict[str, Any]:
    counts, row = feature._confusion, _row(feature)
    added = feature._added or counts[:2]
    first = {"rule": row["rule"], "score": feature.score}
    first |= {"precision": row["precision"], "recall": row["recall"], "lift": counts.lift()}
    first |= {**counts._asdict(), "added_true_positive": added[0], "added_false_positive": added[1]}
    return first | row
