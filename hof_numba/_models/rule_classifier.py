"""`find_rules` as a scikit-learn classifier."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from .._estimators import read_classes
from .._inputs import as_weights, listed
from .._results.score import class_score
from .._runtime.interrupt import interruptible
from .rule_estimator import AlsoAnOption, RuleEstimator


class RuleClassifier(ClassifierMixin, RuleEstimator):
    """The best single rule for two classes, as `find_rules` finds it. It takes raw tables.

    `score` is also scikit-learn's method, so to read the option of that name, use `get_params`.

    Parameters
    ----------
    family : {"and", "or", "xor", "at_least"} or a list of them, default "and"
        How a rule joins its conditions. XOR is true where an odd number of them are. Of a list,
        the best rule of any family wins.
    positive : label, optional
        The class that the rule flags. By default it is the label that sorts last.
    score : str or callable, default "balanced_accuracy"
        "accuracy", "balanced_accuracy", "f1", "mcc", "precision", "recall" or "specificity". Or a
        function of arrays `(tp, fp, fn, tn)` that never falls as `tp` rises or `fp` falls.
    max_order : int or None, default 3
        The most conditions in a rule.
    penalty : "auto" or float, default "auto"
        With "auto", the winner is the best rule of its length or less, and is only as long as the
        data supports. A number is what each condition costs: the winner then has the highest
        `score - penalty * order`. Among equals, the fewest conditions win.
    min_recall : float, optional
        The least share of the positive rows that a rule must flag.
    min_specificity : float, optional
        The least share of the negative rows that a rule must leave unflagged.
    min_precision : float, optional
        The least share of a rule's flagged rows that must be positive.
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
    classes_ : array
        The two labels, sorted.

    Examples
    --------
    >>> from sklearn.model_selection import cross_val_score
    >>> import hof_numba as hof
    >>> X, y = hof.datasets.load("wbc3")
    >>> model = hof.RuleClassifier("or", max_order=2)
    >>> bool(cross_val_score(model, X, y, scoring="balanced_accuracy").mean() > 0.9)
    True
    """

    def __init__(
        self,
        family: str | Collection[str] = "and",
        *,
        positive: Any = None,
        score: Any = "balanced_accuracy",
        max_order: int | None = 3,
        penalty: float | str = "auto",
        min_recall: float | None = None,
        min_specificity: float | None = None,
        min_precision: float | None = None,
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
        self.min_recall = min_recall
        self.min_specificity = min_specificity
        self.min_precision = min_precision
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
            One label for each row, of two classes.
        sample_weight : array, optional
            A weight of k counts as that many copies of the row.

        Returns
        -------
        self
            The fitted model.

        Raises
        ------
        ValueError
            If `y` has not two classes, no rule meets the constraints, the rows do not match, or
            an option is out of range, contradicts another or names an unknown column.
        TypeError
            If `X` is sparse, or an option is of the wrong type.
        """
        rows, labels = self._rows_and_y(X, y)
        weights = None if sample_weight is None else as_weights(sample_weight, rows)
        _, classes = read_classes(labels, rows, slice(None) if weights is None else weights > 0)
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {listed(classes)}. To set "
                "one class against the rest, pass y == that class, or use OneVsRestClassifier."
            )
        self._find(X, labels, weights, class_score(vars(self)["score"], "RuleClassifier"))
        self.classes_ = classes
        return self

    @property
    def _positive(self) -> int:
        """Its place in `classes_`."""
        return int(self.classes_[1] == self.rule_._classes.positive)

    def predict(self, X: Any) -> NDArray:
        """Give the positive class where the rule is true, and the other class elsewhere.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the rule's own columns.

        Returns
        -------
        ndarray
            One of `classes_` for each row.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If a column is absent, or holds another kind of value than at `fit`.
        """
        flags = self._flags(X).astype(np.intp)
        return self.classes_[flags if self._positive else 1 - flags]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Give each class's share of the training rows on the same side of the rule.

        A rule for a rare class may well flag rows where that class is still the less likely.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the rule's own columns.

        Returns
        -------
        ndarray
            A row for each row of `X`, and a column for each of `classes_`.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If a column is absent, or holds another kind of value than at `fit`.
        """
        flags = self._flags(X).astype(np.intp)
        true, false, missed, rest = self.rule_._counts
        sides = np.array([[rest, missed], [false, true]], np.float64)
        sides[sides.sum(axis=1) == 0] = sides.sum(axis=0)  # no training row fell on that side
        shares = sides / sides.sum(axis=1, keepdims=True)
        return (shares if self._positive else shares[:, ::-1])[flags]

    @AlsoAnOption
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Give the accuracy on labelled rows, whichever score the rule was found by.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the rule's own columns.
        y : Series or array
            Its labels.
        sample_weight : array, optional
            A weight for each row.

        Returns
        -------
        float
            The share that is predicted rightly.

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
        tags.classifier_tags.multi_class = False
        return tags
