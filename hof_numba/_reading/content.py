"""From a path to bytes, and from any encoding to UTF-8."""

import codecs
import gzip
import re
import zlib
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from .._runtime.memory import check_fits
from .._spelling import setting
from .._text import warn

MAX_BYTES = 2**30
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_MESS = 3  # a table full of € and ½ scores up to this; UTF-16 taken for UTF-8 scores 4


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if it is gzip."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path}.")
    check_size(size := path.stat().st_size)
    with path.open("rb") as file:
        source = gzip.open(file) if file.peek(2).startswith(b"\x1f\x8b") else file  # noqa: SIM115
        pieces = []
        try:
            while piece := source.read(size + 2**22):  # in pieces, to stop at the limit
                pieces.append(piece)
                check_size(sum(map(len, pieces)))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"The gzip file is damaged or cut short: {error}.") from None
    return b"".join(pieces)


def check_size(n_bytes: int) -> None:
    remedy = "Keep fewer rows or columns, or load it in Python with pandas."
    if n_bytes > MAX_BYTES:
        raise ValueError(f"The file is above the limit of 1 GiB, once unpacked. {remedy}")
    check_fits(10 * n_bytes, "Reading this file", remedy)


def check_cells(n_rows: int, n_columns: int) -> None:
    check_size(4 * n_rows * n_columns)  # as if each were text such as "1.5,"


def as_utf8(content: bytes, encoding: str | None) -> bytes:
    """With line feeds for line ends, and without the marks that some programs add."""
    match = None if encoding else _best_match(content)
    remedy = f"name its encoding, as in {setting('encoding', 'cp1251')}"
    try:
        text = str(match) if match else content.decode(encoding or "utf-8")  # or fail, at a line
    except LookupError:
        raise ValueError(f"{setting('encoding', encoding)} names no text encoding.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ValueError(
            f"Line {line} is not {encoding or 'Unicode'} text. If the file is text, {remedy}. "
            "If not, save the table as CSV or xlsx."
        ) from None
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:4000])) > max(1, len(text[:4000]) // 50):
        raise ValueError("The file does not hold text. Save the table as CSV or xlsx.")
    if match and match.encoding == "cp1252":
        warn(f"The file is not Unicode, and is read as Windows-1252. If it looks wrong, {remedy}.")
    content = content if match and match.encoding == "utf_8" else text.encode()
    content = content.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a").replace(b"\0", b"")
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content


def _best_match(content: bytes) -> CharsetMatch | None:
    """The matches are ranked as prose. But valid UTF-8 is no accident, and a table has lines."""
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=_MESS)
    return max(matches, key=lambda m: (m.encoding == "utf_8", "\n" in str(m)), default=None)
