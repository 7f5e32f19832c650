"""From a path to bytes, and from any encoding to UTF-8."""

import codecs
import gzip
import zlib
from pathlib import Path

import chardet

from .._runtime.memory import check_fits
from .._spelling import setting
from .._text import warn

MAX_BYTES = 2**30
_ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_DOS_END = b"\x1a"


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
    content = content.removeprefix(codecs.BOM_UTF8)
    found = encoding or _detect(content.removesuffix(_DOS_END))
    if encoding or found != "ascii":  # which is UTF-8 as it stands
        content = _recode(content, found)
    if not encoding and found == "cp1252" and not content.isascii():
        what = "The file is not Unicode, and is read as Windows-1252."
        warn(f"{what} If it looks wrong, {_name_it()}.")
    content = content.removesuffix(_DOS_END).replace(b"\0", b"")
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content


def _recode(content: bytes, encoding: str) -> bytes:
    try:
        text = content.decode(encoding)
    except LookupError:
        raise ValueError(f"{setting('encoding', encoding)} names no text encoding.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ValueError(f"Line {line} is not {encoding} text. Mend it, or {_name_it()}.") from None
    return content if encoding == "utf-8" else text.removeprefix("\ufeff").encode()


def _detect(content: bytes) -> str:
    """Not by charset_normalizer, which judges a table as prose and misreads some valid UTF-8."""
    reach = 2**16 if content.isascii() else MAX_BYTES  # a file's only accent may be at its end
    found = chardet.detect(
        content, include_encodings=_ENCODINGS, max_bytes=reach, compat_names=False
    )
    if found["encoding"] is None:
        what = f"The file does not hold text: its type is {found['mime_type']}."
        raise ValueError(f"{what} Save it as CSV or xlsx, or {_name_it()}.")
    return found["encoding"]


def _name_it() -> str:
    return f"name its encoding, as in {setting('encoding', 'cp1251')}"
