"""`hof-numba apply`."""

import csv
import io
import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._evaluation.applying import labelled_by, outcome_of
from .._files import check_writable, is_same_file, write_files
from .._logic.rule import Rule
from .._logic.stored_rule import RULE_FORMAT
from .._packing.quantity import Quantity
from .._packing.target import Classes
from .._reading.layout import Grid
from .._reading.new_rows import NewRows, target_in
from .._reading.options import ReadingOptions
from .._reading.table import find_column, read_grid
from .._results.feature import Feature
from .._results.result import SearchResult
from .._tables import cells
from .._text import for_csv
from .._words.reports.apply import apply_report
from .flags import reading_options

_NOT_CSV = ".xlsx", ".xls", ".ods", ".gz", ".zip", ".parquet", ".json", ".arff", ".sav", ".dta"


def run(flags: Namespace) -> None:
    if flags.out:
        inputs = (path.expanduser() for path in (flags.file, flags.rules) if path)
        if any(is_same_file(flags.out, path) for path in inputs):
            raise ValueError("--out would write over an input. Name another file.")
        if flags.out.suffix.lower() in _NOT_CSV:
            raise ValueError(f"--out writes plain CSV, so {flags.out.name!r} would mislead.")
        check_writable(flags.out)
    given = _read_rules(flags.rules.expanduser()) if flags.rules else [Rule.parse(flags.rule)]
    options = ReadingOptions(nominal=(), every_row=True, **reading_options(flags))
    file = read_grid(flags.file, options)
    shown = file.as_written().drop(
        columns=[find_column(name, list(file.cells)) for name in flags.ignore]
    )
    rules = [each.rule if isinstance(each, Feature) else each for each in given]
    target = _target(given[0], file, options, flags)
    new = NewRows(file, options, list(shown), rules, target, flags.sample_weight)

    flagged = list(map(new.flagged, rules))
    added = labelled_by(given[0], flagged, new)
    if taken := [name for name in added if name in shown]:
        raise ValueError(
            f"The file already has a column {taken[0]!r}. To replace it in the output, add "
            f"--ignore {' '.join(taken)}."
        )
    titles = [f"Rule {n}" for n in range(1, len(given) + 1)] if len(given) > 1 else ["The rule"]
    outcomes = [
        outcome_of(*each, new, flags.survey_weights)
        for each in zip(titles, given, flagged, strict=True)
    ]
    report = apply_report(outcomes, target, new.weights, flags.survey_weights)

    text = _as_csv(shown.assign(**added), file.separator)
    if flags.out:
        # Without the byte order mark, Excel garbles accents.
        write_files({flags.out: text.encode("utf-8-sig")})
        print(f"{report}\n\nWrote {len(shown):,} rows to {flags.out}.")
    else:
        sys.stdout.write(text)
        print(report, file=sys.stderr)


def _read_rules(path: Path) -> Sequence[Rule | Feature]:
    try:
        stored = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"{path} is not JSON ({error}). Name the file from hof-numba find --save first, "
            "and then the table. To type a rule, use --rule."
        ) from None
    if isinstance(stored, dict) and stored.get("format") == RULE_FORMAT:
        return [Rule.from_dict(stored)]
    return SearchResult.from_dict(stored).features


def _target(
    first: Rule | Feature, file: Grid, options: ReadingOptions, flags: Namespace
) -> Classes | Quantity | None:
    if flags.positive is not None and (isinstance(first, Feature) or not flags.target):
        raise ValueError("--positive goes with --target, for a rule that has no class of its own.")
    if isinstance(first, Rule):
        return target_in(file, options, flags.target, flags.positive) if flags.target else None
    target = first._measurement.target
    if flags.target:
        return replace(target, name=find_column(flags.target, list(file.cells)))
    return target


def _as_csv(rows: pd.DataFrame, separator: str | None) -> str:
    """The cells as the file had them, but for a quote mark before any that would be a formula."""

    def as_text(cell: Any) -> Any:
        cell = cell if isinstance(cell, str) else "" if pd.isna(cell) else cells.tidy(cell)
        guarded = for_csv(cell)
        return cell if guarded is not cell and cells.is_amount(cell) else guarded

    narrow = rows.select_dtypes(np.float32)  # as they print, and not as 0.20000000298023224
    rows = rows.assign(**{n: c.to_numpy().astype(str).astype(float) for n, c in narrow.items()})
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if separator == ";" else ",", lineterminator="\n")
    writer.writerows(map(as_text, row) for row in (rows.columns, *rows.astype(object).to_numpy()))
    return text.getvalue()
