"""A text file's table. Arrow splits it, and the csv module gives the line of any fault."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import mode

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow

from .._text import warn
from .header import Row
from .layout import Grid, Layout
from .options import Options

_GAP = "  "  # two or more spaces, so that a cell may hold single ones


def text_grid(content: bytes, options: Options) -> Grid:
    top = _from_line(content, options.skip_rows + 1)[: 2**18].decode(errors="ignore")
    separator = options.separator or _sniff(top)
    s = re.escape(separator)
    # Weka's single quotes need parsing only if they hold the separator. `tidy` drops the others.
    is_weka = '"' not in top and bool(re.search(rf"(?m)(^|{s})'[^'\n{s}]*{s}[^'\n]*'({s}|$)", top))
    layout = Layout(_rows(content, options.skip_rows + 1, separator, is_weka), options)
    first = layout.first_line
    if not is_weka and _is_plain(body := _from_line(content, first), separator, layout.header):
        with suppress(ValueError):  # of an uneven row, or a separator that Arrow does not take
            cells = _split(body, separator, layout.width)
            if len(cells) == body.count(b"\n") + 1:
                return layout.grid(cells, range(first, first + len(cells)), separator)
    # In any other file, each row is checked here and written again, in a form beyond doubt.
    lines, copy = [], io.StringIO()
    writer = csv.writer(copy)
    for row in _rows(content, first, separator, is_weka):
        writer.writerow(layout.checked(row))
        lines.append(row.line)
    return layout.grid(_split(copy.getvalue().encode(), ",", layout.width), lines, separator)


def _from_line(content: bytes, line: int) -> bytes:
    return content[sum(map(len, islice(io.BytesIO(content), line - 1))) :]


def _is_plain(body: bytes, separator: str, header: list[str]) -> bool:
    """Whether it is free of what Arrow would pass in silence."""
    s, name = re.escape(separator), re.escape(header[0] if header else "\n")
    blank_row_or_header = rf'(?m)\n[ "]*([ \t"{s}]*$|{name}[ "]*({s}|$))'
    quote_inside_a_cell = rf'"(?<=[^{s}\n]")[^{s}\n]'
    if body.count(b'"') % 2 or (separator == " " and b"\t" in body):
        return False
    return not any(re.search(p.encode(), body) for p in (blank_row_or_header, quote_inside_a_cell))


def _split(body: bytes, separator: str, width: int) -> pd.DataFrame:
    types = {str(j): pa.string() for j in range(width)}
    reading = arrow.ReadOptions(column_names=list(types), use_threads=False, block_size=2**23)
    parsing = arrow.ParseOptions(delimiter=separator, newlines_in_values=True)
    as_text = arrow.ConvertOptions(column_types=types)
    table = arrow.read_csv(pa.py_buffer(body), reading, parsing, as_text)
    return table.to_pandas(types_mapper=pd.ArrowDtype, use_threads=False).rename(columns=int)


def _sniff(text: str) -> str:
    """`csv.Sniffer` chooses among the marks that most lines hold outside quotes."""
    text = re.sub(r"""(?<!\w)"[^"]*"|["']""", "x", text)
    lines = [line for line in text.split("\n") if line.strip()][:300] or [""]
    marks = [mark for mark in "\t;|," if 2 * sum(mark in line for line in lines) > len(lines)]
    # Many a cell holds a space, so spaces must have no rival but decimal commas: 1,5 2,5.
    has_comma_names = "," in lines[0] and re.search(r"[^-\d.,\s]", lines[0])
    are_decimal = not has_comma_names and not re.search(r",\D|\D,|,\S*,", "\n".join(lines[:-1]))
    if not marks or (marks == [","] and are_decimal):
        widths = [[len(re.split(gap, n.strip())) for n in lines] for gap in (r"\s+", r"\s{2,}")]
        by_spaces, by_gaps = (w.count(mode(w)) if mode(w) > 1 else 0 for w in widths)  # even rows
        return _GAP if by_gaps > by_spaces else " " if by_spaces else ","
    sniffer = csv.Sniffer()
    sniffer.preferred = marks
    with suppress(csv.Error):  # the rows are uneven, and the first such will be named
        return sniffer.sniff("\n".join(lines), "".join(marks)).delimiter
    return marks[0]


def _rows(content: bytes, first: int, separator: str, is_weka: bool) -> Iterator[Row]:
    """The rows that are not blank, from this line on."""
    lines: Iterator[str] = map(bytes.decode, islice(io.BytesIO(content), first - 1, None))
    if separator == _GAP:
        lines, separator = (re.sub(r"\s{2,}", "\t", n.strip()) + "\n" for n in lines), "\t"
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    else:  # the csv module allows spaces before a quoted cell, but not after it
        padded = rf'((?:^|{re.escape(separator)}) *"(?:[^"]|"")*") +(?={re.escape(separator)}|$)'
        lines = (re.sub(padded, r"\1", line) if '" ' in line else line for line in lines)
    quoting: dict = {"quotechar": "'", "escapechar": "\\"} if is_weka else {}
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, **quoting)
    line = first
    try:
        for cells in reader:
            text, last = "".join(cells).strip(), first + reader.line_num - 1
            if text:
                yield Row(line, cells)
            if last > line + 1 and 0 < text.count(separator) == (last - line) * (len(cells) - 1):
                warn(f"A quote runs from line {line} to line {last}. If those are rows, remove it.")
            line = last + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} has a cell that is not quoted properly, or is too long: {error}. "
            'Close the quote, and write "" for a quote inside one.'
        ) from None
