"""The survey's answers, for reading."""

from typing import Any

import pandas as pd

from ..._logic.family import OWN_FAMILIES
from ..._results.comparison import row_names
from .._printed_table import Cell, PrintedTable
from .._tables import HEADINGS
from .answers import BELOW_THE_CEILING, FEWEST_TABLES, REGRESSORS
from .measure import MOST_REGRESSION_ROWS, MOST_ROWS, N_REPEATS, N_SHUFFLES, N_SPLITS, ORDER


def by_table(folds: pd.DataFrame, means: pd.DataFrame) -> PrintedTable:
    caption = (
        f"Held-out accuracy, in per cent, of each family's best rule of up to {ORDER} bits, over "
        f"{N_REPEATS} repeats of {N_SPLITS} folds of at most {MOST_ROWS:,} rows. That on the "
        "searched rows is in brackets. The best held-out accuracy of each row is {marked}."
    )
    return _by_table(folds, means, caption, {HEADINGS[m]: m for m in row_names(OWN_FAMILIES)})


def regression_by_table(folds: pd.DataFrame, means: pd.DataFrame) -> PrintedTable:
    caption = (
        f"Held-out variance explained, in per cent, by each family's best rule of up to {ORDER} "
        f"conditions and by greedy trees, over {N_REPEATS} repeats of {N_SPLITS} folds of at most "
        f"{MOST_REGRESSION_ROWS:,} rows. That on the searched rows is in brackets. The best "
        "held-out figure of each row is {marked}."
    )
    headings = {title[0].upper() + title[1:]: model for title, model in REGRESSORS.items()}
    return _by_table(folds, means, caption, headings)


def _by_table(
    folds: pd.DataFrame, means: pd.DataFrame, caption: str, by_heading: dict[str, str]
) -> PrintedTable:
    models = list(by_heading.values())

    def cells(title: str, origin: str, row: pd.Series) -> list[Cell]:
        held_out, searched = row["held_out"][models], row["searched"][models]
        pairs = zip(held_out, searched, strict=True)
        numbers = (Cell(f"{h:.1f}", f"{s:.1f}", h == held_out.max()) for h, s in pairs)
        return [Cell(title), Cell(origin), *numbers]

    rows = []
    for origin, tables in means.groupby("origin"):
        rows += [cells(name, origin, row) for (_, name), row in tables.iterrows()]
        rows.append(cells(f"Mean of {len(tables)}", origin, tables.mean()))
    return PrintedTable(folds, caption, ["Data set", "Origin", *by_heading], rows)


def _interval(row: Any, style: str) -> Cell:
    interval = None if pd.isna(row.low) else f"{row.low:{style}} to {row.high:{style}}"
    return Cell(f"{row.value:{style}}", interval)


def _lead(row: Any) -> list[Cell]:
    return [_interval(row, "+.1f"), Cell(f"{row.ahead} : {row.behind}"), Cell(f"{row.p_value:.2g}")]


_LEAD = ["Lead", "Ahead : behind", "p"]
_WITH_AN_INTERVAL = f"with a 95% interval from {FEWEST_TABLES} tables up"
_ABOUT_THE_LEAD = (
    f"is a mean over tables, in points, {_WITH_AN_INTERVAL}; p is that of a sign test."
)


def xor(answer: pd.DataFrame) -> PrintedTable:
    caption = (
        "On how many tables XOR beats AND, OR, the best single column and the majority, with a 95% "
        "interval for the share of such tables; and on how many it still does if AND and OR may "
        "negate. Its lead over AND or OR without negations, whichever did better on the searched "
        f"rows, {_ABOUT_THE_LEAD}"
    )
    rows = [
        [
            Cell(row.origin),
            Cell(row.rows),
            Cell(f"{row.best} of {row.tables}", f"{row.best_low:.0f}% to {row.best_high:.0f}%"),
            Cell(str(row.best_against_negations)),
            *_lead(row),
        ]
        for row in answer.itertuples()
    ]
    header = ["Tables", "Rows", "XOR is best", "Against negations", *_LEAD]
    return PrintedTable(answer, caption, header, rows)


def ceiling(answer: pd.DataFrame) -> PrintedTable:
    caption = (
        "Each family's mean gain over the majority, in per cent of the truth table's, "
        f"{_WITH_AN_INTERVAL}. On held-out rows the truth table is no ceiling, and a share can "
        "exceed 100."
    )
    groups = answer.groupby(["origin", "rows"], sort=False).groups
    rows = [
        [Cell(BELOW_THE_CEILING[model]), *(_interval(row, ".0f") for row in part.itertuples())]
        for model, part in answer.groupby("model", sort=False)
    ]
    header = ["Family", *(f"{origin.capitalize()}, {part}" for origin, part in groups)]
    return PrintedTable(answer, caption, header, rows)


def shapes(best_shapes: pd.DataFrame, answer: pd.DataFrame) -> PrintedTable:
    caption = (
        "On how many tables the best function of up to three bits has each shape, but for "
        f"negations. With shuffled labels, the mean and the range of that count over {N_SHUFFLES} "
        "shuffles. A count outside that range is {marked}."
    )
    real = best_shapes[best_shapes["shuffle"] == 0]
    rows = []
    for row in answer.itertuples():
        names = real.index[(real["origin"] == row.origin) & (real["shape"] == row.shape)]
        shuffled = Cell(f"{row.value:.1f}", f"{row.low} to {row.high}")
        counts = Cell(str(row.real), is_best=not row.low <= row.real <= row.high), shuffled
        rows.append([Cell(row.shape), Cell(row.origin), *counts, Cell(", ".join(names))])
    header = ["Shape", "Tables", "Real", "Shuffled", "Where it is best"]
    return PrintedTable(best_shapes, caption, header, rows, ends_in_text=True)


def cuts(answer: pd.DataFrame) -> PrintedTable:
    caption = (
        f"Rules of up to {ORDER} conditions over every cut, against those with negations and one "
        f"cut for each column, and against greedy trees. The lead {_ABOUT_THE_LEAD}"
    )
    return _leads(answer, caption)


def regression(answer: pd.DataFrame) -> PrintedTable:
    return _leads(answer, f"Variance explained, for a quantity. The lead {_ABOUT_THE_LEAD}")


def _leads(answer: pd.DataFrame, caption: str) -> PrintedTable:
    rows = [
        [*map(Cell, (row.origin, row.rows, row.family, row.against)), *_lead(row)]
        for row in answer.itertuples()
    ]
    return PrintedTable(answer, caption, ["Tables", "Rows", "Family", "Against", *_LEAD], rows)
