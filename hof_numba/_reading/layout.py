"""Where the table starts, whether it has a header, and what its columns are called."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._inputs import listed
from .._text import counted
from .cells import is_date, is_number, tidy
from .rows import Row, is_blank

_ROWS_TO_JUDGE_BY = 1000
_COLUMNS_TO_JUDGE_BY = 200


class Grid(NamedTuple):
    names: list[str]
    lines: list[int]
    cells: NDArray[np.object_]


def find_table(rows: list[Row], header: bool | None, missing: Collection[str]) -> Grid:
    if not rows:
        raise ValueError("The file is empty.")
    widths = Counter(len(row.cells) for row in rows)
    usual = max(widths, key=lambda width: (width > 1, widths[width], width == len(rows[0].cells)))
    width = max(_filled_width(row) for row in rows if len(row.cells) == usual)
    start = _first_row_of_table(rows, width)
    above, first, rest = rows[:start], rows[start], rows[start + 1 :]

    if header is None:
        header = _is_header(first, rest, missing)
    if header:
        width = max(width, _filled_width(first))
    else:
        # Without a header to vouch for it, a line with several cells is a row, not a title.
        rest = [row for row in above if _n_filled(row) > 1] + [first, *rest]
    if not rest:
        raise ValueError("The file has a header, but no rows.")
    for row in rest:
        if not width <= len(row.cells) <= max(usual, width):
            raise ValueError(
                f"Line {row.line} has {counted(len(row.cells), 'cell')}, but the table has {width}. "
                "Mend it; quote a cell that holds the separator. If the file was misjudged, set "
                "separator=, or skip_rows= for lines above the table."
            )
        if header and row.cells == first.cells:
            raise ValueError(f"Line {row.line} repeats the header. Remove it.")

    cells = np.array([row.cells[:width] for row in rest], dtype=object)
    titles = [str(tidy(cell)) for cell in first.cells[:width]] if header else [""] * width
    kept = [j for j in range(width) if titles[j] or not all(map(is_blank, cells[:, j]))]
    names = [titles[j] or f"column{j + 1}" for j in kept]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(
            f"Line {first.line} repeats the column name {listed(repeated)}. Rename them; or set "
            "header=False if it is no header, or skip_rows= if the header is further down."
        )
    return Grid(names, [row.line for row in rest], cells if len(kept) == width else cells[:, kept])


def _filled_width(row: Row) -> int:
    width = len(row.cells)
    while is_blank(row.cells[width - 1]):
        width -= 1
    return width


def _n_filled(row: Row) -> int:
    return sum(not is_blank(cell) for cell in row.cells)


def _first_row_of_table(rows: list[Row], width: int) -> int:
    """Titles and notes have too few cells, or, saved from a spreadsheet, mostly empty ones."""
    filled = [_n_filled(row) if len(row.cells) >= width else 0 for row in rows[:100]]
    return next((place for place, n in enumerate(filled) if 2 * n > max(filled)), 0)


def _is_header(first: Row, rest: list[Row], missing: Collection[str]) -> bool:
    """Each column gives a hint: is its first cell like those below it?"""
    # A copy of the whole row proves nothing: joined files repeat their header.
    sample = [row.cells for row in rest[:_ROWS_TO_JUDGE_BY] if row.cells != first.cells]
    top = [tidy(cell) for cell in first.cells[:_COLUMNS_TO_JUDGE_BY]]
    hints: Counter[str] = Counter()
    for j, cell in enumerate(top):
        below = Counter(tidy(cells[j]) for cells in sample if j < len(cells))
        known = Counter(
            {value: n for value, n in below.items() if str(value).lower() not in missing}
        )
        if str(cell).lower() not in missing:
            hints[_hint(cell, known)] += 1

    like_data = hints["repeated text"] + hints["number"]
    if like_data == 0 or hints["text over numbers"] > hints["repeated text"]:
        return True
    if not hints["text over numbers"]:
        is_numbered = [str(cell) for cell in top[:4]] in (list("0123"), list("1234"))
        if hints["stranger"] > like_data or (is_numbered and hints["stranger"]):
            return True
        # A first row may hold a rare value, if enough of its other words are common ones.
        if hints["repeated text"] >= 3 * hints["stranger"]:
            return False
    raise ValueError(
        f"Line {first.line} could be a header or a row of data: some of its cells are like those "
        "below, and some are not. Say which, with header=True or header=False."
    )


def _hint(cell: Any, below: Counter) -> str:
    is_quantity = is_number(cell) or is_date(cell)
    if cell in below:
        return "number" if is_quantity else "repeated text"
    n_quantities = sum(n for value, n in below.items() if is_number(value) or is_date(value))
    if not is_quantity and 2 * n_quantities > below.total():
        return "text over numbers"
    if below and 5 * len(below) <= below.total() and min(below.values()) > 1:
        return "stranger"  # in a column whose every other value comes more than once
    return "number" if is_quantity and n_quantities else "none"
