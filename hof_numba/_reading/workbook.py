"""A workbook's table, through calamine: xlsx, xls or ods."""

import io
import re
import zipfile
import zlib
from typing import Any, NamedTuple

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
    load_workbook,
)

from .._inputs import listed, suggestion
from .._spelling import setting
from .._text import warn
from .content import check_cells, check_size
from .header import Row
from .layout import Grid, TableLayout
from .options import ReadingOptions

_UNSAVED = b'\\1 t="str"><v>#UNSAVED!</v></c>'
_MERGED = (
    rb'<table:table-cell\1 office:value-type="string"><text:p>#MERGED!</text:p></table:table-cell>'
)
# calamine gives unsaved formulas as empty cells, so they are made text beforehand.
_AS_TEXT = {
    rb'(<c r="\w+")( s="\d+"| t="n")*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>': _UNSAVED,
    # calamine also ignores merged cells in ods.
    rb"<table:covered-table-cell( [^<>]*?)?/>": _MERGED,
}
# XlsxWriter saves 0 for every formula, and asks Excel to calculate them on opening.
_ZERO = rb'(<c r="\w+")( s="\d+")?><f[^<]*(</f>)?<v>0</v></c>'
_NOT_ZERO = rb"</f><v>(?!0<)"


def workbook_grid(content: bytes, options: ReadingOptions) -> Grid:
    sheets = _sheets(content, options.sheet)
    rows = {name: _rows(sheet, options.skip_rows) for name, sheet in sheets.items()}
    # A sheet of notes has one row or one column, or under a tenth of the largest sheet's cells.
    sizes = {name: len(r) * (len(r[0].cells) - 1) if len(r) > 1 else 0 for name, r in rows.items()}
    tables = [name for name, size in sizes.items() if 10 * size >= max(sizes.values())]
    if len(tables) > 1 and any(sizes.values()):
        warn(f"The sheets {listed(tables)} hold tables; the first is used. See {setting('sheet')}.")
    layout = TableLayout(rows[tables[0]] if tables else [], options)
    data = {r.line: layout.checked(r) for r in rows[tables[0]] if r.line >= layout.first_line}
    if options.every_row:
        lines = range(layout.first_line, max(data) + 1)
        data = {line: data.get(line, [""] * layout.width) for line in lines}
    grid = layout.grid(pd.DataFrame(data.values(), list(data), dtype=object))

    if merged := [first for first, last in sheets[tables[0]].merged if last in data]:
        warn(f"Line {min(merged)} has merged cells. All but the first of them count as missing.")
    is_unsaved = grid.cells == "#UNSAVED!"
    for name, n in is_unsaved.sum().loc[lambda counts: counts > 0].items():
        warn(f"Column {name!r} has no values for {n:,} formulas. Open and save the workbook.")
    return grid._replace(cells=grid.cells.mask(is_unsaved, ""))


class _Sheet(NamedTuple):
    cells: list[list[Any]]
    merged: list[tuple[int, int]]  # the first and last line of each range


def _sheets(content: bytes, wanted: str | None) -> dict[str, _Sheet]:
    is_zip = content.startswith(b"PK")
    try:
        book = load_workbook(io.BytesIO(_unpacked(content) if is_zip else content))
        if wanted not in (None, *(names := book.sheet_names)):
            raise ValueError(f"There is no sheet {wanted!r}. {suggestion(wanted, names)}")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        return {name: _sheet(book, name) for name in ([wanted] if wanted else visible)}
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        kind = "no readable xlsx or ods" if is_zip else "an old or password-protected Excel"
        raise ValueError(f"The file is {kind} workbook: {error}. Save it as CSV or xlsx.") from None


def _unpacked(content: bytes) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        check_size(sum(part.file_size for part in source.infolist()))
        parts = {name: source.read(name) for name in source.namelist()}
        is_to_calculate = b'fullCalcOnLoad="1"' in parts.get("xl/workbook.xml", b"")
        for name, xml in parts.items():
            if is_to_calculate and not re.search(_NOT_ZERO, xml):
                xml = re.sub(_ZERO, _UNSAVED, xml)
            for pattern, replacement in _AS_TEXT.items():
                xml = re.sub(pattern, replacement, xml)
            target.writestr(name, xml)
    return copy.getvalue()


def _sheet(book: CalamineWorkbook, name: str) -> _Sheet:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = [(top + 1, bottom + 1) for (top, _), (bottom, _) in sheet.merged_cell_ranges]
    except MergedCellsNotSupported:  # ods, whose merged cells are marked by _AS_TEXT
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    check_cells(sheet.total_height, sheet.total_width)  # one distant cell makes a sheet huge
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for line, cells in enumerate(rows, 1):
        cells[:] = [cell.value if isinstance(cell, CellError) else cell for cell in cells]
        if "#MERGED!" in cells:
            merged.append((line, line))
            cells[:] = ["" if cell == "#MERGED!" else cell for cell in cells]
    return _Sheet(rows, merged)


def _rows(sheet: _Sheet, skip_rows: int) -> list[Row]:
    lines = enumerate(sheet.cells[skip_rows:], skip_rows + 1)
    return [Row(line, cells) for line, cells in lines if any(str(cell).strip() for cell in cells)]
