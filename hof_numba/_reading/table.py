"""`read_table`."""

import os
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd

from .._inputs import suggestion
from .._spelling import setting
from .cells import MISSING, tidy
from .columns import Column
from .content import as_utf8, read_bytes
from .formats import SIGNATURE, typed_grid
from .layout import Grid
from .options import Options
from .text import text_grid
from .workbook import workbook_grid


def read_table(
    path: str | os.PathLike,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    names: Sequence[str] = (),
    skip_rows: int = 0,
    subheader_rows: int = 0,
    sheet: str | None = None,
    dates: str | None = None,
    missing: Collection[str] = MISSING,
    nominal: Collection[str] = (),
    ignore: Collection[str] = (),
) -> pd.DataFrame:
    """Read a table as people save it: text such as CSV, a workbook, ARFF, Parquet, SPSS or Stata.

    The options are worked out from the file. Where it is ambiguous, an error names the one to set.

    Parameters
    ----------
    path : str or path
        The file, which may be gzipped. It may be up to 1 GiB once unpacked.
    separator : str, optional
        One character, "tab" or "spaces".
    decimal : {".", ","}, optional
        The decimal mark.
    encoding : str, optional
        By default Unicode or, with a warning, Windows-1252.
    header : bool, optional
        Whether the first row holds names. If not, they are `column1`, `column2` and so on.
    names : list of str, optional
        A name for each column, in place of the header's or of `column1` and so on.
    skip_rows : int, default 0
        Lines to pass over at the top. A title is passed over anyway.
    subheader_rows : int, default 0
        Rows to pass over between the header and the data, such as a row of units.
    sheet : str, optional
        By default the workbook's first visible sheet that holds a table.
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
        With numbers, dates, times and text; yes/no, y/n and true/false become bools.

    Raises
    ------
    OSError
        If the file is not there, or cannot be read.
    ValueError
        If the file is ambiguous, damaged or too large, or an option does not suit it.
    TypeError
        If an option is of the wrong type.
    ModuleNotFoundError
        If the file is from SPSS, and the extra "spss" is not installed.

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
    options = Options(
        separator, decimal, encoding, header, names, skip_rows, subheader_rows, sheet, dates,
        missing, nominal, ignore,
    )  # fmt: skip
    return as_frame(read_grid(path, options), options)


def read_grid(path: str | os.PathLike, options: Options) -> Grid:
    """The format is told by the content, since a file's name often misleads."""
    content = read_bytes(Path(path).expanduser())
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook_grid(content, options)
    if signature := SIGNATURE.match(content):
        return typed_grid(content, signature.lastgroup, options)
    content = as_utf8(content, options.encoding)
    return text_grid(content, options)


def as_frame(grid: Grid, options: Options, only: Collection[str] | None = None) -> pd.DataFrame:
    """A column outside `only` can still show the decimal mark, but causes no error."""
    names = list(grid.cells)
    ignored = {find_column(name, names) for name in options.ignore}
    nominal = {find_column(name, names) for name in (*options.nominal, *grid.codes)}
    kept = [name for name in names if name not in ignored]
    with ThreadPoolExecutor(2) as threads:  # a long column is mostly Arrow's work, without the GIL
        each: Any = threads.map if len(grid.cells) > 20_000 else map
        columns = list(each(lambda name: Column(grid, name, options, name in nominal), kept))
    marks = {column.decimal_mark() for column in columns} - {None}
    wanted = (column for column in columns if only is None or column.name in only)
    return pd.DataFrame({column.name: column.read(marks) for column in wanted}, copy=False)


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
