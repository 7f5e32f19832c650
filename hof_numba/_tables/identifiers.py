"""Columns that name rows and do not describe them. A rule made of them would only recall the table:
a row number predicts a sorted label perfectly, and a ticket number picks out single rows."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from .._spelling import is_for_the_command
from .._text import warn
from . import kinds

_FEWEST_ROWS = 20  # with fewer rows, an ordinary column's values may well all differ
_MOST_GROUPS = 4  # so few different IDs are more likely those of wards or products
_SAVED_INDEX = re.compile(r"(?i)Unnamed: \d+(\.\d+)?|\.\.\.\d+|row[._ ]?names?|__index_level_0__")
_SAYS_ID = re.compile(r"(?i:(.*[\W_])?id|index|row)|.*[a-z](Id|ID)")
_NAMES_SOMEONE = re.compile(
    r"(?i:(.*[\W_])?id|(p|pat|subj|usubj)id|(patient|subject|participant|respondent|customer|user)"
    r"[\W_]?(id|no|nr|number)?)|.*[a-z](Id|ID)"
)
_NAMED_BY_A_PROGRAM = re.compile(r"column1|X(\.\d+)?|V1|(?i:obs|_n_?)")
_COULD_COUNT_ROWS = re.compile(
    r"(?i).*(id|index|row|number|num|no\.?|nr\.?)|#|obs(ervation)?|case|record|serial|seq|column1"
)


def is_identifier(name: Hashable, column: pd.Series, n_distinct: int) -> bool:
    """Whether a text column seldom repeats a value; if so, warn. A category dtype never counts."""
    n_filled = column.count()
    if n_filled < _FEWEST_ROWS or n_distinct <= n_filled / 2:
        return False
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    if is_category or kinds.kind_of(column.dropna()) not in (kinds.TEXT, kinds.OTHER):
        return False
    keep = "list it in --nominal" if is_for_the_command() else "make it a category"
    warn(
        f"Column {name!r} is left out as an identifier: it has {n_distinct:,} different values in "
        f"{n_filled:,} rows. To keep it, {keep}. Otherwise {_leave_it_out()}."
    )
    return True


def numbers_the_rows(name: str, column: pd.Series, has_header: bool = True) -> bool:
    """Whether the column is a row number. The vaguer its name, the stricter the test of values."""
    if not any(p.fullmatch(name) for p in (_SAVED_INDEX, _NAMED_BY_A_PROGRAM, _COULD_COUNT_ROWS)):
        return False
    column = column.dropna()
    if column.dtype.kind not in "iuf" or len(column) <= 2 or (column % 1).any():
        return False
    steps = np.diff(column)
    if (name == "column1" and has_header) or _SAVED_INDEX.fullmatch(name):
        # Its rows may have been filtered or shuffled, or its tables stacked.
        return column.is_unique or (steps > 0).mean() > 0.9
    if len(column) >= _FEWEST_ROWS and _SAYS_ID.fullmatch(name):
        return column.is_unique
    if len(column) >= _FEWEST_ROWS and _NAMED_BY_A_PROGRAM.fullmatch(name):
        return (steps > 0).all()
    return bool(_COULD_COUNT_ROWS.fullmatch(name) and (steps == 1).all())


def warn_if_it_identifies(name: str, column: pd.Series) -> None:
    """Warn if a column that a rule uses seems to be a row number or an ID."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return
    if numbers_the_rows(name, column):
        seems = "only to number the rows"
    elif _NAMES_SOMEONE.fullmatch(name) and column.nunique() > _MOST_GROUPS:
        seems = "to identify people or things"
    else:
        return
    warn(
        f"A rule uses column {name!r}, which seems {seems}. If so, {_leave_it_out()}: an "
        "identifier says nothing of new rows."
    )


def names_repeated_subjects(name: str, column: pd.Series) -> bool:
    """Whether the column seems to be the ID of people or things that have several rows each."""
    return bool(_NAMES_SOMEONE.fullmatch(name)) and _MOST_GROUPS < column.nunique() < column.count()


def _leave_it_out() -> str:
    return "list it in --ignore" if is_for_the_command() else "drop it from X"
