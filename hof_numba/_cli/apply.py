"""`hof-numba apply`."""

import csv
import io
import json
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import Feature, SearchResult
from .._files import check_folder, is_same_file, write_files
from .._inputs import as_weights
from .._reading import cells
from .._reading.layout import Grid
from .._reading.options import Options
from .._reading.table import as_frame, find_column, read_grid
from .._rules import kinds, wording
from .._spelling import setting
from .._text import amount, for_csv, warn
from .flags import reading_options

PREDICTION = "prediction"
_NOT_CSV = ".xlsx", ".xls", ".ods", ".gz", ".zip", ".parquet", ".json", ".arff", ".sav", ".dta"


def run(flags: Namespace) -> None:
    if flags.out:
        if any(is_same_file(flags.out, path.expanduser()) for path in (flags.file, flags.rules)):
            raise ValueError("--out would write over an input. Name another file.")
        if flags.out.suffix.lower() in _NOT_CSV:
            raise ValueError(f"--out writes plain CSV, so {flags.out.name!r} would mislead.")
        check_folder(flags.out.parent)
    result = _read_rules(flags.rules.expanduser())
    # If a rule asks for the region NA, then that is a value.
    asked = {str(c.value).lower() for feature in result.features for c in feature.conditions}
    missing = flags.missing or set(cells.MISSING) - asked
    options = Options(missing=missing, nominal=(), **reading_options(flags))
    file = read_grid(flags.file, options)
    ignored = [find_column(name, list(file.cells)) for name in flags.ignore]
    names = [name for name in file.cells if name not in ignored]
    target = _target_among(names, result.best)
    table = _needed_columns(file, options, names, result, target, flags.sample_weight)

    flagged = [feature._flagged(table) for feature in result.features]
    rows = file.cells[names]
    spellings = _spellings(result.best, rows, table, target)
    added = {PREDICTION: np.where(flagged[0], *spellings)}
    if len(flagged) > 1:
        added |= {f"rule_{rank}": each.astype(int) for rank, each in enumerate(flagged, 1)}
    if taken := [name for name in added if name in names]:
        raise ValueError(
            f"The file already has a column {taken[0]!r}. To replace it in the output, add "
            f"--ignore {' '.join(taken)}."
        )
    report = _report(result, table, flagged, target, flags.sample_weight)

    text = _as_csv(rows.assign(**added), file.separator)
    if flags.out:
        # Without the byte order mark, Excel garbles accents.
        write_files({flags.out: text.encode("utf-8-sig")})
        print(f"{report}\n\nWrote {len(rows):,} rows to {flags.out}.")
    else:
        sys.stdout.write(text)
        print(report, file=sys.stderr)


def _read_rules(path: Path) -> SearchResult:
    try:
        stored = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(
            f"{path} is not JSON ({error}). Name the file from hof-numba find --save first, "
            "and then the table."
        ) from None
    result = SearchResult.from_dict(stored)
    if not result.best._layout.named:
        raise ValueError(f"The rules in {path} were found on an array, and name no columns.")
    return result


def _target_among(names: list[str], rule: Feature) -> str | None:
    with suppress(ValueError):
        return None if rule._classes.name is None else find_column(rule._classes.name, names)
    return None


def _needed_columns(
    file: Grid,
    options: Options,
    names: list[str],
    result: SearchResult,
    target: str | None,
    weight: str | None,
) -> pd.DataFrame:
    """Under the rules' own names too. What was text stays text, even if it now looks like more."""
    in_file = {c: find_column(c, names) for feature in result.features for c in feature.columns}
    kind_of = {
        c: kind for f in result.features for c, kind in zip(f.columns, f._kinds, strict=False)
    }
    for column, kind in kind_of.items():
        if kind in (kinds.INTERVALS, kinds.OTHER):
            raise ValueError(
                f"The rule takes {kind} in column {column!r}, which are not read from a file. "
                "Apply it in Python, with SearchResult.from_dict."
            )
    text = [in_file[column] for column, kind in kind_of.items() if kind == kinds.TEXT]
    if target and isinstance(result.best._classes.positive, str):
        text.append(target)
    weight = weight and find_column(weight, names)
    only = set(filter(None, [*in_file.values(), target, weight]))
    table = as_frame(file._replace(codes=()), replace(options, nominal=text), only)
    table.index += 1  # people count rows from 1
    for column, name in in_file.items():
        if (kind_of.get(column), kinds.kind_of(table[name].dropna())) == (
            kinds.DURATIONS,
            kinds.TIMES,
        ):
            # Durations that all stay under a day look like times of day.
            table[name] = pd.to_timedelta(table[name].map(str, na_action="ignore"))
        table[column] = table[name]
        _check_column(name, table[name], kind_of.get(column))
    return table


def _check_column(name: str, column: pd.Series, kind: str | None) -> None:
    filled = column.dropna()
    if filled.empty:
        warn(f"Column {name!r} is empty, so the rule takes it as missing in every row.")
    elif kind == kinds.TRUTHS and kinds.kind_of(filled) == kinds.TEXT:
        row = filled.index[filled.map(cells.truth).isna()][0]
        raise ValueError(
            f"Column {name!r} held only yes and no when the rule was found, but has "
            f"{filled[row]!r} in row {row}. If that means no value, add it to --missing."
        )


def _spellings(
    rule: Feature, rows: pd.DataFrame, table: pd.DataFrame, target: str | None
) -> list[str]:
    """Of the positive class and the other: as the file writes them, if it does."""
    classes = rule._classes
    labels = (
        [classes.positive] if classes.negative is None else [classes.positive, classes.negative]
    )
    words = []
    for label in labels:
        is_it = (table[target] == label).to_numpy(bool, na_value=False) if target else []
        written = rows[target][is_it] if target else ()
        words.append(str(cells.tidy(next(iter(written), wording.value_in_a_sentence(label)))))
    return words if len(words) == 2 else [words[0], f"not {words[0]}"]


def _report(
    result: SearchResult, table: pd.DataFrame, flagged: list, target: str | None, weight: str | None
) -> str:
    labelled = table.dropna(subset=[target]) if target else table[:0]
    if 0 < len(labelled) < len(table):
        warn(f"The report leaves out {len(table) - len(labelled):,} rows that have no {target!r}.")
    parts, weights = [], None
    if weight and len(labelled):
        weights = as_weights(labelled[find_column(weight, list(table))], labelled)
    for rank, (rule, rows) in enumerate(zip(result.features, flagged, strict=True), 1):
        title = f"Rule {rank}" if len(flagged) > 1 else "The rule"
        title += "" if rule.exact else ", which is not proved best,"
        lines = [f"{title} flags {rows.sum():,} of {len(rows):,} rows."]
        lines += wording.rule_in_sentences(rule)[:-1]  # the last is about the searched rows
        if len(labelled):
            lines += _figures(rule, labelled, labelled[target], weights)
        parts.append("\n  ".join(lines))
    if len(flagged) > 1:
        parts.append(f"The {PREDICTION} is that of rule 1. Each rule also has a column of 0 and 1.")
    return "\n\n".join(parts)


def _figures(rule: Feature, table: pd.DataFrame, labels: pd.Series, weights: Any) -> list[str]:
    try:
        report = rule.report(table, labels, weights)
    except ValueError as error:
        raise ValueError(
            f"Column {labels.name!r} does not suit the rule: {error} To label the rows without a "
            f"report, add {setting('ignore', labels.name)}."
        ) from None
    found, wrong, missed = (amount(count) for count in report["value"][:3])
    lines = [f"Here it finds {found}, misses {missed}, and wrongly flags {wrong}."]
    for name in ("precision", "recall", "specificity", "lift"):
        value, low, high = (f"{n:.2f}" if name == "lift" else f"{n:.1%}" for n in report.loc[name])
        if report.loc[name].notna().all():
            lines.append(f"{name:12}{value:>7}   (95% interval: {low} to {high})")
    return lines


def _as_csv(rows: pd.DataFrame, separator: str | None) -> str:
    """The cells as the file had them, but for a quote mark before any that would be a formula."""

    def as_text(cell: Any) -> Any:
        cell = cell if isinstance(cell, str) else "" if pd.isna(cell) else cells.tidy(cell)
        guarded = for_csv(cell)
        return cell if guarded is not cell and cells.is_number(cell) else guarded

    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if separator == ";" else ",", lineterminator="\n")
    writer.writerows(map(as_text, row) for row in (rows.columns, *rows.to_numpy(object)))
    return text.getvalue()
