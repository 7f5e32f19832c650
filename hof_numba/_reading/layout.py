"""From rows to a rectangle of cells with named columns."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, islice
from statistics import mode
from typing import Any, NamedTuple

import pandas as pd

from .._spelling import option, setting
from .._text import counted, warn
from .cells import is_number, tidy
from .header import Row, Top
from .options import Options

_TOP_ROWS = 1000
_TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum|summe|gesamt|average|mean)( ?\(.*\)|:)?")


class Grid(NamedTuple):
    """A file's table, before any meaning is read into its cells."""

    cells: pd.DataFrame  # its index holds each row's line in the file
    separator: str | None = None
    codes: Sequence[str] = ()  # columns whose numbers the file declares to be categories


class Layout:
    """Where the table starts and how wide it is, judged by the first rows."""

    def __init__(self, rows: Iterable[Row], options: Options) -> None:
        top, self.options = Top(list(islice(rows, _TOP_ROWS)), options), options
        if not top.rows:
            raise ValueError("The file is empty.")
        start = top.find_start()
        first, has_header = top.rows[start], top.is_header(start)
        self.header = first.cells if has_header else []
        if not (data := top.rows[start + has_header + options.subheader_rows :]):
            raise ValueError("The file has a header, but no rows.")
        self.first_line, usual = data[0].line, mode(len(row.cells) for row in (first, *data))
        # Separators at the ends of lines make no columns, so a row may lack them.
        whole = [first, *(row for row in data if len(row.cells) == usual)]
        self.least = max(len(list(dropwhile(_is_blank, reversed(row.cells)))) for row in whole)
        self.width = max(usual, self.least)
        if has_header and len(first.cells) < self.least:
            raise ValueError(
                f"Line {first.line} has {counted(len(first.cells), 'cell')}, but the table has "
                f"{self.least}. If it is the header, name every column, row names too; if it is a "
                f"title, set {setting('skip_rows')}."
            )

    def checked(self, row: Row) -> list[Any]:
        if not self.least <= len(row.cells) <= self.width:
            raise ValueError(
                f"Line {row.line} has {counted(len(row.cells), 'cell')}, but the table has "
                f"{self.least}. Mend it; quote a cell that holds the separator. If the file was "
                f"misjudged, set {setting('separator')}, or {setting('skip_rows')} for a title."
            )
        if row.cells == self.header:
            raise ValueError(f"Line {row.line} repeats the header. Remove it.")
        return row.cells + [""] * (self.width - len(row.cells))

    def grid(self, cells: pd.DataFrame, separator: str | None = None) -> Grid:
        while len(cells) > 2 and _ends_in_totals(cells):
            warn(f"Line {cells.index[-1]} seems to sum up the rows above, and is left out.")
            cells = cells.iloc[:-1]
        titles = [str(tidy(cell)) for cell in self.header] + [""] * self.width
        kept = [j for j in cells if titles[j] or not all(map(_is_blank, cells[j].unique()))]
        names = name_columns([titles[j] or f"column{j + 1}" for j in kept], self.options.names)
        return Grid(cells[kept].set_axis(names, axis=1), separator)


def name_columns(titles: list[str], given: Sequence[str]) -> list[str]:
    if given and len(given) != len(titles):
        raise ValueError(f"{option('names')} has {len(given)} names for {len(titles)} columns.")
    names: dict[str, None] = {}
    for title in (titles := list(map(tidy, given)) or titles):
        name, n = title, 1
        while name in names or (n > 1 and name in titles):
            name = f"{title}_{(n := n + 1)}"
        if n > 1:
            warn(f"The header repeats the column name {title!r}. The repeat is named {name!r}.")
        names[name] = None
    return list(names)


def _is_blank(cell: Any) -> bool:
    return not str(cell).strip()


def _ends_in_totals(cells: pd.DataFrame) -> bool:
    """The last row's only word is one such as Total, which is no value of its column."""
    last = list(map(tidy, cells.iloc[-1]))
    words = [j for j, cell in enumerate(last) if cell != "" and not is_number(cell)]
    if len(words) != 1 or not _TOTAL.fullmatch(str(last[words[0]])):
        return False
    return last[words[0]] not in map(tidy, cells[words[0]].iloc[:-1].unique())
