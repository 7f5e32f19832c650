"""What kind of value a raw column holds, whichever type stores it.

A rule notes the kinds of its columns. Without that, `code = 7` would be false in every row, in
silence, once a file gave the codes as text.
"""

import re
from collections.abc import Hashable

import pandas as pd

from .._inputs import plain
from .._text import warn

# The names are stored with a rule, and read well after "holds".
NUMBERS, TRUTHS, TEXT = "numbers", "truth values", "text"
DATES, DURATIONS, TIMES = "dates", "durations", "times of day"
INTERVALS, OTHER = "intervals", "other values"

_AS_PANDAS_INFERS = {
    NUMBERS: ("integer", "floating", "mixed-integer-float", "decimal"),
    TRUTHS: ("boolean",),
    TEXT: ("string",),
    DATES: ("date", "datetime", "datetime64", "period"),
    DURATIONS: ("timedelta", "timedelta64"),
    TIMES: ("time",),
    INTERVALS: ("interval",),
}
KINDS = (*_AS_PANDAS_INFERS, OTHER)
ORDERED_KINDS = (NUMBERS, DATES, DURATIONS, TIMES)


def kind_of(values: pd.Series) -> str:
    """For values of which none is missing."""
    is_category = isinstance(values.dtype, pd.CategoricalDtype)
    inferred = pd.api.types.infer_dtype(values.cat.categories if is_category else values)
    return next((kind for kind, names in _AS_PANDAS_INFERS.items() if inferred in names), OTHER)


def check_kind(name: Hashable, column: pd.Series, expected: str) -> None:
    values = column.dropna()
    if values.empty or expected == OTHER:  # some rows of a mixed column can be of any one kind
        return
    found = kind_of(values)
    is_truth_as_bits = (expected, found) == (TRUTHS, NUMBERS) and values.isin([0, 1]).all()
    if found != expected and not is_truth_as_bits:
        is_odd = (kind_of(pd.Series([value])) != expected for value in values.unique())
        example = next((v for v, odd in zip(values.unique(), is_odd, strict=True) if odd), None)
        raise ValueError(
            f"Column {name!r} held {expected} when the rule was found, but now holds "
            f"{plain(example)!r}. Convert the column to {expected}."
        )


def warn_of_respelling(name: Hashable, column: pd.Series, wanted: str) -> None:
    """A file that is saved anew may have `YES` for `yes`, or `7.0` for `7`. Both are still text."""

    def simplified(text: str) -> str:
        return re.sub(r"^0+(?=\d)|(?<=\d)\.0+$", "", text.strip().casefold())

    values = list(column.dropna().unique())
    alike = [] if wanted in values else [v for v in values if simplified(v) == simplified(wanted)]
    if alike:
        warn(
            f"The rule asks whether {name!r} is {wanted!r}, which no row has. Some have "
            f"{plain(alike[0])!r}, and that counts as another value."
        )
