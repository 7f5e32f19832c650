"""Columns that name rows and do not describe them. A rule made of them would only recall the table:
a row number predicts a sorted label perfectly, and a ticket number picks out single rows."""

import re

import numpy as np
import pandas as pd

from ._text import warn

_FEWEST_ROWS = 20  # in fewer, the values of an ordinary column may well all differ
_COULD_COUNT_ROWS = re.compile(r".*(id|index|row|number|no\.?)|column1", re.IGNORECASE)
_SAYS_ID = re.compile(r"(?i:(.*[\W_])?id|index|row|rownames)|.*[a-z](Id|ID)")
_UNNAMED_BY_PANDAS = re.compile(r"Unnamed: \d+(\.\d+)?", re.IGNORECASE)


def numbers_the_rows(name: str, column: pd.Series, has_header: bool) -> bool:
    """The less the name gives away, the more the numbers must."""
    if column.dtype.kind != "i" or len(column) <= 2:
        return False
    steps = np.diff(column)
    if (name == "column1" and has_header) or _UNNAMED_BY_PANDAS.fullmatch(name):
        # A saved index: of rows that were filtered or shuffled, or of tables that were stacked.
        return column.is_unique or (steps > 0).mean() > 0.9
    if len(column) >= _FEWEST_ROWS and _SAYS_ID.fullmatch(name):
        return column.is_unique
    if len(column) >= _FEWEST_ROWS and name == "column1":
        return (steps > 0).all()
    return bool(_COULD_COUNT_ROWS.fullmatch(name) and (steps == 1).all())


def seldom_repeats(n_distinct: int, n_filled: int) -> bool:
    """Whether text with so many different values is an identifier."""
    return n_filled >= _FEWEST_ROWS and n_distinct > n_filled / 2


def warn_of_identifier(name: object, n_distinct: int, n_filled: int) -> None:
    warn(
        f"Column {name!r} is left out as an identifier: it has {n_distinct:,} "
        f"different values in {n_filled:,} rows."
    )
