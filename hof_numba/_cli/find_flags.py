"""The flags of `hof-numba find` and `hof-numba apply`."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from . import flags

_FAMILIES = "and, or, xor, or at_least for a checklist (default: try the first three)"
_SCORES = (
    "accuracy, balanced_accuracy (default), f1, mcc, precision, recall or specificity. For a "
    "quantity: r2 (default), mean or total"
)
_PENALTY = "what a condition costs, or 'auto' to keep only those with evidence (default)"
_REQUIRE = 'conditions or columns that every rule must have, such as "age >= 65" glucose'
_DIRECTIONS = "what may count towards the class: pulse=high pressure=low smoker=yes"
_CUTS = (
    "N quantile cuts of every column (default: all). Or, with a flag for each column, its only "
    "cuts, as in glucose=100,125, or its number of quantiles, as in age=10q"
)
_SURVEY_WEIGHTS: dict[str, Any] = {
    "action": "store_true",
    "help": "each row was seen once, though its weight is a whole number",
}


def add_commands(commands: Any) -> None:
    _add_find(commands)
    _add_apply(commands)


def _add_find(commands: Any) -> None:
    summary = "find the rule that best predicts one column of a table, over every cut"
    command = flags.new_command(commands, "find", summary)
    command.set_defaults(run=_find)
    flags.add_file(command)
    add = flags.add_columns(command, "; for a quantity, high or low").add_argument
    add("--survey-weights", **_SURVEY_WEIGHTS)
    add(
        "--groups", metavar="COLUMN", help="rows that share its value, such as an ID, stay together"
    )

    add = command.add_argument_group("the rule").add_argument
    add("--family", type=_as_python_name, help=_FAMILIES, **flags.SEVERAL)
    add("--score", type=_as_python_name, help=_SCORES)
    add(
        "--max-order",
        type=flags.or_none(int),
        default=3,
        metavar="N",
        help="the most conditions, or 'none' (default: 3)",
    )
    add("--penalty", type=_penalty, default="auto", help=_PENALTY)
    share = {"type": _share, "metavar": "SHARE"}
    add("--min-recall", help="the least share of the class to find: 0.9, or 90%%", **share)
    add("--min-specificity", help="the least share of the other rows to leave unflagged", **share)
    add("--min-precision", help="the least share of the flagged rows to be right", **share)
    add("--min-coverage", help="the least share of all the rows to flag", **share)
    add("--top-k", type=int, default=1, metavar="N", help="rules to list (default: 1)")
    add(
        "--distinct",
        choices=["rows", "columns"],
        default="rows",
        help="what a later rule may not share with the earlier ones (default: rows)",
    )

    add = command.add_argument_group("what you already know").add_argument
    add("--require", metavar="TEXT", help=_REQUIRE, **flags.SEVERAL)
    add("--directions", metavar="COLUMN=WAY", help=_DIRECTIONS, **flags.SEVERAL)
    add("--cuts", type=_cuts, action="append", metavar="N|COLUMN=CUTS", help=_CUTS)

    group = command.add_argument_group("search")
    group.add_argument(
        "--folds",
        type=int,
        default=5,
        metavar="N",
        help="to cross-validate (default: 5); 0 skips the shuffles and resamples too",
    )
    flags.add_running(group)

    add = command.add_argument_group("output").add_argument
    add("--save", type=Path, metavar="RULES.json", help="store the winner, for hof-numba apply")
    add("--json", action="store_true", help="print what --save stores, in place of the report")
    flags.add_reading(command)


def _add_apply(commands: Any) -> None:
    summary = "label the rows of a table with a stored or a typed rule"
    command = flags.new_command(commands, "apply", summary)
    command.usage = "%(prog)s (RULES.json | --rule TEXT) FILE [options]"
    command.set_defaults(run=_apply)
    add = command.add_argument
    stored = add("rules", type=Path, metavar="RULES.json", help="from hof-numba find --save")
    # With --rule there is one path, which argparse takes for the first. `_apply` sorts that out.
    stored.required = flags.add_file(command).required = False
    add("--rule", metavar="TEXT", help='such as "age > 60 AND (smoker = yes OR bmi >= 30)"')
    add("--target", metavar="COLUMN", help="the true labels or values, to count the rule against")
    add("--positive", metavar="LABEL", help="the class that a typed rule flags, or high or low")
    add("--out", type=Path, metavar="CSV", help="where to write the rows (default: print them)")
    add("--ignore", metavar="COLUMN", help="columns to leave out", **flags.SEVERAL)
    add("--sample-weight", "--weights", metavar="COLUMN", help="row weights, for the report")
    add("--survey-weights", **_SURVEY_WEIGHTS)
    flags.add_reading(command)


def _as_python_name(text: str) -> str:
    return text.lower().replace("-", "_").replace(" ", "_")


def _penalty(text: str) -> float | str:
    try:
        return "auto" if text.lower() == "auto" else float(text)
    except ValueError:
        raise ArgumentTypeError(f"expected a number or 'auto', not {text!r}") from None


def _cuts(text: str) -> int | str | None:
    """Cuts of one column stay text until the table's names are known."""
    try:
        return text if "=" in text else flags.or_none(int)(text)
    except ArgumentTypeError:
        raise ArgumentTypeError(f"expected a number, 'all' or COLUMN=CUTS, not {text!r}") from None


def _share(text: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise ArgumentTypeError(f"expected a share such as 0.9 or 90%, not {text!r}") from None


def _find(options: Namespace) -> None:
    from .find import run

    run(options)


def _apply(options: Namespace) -> None:
    if options.rule is not None and options.file:
        raise ValueError("With --rule, name only the table. Put the whole rule in quotes.")
    if options.rule is not None:
        options.rules, options.file = None, options.rules
    if options.file is None:
        raise ValueError("Name RULES.json or give --rule TEXT, and then name the table's FILE.")
    from .apply import run

    run(options)
