"""From a path to bytes, and from bytes to text."""

import gzip
import io
import re
import zlib
from pathlib import Path

import charset_normalizer

from .._runtime.memory import check_fits
from .._spelling import setting
from .._text import warn

MAX_BYTES = 2**30
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if it is gzip."""
    check_size(path.stat().st_size)
    content = path.read_bytes()
    if not content.startswith(b"\x1f\x8b"):
        return content
    with gzip.open(io.BytesIO(content)) as packed, io.BytesIO() as unpacked:
        try:
            while unpacked.write(packed.read(2**22)):  # in pieces, to stop at the limit
                check_size(unpacked.tell())
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"The gzip file is damaged or cut short: {error}.") from None
        return unpacked.getvalue()


def check_size(n_bytes: int) -> None:
    remedy = "Keep fewer rows or columns, or load it in Python with pandas."
    if n_bytes > MAX_BYTES:
        raise ValueError(f"The file is above the limit of 1 GiB, once unpacked. {remedy}")
    check_fits(10 * n_bytes, "Reading this file", remedy)


def decode(content: bytes, encoding: str | None) -> str:
    if encoding is None:
        # The threshold is lifted, since a table may well be full of signs such as € and °.
        found = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
        encoding = found.encoding if found else "utf-8"  # which fails below, and gives the line
        if encoding == "cp1252":
            warn(
                f"The file is not Unicode, so it is read as Windows-1252. See {setting('encoding')}."
            )
    try:
        text = content.decode(encoding)
    except LookupError:
        raise ValueError(f"{setting('encoding', encoding)} names no text encoding.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ValueError(
            f"Line {line} is not {encoding} text. Name the file's encoding, as in "
            f"{setting('encoding', 'shift-jis')}, or save the table as xlsx or as CSV in UTF-8."
        ) from None
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:4000])) > max(1, len(text[:4000]) // 50):
        raise ValueError("The file does not hold text. Save the table as CSV or xlsx.")
    text = text.removeprefix("\ufeff").removesuffix("\x1a").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
