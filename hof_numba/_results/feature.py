"""A rule, with how it did on some rows and what is proved about it."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import _upward
from .._inputs import as_table, rows_of
from .._logic.condition import Condition
from .._logic.family import CHECKLIST, TRUTH_TABLE
from .._logic.family.formula import Formula, Gate, Literal, negated
from .._logic.rule import Rule
from .._logic.sql import as_sql
from .._packing.target import Classes
from .._upward import Displayed
from .confusion import Confusion
from .measurement import ClassMeasurement, Measurement, Proof
from .quantity_report import rows_to_count

NESTED = "nested"


@dataclass(frozen=True, repr=False, eq=False)
class Feature(Displayed):
    """A rule, with how well it did on the rows where it was found or measured, and any proof.

    Features come from `find_rules`, `frontier`, `search`, the models and `Rule.measure`, and cannot
    be changed. Those from `search` take bits, and the others take raw rows.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "on"]
    >>> best = hof.search(X, y, "or").best
    >>> print(best)
    if x0 OR x1 then on, else off
    >>> best.rule, best.accuracy, best.exact
    (<Rule: x0 OR x1>, 1.0, True)
    >>> best.predict([[0, 0], [1, 0]]).tolist()
    ['off', 'on']
    """

    _rule: Rule  # made of one gate, which is negated if the feature is inverted
    _measurement: Measurement
    _proof: Proof | None = None

    @property
    def rule(self) -> Rule:
        """The logic alone. It is true on the rows that the feature flags as positive."""
        return self._rule

    @property
    def family(self) -> str:
        """One of "and", "or", "xor", "at_least" and "truth_table", or "nested" for a mix."""
        return self._gate.family.name if self._is_flat else NESTED

    @property
    def order(self) -> int:
        """The number of conditions."""
        return len(self._literals)

    @property
    def columns(self) -> tuple[Hashable, ...]:
        """For each condition, its column's name, or its position in an array."""
        return tuple(literal.atom.meant.column for literal in self._literals)

    @property
    def negated(self) -> tuple[bool, ...]:
        """For each condition, whether it enters negated. For a nested rule, see `rule`."""
        return tuple(literal.is_negated for literal in self._literals)

    @property
    def inverted(self) -> bool:
        """Whether it predicts the positive label where it is false, not where it is true."""
        return self._gate.is_negated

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
        pairs = ((term.condition, is_negated) for term, is_negated in self._literals)
        return tuple((is_negated and each._negation()) or each for each, is_negated in pairs)

    @property
    def at_least(self) -> int | None:
        """How many of a checklist's conditions must hold. It is None in the other families."""
        return self._gate.family.setting if self.family == CHECKLIST.name else None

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
        return np.array(self._gate.family.setting) if self.family == TRUTH_TABLE.name else None

    @property
    def score(self) -> float:
        """Its score on those rows, without any penalty. From `search`, it is `accuracy`."""
        return self._measurement.score

    @property
    def correct(self) -> float:
        """The rows, or the weight, that it got right. Class weights count. NaN for a quantity."""
        return getattr(self._measurement, "correct", math.nan)

    @property
    def accuracy(self) -> float:
        """Its `correct` as a share of the whole. NaN for a quantity, or an edited rule."""
        return getattr(self._measurement, "accuracy", math.nan)

    @property
    def constant(self) -> bool:
        """Whether it had one value on all those rows."""
        return self._measurement.is_constant

    @property
    def exact(self) -> bool:
        """Whether a search proved its rank. Never so for a measured or an edited rule."""
        return self._proof is Proof.COMPLETE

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
        """
        return self._rule.evaluate(X) != self.inverted

    def predict(self, X: Any) -> NDArray:
        """Give the label, or the number, that the rule predicts for each row.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            Rows like those searched. A frame needs only the rule's own columns, found by name.

        Returns
        -------
        ndarray
            The labels; or True and False, if one class was set against several. For a quantity,
            the mean of the searched rows on the same side of the rule.

        Raises
        ------
        ValueError
            If one of the rule's columns is absent, or cannot be read as the searched one was.
        """
        return self._measurement.predictions(self._rule.evaluate(X))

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
            Their labels, or their values of the quantity.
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
            intervals rest on. For a quantity, the rows are `coverage`, `mean`, `mean_outside` and
            the `difference` of those two.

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
        flagged, rows = self._rule.evaluate(table), rows_of(X, table)
        target = self._measurement.target
        return rows_to_count(target, y, rows, sample_weight, survey_weights).report(flagged)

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
        return as_sql(self._uninverted, dialect)

    @property
    def _of_a_class(self) -> ClassMeasurement:
        if not isinstance(self._measurement, ClassMeasurement):
            raise ValueError("This needs a rule that predicts a class, and not a quantity.")
        return self._measurement

    @property
    def _classes(self) -> Classes:
        return self._of_a_class.classes

    @property
    def _counts(self) -> Confusion:
        return self._of_a_class.counts

    @property
    def _gate(self) -> Gate:
        assert isinstance(self._rule._as_made, Gate)
        return self._rule._as_made

    @property
    def _uninverted(self) -> Formula:
        """The formula that stands after "if"."""
        return negated(self._rule._formula, self.inverted)

    @property
    def _is_measured(self) -> bool:
        """Whether it came from `Rule.measure`, and not from a search."""
        return self._proof is None and self._measurement.is_known

    @property
    def _is_flat(self) -> bool:
        return all(isinstance(part, Literal) for part in self._gate.parts)

    @cached_property
    def _literals(self) -> list[Literal]:
        return list(self._gate.literals() if self._is_flat else map(Literal, self._rule._terms))

    @property
    def _positions(self) -> tuple[int, ...]:
        """Where each of `columns` stood in the table."""
        return tuple(literal.atom.source.position for literal in self._literals)

    def _restated(self, gate: Formula) -> "Feature":
        """With a formula that flags the same rows, so that the counts and the proof still hold."""
        return replace(self, _rule=Rule(gate))

    def _parts(self) -> tuple:
        return self._gate, self._measurement, self._proof

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Feature) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return hash(self._parts())

    def __str__(self) -> str:
        return _upward.views().in_full(self)
