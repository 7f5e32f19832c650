"""`find_rules` as a scikit-learn regressor."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from .._inputs import check_choice
from .._results.score import QUANTITY_SCORES
from .._runtime.interrupt import interruptible
from .rule_estimator import AlsoAnOption, RuleEstimator


class RuleRegressor(RegressorMixin, RuleEstimator):
    """The best single rule for a quantity, as `find_rules` finds it. It takes raw tables.

    `score` is also scikit-learn's method, so to read the option of that name, use `get_params`.

    Parameters
    ----------
    family : {"and", "or", "xor", "at_least"} or a list of them, default "and"
        How a rule joins its conditions. Of a list, the best rule of any family wins.
    positive : {"high", "low"}, default "high"
        Whether the rule flags high or low values.
    score : {"r2", "mean", "total"}, default "r2"
        The share of variance that is explained by one mean inside and one outside; the mean
        inside, which needs `min_coverage`; or the sum inside.
    max_order : int or None, default 3
        The most conditions in a rule.
    penalty : "auto" or float, default "auto"
        With "auto", the winner is the best rule of its length or less, and is only as long as the
        data supports. A number is what each condition costs: the winner then has the highest
        `score - penalty * order`. Among equals, the fewest conditions win.
    min_coverage : float, optional
        The least share of all the rows that a rule must flag.
    top_k : int, default 1
        How many rules to list in `result_`. Only the first one predicts.
    distinct : {"rows", "columns"}, default "rows"
        Each later rule is the best on the rows that no earlier one flags, or among the columns
        that no earlier one uses.
    require : list of str, Condition or Rule, optional
        Conditions that every rule must have, such as "age >= 65", and columns on which it must
        have some condition. They count towards `max_order`, and need no evidence.
    directions : dict, optional
        By column: "high" allows only `x > t`, "low" only `x <= t`, and a value only `x = value`.
        It cannot go with XOR.
    cuts : "all", int or dict, default "all"
        A number limits each column to that many cuts, at its quantiles. A dict gives some columns
        such a number, or a list of their only cuts, as in `{"glucose": [100, 125], "age": 10}`.
    survey_weights : bool, default False
        Whether each row was seen once, though its weight at `fit` is a whole number.
    time_limit : float, optional
        Seconds after which to return the best rules found, with `exact=False`.
    n_jobs : int, optional
        How many threads to use. By default, as many as Numba would.
    executor : concurrent.futures.Executor or distributed.Client, optional
        Workers to use in place of threads, once the search proves long. The result is the same.
        A pickled model leaves them behind.
    progress : "auto" or bool, default "auto"
        Whether to show a bar. "auto" shows one after a second, in a terminal or in Jupyter.

    Attributes
    ----------
    rule_ : Feature
        The rule that predicts.
    result_ : SearchResult
        All that `find_rules` returned.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("abalone")
    >>> model = hof.RuleRegressor(max_order=2).fit(X[:3000], y[:3000])
    >>> round(model.score(X[3000:], y[3000:]), 2)
    0.26
    """

    def __init__(
        self,
        family: str | Collection[str] = "and",
        *,
        positive: str = "high",
        score: Any = "r2",
        max_order: int | None = 3,
        penalty: float | str = "auto",
        min_coverage: float | None = None,
        top_k: int = 1,
        distinct: str = "rows",
        require: Any = None,
        directions: Mapping[Any, Any] | None = None,
        cuts: int | str | Mapping[Any, Any] = "all",
        survey_weights: bool = False,
        time_limit: float | None = None,
        n_jobs: int | None = None,
        executor: Any = None,
        progress: bool | str = "auto",
    ) -> None:
        self.family = family
        self.positive = positive
        self.score = score
        self.max_order = max_order
        self.penalty = penalty
        self.min_coverage = min_coverage
        self.top_k = top_k
        self.distinct = distinct
        self.require = require
        self.directions = directions
        self.cuts = cuts
        self.survey_weights = survey_weights
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.executor = executor
        self.progress = progress

    @interruptible
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the rule.

        Parameters
        ----------
        X : DataFrame or array
            A raw table: numbers, text, categories and dates, with or without gaps.
        y : Series or array
            One finite number for each row.
        sample_weight : array, optional
            A weight of k counts as that many copies of the row.

        Returns
        -------
        self
            The fitted model.

        Raises
        ------
        ValueError
            If `y` is not numbers that vary, no rule meets the constraints, the rows do not match,
            or an option is out of range, contradicts another or names an unknown column.
        TypeError
            If `X` is sparse, or an option is of the wrong type.
        """
        check_choice("score", score := vars(self)["score"], QUANTITY_SCORES)
        _, values = self._rows_and_y(X, y)
        if len(values) == 1:
            raise ValueError("X has 1 sample, and a rule needs at least 2.")
        self._find(X, values, sample_weight, score)
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Give the mean of the training rows on the same side of the rule.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the rule's own columns.

        Returns
        -------
        ndarray
            One of two numbers for each row.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If a column is absent, or holds another kind of value than at `fit`.
        """
        flags = self._flags(X)
        return self.rule_._measurement.predictions(flags)

    @AlsoAnOption
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Give the R² of the predictions, whichever score the rule was found by.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the rule's own columns.
        y : Series or array
            Its true values.
        sample_weight : array, optional
            A weight for each row.

        Returns
        -------
        float
            The share of the variance that is explained. On new rows it may be below 0.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If a column is absent, or holds another kind of value than at `fit`.
        """
        return super().score(X, y, sample_weight)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # two means cannot follow a line
        return tags
