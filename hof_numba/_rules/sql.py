"""Conditions in standard SQL, which sqlglot then writes in a dialect.

Names and values are quoted, so that they stay text.
"""

from typing import Any

from .._inputs import check_choice
from .._tables.description import Description
from .condition import Condition
from .sql_columns import COLUMNS, SqlColumn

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
    column = COLUMNS.get(about.kind, SqlColumn)(name, about, dialect, condition._asked)
    test = _test(condition, column)
    if condition._is_true_on_gaps:
        test = f"({test} OR {column.is_missing(True)})"
    # NOT would leave a NULL as it is, and so lose the rows with gaps.
    return f"CASE WHEN {test} THEN 1 ELSE 0 END = 0" if negated else test


def _test(condition: Condition, column: SqlColumn) -> str:
    operator, value = condition.operator, condition.value
    if value is None:
        return column.is_missing(operator == "is missing")
    if operator in ("=", "!="):
        return column.among([value], is_wanted=operator == "=")
    if operator in ("in", "not in"):
        return column.among(value, is_wanted=operator == "in")
    if condition.levels:  # a database knows nothing of their order
        return column.among(condition._true_levels(), is_wanted=True)
    if operator == "in range":
        return f"({column.compared('>=', value[0])} AND {column.compared('<', value[1])})"
    return column.compared(operator, value)
