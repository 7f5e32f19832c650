"""What one cell's text means."""

import datetime
import re
import unicodedata
from functools import lru_cache
from typing import Any

MISSING = ("?", "na", "n/a", "nan", "null", "#n/a")
TRUTHS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
DATE_ORDERS = ("day-first", "month-first")

_QUOTED = re.compile(r"'((?:[^'\\]|\\.)*)'")
_UNIT = re.compile(r"^([-+(]?)\s*([$€£¥])\s*|(?<!\s)\s*([$€£¥%])(?=\)?$)")
_NEGATIVE = re.compile(r"^\((.+)\)$|^(.+)-$")  # as accountants write it
_WHOLE = r"(\d+|[1-9]\d{0,2}([, '\u2019]\d{3})+)"
_NUMBER = re.compile(rf"[-+]?(({_WHOLE}(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf(inity)?)")
_SWAP_MARKS = str.maketrans(",.", ".,")

_NAME = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CLOCK = r"(?P<time>[ T]\d{1,2}:\d\d[\d:.]*\s*([APap][Mm]|Z|[-+]\d\d:?\d\d)?)?"
_NAMED = rf"(\d\d?[ -]{_NAME}[ -]|{_NAME} \d\d?,? )(\d\d){{1,2}}"
_PLAIN_DATE = re.compile(rf"(?i)(\d{{4}}([-/.])\d\d?\2\d\d?|{_NAMED}){_CLOCK}")
# Two digits are a year after a slash, or in 31.01.24; 1.2.10 is more likely a version.
_YEAR = r"\d{4}|(?<=/)\d\d|(?<=\d\d\.\d\d\.)\d\d"
_YEAR_LAST = re.compile(rf"(?P<a>\d\d?)([-/.])(?P<b>\d\d?)\2(?P<year>{_YEAR}){_CLOCK}")
MONTH = rf"(?i)(19|20)\d\d[-/](0[1-9]|1[0-2])|((0[1-9]|1[0-2])[-/]|{_NAME}[ -])(19|20)\d\d"
TIME = r"(?i)([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?|(0?[1-9]|1[0-2])(:[0-5]\d){0,2} ?[ap]m"
_SPAN = r"\d+(\.\d+)? ?(d|days?|h|hr|hours?|m|min|minutes?|s|sec|seconds?) ?"
DURATION = rf"(-?\d+ days?,? \+?|-)?\d+(:[0-5]\d){{1,2}}(\.\d+)?|PT(\d+[HMS])+|({_SPAN})+"


def tidy(cell: Any) -> Any:
    """Text without spaces or single quotes around it, and with one spelling for each accent."""
    if isinstance(cell, float) and cell % 1 == 0 and abs(cell) < 1e16:
        return int(cell)  # a workbook stores every number as a float
    if not isinstance(cell, str):
        return cell if isinstance(cell, int | float | datetime.date) else str(cell)
    text = unicodedata.normalize("NFC", cell).strip()
    quoted = _QUOTED.fullmatch(text)
    return tidy(re.sub(r"\\([\\'\"%])", r"\1", quoted[1])) if quoted else text


def truth(cell: Any) -> bool | None:
    return TRUTHS.get(str(cell).lower())


def unit(cell: Any) -> str | None:
    """A currency or per cent sign beside a number."""
    match = _UNIT.search(str(cell))
    return match[2] or match[3] if match else None


@lru_cache(4096, typed=True)  # the columns of a wide table share their cells
def number(cell: Any, decimal: str) -> int | float | None:
    """The number that a cell shows with this decimal mark, if it does."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, int | float) else None
    text = cell.lower().translate(_SWAP_MARKS) if decimal == "," else cell.lower()
    if not _NUMBER.fullmatch(text):
        text = _UNIT.sub(r"\1", unicodedata.normalize("NFKC", text).replace("−", "-"), count=1)
        if not _NUMBER.fullmatch(text := _NEGATIVE.sub(r"-\1\2", text)):
            return None
    digits = re.sub(r"[^\w+.-]", "", text)
    return int(digits) if len(digits) < 19 and digits.lstrip("+-").isdigit() else float(digits)


def is_number(cell: Any) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def is_date(cell: Any) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, datetime.date)
    return bool(_PLAIN_DATE.fullmatch(cell) or _YEAR_LAST.fullmatch(cell))


def year_first(cell: Any, order: str) -> str:
    if not (match := _YEAR_LAST.fullmatch(str(cell))):
        return str(cell)
    day, month = (match["a"], match["b"])[:: 1 if order == "day-first" else -1]
    year = int(match["year"])
    year += 0 if year >= 100 else 2000 if year < 69 else 1900
    return f"{year}-{int(month):02}-{int(day):02}{match['time'] or ''}" if int(month) <= 12 else ""
