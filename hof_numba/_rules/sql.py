"""Conditions as SQL. Names and values are quoted, so that they stay text.

A table may reach a database with its types, or as its file spelled it. So a condition has two
parts: an operand, which is the column's value either way and NULL where that is missing, and a
plain comparison with it. sqlglot then writes the whole in a dialect.
"""

import datetime
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pandas as pd

from .._frames import EXACT_AS_FLOATS
from .._inputs import check_choice, plain
from .._tables import cells, kinds
from .._tables.description import Description
from .._text import warn
from .condition import Condition

# Where NaN equals itself, and is above every number.
_WITH_NAN = ("databricks", "duckdb", "postgres", "redshift", "snowflake", "spark")
_WITHOUT_DURATIONS = ("mysql", "sqlite", "tsql")
# How to have text compared letter for letter, where a column's collation may overlook case.
_EXACT_TEXT = {
    "mysql": "CAST(CAST({} AS CHAR CHARACTER SET utf8mb4) AS BINARY)",
    "sqlite": "{} COLLATE BINARY",
    "tsql": "{} COLLATE Latin1_General_100_BIN2",
}
_SPELLED_AS = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql"}


def checked_dialect(dialect: Any) -> str | None:
    """sqlglot's name for it. SQLAlchemy's names will do too."""
    if dialect is None:
        return None
    from sqlglot.dialects.dialect import Dialects

    name = _SPELLED_AS.get(str(dialect).lower(), str(dialect).lower())
    check_choice("dialect", name, [each.value for each in Dialects if each.value])
    return name


def in_dialect(sql: str, dialect: str | None) -> str:
    if dialect is None:
        return sql
    from sqlglot import exp, parse_one

    def adapted(node: Any) -> Any:
        # SQLite takes a name in double quotes for text if the table has no such column.
        if dialect == "sqlite" and isinstance(node, exp.Column) and node.this.quoted:
            return exp.Var(this="`" + node.name.replace("`", "``") + "`")
        if dialect == "tsql" and node.is_string and not node.name.isascii():
            return exp.National(this=node.name)
        return node

    return parse_one(sql).transform(adapted).sql(dialect)


def condition_as_sql(
    condition: Condition, name: str, negated: bool, about: Description, dialect: str | None
) -> str:
    """True just where the condition is, or its negation. Elsewhere it is false or NULL."""
    column = _COLUMNS.get(about.kind, _Column)(name, about, dialect, condition._asked)
    test = _test(condition, column)
    if condition._is_true_on_gaps:
        test = f"({test} OR {column.operand()} IS NULL)"
    # NOT would leave a NULL as it is, and so lose the rows with gaps.
    return f"CASE WHEN {test} THEN 1 ELSE 0 END = 0" if negated else test


def _test(condition: Condition, column: "_Column") -> str:
    operator, value = condition.operator, condition.value
    if value is None:
        return f"{column.operand()} IS {'NOT NULL' if operator == 'is not missing' else 'NULL'}"
    if operator in ("=", "!="):
        return column.among([value], is_wanted=operator == "=")
    if operator in ("in", "not in"):
        return column.among(value, is_wanted=operator == "in")
    if condition.levels:  # a database knows nothing of their order
        return column.among(condition._true_levels(), is_wanted=True)
    if operator == "in range":
        return f"({column.compared('>=', value[0])} AND {column.compared('<', value[1])})"
    return column.compared(operator, value)


@dataclass
class _Column:
    name: str
    about: Description
    dialect: str | None
    asked: Sequence[Any]

    @property
    def quoted(self) -> str:
        return '"' + self.name.replace('"', '""') + '"'

    @property
    def as_text(self) -> str:
        length = "(255)" * (self.dialect in ("oracle", "tsql"))
        return f"CAST({self.quoted} AS VARCHAR{length})"

    @property
    def gaps(self) -> list[str]:
        """As the searched file wrote them."""
        return [cell for cell, value in self.about.spellings if value is None]

    def operand(self) -> str:
        return self.quoted

    def literal(self, value: Any) -> str:
        return _literal(value)

    def spellings(self, value: Any) -> list[Any]:
        """All that the operand may be where the column has this value."""
        return [value]

    def compared(self, operator: str, value: Any) -> str:
        return f"{self.operand()} {operator} {self.literal(value)}"

    def among(self, values: Sequence[Any], is_wanted: bool) -> str:
        literals = dict.fromkeys(self.literal(s) for v in values for s in self.spellings(v))
        if not literals:
            return "1 = 0" if is_wanted else f"{self.operand()} IS NOT NULL"
        if len(literals) == 1:
            return f"{self.operand()} {'=' if is_wanted else '<>'} {next(iter(literals))}"
        return f"{self.operand()} {'IN' if is_wanted else 'NOT IN'} ({', '.join(literals)})"

    def warn_of_form(self, form: str) -> None:
        warn(
            f"The searched file wrote column {self.name!r} like {form}, which SQL cannot read. The "
            f"database must hold it as {self.about.kind}, as hof.read_table gives them."
        )


def _null_if(operand: str, marks: Sequence[str]) -> str:
    for mark in dict.fromkeys(marks):
        operand = f"NULLIF({operand}, {mark})"
    return operand


class _Text(_Column):
    def operand(self) -> str:
        has_spellings = any(cell for cell, _ in self.about.spellings)  # it may be held as numbers
        text = self.as_text if has_spellings else self.quoted
        is_padded = any(form != form.strip() for form in self.about.forms)
        text = _EXACT_TEXT.get(self.dialect or "", "{}").format(text)
        gaps = [gap.strip() if is_padded else gap for gap in self.gaps]
        if is_padded:
            text = text.replace(self.quoted, f"TRIM({self.quoted})")
        return _null_if(text, list(map(_literal, gaps)))

    def spellings(self, value: Any) -> list[Any]:
        others = [cell.strip() for cell, meant in self.about.spellings if meant == value]
        others += [f"{code}.0" for code in others if code.lstrip("-").isdigit()]
        return [value, *others, *(form.strip().replace("{}", value) for form in self.about.forms)]


class _Truths(_Column):
    """Databases hold them as booleans, as numbers or as words, and all of those turn into text."""

    def operand(self) -> str:
        text = f"TRIM({self.as_text})" if self.about.forms else self.as_text
        return _null_if(f"LOWER({text})", [_literal(gap.strip().lower()) for gap in self.gaps])

    def spellings(self, value: Any) -> list[Any]:
        codes = {cell: meant for cell, meant in self.about.spellings if meant is not None}
        words = [word for word, meant in cells.TRUTHS.items() if meant == value]
        numbers = [
            code for code, meant in ({"0": False, "1": True} | codes).items() if meant == value
        ]
        plain = [*words, *numbers, *(f"{number}.0" for number in numbers)]
        return [*plain, *(f.strip().replace("{}", p) for f in self.about.forms for p in plain)]


class _Numbers(_Column):
    def operand(self) -> str:
        number, marks = self._without_signs(), list(map(self.literal, self.about.marked_values()))
        has_words = any(cell for cell, _ in self.about.spellings)
        is_long = any(map(_outgrows_floats, self.asked))
        may_be_nan = self.dialect in _WITH_NAN and not is_long
        if self.dialect == "sqlite":  # its shell imports every cell as text, even an empty one
            number = f"NULLIF({number}, '') + 0"
        elif number != self.quoted or has_words or may_be_nan:
            number = f"CAST({number} AS {'DECIMAL(38, 9)' if is_long else 'DOUBLE PRECISION'})"
        if has_words or (self.gaps and "REPLACE" in number):
            words = {cell.strip(): value for cell, value in self.about.spellings}
            cases = "".join(f"WHEN {_literal(w)} THEN {_literal(n)} " for w, n in words.items())
            number = f"CASE TRIM({self.as_text}) {cases}ELSE {number} END"
        return _null_if(number, marks + ["CAST('NaN' AS DOUBLE PRECISION)"] * may_be_nan)

    def _without_signs(self) -> str:
        """The column as text that a database casts to its number, or else the column itself."""
        about, text = self.about, self.as_text
        signs = [about.unit] if about.unit else []
        signs += [
            s for s in " '\u2019" if any(re.search(rf"9{s}|{s}9", form) for form in about.forms)
        ]
        has_commas = any("," in form for form in about.forms)
        signs += [","] * (has_commas and about.decimal != ",")
        for sign in signs:
            text = f"REPLACE({text}, {_literal(sign)}, '')"
        if has_commas and about.decimal == ",":
            # Only a comma tells the text 1.500,5 from a number that has been turned into text.
            with_point = f"REPLACE(REPLACE({text}, '.', ''), ',', '.')"
            text = f"CASE WHEN {text} LIKE '%,%' THEN {with_point} ELSE {text} END"
        for form in about.forms:
            rest = re.sub("|".join(map(re.escape, signs)), "", form)
            has_thousands = about.decimal == "," and "." in rest and "," not in rest
            if has_thousands or not re.fullmatch(r"(?i)[-+]?([9.,]+(e[-+]?9+)?|inf(inity)?)", rest):
                self.warn_of_form(form)
                break
        return self.quoted if text == self.as_text else text

    def literal(self, value: Any) -> str:
        if isinstance(value, float) and self.dialect not in (None, "sqlite"):
            if math.isinf(value):
                return f"CAST('{'-' * (value < 0)}Infinity' AS DOUBLE PRECISION)"
            if len(text := repr(value)) > 16 and "e" not in text:  # as a decimal, it may be rounded
                return f"{text}e0"
        return _literal(value)

    def spellings(self, value: Any) -> list[Any]:
        twins = cells.float32_twins(value)
        return twins if self.about.is_float32 and value in twins else [value]


def _outgrows_floats(number: Any) -> bool:
    if isinstance(number, float):
        return False
    return abs(number) > EXACT_AS_FLOATS or Decimal(str(float(number))) != number


class _Moments(_Column):
    """Dates and times of day. SQLite has no type for them, and compares their text."""

    def operand(self) -> str:
        unread = (form for form in self.about.forms if not re.fullmatch(_ISO_FORM, form))
        is_zoned = any(getattr(value, "tzinfo", None) for value in self.asked)
        if self.asked and (form := next(unread, None)):
            self.warn_of_form(form)
        elif is_zoned and self.dialect is None:
            warn(f"Column {self.name!r} has a time zone. For SQLite, set dialect='sqlite'.")
        moment = self.quoted
        if any(self.gaps) or (self.dialect is None and "T" in "".join(self.about.forms)):
            gaps = [_literal(gap.strip()) for gap in self.gaps]
            moment = f"REPLACE({_null_if(f'TRIM({self.as_text})', gaps)}, 'T', ' ')"
        if self.dialect == "sqlite":
            moment = f"JULIANDAY({moment})"
        elif self.dialect or (is_zoned and moment != self.quoted):
            moment = f"CAST({moment} AS {self._type()})" if self.asked else moment
        return _null_if(moment, list(map(self.literal, self.about.marked_values())))

    def _type(self) -> str:
        digits = "(6)" * (self.dialect == "mysql")  # which would round to seconds
        if self.about.kind == kinds.TIMES:
            return f"TIME{digits}"
        is_zoned = any(getattr(value, "tzinfo", None) for value in self.asked)
        return "TIMESTAMPTZ" if is_zoned else f"DATETIME{digits}"

    def literal(self, value: Any) -> str:
        text = _literal(_in_full(value))
        if self.dialect == "sqlite":
            if _as_moment(value).microsecond % 1000:
                warn(f"SQLite rounds times to milliseconds, and {self.name!r} is cut at {value}.")
            return f"JULIANDAY({text})"
        return f"CAST({text} AS {self._type()})" if self.dialect else text

    def compared(self, operator: str, value: Any) -> str:
        """As text, the same moment sorts later the more zeros it ends in."""
        if self.dialect is None and operator in (">=", "<"):
            return f"{self.operand()} {operator} {_literal(_shortest(value))}"
        return super().compared(operator, value)

    def among(self, values: Sequence[Any], is_wanted: bool) -> str:
        if self.dialect or not values:
            return super().among(values, is_wanted)
        each = (f"{self.compared('>=', v)} AND {self.compared('<=', v)}" for v in values)
        return f"{'NOT ' * (not is_wanted)}({' OR '.join(each)})"


_ISO_FORM = r"(9999-99-99[ T])?99:99(:99(\.9+)?)?(Z|[-+]99:99)?"


def _as_moment(value: Any) -> Any:
    if isinstance(value, pd.Period):
        return value.start_time
    return value if isinstance(value, datetime.time) else pd.Timestamp(value)


def _in_full(value: Any) -> str:
    moment = _as_moment(value)
    digits = "nanoseconds" if getattr(moment, "nanosecond", 0) else "microseconds"
    return moment.isoformat(timespec=digits).replace("T", " ")


def _shortest(value: Any) -> str:
    return re.sub(r"( 00:00:00|:00)?\.0+$|(?<=\.\d)0+$", "", _in_full(value))


class _Durations(_Column):
    def operand(self) -> str:
        if self.asked and self.dialect in _WITHOUT_DURATIONS:
            raise ValueError(
                f"The dialect {self.dialect!r} has no type for durations, such as those of column "
                f"{self.name!r}. Search that column as a number of seconds."
            )
        if self.about.forms:
            self.warn_of_form(self.about.forms[0])
        return self.quoted


_COLUMNS: dict[str, Callable[..., _Column]] = {
    kinds.TEXT: _Text,
    kinds.TRUTHS: _Truths,
    kinds.NUMBERS: _Numbers,
    kinds.DATES: _Moments,
    kinds.TIMES: _Moments,
    kinds.DURATIONS: _Durations,
}


def _literal(value: Any) -> str:
    value = plain(value)
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    if isinstance(value, float) and math.isinf(value):
        return f"{'-' * (value < 0)}9e999"
    if isinstance(value, int | float | Decimal):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        return f"INTERVAL '{_literal(value.total_seconds())}' SECOND"
    if isinstance(value, bytes):
        return f"X'{value.hex()}'"
    return "'" + str(value).replace("'", "''") + "'"
