"""The flags of `hof-numba search`."""

from argparse import BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from . import flags

_SUMMARY = "compare the kinds of rule on a table as the paper does, by accuracy"


def add_command(commands: Any) -> None:
    command = flags.new_command(commands, "search", _SUMMARY)
    command.set_defaults(run=_run)
    flags.add_file(command)

    add = flags.add_columns(command).add_argument
    add("--class-weight", metavar="HOW", help="'balanced', or LABEL=WEIGHT ...", **flags.SEVERAL)
    add(
        "--threshold",
        default="entropy",
        metavar="RULE",
        help="where to cut numbers: entropy (default), accuracy, mean, median or midrange",
    )
    add("--cuts", type=int, default=1, metavar="N", help="cuts in each such column (default: 1)")

    group = command.add_argument_group("search")
    add = group.add_argument
    add("--min-order", type=int, metavar="N", help="the fewest conditions in a rule (default: 2)")
    add(
        "--max-order",
        type=flags.or_none(int),
        default=4,
        metavar="N",
        help="the most, or 'none' (default: 4)",
    )
    add("--top-k", type=int, default=1, metavar="N", help="rules to list for each family")
    add("--negations", action=BooleanOptionalAction, default=True, help="allow NOT (default: yes)")
    add("--method", choices=["auto", "exhaustive"], default="auto")
    flags.add_running(group)

    add = command.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the comparison as JSON")
    add("--csv", type=Path, metavar="FILE", help="also write the rules as CSV")
    add("--plot", type=Path, metavar="FILE", help="also draw them, as .png, .pdf or .svg")

    flags.add_reading(command)


def _run(options: Namespace) -> None:
    from .search import run

    run(options)
