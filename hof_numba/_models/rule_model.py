"""What the estimators that grow a sum of rules share."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from .._estimators import TableEstimator, as_floats, read_classes, read_y, weights_for
from .._inputs import as_table, as_weights, check_integer, column_names, plain, rows_of
from .._logic.family import DEFAULT_NAMES, SINGLE, families_named
from .._packing.rows import as_bits
from .._packing.target import Classes, ClassWeights, class_factors, kind_of_class_weight
from .._results.feature import Feature
from .._search.bits.options import Options
from .._search.running import Running
from .._text import RuleTable
from .._words import wording
from ..encoding._base import SomeOutputs
from ..encoding._binarizer import Binarizer
from .candidates import RuleFinder
from .features import on_raw_columns
from .growth import Growth, design_matrix
from .losses import Fit, Floats, fit_classes, fit_quantity
from .shortlist import Shortlist


def _default_binarizer() -> Binarizer:
    return Binarizer(cuts=3)


def _class_factors(class_weight: Any, labels: list[Any], totals: NDArray) -> Floats:
    kind = kind_of_class_weight(class_weight)
    if kind is ClassWeights.GIVEN:
        factors = class_factors(class_weight, labels)
        if not factors.all():
            raise ValueError("class_weight must be above 0. To leave a class out, drop its rows.")
        return factors
    return totals.mean() / totals if kind is ClassWeights.BALANCED else np.ones(len(labels))


class RuleModel(TableEstimator):
    shortlist: int | str | None = "auto"  # released as an attribute of the class too
    _n_sure_rules = 0  # that are kept even on noise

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
    ) -> None:
        self.families = families
        self.n_rules = n_rules
        self.max_order = max_order
        self.negations = negations
        self.binarizer = binarizer
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.progress = progress
        self.shortlist = shortlist

    def set_params(self, **params: Any) -> Self:
        """Set parameters. A name such as `binarizer__cuts` also works on the default binarizer."""
        is_default = params.get("binarizer", self.binarizer) is None
        if is_default and any(name.startswith("binarizer__") for name in params):
            params["binarizer"] = _default_binarizer()
        return super().set_params(**params)

    def _read(self, X: Any, sample_weight: Any) -> tuple[Any, Any, Floats]:
        """The table, what `y` must line up with, and the weights."""
        table = self._first_table(X)
        rows = rows_of(X, table)
        weights = np.ones(len(table)) if sample_weight is None else as_weights(sample_weight, rows)
        return table, rows, weights.astype(np.float64)

    def _fit_classes(self, X: Any, y: Any, sample_weight: Any, class_weight: Any = None) -> NDArray:
        """Fit the model to class labels, and return the classes."""
        table, rows, weights = self._read(X, sample_weight)
        codes, classes = read_classes(y, rows, counted=weights > 0)
        table, weights = table[weights > 0], weights[weights > 0]
        outputs = ["weight"] if len(classes) == 2 else [f"weight for {c}" for c in classes]
        labels = [plain(label) for label in classes]
        factors = _class_factors(class_weight, labels, np.bincount(codes, weights))
        self._grow(
            table, codes, weights, factors[codes], partial(fit_classes, codes=codes), outputs
        )

        name = plain(read_y(y, rows).name)
        if len(classes) == 2:
            targets = [(Classes(name, labels[1], labels[0]), codes == 1)] * len(self._rules)
        else:
            favoured = self._weights[1:].argmax(axis=1)
            targets = [(Classes(name, labels[code], None), codes == code) for code in favoured]
        self._note_features(table, weights, targets)
        return classes

    def _fit_quantity(self, X: Any, y: Any, sample_weight: Any) -> None:
        table, rows, weights = self._read(X, sample_weight)
        given = read_y(y, rows)
        values = as_floats(given.to_frame("y"))[weights > 0, 0]
        table, weights = table[weights > 0], weights[weights > 0]
        self._grow(table, values, weights, 1.0, partial(fit_quantity, y=values), ["weight"])
        sides = Classes(plain(given.name), "higher", "lower")
        is_higher = values > np.average(values, weights=weights)
        self._note_features(table, weights, [(sides, is_higher)] * len(self._rules))

    def _note_features(
        self, table: Any, weights: Floats, targets: list[tuple[Classes, NDArray]]
    ) -> None:
        """Set `features_`. `targets` has each rule's classes, and the rows that are positive."""
        self._features = None
        if isinstance(self.binarizer_, Binarizer):
            lowers = self._weights[1:].max(axis=1) < 0
            self._features = on_raw_columns(
                self._rules, self.binarizer_.conditions_, table, weights, targets, lowers
            )

    @property
    def features_(self) -> tuple[Feature, ...]:
        """The rules of `rules_`, as features that evaluate on raw rows and can be put into SQL.

        Each predicts the class that its weight favours, and has its counts on the training rows.
        For a quantity, the classes are "higher" and "lower" than its mean.

        Raises
        ------
        AttributeError
            If `fit` has not been called, or a rule uses a bit that is no `Condition`.

        Examples
        --------
        >>> import pandas as pd
        >>> import hof_numba as hof
        >>> X = pd.DataFrame({"age": [20, 30, 50, 60] * 20})
        >>> (rule,) = hof.HighOrderClassifier().fit(X, X["age"] > 45).features_
        >>> rule.evaluate(pd.DataFrame({"age": [25, 55]}))
        array([False,  True])
        """
        check_is_fitted(self)
        if self._features is None:
            raise AttributeError(
                "features_ needs each bit of the rules to be a condition on one raw column, as "
                "the default Binarizer makes them. Fit the model with that, or read rules_."
            )
        return self._features

    def _grow(
        self,
        table: Any,
        y: NDArray,
        seen: Floats,
        class_weights: Floats | float,
        refit: Callable[..., Fit],
        outputs: list[str],
    ) -> None:
        """Fit the binarizer and rules. Weights must be above 0. `outputs` names weight columns."""
        families = families_named(self.families)
        n_rules = check_integer("n_rules", self.n_rules, least=1)
        options = Options(1, self.max_order, self.negations)
        running = Running(time_limit=self.time_limit, n_jobs=self.n_jobs, progress=False)
        for family in families:
            options.check_suits(family)
        deadline = running.deadline()

        # Weights count rows; if they are fractions of one, only their ratios can be meant.
        weights = seen * class_weights
        weights = weights / min(1.0, weights.mean())
        binarizer = _default_binarizer() if self.binarizer is None else clone(self.binarizer)
        self.binarizer_ = binarizer.fit(table, y, **weights_for(binarizer, weights))
        bits, names = self._bits(table)

        shortlist = Shortlist(self.shortlist, options.max_order, bits.shape, n_rules)
        finder = RuleFinder(bits, names, weights, families, options, running, deadline, shortlist)
        growth = Growth(bits, weights, partial(refit, row_weights=weights), finder)
        if names:
            growth.grow(n_rules, self.progress)
            growth.drop_what_could_be_luck(self._n_sure_rules, seen / min(1.0, seen.mean()))
        self._rules, self._weights = growth.rules, growth.fit.weights
        self.intercept_ = self._weights[0] if len(outputs) > 1 else self._weights[0, 0]
        rules = {
            "rule": [wording.formula(rule) for rule in self._rules],
            **dict(zip(outputs, self._weights[1:].T, strict=True)),
            "family": [rule.family if rule.order > 1 else SINGLE.name for rule in self._rules],
            "order": [rule.order for rule in self._rules],
            "coverage": np.average(growth.design[:, 1:], axis=0, weights=weights)
            if self._rules
            else [],
            "exact": [rule.exact for rule in self._rules],
        }
        self.rules_ = RuleTable(rules, pd.RangeIndex(1, len(self._rules) + 1))

    def _bits(self, table: Any) -> tuple[NDArray[np.bool_], list[str]]:
        made = as_table(self.binarizer_.transform(table))
        if made.shape[1] == 0:
            return np.empty(made.shape, bool), []
        names = (
            column_names(made)
            if isinstance(made, pd.DataFrame)
            else self.binarizer_.get_feature_names_out()
        )
        return np.asfortranarray(as_bits(made)), list(map(str, names))

    def _scores(self, X: Any) -> Floats:
        return self._design(X) @ self._weights

    def _design(self, X: Any) -> Floats:
        """A column of ones, and then one for each rule."""
        check_is_fitted(self)
        return design_matrix(self._rules, self._bits_of_the_rules(X))

    def _bits_of_the_rules(self, X: Any) -> NDArray[np.bool_]:
        """The bits of `X`. With our own binarizer, columns that no rule uses may be absent."""
        if type(self.binarizer_) is Binarizer:
            positions = [position for rule in self._rules for position in rule._positions]
            used = SomeOutputs(self.binarizer_, positions)
            return used.encode(self._later_table(X, used.places))
        table = self._later_table(X)
        # The columns are matched now; give them the form that the binarizer was fitted to.
        table = (
            pd.DataFrame(table).set_axis(self._columns, axis=1)
            if self._named
            else np.asarray(table)
        )
        return self._bits(table)[0]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "rules_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
