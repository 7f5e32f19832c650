"""The classifier and the regressor."""

from collections.abc import Collection
from typing import Any, Self

from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin

from .._logic.family import DEFAULT_NAMES
from .._runtime.interrupt import interruptible
from .losses import Floats, probabilities
from .rule_model import RuleModel


class HighOrderClassifier(ClassifierMixin, RuleModel):
    """Logistic regression on a few rules, each found by an exact search. It takes raw tables.

    Each step searches every family and order against the current residual, adds the rule that
    gains most for its length, and refits all the weights. It stops when no rule pays, and on noise
    it keeps few rules or none.

    Parameters
    ----------
    families : tuple of str, default ("and", "or", "xor")
        The kinds of rule to search. Single bits are always allowed.
    n_rules : int, default 20
        The most rules in the model.
    max_order : int or None, default 4
        The most bits in a rule.
    negations : bool, default True
        Whether a bit may enter a rule negated.
    binarizer : transformer, optional
        What makes the bits; it is copied before it is fitted. By default, `Binarizer(cuts=3)`.
    time_limit : float, optional
        Seconds for the whole fit; only the binarizer cannot be cut short. A rule has `exact` False
        if its search was cut short, or if it is the last that there was time for.
    n_jobs : int, optional
        How many threads to use. By default, as many as Numba would.
    progress : "auto" or bool, default "auto"
        Whether to show a bar. "auto" shows one after a second, in a terminal or in Jupyter.
    shortlist : int, None or "auto", default "auto"
        Search rules of three or more bits only among this many, picked anew at each step. Rules
        are then not `exact`. None searches all the bits. "auto" starts with all; if `max_order` is
        at most 4 and that proves slow, it warns and goes on with 32.
    class_weight : "balanced" or dict, optional
        A factor for the weight of each class's rows. "balanced" makes the classes weigh the same.

    Attributes
    ----------
    rules_ : DataFrame
        Each `rule`, with the `weight` that it adds to the log-odds of `classes_[1]` where it is
        true. With more than two classes, there is a column of weights for each.
    features_ : tuple of Feature
        The same rules, as objects that evaluate on raw rows.
    intercept_ : float or array
        The log-odds where no rule is true.
    classes_ : array
        The labels, sorted.
    binarizer_ : transformer
        The fitted binarizer.

    Examples
    --------
    >>> import pandas as pd
    >>> import hof_numba as hof
    >>> X = pd.DataFrame({"a": [False, False, True, True] * 20, "b": [False, True] * 40})
    >>> hof.HighOrderClassifier().fit(X, X["a"] != X["b"]).rules_["rule"].tolist()
    ['a XOR b']
    """

    class_weight: Any = None  # released as an attribute of the class too

    def __init__(
        self,
        families: Collection[str] = DEFAULT_NAMES,
        n_rules: int = 20,
        max_order: int | None = 4,
        negations: bool = True,
        binarizer: Any = None,
        *,
        time_limit: float | None = None,
        n_jobs: int | None = None,
        progress: bool | str = "auto",
        shortlist: int | str | None = "auto",
        class_weight: Any = None,
    ) -> None:
        super().__init__(
            families,
            n_rules,
            max_order,
            negations,
            binarizer,
            time_limit=time_limit,
            n_jobs=n_jobs,
            progress=progress,
            shortlist=shortlist,
        )
        self.class_weight = class_weight

    @interruptible
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the rules and their weights.

        Parameters
        ----------
        X : DataFrame or array
            A raw table: numbers, text, categories and dates, with or without gaps.
        y : Series or array
            One label for each row, of two or more classes.
        sample_weight : array, optional
            A weight of k counts as that many copies of the row.

        Returns
        -------
        self
            The fitted model.

        Raises
        ------
        ValueError
            If `y` has one class, the rows do not match, or a parameter is out of range.
        TypeError
            If `X` is sparse, or a parameter is of the wrong type.
        """
        self.classes_ = self._fit_classes(X, y, sample_weight, self.class_weight)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Add the weights of the rules that are true in each row to the intercept.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the columns that the rules use.

        Returns
        -------
        ndarray
            The log-odds of `classes_[1]`; or, with more than two classes, a column for each.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If a column is absent, or holds another kind of value than at `fit`.
        """
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_proba(self, X: Any) -> Floats:
        """Give the probability of each class.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the columns that the rules use.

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
        return probabilities(self._scores(X))

    def predict(self, X: Any) -> NDArray:
        """Give the likeliest label of each row.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the columns that the rules use.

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
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class HighOrderRegressor(RegressorMixin, RuleModel):
    """Least squares on a few rules, each found by an exact search. It takes raw tables.

    Each step searches every family and order against the current residual, adds the rule that
    gains most for its length, and refits all the weights. It stops when no rule pays, and on noise
    it keeps few rules or none.

    Parameters
    ----------
    families : tuple of str, default ("and", "or", "xor")
        The kinds of rule to search. Single bits are always allowed.
    n_rules : int, default 20
        The most rules in the model.
    max_order : int or None, default 4
        The most bits in a rule.
    negations : bool, default True
        Whether a bit may enter a rule negated.
    binarizer : transformer, optional
        What makes the bits; it is copied before it is fitted. By default, `Binarizer(cuts=3)`.
    time_limit : float, optional
        Seconds for the whole fit; only the binarizer cannot be cut short. A rule has `exact` False
        if its search was cut short, or if it is the last that there was time for.
    n_jobs : int, optional
        How many threads to use. By default, as many as Numba would.
    progress : "auto" or bool, default "auto"
        Whether to show a bar. "auto" shows one after a second, in a terminal or in Jupyter.
    shortlist : int, None or "auto", default "auto"
        Search rules of three or more bits only among this many, picked anew at each step. Rules
        are then not `exact`. None searches all the bits. "auto" starts with all; if `max_order` is
        at most 4 and that proves slow, it warns and goes on with 32.

    Attributes
    ----------
    rules_ : DataFrame
        Each `rule`, with the `weight` that it adds to the prediction where it is true.
    features_ : tuple of Feature
        The same rules, as objects that evaluate on raw rows.
    intercept_ : float
        The prediction where no rule is true.
    binarizer_ : transformer
        The fitted binarizer.

    Examples
    --------
    >>> import pandas as pd
    >>> import hof_numba as hof
    >>> X = pd.DataFrame({"a": [False, False, True, True] * 20, "b": [False, True] * 40})
    >>> hof.HighOrderRegressor().fit(X, 1 + 5 * (X["a"] != X["b"])).rules_[["rule", "weight"]]
          rule  weight
    1  a XOR b     5.0
    """

    @interruptible
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the rules and their weights.

        Parameters
        ----------
        X : DataFrame or array
            A raw table: numbers, text, categories and dates, with or without gaps.
        y : Series or array
            One number for each row.
        sample_weight : array, optional
            A weight of k counts as that many copies of the row.

        Returns
        -------
        self
            The fitted model.

        Raises
        ------
        ValueError
            If `y` is not finite, the rows do not match, or a parameter is out of range.
        TypeError
            If `X` is sparse, or a parameter is of the wrong type.
        """
        self._fit_quantity(X, y, sample_weight)
        return self

    def predict(self, X: Any) -> Floats:
        """Add the weights of the rules that are true in each row to the intercept.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the columns that the rules use.

        Returns
        -------
        ndarray
            One number for each row.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If a column is absent, or holds another kind of value than at `fit`.
        """
        return self._scores(X)[:, 0]
