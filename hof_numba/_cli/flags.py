"""The flags that several commands share."""

from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}


def new_command(commands: Any, name: str, summary: str) -> Any:
    return commands.add_parser(name, help=summary, description=summary.capitalize() + ".")


def add_file(command: Any) -> Any:
    return command.add_argument(
        "file", type=Path, metavar="FILE", help="such as CSV, xlsx, ARFF or Parquet"
    )


def add_columns(command: Any, or_else: str = "") -> Any:
    """Add the flags on what to predict, and from what. Return their group, to add more to."""
    command.add_argument("--target", required=True, metavar="COLUMN", help="the column to predict")
    group = command.add_argument_group("columns")
    add = group.add_argument
    add("--positive", metavar="LABEL", help=f"the class to predict against all the others{or_else}")
    add("--ignore", metavar="COLUMN", help="columns to leave out", **SEVERAL)
    add("--nominal", metavar="COLUMN", help="columns whose numbers are only codes", **SEVERAL)
    add("--sample-weight", "--weights", metavar="COLUMN", help="the column of row weights")
    return group


def add_running(group: Any) -> None:
    add = group.add_argument
    add(
        "--time-limit",
        type=or_none(float),
        default=30.0,
        metavar="SECONDS",
        help="for all the searches, or 'none' (default: 30)",
    )
    add("--n-jobs", "--jobs", type=int, metavar="N", help="threads (default: all)")
    add("--progress", action=BooleanOptionalAction, default="auto", help="show a progress bar")


def add_reading(command: Any) -> None:
    add = command.add_argument_group("reading, if the file leaves doubt").add_argument
    add("--separator", "--sep", metavar="CHARACTER", help="one character, 'tab' or 'spaces'")
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ','")
    add("--encoding", metavar="NAME", help="such as cp1251")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names")
    add("--names", metavar="NAME", help="a name for each column", **SEVERAL)
    add("--skip-rows", type=int, default=0, metavar="N", help="lines to pass over at the top")
    add("--subheader-rows", type=int, default=0, metavar="N", help="rows to skip below the header")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")
    add("--first-year", type=int, metavar="YEAR", help="the earliest that two digits may mean")
    add(
        "--missing",
        metavar="TEXT",
        help="what means no value, in place of ?, NA, null and the like",
        **SEVERAL,
    )


def reading_options(flags: Namespace) -> dict[str, Any]:
    """The flags of `add_reading` as `read_table` takes them."""
    from .._tables.cells import MISSING

    names = "separator decimal encoding header names skip_rows subheader_rows sheet dates ignore"
    options = {name: getattr(flags, name) for name in [*names.split(), "first_year"]}
    return options | {"missing": flags.missing or MISSING}


def labelled_table(
    flags: Namespace, groups: str | None = None, is_quantity: bool | None = False
) -> Any:
    """The table that the flags of `add_file`, `add_columns` and `add_reading` describe."""
    from .._reading.labelled import read_labelled

    named = flags.file, flags.target, flags.positive, flags.sample_weight, groups
    return read_labelled(*named, is_quantity, nominal=flags.nominal, **reading_options(flags))


def or_none(kind: type) -> Any:
    def parse(text: str) -> Any:
        try:
            return None if text.lower() in ("none", "all") else kind(text)
        except ValueError:
            raise ArgumentTypeError(f"expected a number or 'none', not {text!r}") from None

    return parse
