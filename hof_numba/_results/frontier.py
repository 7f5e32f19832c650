"""The best rule at every recall."""

from dataclasses import dataclass

import pandas as pd

from .. import _upward
from .._upward import Displayed
from .feature import Feature
from .scope import Scope


@dataclass(frozen=True, repr=False)
class Frontier(Displayed):
    """The rules that no other beats on true positives without more false ones, or the reverse.

    Whatever a miss and a false alarm cost, the best rule is one of these, or a constant answer.
    With `steps`, it holds only the first such rule to reach each of so many recalls.

    Attributes
    ----------
    features : tuple of Feature
        By rising recall: one shortest rule for each such pair of counts. Their `score` is their
        balanced accuracy.
    exact : bool
        False if the search was cut short. Better rules may then exist.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("heart")
    >>> curve = hof.frontier(X, y, "or", max_order=2)
    >>> len(curve.features), curve.exact
    (44, True)
    """

    features: tuple[Feature, ...]
    exact: bool
    _scope: Scope
    _steps: int | None = None

    def to_frame(self) -> pd.DataFrame:
        """List the rules in a table, by rising recall.

        Returns
        -------
        DataFrame
            The columns are `true_positive`, `false_positive`, `recall`, `precision`,
            `specificity` and `rule`. A row's label is the rule's place in `features`.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = hof.datasets.load("heart")
        >>> curve = hof.frontier(X, y, "or", max_order=2)
        >>> place = curve.to_frame().query("recall >= 0.9").index[0]
        >>> print(curve.features[place].report(X, y).loc["specificity", "value"].round(3))
        0.633
        """
        return _upward.frames().as_frame(self)
