"""Rules in standard SQL, which sqlglot then writes in a dialect.

Names and values are quoted, so that they stay text.
"""

from typing import Any

from .._inputs import check_choice
from .._tables import kinds
from .._tables.description import Description
from .condition import Condition
from .family.formula import TRUE, Formula, Literal
from .sql_columns import COLUMNS, SqlColumn
from .terms import Term
from .typed import fitted_without_rows

_SPELLED_AS = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql"}


def as_sql(formula: Formula, dialect: Any) -> str:
    """An expression that is true just where the formula is. Elsewhere it is false or NULL."""
    dialect = _checked_dialect(dialect)
    return _in_dialect(_formula(formula, dialect), dialect)


def _checked_dialect(dialect: Any) -> str | None:
    """sqlglot's name for the dialect. SQLAlchemy's names will do too."""
    if dialect is None:
        return None

    name = _SPELLED_AS.get(str(dialect).lower(), str(dialect).lower())
    check_choice("dialect", name, dialect_names())
    return name


def _in_dialect(sql: str, dialect: str | None) -> str:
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


def _formula(formula: Formula, dialect: str | None) -> str:
    if isinstance(formula, Literal):
        test = _term(formula.atom, dialect)
    elif formula.parts:
        test = formula.family.sql([_formula(part, dialect) for part in formula.parts])
    else:
        test = f"1 = {int(formula == TRUE)}"
    # NOT would leave a NULL as it is, and so lose the rows with gaps.
    return f"CASE WHEN {test} THEN 1 ELSE 0 END = 0" if formula.is_negated else test


def _term(term: Term, dialect: str | None) -> str:
    source = term.source
    if source is None:
        condition, about = fitted_without_rows(term.condition)
    else:
        condition, about = source.condition, source.about or Description(kinds.TRUTHS)
    name = str(condition.column) if source is None or source.is_named else term.name
    column = COLUMNS.get(about.kind, SqlColumn)(name, about, dialect, condition._asked)
    test = _test(condition, column)
    return f"({test} OR {column.is_missing(True)})" if condition._is_true_on_gaps else test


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


def dialect_names() -> list[str]:
    from sqlglot.dialects.dialect import Dialects

    return [each.value for each in Dialects if each.value]
