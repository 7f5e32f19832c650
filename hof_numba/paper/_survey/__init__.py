"""The survey: all five families at equal order, on many tables, with fixed seeds.

`collection` lists the tables, and `regression_collection` those with a quantity as the target.
`measure` scores each of them, and `answers` sums up across tables.
"""

from collections.abc import Callable
from functools import partial

import pandas as pd

from .._own_tables import Labelled
from .._parts import Experiment, Part
from . import answers, figures, measure, tables
from .collection import usual_tables
from .regression_collection import regression_tables
from .sources import Table

__all__ = [
    "measurements",
    "own_tables",
    "parts",
    "regression_measurements",
    "regression_parts",
    "usual_tables",
]


def own_tables(tables: dict[str, Labelled]) -> dict[str, Table]:
    surveyed = {name: Table(X, y, "own") for name, (X, y) in tables.items()}
    for name, table in surveyed.items():
        _, y = measure.sampled(table)
        if (rarer := min(y.sum(), (~y).sum())) < measure.N_SPLITS:
            raise ValueError(
                f"Table {name!r}: the rarer class has {rarer} of the {len(y):,} rows that the "
                f"survey uses, too few for each of {measure.N_SPLITS} folds."
            )
    return surveyed


def measurements(surveyed: dict[str, Table]) -> dict[str, Experiment]:
    return {
        name: {title: partial(_with_origin, how, table) for title, table in surveyed.items()}
        for name, how in [("folds", measure.folds), ("shapes", measure.best_shapes)]
    }


def regression_measurements() -> dict[str, Experiment]:
    """Nothing without the package that has the tables."""
    by_title = regression_tables().items()
    each: Experiment = {
        title: partial(_with_origin, measure.regression_folds, t) for title, t in by_title
    }
    return {"regression_folds": each} if each else {}


def _with_origin(how: Callable[[Table], pd.DataFrame], table: Table) -> pd.DataFrame:
    return how(table).assign(origin=table.origin)


def parts(measured: dict[str, pd.DataFrame]) -> dict[str, Part]:
    means, shapes = answers.means(measured["folds"]), answers.shapes(measured["shapes"])
    xor, ceiling, cuts = answers.xor(means), answers.ceiling(means), answers.cuts(means)
    return {
        "survey": Part(tables.by_table(measured["folds"], means)),
        "survey_xor": Part(tables.xor(xor), partial(figures.xor, means, xor)),
        "survey_ceiling": Part(tables.ceiling(ceiling), partial(figures.ceiling, ceiling)),
        "survey_shapes": Part(
            tables.shapes(measured["shapes"], shapes), partial(figures.shapes, shapes)
        ),
        "survey_cuts": Part(tables.cuts(cuts), partial(figures.cuts, cuts)),
    }


def regression_parts(measured: dict[str, pd.DataFrame]) -> dict[str, Part]:
    if (folds := measured.get("regression_folds")) is None:
        return {}
    leads = answers.regression(means := answers.means(folds))
    return {
        "survey_regression": Part(
            tables.regression_by_table(folds, means), partial(figures.regression_by_table, means)
        ),
        "survey_regression_leads": Part(
            tables.regression(leads), partial(figures.regression, leads)
        ),
    }
