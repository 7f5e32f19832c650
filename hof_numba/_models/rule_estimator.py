"""What `RuleClassifier` and `RuleRegressor` share."""

import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from .._estimators import TableEstimator, read_y
from .._inputs import rows_of
from .._search.cuts.verbs import find_rules


class AlsoAnOption:
    """A descriptor that lets `score` be both an option and scikit-learn's method. Reading it gives
    the method. Setting it stores the option, which `get_params` finds in the estimator's dict."""

    def __init__(self, method: Any) -> None:
        self._method = method

    def __get__(self, estimator: Any, owner: type) -> Any:
        return self._method.__get__(estimator, owner)

    def __set__(self, estimator: Any, value: Any) -> None:
        vars(estimator)[self._method.__name__] = value


class RuleEstimator(TableEstimator):
    """A base class for estimators whose options are those of `find_rules`."""

    executor: Any

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Give the options, as every scikit-learn estimator does.

        Parameters
        ----------
        deep : bool, default True
            It has no effect, since no option is an estimator.

        Returns
        -------
        dict
            Each option by its name.

        Raises
        ------
        TypeError
            If it is given any other argument.
        """
        return super().get_params(deep) | {"score": vars(self)["score"]}

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the executor, which cannot be pickled or copied, and changes no result."""
        return super().__getstate__() | {"executor": None}

    def __sklearn_clone__(self) -> Self:
        """Clone the estimator, sharing its executor."""
        return TableEstimator.__sklearn_clone__(copy.copy(self)).set_params(executor=self.executor)

    def _rows_and_y(self, X: Any, y: Any) -> tuple[Any, pd.Series]:
        """The first is from `rows_of`."""
        rows = rows_of(X, self._first_table(X))
        column = read_y(y, rows)
        return rows, column.set_axis(X.index) if isinstance(X, pd.DataFrame) else column

    def _find(self, X: Any, y: pd.Series, sample_weight: Any, score: Any) -> None:
        options = self.get_params() | {"score": score}
        self.result_ = find_rules(X, y, sample_weight=sample_weight, **options)
        self.rule_ = self.result_.best

    def _flags(self, X: Any) -> NDArray[np.bool_]:
        check_is_fitted(self)
        positions = sorted(set(self.rule_._positions))
        names = pd.Index([self._columns[place] for place in positions], tupleize_cols=False)
        own = self._later_table(X, positions).set_axis(names, axis=1)
        return self.rule_.evaluate(own)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "rule_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
