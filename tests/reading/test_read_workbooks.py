"""What a workbook holds besides plain cells."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
import xlwt
from openpyxl.styles import Font
from saved_tables import CELLS, ROWS, TABLE, edited, workbook

from hof_numba._reading import workbook as reader


def with_xml(content, pattern, replacement):
    """openpyxl cannot write a formula together with its value."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(pattern, replacement, source.read(name)))
    return file.getvalue()


def ods_with_cell(xml):
    """It takes the place of the 3 on line 4."""
    file = io.BytesIO()
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(file, index=False, engine="odf")
    three = rb'<table:table-cell [^<>]*value="3"[^<>]*>.*?</table:table-cell>'
    return with_xml(file.getvalue(), three, xml.encode())


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(state, read):
    def hide(sheet):
        sheet.sheet_state, sheet.parent.active = state, 1

    book = edited(workbook(ROWS + ROWS[1:] * 30, CELLS), hide)
    pd.testing.assert_frame_equal(read(book), TABLE)
    assert read(book, sheet="Sheet").shape == (372, 2)


def test_merged_cells_are_pointed_out(read):
    with pytest.warns(UserWarning, match="Line 3 has merged cells"):
        table = read(edited(workbook(ROWS), lambda sheet: sheet.merge_cells("A3:A5")))
    assert table["n"].isna().sum() == 2


def test_a_merged_title_is_no_matter(read):
    book = edited(workbook([["Doubles"], *ROWS]), lambda sheet: sheet.merge_cells("A1:B1"))
    assert read(book).shape == (12, 2)


def test_formulas_of_which_only_some_have_values(read):
    book = workbook([ROWS[0], *([n, f"={n}*2"] for n in (1, 2, 3))])
    book = with_xml(book, rb"<f>1\*2</f><v ?(/>|></v>)", b"<f>1*2</f><v>2</v>")
    with pytest.warns(UserWarning, match="'twice' has no values for 2 formulas"):
        assert read(book)["twice"].fillna(-1).tolist() == [2, -1, -1]


def test_an_error_in_a_cell_is_named(read):
    book = workbook([*ROWS, [13, "#DIV/0!"]])
    with pytest.raises(ValueError, match="'#DIV/0!' on line 14"):
        read(book)
    assert read(book, missing=["#DIV/0!"])["twice"].isna().sum() == 1


def test_a_percentage_is_the_number_that_the_file_holds(read):
    def show_as_percent(sheet):
        sheet["A2"].number_format = "0%"

    assert read(edited(workbook([["rate"], [0.12]]), show_as_percent))["rate"][0] == 0.12
    assert read("rate\n12%\n")["rate"][0] == 12


def test_an_empty_styled_cell_far_out_adds_no_cells(read, monkeypatch):
    def style(sheet):
        sheet["XFD3"].font = Font(bold=True)

    widths, row = [], reader.Row
    monkeypatch.setattr(reader, "Row", lambda n, cells: widths.append(len(cells)) or row(n, cells))
    assert read(edited(workbook(ROWS), style)).shape == (12, 2)
    assert set(widths) == {2}


def test_formulas_that_xlsxwriter_saved_as_zeros(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for line, cells in enumerate([["n", "twice"], [0, "=A2*2"], [2, "=A3*2"]]):
            sheet.write_row(line, 0, cells)
    with pytest.warns(UserWarning, match="'twice' has no values for 2 formulas"):
        assert read(file.getvalue()).fillna(-1).to_dict("list") == {"n": [0, 2], "twice": [-1, -1]}


def test_merged_cells_in_ods(read):
    with pytest.warns(UserWarning, match="Line 4 has merged cells"):
        table = read(ods_with_cell("<table:covered-table-cell/>"))
    assert table.iloc[2].fillna(-1).tolist() == [-1, 6]


def test_an_error_in_a_cell_of_xls(read):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("doubles")
    for (line, place), cell in np.ndenumerate(np.array([*ROWS, [13, None]], object)):
        sheet.write(line, place, cell) if cell else sheet.row(line).set_cell_error(place, "#DIV/0!")
    book.save(file)
    with pytest.raises(ValueError, match="'#DIV/0!' on line 14"):
        read(file.getvalue())


@pytest.mark.parametrize("error", ["#DIV/0!", "Err:502"])
def test_an_error_in_a_cell_of_ods(error, read):
    as_libreoffice_saves_it = (
        '<table:table-cell office:value-type="string" office:string-value="" '
        f'calcext:value-type="error"><text:p>{error}</text:p></table:table-cell>'
    )
    book = ods_with_cell(as_libreoffice_saves_it)
    with pytest.raises(ValueError, match=f"'{error}' on line 4"):
        read(book)
    assert read(book, missing=[error])["n"].isna().sum() == 1
