"""A typed condition, in the terms of a real column.

Whoever types `smoker = yes` or `day > 2024-01-31` need not know how the table keeps that column. So
each value is turned into the column's own, and the condition then works as one that was found.
"""

import datetime
import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, NoReturn

import pandas as pd

from .._inputs import is_ordered, listed, plain, suggestion
from .._tables import cells, kinds
from .._tables.description import Description, attached
from .._tables.matching import KnownValues, meanings, spelling_key
from .._tables.parsing import Conventions, Parsed, Parser
from .._text import warn
from . import tokens
from .condition import Condition

FEWEST_ROWS = 20  # in fewer, it is no surprise that some value does not occur
_DATES = "Write a date as 2024-01-31."
_PARSED_KINDS = (*kinds.ORDERED_KINDS, kinds.TRUTHS)


class Fitted(NamedTuple):
    condition: Condition
    about: Description


def kind_of_values(values: Sequence[Any]) -> str:
    if {type(value) for value in values} in ({int}, {float}):  # a Series is slow to make
        return kinds.NUMBERS
    return kinds.kind_of(pd.Series(values, dtype=object))


def fitted_to_rows(condition: Condition, frame: pd.DataFrame, place: int) -> Fitted:
    """The condition as it must be put to the column at this place."""
    return all_fitted_to_rows([condition], frame, place)[0]


def all_fitted_to_rows(
    conditions: Sequence[Condition], frame: pd.DataFrame, place: int
) -> list[Fitted]:
    """The same for conditions that differ only in their values. The column is read once."""
    column = frame.iloc[:, place]
    name, filled = plain(column.name), column.dropna()
    conditions = [replace(condition, column=name) for condition in conditions]
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    if filled.empty and not (is_category and len(column.cat.categories)):
        return [Fitted(condition, Description(kinds.OTHER)) for condition in conditions]
    values = column.cat.categories if is_category else filled.unique()
    about = attached(frame, name, kinds.kind_of(filled)).of_searched(values)
    levels = _needed_levels(tuple(values) if is_ordered(column) else (), about)
    if conditions[0]._is_about_order and not (conditions[0].levels or levels):
        about = _as_a_quantity(conditions[0], column, about)
    return list(map(_KnownColumn(name, about, values, levels, len(filled)).fitted, conditions))


def fitted_like(condition: Condition, other: Fitted) -> Fitted | None:
    """The condition as it must be put to the column of another, if what that knows is enough."""
    known, about = other
    levels = _needed_levels(known.levels, about)
    if condition._is_about_order and not (levels or about.kind in kinds.ORDERED_KINDS):
        return None
    values = about.values if about.kind == kinds.NUMBERS else (*known._asked, *(about.values or ()))
    column = _KnownColumn(known.column, about, list(dict.fromkeys(values or ())), levels, None)
    try:
        return column.fitted(replace(condition, column=known.column))
    except ValueError:
        return None


def fitted_without_rows(condition: Condition) -> Fitted:
    """The condition for a column that only its own values describe, as SQL needs it."""
    asked = condition._asked
    kind = kind_of_values(asked)
    if kind == kinds.TEXT and not condition.levels:
        if all(re.fullmatch(cells.TIME, value) for value in asked):
            kind = kinds.TIMES
        elif condition._is_about_order:
            raise ValueError(
                f"SQL does not know the order of the values in {condition}. Name it, as in "
                "size > M in (S < M < L), or use to_sql of rule.measure(X, y). " + _DATES
            )
        elif None not in map(cells.truth, asked):
            kind = kinds.TRUTHS
    if kind not in _PARSED_KINDS:
        return Fitted(condition, Description(kind))
    return _KnownColumn(condition.column, Description(kind), (), (), None).fitted(condition)


def _needed_levels(levels: tuple, about: Description) -> tuple:
    """Numbers or dates in rising order need none, and may then be cut between two of them."""
    are_rising = about.kind in kinds.ORDERED_KINDS and list(levels) == sorted(levels)
    return () if are_rising else levels


def _as_a_quantity(condition: Condition, column: pd.Series, about: Description) -> Description:
    """How to read a column that is to be cut, even if it holds its numbers or dates as text."""
    if about.kind in kinds.ORDERED_KINDS:
        return about
    wanted = kind_of_values(condition._values)
    if (about.kind, wanted) == (kinds.TRUTHS, kinds.NUMBERS):
        return Description(wanted, (0, 1))
    strays, cause = column.dropna().unique().tolist(), None
    if wanted in kinds.ORDERED_KINDS:
        marks = Description(wanted).marks_in_text
        try:
            return _parsed(column, Description(wanted), marks).description
        except ValueError as error:
            strays = [
                v for v in strays if wanted not in dict(meanings(v)) and str(v).lower() not in marks
            ]
            cause = error
    if not strays and cause:
        raise cause
    raise ValueError(
        f"Column {condition.column!r} holds {listed(strays, 4)}, so it has no order for "
        f"{condition}. Name its order, as in size > M in (S < M < L); list the values that you "
        "mean, as in x in {a, b}; or convert it to numbers, dates or an ordered category."
    )


def _parsed(column: pd.Series, about: Description, marks: Collection[str] = ()) -> Parsed:
    return Parser(column, Conventions(marks, is_file=False), about).as_searched()


@dataclass
class _KnownColumn:
    name: Hashable
    about: Description
    values: Any  # the distinct ones
    levels: tuple
    n_rows: int | None  # None where only some of the values are known

    def fitted(self, condition: Condition) -> Fitted:
        operator, levels = condition.operator, tuple[Any, ...]()
        if condition._is_about_order:
            own = [self._own(value, condition)[0] for value in condition._values]
            levels = tuple(self._own(v, condition)[0] for v in condition.levels) or self.levels
            if self.n_rows and levels and (unranked := [v for v in self.values if v not in levels]):
                warn(
                    f"Column {self.name!r} also holds {listed(unranked)}. That is not among the "
                    "levels that the rule names, so it is neither above nor below any."
                )
        else:
            own = [each for value in condition._values for each in self._own(value, condition)]
            if len(own) > 1:
                operator = {"=": "in", "!=": "not in"}.get(operator, operator)
        value = tuple(own) if operator in ("in", "not in", "in range") else next(iter(own), None)
        meant = Condition(
            self.name, operator, value, if_missing=condition.if_missing, levels=levels
        )
        return Fitted(meant, self.about.about(meant._asked))

    def _own(self, value: Any, condition: Condition) -> list[Any]:
        """The column's values that a typed one stands for. There is at least one."""
        if self.about.kind in _PARSED_KINDS:
            return [self._converted(value, condition)]
        return self._categories(value, condition)

    def _converted(self, value: Any, condition: Condition) -> Any:
        about = self.about
        if about.kind == kinds.NUMBERS and (truth := cells.truth(value)) is not None:
            for false in (0, -1):
                if len(self.values) and all(each in (false, 1) for each in self.values):
                    return 1 if truth else false
            self._refuse_as_bits()
        if about.kind == kinds.NUMBERS and condition._is_about_order and cells.is_limit(value):
            self._refuse(condition, " A cut is a plain number, with no operator of its own.")
        if kind_of_values([value]) != about.kind:
            try:
                values, found = _parsed(pd.Series([tokens.spelling(value)], dtype=object), about)
            except ValueError:
                self._refuse(condition, f" {_DATES}" * (about.kind == kinds.DATES))
            if about.kind == kinds.NUMBERS and found.unit not in (None, about.unit):
                self._refuse(condition, f" Leave out the {found.unit}, and use the column's unit.")
            value = plain(values[0])
        if about.is_float32 and value in (twins := cells.float32_twins(value)):
            return twins[-1]  # so that a cell that prints as 0.2 is not above 0.2
        zone = getattr(next(iter(self.values), None), "tzinfo", None)
        if zone and isinstance(value, datetime.date) and not getattr(value, "tzinfo", None):
            return pd.Timestamp(value).tz_localize(zone, False, "shift_forward")
        return value

    def _categories(self, value: Any, condition: Condition) -> list[Any]:
        values, text = list(map(plain, self.values)), tokens.spelling(value)
        self._check_is_one_code(value, values)
        if same := [each for each in values if tokens.spelling(each) == text]:
            return [each for each in same if each == value] or same
        as_bit = KnownValues([False, True]).nearest
        if value is True and not all(isinstance(as_bit(each), bool) for each in values):
            self._refuse_as_bits()
        as_typed = KnownValues([value]).nearest
        if same := [each for each in values if as_typed(each) == value]:
            return same
        if self.n_rows is None:
            self._refuse(condition)
        if value in condition._values:  # and not only a level
            if same := [each for each in values if spelling_key(each) == spelling_key(text)]:
                warn(f"In column {self.name!r}, {text!r} is taken to mean {listed(same)}.")
                return same
            kinds_held = {kind for each in values for kind, _ in meanings(each)}
            if not isinstance(value, str) and kind_of_values([value]) not in kinds_held:
                self._refuse(condition)
            if self.n_rows >= FEWEST_ROWS and not condition._is_about_order:
                means_a_gap = text.lower() in ("missing", *self.about.marks_in_text)
                advice = "For a gap, write: is missing." * means_a_gap or suggestion(text, values)
                warn(f"No row has {text!r} in column {self.name!r}. {advice}")
        return [text if self.about.kind == kinds.TEXT else value]

    def _check_is_one_code(self, value: Any, values: list[Any]) -> None:
        """A typed number has lost its spelling, so it cannot choose between 250.1 and 250.10."""
        if kind_of_values([value]) != kinds.NUMBERS:
            return
        codes = [v for v in values if isinstance(v, str) and tokens.NUMBER.fullmatch(v)]
        if len(same := [code for code in codes if tokens.value_of(code) == value]) > 1:
            raise ValueError(
                f"Column {self.name!r} has the codes {listed(same)}, which are the same number. "
                "Put the one that you mean in quotes."
            )

    def _refuse(self, condition: Condition, advice: str = "") -> NoReturn:
        raise ValueError(
            f"Column {self.name!r} holds {self.about.kind}, such as {listed(self.values[:3])}, "
            f"and so cannot answer {condition}.{advice}"
        ) from None

    def _refuse_as_bits(self) -> NoReturn:
        raise ValueError(
            f"Column {self.name!r} holds {listed(self.values, 4)}, and not just yes and no, or 1 "
            "and 0. Compare it with one of its values, as in x = a or x > 0."
        )
