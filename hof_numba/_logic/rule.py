"""A rule as a value: logic alone, with no counts and no claim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from .. import _upward
from .._inputs import as_table, check_integer, suggestion
from .._upward import Displayed
from .answers import answers, on_table
from .condition import Combinable, Condition
from .editing import exchanged, simplified
from .family.base import Bits, Family
from .family.checklist import checklist_of
from .family.formula import Formula, Literal, joined, negated, with_atoms
from .grammar import MOST_LEVELS, parse
from .sql import as_sql
from .stored_rule import formula_from_dict, formula_to_dict
from .terms import Term
from .text import canonical_text, literal_text, term_text


@dataclass(frozen=True, repr=False, eq=False)
class Rule(Combinable, Displayed):
    """A tree of conditions, such as `age > 60 AND (smoker = yes OR bmi >= 30)`.

    Get one from `Rule.parse`, or as the `rule` of a `Feature` or a `SearchResult`. Combine rules
    and conditions with `&`, `|`, `^` and `~`. `~rule` is true on just the rows where `rule` is
    false, gaps included. `str(rule)` is text that `parse` reads back.

    A rule cannot change. Two are equal if their text is, apart from the order of the parts.

    See Also
    --------
    compare_rules : Several rules side by side, on the same rows.

    Examples
    --------
    >>> import pandas as pd
    >>> import hof_numba as hof
    >>> X = pd.DataFrame({"age": [45, 70, 66], "smoker": [True, False, True]})
    >>> rule = hof.Rule.parse("age > 60 and smoker = yes")
    >>> rule.evaluate(X)
    array([False, False,  True])
    >>> print(~rule | hof.Condition("age", "<", 50))
    NOT (age > 60 AND smoker = yes) OR age < 50
    """

    _as_made: Formula  # a search's own gate stays as it is, since a `Feature` tells its family

    def __post_init__(self) -> None:
        if not isinstance(self._as_made, Formula):
            raise TypeError("To make a rule of text, use Rule.parse(text).")

    @classmethod
    def parse(cls, text: str) -> "Rule":
        """Read a rule from text, which is never run as code.

        Parameters
        ----------
        text : str
            Conditions such as `age > 60`, `x in {a, b}` and `x is missing`, joined by AND, OR, XOR,
            NOT, brackets and `AT LEAST 2 OF (a, b, c)`, in any letter case. A bare name is a column
            of bits. An awkward name or value goes in quotes. It may have 50,000 characters, and
            20 levels of nesting.

        Returns
        -------
        Rule
            The rule. Its names and values are checked once it meets a table.

        Raises
        ------
        ValueError
            If the text is no rule, or is past a limit. The message points at the place.
        TypeError
            If `text` is no text.

        Examples
        --------
        >>> import hof_numba as hof
        >>> hof.Rule.parse("a and b or not c")
        <Rule: (a AND b) OR NOT c>
        """
        return _checked(parse(text))

    @classmethod
    def at_least(cls, m: int, parts: Iterable[Any]) -> "Rule":
        """Make a checklist, which is true where at least `m` of its parts are.

        Parameters
        ----------
        m : int
            From 1 to the number of parts.
        parts : list of Rule, Condition or str
            The items of the checklist.

        Returns
        -------
        Rule
            The checklist.

        Raises
        ------
        ValueError
            If `m` is out of range.
        TypeError
            If `m` is no whole number, or a part is no rule.
        """
        if isinstance(parts, str) or not isinstance(parts, Iterable):
            raise TypeError(f"parts must be a list of rules, conditions or texts, not {parts!r}.")
        parts = list(parts)
        return combined(checklist_of(check_integer("m", m, least=1), len(parts)), parts)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """Its different conditions, in the order in which they first appear, without any NOT."""
        return tuple(dict.fromkeys(term.condition for term in self._terms))

    def evaluate(self, X: Any) -> NDArray[np.bool_]:
        """Give the rule's value in each row.

        A typed value matches a column by meaning: `yes` fits bools, and `2024-01-31` dates. On a
        missing value, a comparison is false and its NOT is true.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            A table with the rule's columns. An array's are named x0, x1 and so on.

        Returns
        -------
        ndarray of bool
            Whether the rule is true.

        Raises
        ------
        ValueError
            If a column is absent, or a condition does not suit it.

        Warns
        -----
        UserWarning
            If no row has a typed category, or has it only in another spelling.
        """
        return self._value(answers(self._terms, as_table(X)))

    def measure(
        self,
        X: Any,
        y: Any,
        *,
        positive: Any = None,
        score: Any = None,
        sample_weight: Any = None,
    ) -> Any:
        """Count how the rule does, if it predicts the positive class where it is true.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            A table with the rule's columns.
        y : Series or array
            One label for each row: two values of any type, or more with `positive`. Or a quantity.
        positive : label, optional
            The class that the rule flags. By default it is the label that sorts last. For a
            quantity, it is "high", the default, or "low".
        score : str or callable, optional
            As in `find_rules`: by default "balanced_accuracy" for a class, and "r2" for a quantity.
        sample_weight : array, optional
            A weight for each row.

        Returns
        -------
        Feature
            The rule with its counts and no proof. Reports and plots take it as any other.

        Raises
        ------
        ValueError
            If the rule does not suit `X`, `y` gives neither two classes nor finite numbers, the
            rows do not match, or the score is unknown.

        Examples
        --------
        >>> import hof_numba as hof
        >>> X, y = hof.datasets.load("heart", named=True)
        >>> measured = hof.Rule.parse("age > 55 AND sex = male").measure(X, y)
        >>> round(measured.score, 2), measured.exact
        (0.66, False)
        """
        return _upward.measuring().measured(self, X, y, positive, score, sample_weight)

    def replace(self, old: Any, new: Any) -> "Rule":
        """Make a new rule, with one part exchanged wherever it occurs.

        Parameters
        ----------
        old : Rule, Condition or str
            A part of this rule. `a AND b` is a part of `a AND b AND c`.
        new : Rule, Condition or str
            What is to take its place.

        Returns
        -------
        Rule
            The new rule. This one stays as it is.

        Raises
        ------
        ValueError
            If `old` is not in the rule.

        Examples
        --------
        >>> import hof_numba as hof
        >>> hof.Rule.parse("glucose > 127.5 AND obese").replace("glucose > 127.5", "glucose > 125")
        <Rule: glucose > 125 AND obese>
        """
        old = as_rule(old)
        before, after = (_knowing(as_rule(part)._formula, self._terms) for part in (old, new))
        formula = exchanged(self._formula, before, after)
        if formula is self._formula:
            nearest = suggestion(old, list(dict.fromkeys(map(term_text, self._terms))))
            raise ValueError(f"The rule has no part {str(old)!r}. {nearest}")
        return _checked(formula)

    def to_sql(self, dialect: str | None = None) -> str:
        """Write the rule in SQL, for a WHERE clause.

        A typed condition has seen no table, so the type of its column is taken from its values.
        The `Feature` from `measure` knows the real types and spellings.

        Parameters
        ----------
        dialect : str, optional
            The database, as in `Feature.to_sql`. MySQL, Spark and BigQuery must be named.

        Returns
        -------
        str
            An expression that is true on just the rows where `evaluate` is, gaps included.
            Elsewhere it is false or NULL.

        Raises
        ------
        ValueError
            If the dialect is unknown, or a typed cut of text does not name the order of its levels.
        """
        return as_sql(self._formula, dialect)

    def to_dict(self) -> dict[str, Any]:
        """Put the rule in a form to store, which every later release can read.

        Returns
        -------
        dict
            Plain data, ready for `json.dumps`. Unlike the text, it keeps what a found rule knows of
            its columns.

        Raises
        ------
        TypeError
            If a name or a value is of a type that cannot be stored.
        """
        return formula_to_dict(self._formula)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Rule":
        """Read a stored rule.

        Parameters
        ----------
        data : dict
            What `to_dict` returned, in this release or an earlier one.

        Returns
        -------
        Rule
            A rule equal to the one that was stored.

        Raises
        ------
        ValueError
            If `data` is no stored rule, is damaged, or is in the format of a later release.
        """
        return _checked(formula_from_dict(data))

    @cached_property
    def _formula(self) -> Formula:
        return simplified(self._as_made)

    @cached_property
    def _terms(self) -> list[Term]:
        return list(dict.fromkeys(literal.atom for literal in self._formula.literals()))

    def _value(self, bits: Bits) -> Bits:
        """The rule's value in each row of `bits`, which has a column for each of `_terms`."""
        place_of = {term: place for place, term in enumerate(self._terms)}
        return with_atoms(self._formula, place_of.get).evaluate(bits)

    def _on(self, table: Any) -> "Rule":
        """The same rule, with each typed term fitted to this table."""
        fitted = dict(zip(self._terms, on_table(self._terms, table), strict=True))
        return Rule(with_atoms(self._formula, fitted.get))

    def __str__(self) -> str:
        return self._formula.written(literal_text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and canonical_text(self._formula) == canonical_text(
            other._formula
        )

    def __hash__(self) -> int:
        return hash(canonical_text(self._formula))

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "A rule has no one truth value. Use &, | and ~ in place of and, or and not."
        )


def as_rule(given: Any) -> Rule:
    if isinstance(given, Rule):
        return given
    if isinstance(given, Condition):
        return Rule(Literal(Term(given)))
    if isinstance(given, str):
        return Rule.parse(given)
    advice = " Pass its .rule." * hasattr(given, "rule")
    raise TypeError(f"Expected a rule, a condition or text, not a {type(given).__name__}.{advice}")


def combined(family: Family, parts: Iterable[Any]) -> Rule:
    rules = list(map(as_rule, parts))
    found = [term for rule in rules for term in rule._terms if term.source]
    return _checked(_knowing(joined(family, (rule._formula for rule in rules)), found))


def negation(given: Any) -> Rule:
    return Rule(negated(as_rule(given)._formula))


def _knowing(formula: Formula, others: Sequence[Term]) -> Formula:
    """The formula, with what the other terms know of its columns, such as their marks for gaps."""
    return with_atoms(formula, lambda term: term.like(others))


def _checked(formula: Formula) -> Rule:
    rule = Rule(formula)
    if (depth := rule._formula.depth) > MOST_LEVELS:
        raise ValueError(
            f"This rule has {depth} levels of nesting, and the limit is {MOST_LEVELS}."
        )
    return rule
