"""A typed value matches a column by meaning, or is refused."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from hof_numba import Rule

DAYS = pd.to_datetime(["2024-01-30", "2024-01-31", None])
ORDERED = pd.Categorical(["low", "high", None], ["low", "mid", "high"], ordered=True)


def flags(text, cells):
    return "".join(map(str, Rule.parse(text).evaluate(pd.DataFrame({"x": cells})).astype(int)))


@pytest.mark.parametrize("text", ["x", "x = yes", "x = TRUE", "x != no", "x in {y}"])
@pytest.mark.parametrize(
    "cells",
    [
        [False, True, None],
        pd.array([False, True, None], "boolean"),
        [0, 1, None],
        [-1, 1, -1],
        ["No", "Yes", None],
        pd.Categorical(["n", "y", None]),
    ],
)
def test_truths(text, cells):
    assert flags(text, cells) == "010"


@pytest.mark.parametrize("text", ["x = 2024-01-31", "x > 2024-01-30", "x in {2024-01-31}"])
@pytest.mark.parametrize(
    "cells",
    [
        DAYS,
        DAYS.date,
        DAYS.tz_localize("Asia/Tokyo"),
        DAYS.to_period("D"),
        DAYS.strftime("%Y-%m-%d"),
    ],
)
def test_dates(text, cells):
    assert flags(text, cells) == "010"


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("x > 0", [False, True, False]),
        ("x = 1", [False, True, False]),
        ("x > '5'", [5, 6, None]),
        ("x > 5", ["5", "10", "?"]),
        ("x = 7", ["08", "07", None]),
        ("x = 7", ["07", "7", None]),
        ("x = 07", [8, 7, None]),
        ("x = 0.1", [Decimal("0.2"), Decimal("0.1"), None]),
        ("x = 0.2", np.float32([0.1, 0.2, 0.3])),
        ("x > 0.2", np.float32([0.2, 0.3, 0.1])),
        ("x > 9007199254740992", [2**53, 2**53 + 1, 0]),
        ("x = yes", ["no", "Yes", "unknown"]),
        ("x > mid", ORDERED),
        ("x > mid in (low < mid < high)", ["low", "high", "mid"]),
        ("x > 2.5", pd.Categorical([2, 3, 1], ordered=True)),
        ("x > 2", pd.Categorical([2, 1, 3], [3, 2, 1], ordered=True)),
        ("x > 8:30", [datetime.time(8, 30), datetime.time(9), None]),
        ("x > 90min", pd.to_timedelta([90, 91, None], "min")),
        ("x > 30/01/2024", DAYS),
        ('x = "(1, 2]"', pd.cut([1, 2, np.nan], [0, 1, 2])),
        ("NOT x <= 1 AND x is not missing", [1, 2, None]),
    ],
)
def test_other_kinds(text, cells):
    assert flags(text, cells) == "010"


@pytest.mark.parametrize(
    ("text", "cells", "message"),
    [
        ("x", [0, 1, 2], "not just yes and no"),
        ("x", ["yes", "no", "unknown"], "not just yes and no"),
        ("x = male", [0, 1], "holds numbers"),
        ("x = maybe", [True, False], "holds truth values"),
        ("x = 1", ["male", "female"], "holds text"),
        ("x > 2024", DAYS, "holds dates"),
        ("x > 2024-01-31", [1, 2], "holds numbers"),
        ("x > 50%", [0.4, 0.6], "Leave out the %"),
        ("x > 5", ["4", "many"], "'many', so it has no order"),
        ("x > low", ["low", "high"], "no order"),
        ("x > huge", ORDERED, "not among the levels"),
        ("X > 1", [1, 2], "lacks the column 'X'. Did you mean 'x'"),
    ],
)
def test_what_does_not_suit_its_column_is_refused(text, cells, message):
    with pytest.raises(ValueError, match=message):
        flags(text, cells)


def test_a_category_that_no_row_has():
    with pytest.warns(UserWarning, match="No row has 'Nort'.*Did you mean 'North'"):
        assert "1" not in flags("x = Nort", ["North", "South"] * 10)
    with pytest.warns(UserWarning, match="'north' is taken to mean 'North'"):
        assert flags("x = north", ["North", "South"]) == "10"
    assert flags("x = West", ["North"]) == "0"
    assert flags("x = mid", ORDERED.repeat(10)) == "0" * 30


@pytest.mark.parametrize("cells", [[None, None], [np.nan, np.nan], pd.Categorical([None, None])])
def test_an_empty_column(cells):
    assert flags("x > 1 OR x = a OR x OR x > 2024-01-31", cells) == "00"
    assert flags("NOT x > 1 AND x is missing", cells) == "11"


@pytest.mark.parametrize("form", [list, np.array, sparse.csr_array, pd.DataFrame])
def test_columns_without_names(form):
    assert Rule.parse("x0 AND x1 < 1").evaluate(form([[1, 0], [1, 1]])).tolist() == [True, False]


def test_a_measured_rule_knows_its_columns_in_sql(database):
    X = pd.DataFrame({"x": ORDERED, "sex": ["Male", "Male", "Female"]})
    with pytest.warns(UserWarning, match="taken to mean"):
        measured = Rule.parse("x >= mid AND sex = male").measure(X, [0, 1, 0])
    assert database.load(X).selects(measured.to_sql(database.dialect)) == [False, True, False]


def test_a_number_cannot_choose_between_codes():
    codes = ["250.1", "250.10", "V10"]
    for text in "x = 250.10", "x in {250.1, V10}":
        with pytest.raises(ValueError, match=r"codes '250.1', '250.10'.* in quotes"):
            flags(text, codes)
    assert (flags("x = '250.1'", codes), flags("x = '250.10'", codes)) == ("100", "010")
    assert flags("x = 250.10", codes[1:]) == "10"


def test_commas_without_spaces_still_part_values():
    assert flags("x in {100,200}", [100, 200, 100_200]) == "110"
    assert flags("x in {'1,000', '2,000'}", ["1,000", "1", "2,000"]) == "101"


def test_a_value_that_the_typed_levels_leave_out():
    with pytest.warns(UserWarning, match="also holds 'III'"):
        assert flags("x > I in (I < II < lll)", ["I", "II", "III"]) == "010"


def test_a_gap_typed_as_a_value():
    with pytest.warns(UserWarning, match="write: is missing"):
        assert "1" not in flags("x = missing", ["male", "female", None] * 10)


def test_a_date_in_another_form():
    with pytest.raises(ValueError, match="Write a date as 2024-01-31"):
        flags("x < 01/02/2024", DAYS)
