"""`read_table`."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from .._inputs import check_choice, check_integer, listed, suggestion
from .._spelling import setting
from .._text import warn
from .cells import DATE_ORDERS, MISSING, tidy
from .columns import CellColumn, Conventions
from .content import decode, read_bytes
from .layout import find_table
from .rows import text_rows, workbook_rows


def read_table(
    path: str | os.PathLike,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    sheet: str | None = None,
    dates: str | None = None,
    missing: Collection[str] = MISSING,
    nominal: Collection[str] = (),
    ignore: Collection[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, space-separated or xlsx file, gzipped or not, as people save them.

    The options are worked out from the file. Where it is ambiguous, an error names the one to set.

    Parameters
    ----------
    path : str or path
        The file. It may be up to 1 GiB once unpacked.
    separator : str, optional
        One character, "tab" or "spaces".
    decimal : {".", ","}, optional
        The decimal mark.
    encoding : str, optional
        By default UTF-8, UTF-16 or Windows-1252, whichever fits.
    header : bool, optional
        Whether the first row holds names. If not, they are `column1`, `column2` and so on.
    skip_rows : int, default 0
        Lines to pass over at the top. A title is passed over anyway.
    sheet : str, optional
        By default the workbook's first sheet that holds a table.
    dates : {"day-first", "month-first"}, optional
        How to read 01/02/2024.
    missing : list of str, optional
        What stands for no value, in any letter case, besides an empty cell. By default it is `?`,
        `NA`, `null` and the like.
    nominal : list of str, optional
        Columns to keep as categories of text, even if they hold numbers.
    ignore : list of str, optional
        Columns to leave out.

    Returns
    -------
    DataFrame
        With numbers, dates and text; yes/no, y/n and true/false become bools.

    Raises
    ------
    OSError
        If the file is not there, or cannot be read.
    ValueError
        If the file is ambiguous, damaged or too large, or an option does not suit it.
    TypeError
        If an option is of the wrong type.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import hof_numba as hof
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "ward.csv")
    ...     _ = path.write_text("name;age;smokes\\nAnn;41,5;yes\\nBo;?;No\\n")
    ...     table = hof.read_table(path)
    >>> table
      name   age  smokes
    0  Ann  41.5    True
    1   Bo   NaN   False
    """
    if decimal is not None:
        check_choice("decimal", decimal, (".", ","))
    if dates is not None:
        check_choice("dates", dates, DATE_ORDERS)
    cells = FileCells.read(path, separator, encoding, header, skip_rows, sheet, missing)
    return cells.as_frame(decimal, dates, nominal, ignore)


@dataclass(frozen=True)
class FileCells:
    """A file's table, before any meaning is read into its cells."""

    names: list[str]
    lines: list[int]  # in the file, of each row
    cells: NDArray
    missing: Collection[str]
    separator: str | None  # None for a workbook

    @classmethod
    def read(
        cls,
        path: str | os.PathLike,
        separator: str | None,
        encoding: str | None,
        header: bool | None,
        skip_rows: int,
        sheet: str | None,
        missing: Collection[str],
    ) -> "FileCells":
        if header is not None and not isinstance(header, bool):
            raise TypeError(
                f"header must be True, False or None, not {header!r}. See also skip_rows."
            )
        check_integer("skip_rows", skip_rows, least=0)
        markers = {"", *(str(marker).strip().lower() for marker in _as_list(missing))}
        content = read_bytes(Path(path).expanduser())
        if content.startswith(b"PK\x03\x04"):
            rows, separator = workbook_rows(content, sheet, skip_rows), None
        else:
            rows, separator = text_rows(decode(content, encoding), separator, skip_rows)
        return cls(*find_table(rows, header, markers), markers, separator)

    def as_frame(
        self,
        decimal: str | None,
        dates: str | None,
        nominal: Collection[str],
        ignore: Collection[str],
        only: Collection[str] | None = None,
    ) -> pd.DataFrame:
        """A column outside `only` can still show the decimal mark, but causes no error."""
        ignored, as_categories = (
            {find_column(n, self.names) for n in _as_list(g)} for g in (ignore, nominal)
        )
        columns = [
            CellColumn(name, self.cells[:, j], self.lines, self.missing)
            for j, name in enumerate(self.names)
            if name not in ignored
        ]
        typed = [column for column in columns if column.name not in as_categories]
        marks = {mark for column in typed if (mark := column.decimal_mark())}
        conventions = Conventions(decimal, dates, marks, self.separator)
        columns = [column for column in columns if only is None or column.name in only]
        if self.separator is None and (empty := [c.name for c in columns if not c.cells]):
            warn(
                f"Column {listed(empty)} has no values. "
                "If it has formulas, open and save the workbook."
            )
        return pd.DataFrame(
            {
                c.name: c.as_text().astype("category")
                if c.name in as_categories
                else c.read(conventions)
                for c in columns
            }
        )


def find_column(wanted: Any, names: Sequence[str]) -> str:
    """A column by its name, or else by that name in another letter case."""
    text = tidy(str(wanted))
    alike = [name for name in names if name.casefold() == text.casefold()]
    if text in names or len(alike) == 1:
        return text if text in names else alike[0]
    if all(name.startswith("column") for name in names):
        raise ValueError(
            f"There is no column {wanted!r}. The file seems to have no header, so its columns are "
            f"{names[0]} to {names[-1]}. If it has one, set {setting('header', True)}."
        )
    raise ValueError(f"There is no column {wanted!r}. {suggestion(wanted, names)}")


def _as_list(given: Collection[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
