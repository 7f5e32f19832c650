"""Rules as SQL expressions. Names and values are quoted, so that they stay text."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from .._inputs import plain
from .condition import Condition


def condition_as_sql(condition: Condition, name: str, negated: bool = False) -> str:
    """True just where the condition is, or its negation. Elsewhere it is false or NULL."""
    column = '"' + name.replace('"', '""') + '"'
    test = _test(condition, column)
    if condition._is_true_on_gaps:
        test = f"({test} OR {column} IS NULL)"
    # NOT would leave a NULL as it is, and so lose the rows with gaps.
    return f"CASE WHEN {test} THEN 1 ELSE 0 END = 0" if negated else test


def _test(condition: Condition, column: str) -> str:
    operator, value = condition.operator, condition.value
    if value is None:
        return f"{column} IS {'NOT NULL' if operator == 'is not missing' else 'NULL'}"
    if operator in ("=", "!="):
        return f"{column} {operator.replace('!=', '<>')} {_literal(value)}"
    if operator in ("in", "not in"):
        return _among(column, value, is_wanted=operator == "in")
    if condition.levels:  # a database knows nothing of their order
        return _among(column, condition._true_levels(), is_wanted=True)
    if operator == "in range":
        return f"({column} >= {_literal(value[0])} AND {column} < {_literal(value[1])})"
    return f"{column} {operator} {_literal(value)}"


def _among(column: str, values: Sequence[Any], is_wanted: bool) -> str:
    if not values:
        return "1 = 0" if is_wanted else f"{column} IS NOT NULL"
    return f"{column} {'IN' if is_wanted else 'NOT IN'} ({', '.join(map(_literal, values))})"


def _literal(value: Any) -> str:
    """Dates and times are text, which a database converts or, like SQLite, compares as it is."""
    value = plain(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and math.isinf(value):
        return f"{'-' * (value < 0)}9e999"
    if isinstance(value, int | float | Decimal):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        return f"INTERVAL '{_literal(value.total_seconds())}' SECOND"
    if isinstance(value, bytes):
        return f"X'{value.hex()}'"
    if isinstance(value, datetime.time):
        value = value.isoformat("microseconds")
    return "'" + str(value).replace("'", "''") + "'"
