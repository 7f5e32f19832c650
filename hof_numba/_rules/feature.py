"""One rule, in the user's own names."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_table, is_sparse, rows_of, select_columns
from .._packing.rows import as_bits
from .._packing.target import Classes
from .._tables import kinds
from .._tables.conforming import conformed
from .._tables.description import Description
from .._tables.matching import KnownValues
from .._text import warn
from . import report, sql, wording
from .condition import Condition
from .family import CHECKLIST, FAMILIES, TRUTH_TABLE, Family
from .metric import Metric
from .score import Confusion, Score


class Layout(NamedTuple):
    """Where a feature's columns stood in the searched table."""

    positions: tuple[int, ...]
    n_columns: int
    named: bool


@dataclass(frozen=True, repr=False)
class Feature:
    """A rule that combines some conditions, and how well it did on the searched rows.

    Features come from `find_rules`, `frontier`, `search` and the models, and cannot be changed.
    Those from `search` take bits, and the others take raw rows.

    Attributes
    ----------
    family : str
        "and", "or", "xor", "at_least" or "truth_table".
    columns : tuple
        For each condition, its column's name, or its position if an array was searched.
    negated : tuple of bool
        For each condition, whether it enters negated. `find_rules` negates none.
    inverted : bool
        Whether it predicts the positive label where it is false, not where it is true.
    constant : bool
        Whether it had one value on all the searched rows, and so only names the majority.
    correct : int or float
        The rows, or the weight, that it got right. Class weights count.
    accuracy : float
        `correct` as a share of the whole.
    exact : bool
        False if the search was cut short before this feature's rank was proved, or if its stored
        form was edited. The figures of an edited rule are NaN.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
    >>> rule = hof.search(X, y, "or").best
    >>> print(rule)
    if x0 OR x1 then on, else off
    >>> rule.columns, rule.accuracy
    ((0, 1), 1.0)
    """

    family: str
    columns: tuple[Hashable, ...]
    negated: tuple[bool, ...]
    inverted: bool
    constant: bool
    correct: float
    accuracy: float
    exact: bool
    _needless: tuple[bool, ...]  # for each column, whether the rule does as well without it
    _confusion: Confusion  # with sample weights, but without class weights
    _measure: Score | Metric  # what the search ranked by
    _score: float  # by that measure
    _classes: Classes
    _layout: Layout
    # Only for a rule on raw columns:
    _conditions: tuple[Condition, ...] = ()
    _descriptions: tuple[Description, ...] = field(default=(), compare=False)  # of their columns
    _added: tuple[float, float] | None = None  # true and false positives, beyond earlier rules
    # Only for a family that has several members on the same columns:
    _setting: Any = None

    @property
    def order(self) -> int:
        """The number of conditions.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> hof.search(X, y, "or").best.order
        2
        """
        return len(self.columns)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """What the rule asks of each of its `columns`. A rule on bits asks whether each is True.

        A negation is part of the condition, unless that is a range; then see `negated`.

        Examples
        --------
        >>> import pandas as pd
        >>> import hof_numba as hof
        >>> X = pd.DataFrame({"age": [25, 40, 58, 70, 66], "smokes": list("ynyyn")})
        >>> y = ["well", "well", "ill", "ill", "well"]
        >>> rule = hof.find_rules(X, y, positive="ill").best
        >>> rule.conditions
        (<Condition: age > 40>, <Condition: smokes = y>)
        """
        pairs = zip(self._before_negation, self.negated, strict=True)
        return tuple(
            (negated and condition._negation()) or condition for condition, negated in pairs
        )

    @property
    def _before_negation(self) -> tuple[Condition, ...]:
        return self._conditions or tuple(Condition(name, "=", True) for name in self.columns)

    @property
    def score(self) -> float:
        """Its score on the searched rows, without any penalty. From `search`, it is `accuracy`.

        Examples
        --------
        >>> import pandas as pd
        >>> import hof_numba as hof
        >>> X = pd.DataFrame({"age": [25, 40, 58, 70, 66], "smokes": list("ynyyn")})
        >>> y = ["well", "well", "ill", "ill", "well"]
        >>> rule = hof.find_rules(X, y, positive="ill").best
        >>> rule.score
        1.0
        """
        return self._score

    @property
    def at_least(self) -> int | None:
        """How many of a checklist's conditions must hold. It is None in the other families.

        Examples
        --------
        >>> import hof_numba as hof
        >>> bits, y = hof.paper.encode("heart")
        >>> hof.search(bits, y, "at_least", max_order=3).best.at_least
        2
        """
        return self._setting if self.family == CHECKLIST.name else None

    @property
    def truth_table(self) -> NDArray[np.bool_] | None:
        """A truth table's value in each of its 2^order cells. It is None in the other families.

        Bit i of a cell's number is the value of `columns[i]`, as `walsh_coefficients` expects.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "off", "on", "off"]
        >>> rule = hof.search(X, y, "truth_table", max_order=2).best
        >>> rule.truth_table
        array([False,  True, False, False])
        >>> hof.walsh_coefficients(rule.truth_table)
        array([-0.5, -0.5,  0.5, -0.5])
        """
        return np.array(self._setting) if self.family == TRUTH_TABLE.name else None

    @property
    def _family(self) -> Family:
        return FAMILIES[self.family].member(self._setting)

    @property
    def _is_edited(self) -> bool:
        return math.isnan(self.accuracy)

    def _without_claims(self) -> "Feature":
        """The logic alone, as after an edit."""
        figures: dict[str, Any] = dict.fromkeys(["correct", "accuracy", "_score"], math.nan)
        figures |= {"_confusion": Confusion(*[math.nan] * 4), "_added": None}
        return replace(
            self, exact=False, constant=False, _needless=(False,) * self.order, **figures
        )

    def evaluate(self, X: Any) -> NDArray[np.bool_]:
        """Give the rule's plain logical value in each row, without any inversion.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            Rows like those searched. A frame needs only the rule's own columns, found by name.

        Returns
        -------
        ndarray of bool
            Whether the rule is true. XOR is true where an odd number of its columns are.

        Raises
        ------
        ValueError
            If one of the rule's columns is absent, or cannot be read as the searched one was.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> hof.search(X, y, "or").best.evaluate([[0, 0], [1, 0]])
        array([False,  True])
        """
        table = as_table(X)
        if not self._conditions:
            return self._value(as_bits(_with_truths(self._own_columns(table))))
        pairs = zip(self._conditions, self._as_searched(table), strict=True)
        return self._value(np.array([condition._evaluate_on(c) for condition, c in pairs]).T)

    def _as_searched(self, table: Any) -> list[pd.Series]:
        """For each condition, its column in the terms of the searched one."""
        own = self._own_columns(table)
        if not self._conditions:
            return [column for _, column in _with_truths(own).items()]
        pairs = enumerate(zip(self._descriptions, self._conditions, strict=True))
        return [conformed(own, place, about, c._asked) for place, (about, c) in pairs]

    def _flagged(self, X: Any) -> NDArray[np.bool_]:
        """Where it predicts the positive class."""
        return self.evaluate(X) != self.inverted

    def _value(self, own_bits: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return self._family.checked_value(own_bits != np.array(self.negated, bool))

    def predict(self, X: Any) -> NDArray:
        """Give the label that the rule predicts for each row.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            Rows like those searched. A frame needs only the rule's own columns, found by name.

        Returns
        -------
        ndarray
            The labels; or True and False, if one class was set against several.

        Raises
        ------
        ValueError
            If one of the rule's columns is absent, or cannot be read as the searched one was.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
        >>> hof.search(X, y, "or").best.predict([[0, 0], [1, 0]]).tolist()
        ['off', 'on']
        """
        return self._classes.labels(self._flagged(X))

    def report(
        self, X: Any, y: Any, sample_weight: Any = None, *, survey_weights: bool = False
    ) -> pd.DataFrame:
        """Count how the rule does on labelled rows, with 95% intervals.

        The intervals hold for rows that were not searched. On those that were, the figures flatter
        the rule.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            Rows like those searched. A frame needs only the rule's own columns, found by name.
        y : Series or array
            Their labels.
        sample_weight : array, optional
            A weight for each row. If all are whole numbers, they count as that many rows.
        survey_weights : bool, default False
            Whether the weights are those of a survey, in which each row was seen once. That is
            assumed anyway if some weight is not a whole number.

        Returns
        -------
        DataFrame
            The `value`, `low` and `high` of `true_positive`, `false_positive`, `false_negative`,
            `true_negative`, `coverage` (the share predicted positive), `precision`, `recall`,
            `specificity` and `lift`. A share of no rows is NaN. Last, `rows` is how many rows the
            intervals rest on.

        Raises
        ------
        ValueError
            If a column is absent or has changed in kind, the rows do not match, or `y` has a
            label that the rule does not know.

        Examples
        --------
        >>> import pandas as pd
        >>> import hof_numba as hof
        >>> X = pd.DataFrame({"age": [25, 40, 58, 70, 66], "smokes": list("ynyyn")})
        >>> y = ["well", "well", "ill", "ill", "well"]
        >>> rule = hof.find_rules(X, y, positive="ill").best
        >>> rule.report(X, y).loc[["precision", "lift"]].round(2)
                   value   low  high
        precision    1.0  0.34   1.0
        lift         2.5  1.12   5.8
        """
        table = as_table(X)
        flagged, rows = self._flagged(table), rows_of(X, table)
        is_positive = report.positive_rows(self._classes, y, rows)
        return report.report(flagged, is_positive, sample_weight, rows, survey_weights)

    def to_sql(self, dialect: str | None = None) -> str:
        """Write the rule in SQL, for a WHERE clause.

        Parameters
        ----------
        dialect : str, optional
            The database: "postgres", "sqlite", "duckdb", "mysql", or any other that sqlglot knows.
            By default it is standard SQL. That is not for MySQL, Spark or BigQuery, which take a
            name in double quotes for text, and then select the wrong rows.

        Returns
        -------
        str
            An expression that is true on just the rows where `evaluate` is, gaps included.
            Elsewhere it is false or NULL. An array's columns are named x0, x1 and so on.

        Raises
        ------
        ValueError
            If the dialect is unknown, or has no type for one of the rule's columns.

        Warns
        -----
        UserWarning
            If the searched file wrote a column in a form that SQL cannot read.

        Examples
        --------
        >>> import pandas as pd
        >>> import hof_numba as hof
        >>> X = pd.DataFrame({"age": [25, 40, 58, 70, 66], "smokes": list("ynyyn")})
        >>> y = ["well", "well", "ill", "ill", "well"]
        >>> rule = hof.find_rules(X, y, positive="ill").best
        >>> print(rule.to_sql())
        "age" > 40 AND "smokes" = 'y'
        """
        names = [str(name) if self._layout.named else f"x{name}" for name in self.columns]
        columns = self._descriptions or [Description(kinds.TRUTHS)] * self.order
        dialect = sql.checked_dialect(dialect)
        parts = zip(self._before_negation, names, self.negated, columns, strict=True)
        terms = [sql.condition_as_sql(*part, dialect) for part in parts]
        return sql.in_dialect(self._family.sql(terms), dialect)

    def _own_columns(self, table: Any) -> Any:
        positions, n_columns, named = self._layout
        if isinstance(table, pd.DataFrame) and (named or set(positions) <= set(table.columns)):
            return select_columns(table, self.columns)
        if table.shape[1] != n_columns:
            raise ValueError(
                f"X has {table.shape[1]} columns, but the searched table had {n_columns}, "
                "and there are no names to match them by."
            )
        if named:
            warn("X has no column names, so its columns are taken in the searched table's order.")
        if isinstance(table, pd.DataFrame):
            return table.iloc[:, list(positions)]
        chosen = (table.tocsc() if is_sparse(table) else table)[:, list(positions)]
        return pd.DataFrame(chosen.toarray() if is_sparse(table) else chosen, columns=positions)

    def __str__(self) -> str:
        return wording.rule_in_full(self)

    def __repr__(self) -> str:
        score = wording.score_in_words(self._score, self._measure)
        return f"<Feature, {score}: {wording.rule_on_one_line(self)}>"

    def _repr_html_(self) -> str:
        score = wording.score_in_words(self._score, self._measure)
        return f"<p>{wording.rule_in_html(self, ending=f' ({score})')}</p>"


def _with_truths(bits: pd.DataFrame) -> pd.DataFrame:
    """With bools for any words such as yes and no."""
    if all(dtype.kind != "O" for dtype in bits.dtypes):
        return bits
    return bits.apply(KnownValues([False, True], expects_others=True).match)
