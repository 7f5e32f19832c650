"""From a column of cells to numbers, dates, times, bools or text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import compress, takewhile
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._inputs import is_ordered
from .._spelling import setting
from .._text import warn
from . import cells as meaning
from .content import check_size
from .layout import Grid
from .options import Options

_SAMPLE = 32  # rows that show how a long column writes its numbers
_FEW = 6  # so few distinct cells are quicker to look up than to parse


class Column:
    """Each distinct cell is read once, and plain numbers are left to Arrow."""

    def __init__(self, grid: Grid, name: str, options: Options, is_nominal: bool) -> None:
        self.grid, self.name, self.options, self.is_nominal = grid, name, options, is_nominal
        raw = grid.cells[name].array
        self._read_cells(raw[:_SAMPLE])
        self.parsed = None if is_nominal else self._parse(raw)
        if self.parsed is None:
            self._read_cells(raw)

    def _read_cells(self, raw: Any) -> None:
        codes, distinct = raw.factorize()
        check_size(30 * len(distinct))  # each becomes several Python objects
        as_typed = list(distinct.to_numpy(object))
        tidied = [meaning.tidy(cell) for cell in as_typed]
        is_known = [str(cell).lower() not in self.options.missing for cell in tidied]
        self.cells = list(compress(tidied, is_known))
        self.is_clean_text = raw.dtype.kind == "U" and self.cells == as_typed
        places = np.where([*is_known, False], np.cumsum([*is_known, 0]) - 1, -1)
        self.codes = places.astype(np.int32)[codes]  # each row's place in `cells`; -1 if missing
        # The cells as numbers, under each decimal mark with which all of them are.
        self.readings = {m: n for m in ".," if (n := _all_numbers(self.cells, m)) is not None}

    def _parse(self, raw: Any) -> Any:
        """The whole column at once, if its file types it or the sample shows plain numbers."""
        if raw.dtype.kind in "mM" or is_ordered(raw):
            return raw
        if raw.dtype.kind != "U" or not self.readings or len(self.cells) < _FEW:
            return None
        text, missing = pa.array(raw), self.options.missing
        is_bare = self._cast(text[:_SAMPLE]) is not None and not any(
            map(meaning.is_number, missing)
        )
        if is_bare and (numbers := self._cast(text)) is not None:
            return numbers
        text, markers = pc.ascii_trim_whitespace(text), pa.array(list(missing))
        return self._cast(pc.if_else(pc.is_in(pc.ascii_lower(text), markers), None, text))

    def _cast(self, text: Any) -> NDArray | None:
        if "." not in self.readings:  # a point then marks thousands, which Arrow must refuse
            text = pc.replace_substring(pc.replace_substring(text, ".", "x"), ",", ".")
        with suppress(pa.ArrowInvalid):
            numbers = np.array(text.cast("float64"))
            # If the sample shows no mark, a later 1.500 may be fifteen hundred.
            return numbers if len(self.readings) == 1 else np.array(text.cast("int64"))
        return None

    def decimal_mark(self) -> str | None:
        """The mark that this column proves the file to use."""
        is_text = not self.is_nominal and any(isinstance(cell, str) for cell in self.cells)
        return next(iter(self.readings)) if is_text and len(self.readings) == 1 else None

    def read(self, marks: set[Any]) -> Any:
        """`marks` are the decimal marks that the file's columns prove."""
        if self.is_nominal:
            return self._text().astype("category")
        if self.parsed is not None and not self.readings:
            return self.parsed
        if not self.cells:
            return np.full(len(self.codes), np.nan)
        if all(meaning.truth(cell) is not None for cell in self.cells):
            truths = self._spread(pd.array([meaning.truth(cell) for cell in self.cells], "boolean"))
            return truths if (self.codes < 0).any() else truths.to_numpy(bool)
        if self.readings:
            numbers = self._numbers(marks)
            return self._spread(numbers) if self.parsed is None else self.parsed
        if all(map(meaning.is_date, self.cells)):
            return self._spread(self._dates().array)
        if (times := self._times()) is not None:
            return self._spread(times.to_numpy())
        self._object_to_strays("numbers", meaning.is_number)
        self._object_to_strays("dates", meaning.is_date)
        self._warn_of_units()
        self._warn_of_spellings()
        return self._text()

    def _spread(self, values: Any) -> Any:
        return pd.api.extensions.take(values, self.codes, allow_fill=True)

    def _text(self) -> pd.Series:
        texts = pd.Index(list(map(str, self.cells))).values
        if self.is_clean_text and texts.dtype != object:  # pandas 3 keeps Arrow's text uncopied
            return pd.Series(self.grid.cells[self.name].array, dtype=texts.dtype)
        return pd.Series(self._spread(texts))

    def _where(self, place: Any) -> str:
        line = self.grid.cells.index[(self.codes == place).argmax()]
        return f"{self.cells[place]!r} on line {line}"

    def _refuse(self, place: Any, why: str) -> NoReturn:
        raise ValueError(f"Column {self.name!r} has {self._where(place)}, {why}.")

    def _numbers(self, marks: set[Any]) -> NDArray:
        readings, given = self.readings, self.options.decimal
        if (mark := given or (len(marks) == 2 and ".")) and mark not in readings:
            stray = [meaning.number(cell, mark) for cell in self.cells].index(None)
            unlike = f"but other columns have decimal points. Write them alike, or {_way_round()}"
            no_number = f"which is no number with {setting('decimal', given)}"
            self._refuse(stray, no_number if given else unlike)
        if len(readings) == 1 or np.array_equal(readings["."], readings[","]):
            return next(iter(readings.values()))
        # Between commas, "12,500" is too often twelve thousand for another column to overrule.
        if given or (len(marks) == 1 and marks != {self.grid.separator}):
            return readings[given or next(iter(marks))]
        stray = (readings["."] != readings[","]).argmax()
        # Semicolons come from the countries where a point marks thousands.
        if "." in self.cells[stray] and self.grid.separator != ";" and "," not in marks:
            return readings["."]
        both = " or ".join(f"{readings[mark][stray]:g}" for mark in ".,")
        self._refuse(stray, f"which could be {both}. {_say_which('decimal', '.,')}")

    def _dates(self) -> pd.Series:
        orders = [self.options.dates] if self.options.dates else meaning.DATE_ORDERS
        texts = (tuple(meaning.year_first(cell, way) for cell in self.cells) for way in orders)
        readings = list(map(_to_dates, dict.fromkeys(texts)))
        if not (whole := [dates for dates in readings if dates.notna().all()]):
            stray = max(readings, key=pd.Series.count).isna().argmax()
            remedy = f"Mend it, check {setting('dates')}, or {_way_round()}"
            self._refuse(stray, f"which is no date like the others. {remedy}")
        is_dotted = all("." in str(cell)[:3] for cell in self.cells)  # nobody writes month.day.year
        if not whole[0].equals(whole[-1]) and not is_dotted:
            doubt = f"whose day and month could be either way round. {_say_which('dates', orders)}"
            self._refuse((whole[0] != whole[1]).argmax(), doubt)
        return whole[0]

    def _times(self) -> pd.Series | None:
        """Months, times of day or durations, if every cell is one."""
        texts = pd.Series(list(map(str, self.cells)), dtype=object)
        if _all_match(meaning.MONTH, texts):
            return pd.to_datetime(texts, format="mixed")
        if _all_match(meaning.TIME, texts):
            return pd.to_datetime("2000-01-01 " + texts, format="mixed").dt.time
        if not _all_match(meaning.DURATION, texts) or _all_match(r"[\d.]+ ?[dms]", texts):
            return None  # 5m may be metres, and 1990s is a decade
        is_short = texts.str.count(":") == 1
        if is_short.all() and not texts.str.contains(".", regex=False).any():
            warn(f"Column {self.name!r} is read as hours:minutes. For seconds, write 0:25:30.")
            return pd.to_timedelta(texts + ":00")
        with_hours = texts.mask(is_short, texts.str.replace(r"^-?", r"\g<0>0:", regex=True))
        return pd.to_timedelta(with_hours)

    def _object_to_strays(self, kind: str, is_of_kind: Callable[[Any], bool]) -> None:
        """A few words among numbers would turn each number into a category."""
        if not any(map(is_of_kind, self.cells[:: 1 + len(self.cells) // 1000])):
            return  # at a glance, however many different cells there are
        fits = np.array([is_of_kind(cell) for cell in self.cells])
        counts = np.bincount(self.codes + 1)[1:]
        n_fitting, n_strays, stray = counts[fits].sum(), counts[~fits].sum(), fits.argmin()
        if n_strays == 0:
            mixes = "mixes ways to write numbers, with different decimal marks or units"
            raise ValueError(f"Column {self.name!r} {mixes}. Mend it, or {_way_round()}.")
        found = f"Column {self.name!r} holds {kind}, but also {self._where(stray)}."
        if n_strays == 1 and self.codes[0] == stray:
            subheader = setting("subheader_rows", self.options.subheader_rows + 1)
            found += f" If that row holds units, set {subheader}."
        missing = f"If that cell means no value, list it in {setting('missing')}"
        strays = map(str, compress(self.cells, ~fits))
        are_marks = fits.sum() > 1 and all(re.fullmatch(r"[-.*–]+|#.+[!?]", s) for s in strays)
        if are_marks or n_fitting >= 9 * n_strays or (n_strays == 1 and n_fitting >= 4):
            raise ValueError(f"{found} {missing}. Or else mend it, or {_way_round()}.")
        if fits.sum() > max(10, (~fits).sum()):
            warn(f"{found} It is read as text. {missing}.")

    def _warn_of_units(self) -> None:
        """A few sizes such as 64 GB serve as categories, but measurements need cuts."""
        unit, *others = {re.sub(r"^[-+]?[\d.,]*\d ?", "", str(cell)) for cell in self.cells[:1000]}
        if len(self.cells) > 10 and not others and re.match(r"°|[^\W_]", unit):
            found = f"Column {self.name!r} has numbers with a unit, such as {self._where(0)}"
            warn(f"{found}, and is read as text. To have it cut, move {unit!r} to the header.")

    def _warn_of_spellings(self) -> None:
        seen: dict[str, int] = {}
        for place, cell in enumerate(map(str, self.cells)):
            key = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
            first = seen.setdefault(key, place)
            if len(key) > 1 and cell != str(self.cells[first]):
                both = f"{self._where(first)} and {self._where(place)}"
                return warn(f"Column {self.name!r} has both {both}, which count as different.")


def _all_numbers(cells: list[Any], decimal: str) -> NDArray | None:
    numbers = list(takewhile(lambda n: n is not None, (meaning.number(c, decimal) for c in cells)))
    units = set(map(meaning.unit, cells[: len(numbers)])) - {None}
    return np.array(numbers) if 0 < len(numbers) == len(cells) and len(units) < 2 else None


def _all_match(pattern: str, texts: pd.Series) -> bool:
    return all(map(re.compile(pattern).fullmatch, texts))


def _to_dates(texts: tuple[str, ...]) -> pd.Series:
    has_zones = any(re.search(r":.*(Z|[-+]\d\d:?\d\d)$", text) for text in texts)
    return pd.to_datetime(pd.Series(texts), errors="coerce", format="mixed", utc=has_zones)


def _say_which(name: str, values: Iterable[str]) -> str:
    return "Say which, with " + " or ".join(setting(name, value) for value in values)


def _way_round() -> str:
    return f"list the column in {setting('nominal')} or {setting('ignore')}"
