"""A workbook's table, through calamine: xlsx, xls or ods."""

import io
import re
import zipfile
import zlib

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, SheetVisibleEnum, load_workbook

from .._inputs import listed, suggestion
from .._spelling import setting
from .._text import warn
from .content import check_cells, check_size
from .header import Row
from .layout import Grid, Layout
from .options import Options

_UNSAVED = b'\\1 t="str"><v>#UNSAVED!</v></c>'
# calamine gives errors and unsaved formulas as empty cells, so they are made text beforehand.
_AS_TEXT = {
    rb' t="e"(?=[^<>]*><[fv])': b' t="str"',
    rb'office:string-value="" (?=calcext:value-type="error")': b"",
    rb'(<c r="\w+")( s="\d+"| t="n")*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>': _UNSAVED,
}


def workbook_grid(content: bytes, options: Options) -> Grid:
    is_zip, wanted = content.startswith(b"PK"), options.sheet
    try:
        book = load_workbook(io.BytesIO(_unpacked(content) if is_zip else content))
        if wanted not in (None, *(names := book.sheet_names)):
            raise ValueError(f"There is no sheet {wanted!r}. {suggestion(wanted, names)}")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = {name: book.get_sheet_by_name(name) for name in ([wanted] if wanted else visible)}
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        kind = "no readable xlsx or ods" if is_zip else "an old or password-protected Excel"
        raise ValueError(f"The file is {kind} workbook: {error}. Save it as CSV or xlsx.") from None

    rows = {name: _rows(sheet, options.skip_rows) for name, sheet in sheets.items()}
    # A sheet of notes has one row or one column, or under a tenth of the largest sheet's cells.
    sizes = {name: len(r) * (len(r[0].cells) - 1) if len(r) > 1 else 0 for name, r in rows.items()}
    tables = [name for name, size in sizes.items() if 10 * size >= max(sizes.values())]
    if len(tables) > 1 and any(sizes.values()):
        warn(f"The sheets {listed(tables)} hold tables; the first is used. See {setting('sheet')}.")
    layout = Layout(rows[tables[0]] if tables else [], options)
    data = {r.line: layout.checked(r) for r in rows[tables[0]] if r.line >= layout.first_line}
    grid = layout.grid(pd.DataFrame(data.values(), list(data), dtype=object))

    ranges = sheets[tables[0]].merged_cell_ranges or ()
    if merged := [top + 1 for (top, _), (bottom, _) in ranges if bottom + 1 in data]:
        warn(f"Line {min(merged)} has merged cells. All but the first of them count as missing.")
    is_unsaved = grid.cells == "#UNSAVED!"
    for name, n in is_unsaved.sum().loc[lambda counts: counts > 0].items():
        warn(f"Column {name!r} has no values for {n:,} formulas. Open and save the workbook.")
    return grid._replace(cells=grid.cells.mask(is_unsaved, ""))


def _unpacked(content: bytes) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        check_size(sum(part.file_size for part in source.infolist()))
        for name in source.namelist():
            xml = source.read(name)
            for pattern, replacement in _AS_TEXT.items():
                xml = re.sub(pattern, replacement, xml)
            target.writestr(name, xml)
    return copy.getvalue()


def _rows(sheet: CalamineSheet, skip_rows: int) -> list[Row]:
    check_cells(sheet.total_height, sheet.total_width)  # a stray cell far out fills a sheet
    lines = enumerate(sheet.to_python(skip_empty_area=False)[skip_rows:], skip_rows + 1)
    return [Row(line, cells) for line, cells in lines if any(str(cell).strip() for cell in cells)]
