"""From a column of cells to numbers, dates, times, bools or text."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from itertools import compress, takewhile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._inputs import is_ordered
from .._spelling import setting
from .._text import warn
from . import cells as meaning
from .layout import Grid
from .options import Options

_SAMPLE = 200  # rows that show how a long column writes its numbers


class Column:
    """Each distinct cell is read once, and plain numbers are left to Arrow."""

    def __init__(self, grid: Grid, name: str, options: Options, is_nominal: bool) -> None:
        self.grid, self.name, self.options, self.is_nominal = grid, name, options, is_nominal
        self.raw = grid.cells[name]
        self._read_cells(self.raw[:_SAMPLE])
        self.parsed = None if is_nominal else self._parse()
        if self.parsed is None and len(self.raw) > _SAMPLE:
            self._read_cells(self.raw)

    def _read_cells(self, raw: pd.Series) -> None:
        codes, distinct = pd.factorize(raw)
        tidied = [meaning.tidy(cell) for cell in distinct.tolist()]
        is_known = [str(cell).lower() not in self.options.missing for cell in tidied]
        self.cells = list(compress(tidied, is_known))
        places = np.where([*is_known, False], np.cumsum([*is_known, 0]) - 1, -1)
        self.codes = places.astype(np.int32)[codes]  # -1 where missing
        # The cells as numbers, under each decimal mark with which all of them are.
        self.readings = {m: n for m in ".," if (n := _all_numbers(self.cells, m)) is not None}

    def _parse(self) -> Any:
        """The whole column at once, if the sample shows plain numbers and leaves no doubt."""
        if self.raw.dtype.kind in "mM" or is_ordered(self.raw):
            return self.raw
        if self.raw.dtype.kind != "U" or not self.readings:
            return None
        text = pc.ascii_trim_whitespace(pa.array(self.raw))
        markers = [way(m) for m in self.options.missing for way in (str.lower, str.upper)]
        text = pc.if_else(pc.is_in(text, pa.array(markers)), None, text)
        if "." not in self.readings:
            text = pc.replace_substring(pc.replace_substring(text, ".", "x"), ",", ".")
        with suppress(pa.ArrowInvalid):
            numbers = np.array(text.cast(pa.float64()))
            if len(self.readings) == 1:
                return numbers
            return np.array(text.cast(pa.int64()))  # or else 1.500 may be fifteen hundred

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
            return self._spread(times.array)
        self._object_to_strays("numbers", meaning.is_number)
        self._object_to_strays("dates", meaning.is_date)
        self._warn_of_spellings()
        return self._text()

    def _spread(self, values: Any) -> Any:
        return pd.api.extensions.take(values, self.codes, allow_fill=True)

    def _text(self) -> pd.Series:
        return pd.Series(self._spread(pd.Series(list(map(str, self.cells))).array))

    def _where(self, place: Any) -> str:
        return (
            f"{self.cells[place]!r} on line {self.grid.lines[int((self.codes == place).argmax())]}"
        )

    def _numbers(self, marks: set[Any]) -> NDArray:
        readings, given = self.readings, self.options.decimal
        if (mark := given or (len(marks) == 2 and ".")) and mark not in readings:
            found = self._where([meaning.number(cell, mark) for cell in self.cells].index(None))
            unlike = f"but other columns have decimal points. Write them alike, or {_way_round()}"
            reason = f"which is no number with {setting('decimal', given)}" if given else unlike
            raise ValueError(f"Column {self.name!r} has {found}, {reason}.")
        if len(readings) == 1 or np.array_equal(*readings.values()):
            return next(iter(readings.values()))
        # Between commas, "12,500" is too often twelve thousand for another column to overrule.
        if given or (len(marks) == 1 and marks != {self.grid.separator}):
            return readings[given or next(iter(marks))]
        stray = (readings["."] != readings[","]).argmax()
        # Semicolons come from the countries where a point marks thousands.
        if "." in self.cells[stray] and self.grid.separator != ";" and "," not in marks:
            return readings["."]
        raise ValueError(
            f"Column {self.name!r} has {self._where(stray)}, which could be "
            f"{readings['.'][stray]:g} or {readings[','][stray]:g}. "
            f"Say which, with {setting('decimal', '.')} or {setting('decimal', ',')}."
        )

    def _dates(self) -> pd.Series:
        orders = [self.options.dates] if self.options.dates else meaning.DATE_ORDERS
        readings = [_to_dates([meaning.year_first(c, way) for c in self.cells]) for way in orders]
        whole = [dates for dates in readings if dates.notna().all()]
        if not whole:
            stray = max(readings, key=pd.Series.count).isna().argmax()
            raise ValueError(
                f"Column {self.name!r} holds dates, but {self._where(stray)} is not one like the "
                f"others. Mend it, check {setting('dates')}, or {_way_round()}."
            )
        is_dotted = all("." in str(cell)[:3] for cell in self.cells)  # nobody writes month.day.year
        if len(whole) == 2 and not whole[0].equals(whole[1]) and not is_dotted:
            raise ValueError(
                f"Column {self.name!r} has {self._where((whole[0] != whole[1]).argmax())}, "
                "whose day and month could be either way round. Say which, with "
                f"{setting('dates', 'day-first')} or {setting('dates', 'month-first')}."
            )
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
        return pd.to_timedelta(
            texts.mask(is_short, texts.str.replace(r"^-?", r"\g<0>0:", regex=True))
        )

    def _object_to_strays(self, kind: str, is_of_kind: Callable[[Any], bool]) -> None:
        """A few words among numbers would turn each number into a category."""
        fits = np.array([is_of_kind(cell) for cell in self.cells])
        counts = np.bincount(self.codes + 1)[1:]
        n_fitting, n_strays = counts[fits].sum(), counts[~fits].sum()
        if n_strays == 0:
            raise ValueError(
                f"Column {self.name!r} mixes ways to write numbers, with different decimal marks "
                f"or units. Mend it, or {_way_round()}."
            )
        found = f"Column {self.name!r} holds {kind}, but also {self._where(fits.argmin())}."
        if n_strays == 1 and self.codes[0] == fits.argmin():
            found += f" If that row holds units, set {setting('subheader_rows', self.options.subheader_rows + 1)}."
        strays = (str(cell) for cell, fit in zip(self.cells, fits, strict=True) if not fit)
        are_marks = fits.sum() > 1 and all(re.fullmatch(r"[-.*–]+|#.+[!?]", s) for s in strays)
        if are_marks or n_fitting >= 9 * n_strays or (n_strays == 1 and n_fitting >= 4):
            raise ValueError(
                f"{found} Mend or remove it, list it in {setting('missing')}, or {_way_round()}."
            )
        if fits.sum() > max(10, (~fits).sum()):
            warn(
                f"{found} It is read as text. If that cell means no value, list it in {setting('missing')}."
            )

    def _warn_of_spellings(self) -> None:
        seen: dict[str, int] = {}
        for place, cell in enumerate(map(str, self.cells)):
            key = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
            first = seen.setdefault(key, place)
            if len(key) > 1 and cell != str(self.cells[first]):
                both = f"{self._where(first)} and {self._where(place)}"
                return warn(
                    f"Column {self.name!r} has both {both}. They count as different values."
                )


def _all_numbers(cells: list[Any], decimal: str) -> NDArray | None:
    numbers = list(takewhile(lambda n: n is not None, (meaning.number(c, decimal) for c in cells)))
    if (
        not 0 < len(numbers) == len(cells)
        or len({meaning.unit(cell) for cell in cells} - {None}) > 1
    ):
        return None
    return np.array(numbers)


def _all_match(pattern: str, texts: pd.Series) -> bool:
    return all(map(re.compile(pattern).fullmatch, texts))


def _to_dates(texts: list[str]) -> pd.Series:
    has_zones = any(re.search(r":.*(Z|[-+]\d\d:?\d\d)$", text) for text in texts)
    return pd.to_datetime(pd.Series(texts), errors="coerce", format="mixed", utc=has_zones)


def _way_round() -> str:
    return f"list the column in {setting('nominal')} or {setting('ignore')}"
