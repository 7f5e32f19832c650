"""The rules of a model, as columns for any other model."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import TransformerMixin

from .._estimators import distinct_names, read_y
from .._inputs import looks_like_a_quantity, rows_of, sorted_values
from .._logic.family.formula import with_atoms
from .._logic.terms import Term, bit_term
from .._runtime.interrupt import interruptible
from .._words import wording
from .rule_model import RuleModel


class HighOrderFeatures(TransformerMixin, RuleModel):
    """Turn a raw table into one column for each rule that a sum-of-rules model picks.

    The model is `HighOrderRegressor` if `y` has fractions or over 20 different numbers, and
    otherwise `HighOrderClassifier`. Put this inside a pipeline, so that cross-validation picks
    the rules anew in each fold.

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
        Each `rule`, with its weight in that model.
    features_ : tuple of Feature
        The same rules, as objects that evaluate on raw rows.
    binarizer_ : transformer
        The fitted binarizer.

    Examples
    --------
    >>> import pandas as pd
    >>> import hof_numba as hof
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> X = pd.DataFrame({"a": [False, False, True, True] * 20, "b": [False, True] * 40})
    >>> y = X["a"] != X["b"]
    >>> make_pipeline(hof.HighOrderFeatures(), LogisticRegression()).fit(X, y).score(X, y)
    1.0
    """

    _n_sure_rules = 1  # the next step of a pipeline needs a column

    @interruptible
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Pick the rules.

        Parameters
        ----------
        X : DataFrame or array
            A raw table: numbers, text, categories and dates, with or without gaps.
        y : Series or array
            One label or number for each row.
        sample_weight : array, optional
            A weight of k counts as that many copies of the row.

        Returns
        -------
        self
            The fitted transformer.

        Raises
        ------
        ValueError
            If `y` has one class, the rows do not match, or a parameter is out of range.
        TypeError
            If `X` is sparse, or a parameter is of the wrong type.
        """
        labels = read_y(y, rows_of(X, self._first_table(X)))
        has_fractions = labels.dtype.kind == "f" and (labels % 1).any()
        if has_fractions or looks_like_a_quantity(sorted_values(labels)):
            self._fit_quantity(X, y, sample_weight)
        else:
            self._fit_classes(X, y, sample_weight)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """Evaluate the rules.

        Parameters
        ----------
        X : DataFrame or array
            A raw table like that at `fit`. A frame needs only the columns that the rules use.

        Returns
        -------
        DataFrame
            A column of bools for each rule, with the index of `X`.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If a column is absent, or holds another kind of value than at `fit`.
        """
        values, index = self._design(X)[:, 1:] > 0, X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(values, index, self.get_feature_names_out())

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Name each output column by its rule.

        Parameters
        ----------
        input_features : list of str, optional
            What to call the input columns. By default, their names at `fit`, or x0, x1 and so on.

        Returns
        -------
        ndarray of str
            One name for each rule.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If `input_features` does not match the columns at `fit`.
        """
        names = self._input_names(input_features)
        if names == self._names_at_fit():
            return distinct_names(self.rules_["rule"].tolist())
        bits = self.binarizer_.get_feature_names_out(names)

        def renamed(term: Term) -> Term:
            assert term.source is not None
            return bit_term(str(bits[term.source.position]), term.source.position, len(bits), True)

        rules = (rule._restated(with_atoms(rule._gate, renamed)) for rule in self._rules)
        return distinct_names(list(map(wording.formula, rules)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags
