"""`hof-numba apply`."""

import csv
import io
import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import SearchResult
from .._files import check_writable, is_same_file, write_files
from .._reading.options import Options
from .._reading.table import find_column, read_grid
from .._tables import cells
from .._text import for_csv
from . import apply_words
from .apply_words import PREDICTION
from .flags import reading_options
from .new_rows import NewRows

_NOT_CSV = ".xlsx", ".xls", ".ods", ".gz", ".zip", ".parquet", ".json", ".arff", ".sav", ".dta"


def run(flags: Namespace) -> None:
    if flags.out:
        if any(is_same_file(flags.out, path.expanduser()) for path in (flags.file, flags.rules)):
            raise ValueError("--out would write over an input. Name another file.")
        if flags.out.suffix.lower() in _NOT_CSV:
            raise ValueError(f"--out writes plain CSV, so {flags.out.name!r} would mislead.")
        check_writable(flags.out)
    rules = _read_rules(flags.rules.expanduser()).features
    options = Options(nominal=(), every_row=True, **reading_options(flags))
    file = read_grid(flags.file, options)
    shown = file.as_written().drop(
        columns=[find_column(name, list(file.cells)) for name in flags.ignore]
    )
    new = NewRows(file, options, list(shown), rules, flags.sample_weight)

    flagged = [rule._flagged(new.table) for rule in rules]
    added = {PREDICTION: np.where(flagged[0], *new.spellings_of_the_classes())}
    if len(flagged) > 1:
        added |= {f"rule_{rank}": each.astype(int) for rank, each in enumerate(flagged, 1)}
    if taken := [name for name in added if name in shown]:
        raise ValueError(
            f"The file already has a column {taken[0]!r}. To replace it in the output, add "
            f"--ignore {' '.join(taken)}."
        )
    report = apply_words.report(rules, flagged, new, flags.survey_weights)

    text = _as_csv(shown.assign(**added), file.separator)
    if flags.out:
        # Without the byte order mark, Excel garbles accents.
        write_files({flags.out: text.encode("utf-8-sig")})
        print(f"{report}\n\nWrote {len(shown):,} rows to {flags.out}.")
    else:
        sys.stdout.write(text)
        print(report, file=sys.stderr)


def _read_rules(path: Path) -> SearchResult:
    try:
        stored = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"{path} is not JSON ({error}). Name the file from hof-numba find --save first, "
            "and then the table."
        ) from None
    result = SearchResult.from_dict(stored)
    if not result.best._layout.named:
        raise ValueError(f"The rules in {path} were found on an array, and name no columns.")
    return result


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
