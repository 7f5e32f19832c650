"""Each study's rows, summed up for reading."""

import pandas as pd

from .._printed_table import Cell, PrintedTable
from .._published import FAMILIES, FURTHER, TITLES
from .._tables import HEADINGS
from . import generalising, models
from .encodings import xor_lead

ALL_TITLES = TITLES | FURTHER | {"abalone": "Abalone"}


def by_set(data: pd.DataFrame, column: str, value: str, statistic: str = "mean") -> pd.DataFrame:
    """A row for each data set and a column for each value of `column`, in their given order."""
    return data.pivot_table(value, "dataset", column, statistic, sort=False)


def _means_table(data: pd.DataFrame, column: str, value: str, caption: str) -> PrintedTable:
    means, spreads = (100 * by_set(data, column, value, statistic) for statistic in ("mean", "std"))

    def cells(title: str, row: pd.Series, spread: pd.Series | None) -> list[Cell]:
        brackets = [None] * len(row) if spread is None else [f"{s:.1f}" for s in spread]
        numbers = zip(row, brackets, strict=True)
        return [Cell(title), *(Cell(f"{m:.1f}", s, m >= row.max() - 1e-9) for m, s in numbers)]

    rows = [cells(ALL_TITLES[name], row, spreads.loc[name]) for name, row in means.iterrows()]
    if len(rows) > 1:
        rows.append(cells("Mean", means.mean(), None))
    header = ["Data set", *(HEADINGS.get(title, title) for title in means)]
    caption += " Standard deviations over folds are in brackets; the best of each row is {marked}."
    return PrintedTable(data, caption, header, rows)


def held_out(data: pd.DataFrame) -> PrintedTable:
    caption = (
        f"Held-out accuracy, in per cent, of the best feature of any order, over "
        f"{generalising.N_REPEATS} repeats of {generalising.N_SPLITS} folds."
    )
    return _means_table(data, "family", "test_accuracy", caption)


def combinations(data: pd.DataFrame) -> PrintedTable:
    caption = (
        f"Held-out accuracy, in per cent, over {models.N_SPLITS} folds. The first six models have "
        "up to 20 rules of up to order 4; of those, only the default allows negations."
    )
    return _means_table(data, "model", "score", caption)


def regression(data: pd.DataFrame) -> PrintedTable:
    caption = f"Held-out variance explained, in per cent, over {models.N_SPLITS} folds."
    return _means_table(data, "model", "score", caption)


def chance(data: pd.DataFrame) -> PrintedTable:
    caption = (
        f"Accuracy, in per cent, of the best feature up to order {generalising.SHUFFLED_ORDER}. In "
        f"brackets, its mean on {generalising.N_SHUFFLES} shuffles of the labels, and the p-value."
    )
    rows = [
        [
            Cell(ALL_TITLES[name]),
            Cell(f"{100 * part['majority'].iloc[0]:.1f}"),
            *(
                Cell(f"{100 * r.accuracy:.1f}", f"{100 * r.null_mean:.1f}, p = {r.p_value:.2f}")
                for r in part.itertuples()
            ),
        ]
        for name, part in data.groupby("dataset", sort=False)
    ]
    return PrintedTable(
        data, caption, ["Data set", "Majority", *(family.title for family in FAMILIES)], rows
    )


def encodings(data: pd.DataFrame) -> PrintedTable:
    caption = (
        "XOR's lead, in points, over the better of AND and OR, under five cut rules, two codes, "
        "with negations, and with AND grouped with NOR and OR with NAND. Wins are {marked}. Where "
        "the order had to be bounded, the bound is in brackets."
    )
    rows = [
        [
            Cell(ALL_TITLES[name]),
            *(
                Cell(
                    f"{r.lead:+.1f}", str(r.max_order) if r.max_order < r.bits else None, r.lead > 0
                )
                for r in part.itertuples()
            ),
        ]
        for name, part in data.assign(lead=xor_lead(data)).groupby("dataset", sort=False)
    ]
    return PrintedTable(data, caption, ["Data set", *data["variant"].unique()], rows)
