"""Where in a table each of a rule's terms holds. A table here is one that `as_table` gives."""

from collections.abc import Hashable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from .._inputs import column_names, is_sparse, positions_of
from .._packing.rows import as_bits
from .._tables.conforming import conformed
from .._tables.matching import KnownValues
from .._text import warn
from .family.base import Bits
from .terms import Source, Term
from .typed import fitted_to_rows


def on_table(terms: Sequence[Term], table: Any) -> list[Term]:
    """The terms, with each typed one fitted to its column of this table."""
    typed = [term for term in terms if term.source is None]
    if not typed:
        return list(terms)
    positions = typed_positions([term.condition.column for term in typed], column_names(table))
    own, is_named, fitted = _columns_at(table, positions), isinstance(table, pd.DataFrame), {}
    for place, (term, position) in enumerate(zip(typed, positions, strict=True)):
        source = Source(
            *fitted_to_rows(term.condition, own, place), position, table.shape[1], is_named
        )
        fitted[term] = term._replace(source=source)
    return [fitted.get(term, term) for term in terms]


def columns_as_read(terms: Sequence[Term], table: Any) -> list[pd.Series]:
    """For each term, its column in the terms of its source."""
    sources = [term.source for term in on_table(terms, table) if term.source]
    own = _columns_at(table, _positions(sources, table))
    return [
        conformed(own, place, source.about, source.condition._asked)
        if source.about
        else pd.Series(_bits(own.iloc[:, [place]])[:, 0], own.index)
        for place, source in enumerate(sources)
    ]


def answers(terms: Sequence[Term], table: Any) -> Bits:
    """A row for each row of the table, and a column for each term."""
    if not terms:
        return np.empty((table.shape[0], 0), bool)
    if all(term.is_bit for term in terms):  # far quicker all at once
        sources = [term.source for term in terms if term.source]
        return _bits(_columns_at(table, _positions(sources, table)))
    terms = on_table(terms, table)
    pairs = zip(terms, columns_as_read(terms, table), strict=True)
    return np.array([term.meant._evaluate_on(column) for term, column in pairs]).T


def _bits(columns: pd.DataFrame) -> Bits:
    """Words such as yes and no will do for bits."""
    if any(dtype.kind == "O" for dtype in columns.dtypes):
        columns = columns.apply(KnownValues([False, True], expects_others=True).match)
    return as_bits(columns)


def typed_positions(wanted: Sequence[Hashable], names: Sequence[Hashable]) -> list[int]:
    """A column whose name is no text goes by any of the ways in which it is printed."""
    printed = {
        form.format(name): place
        for place, name in enumerate(names)
        if not isinstance(name, str)
        for form in ("{}", "x{}", "column {}")
    }
    return positions_of(wanted, names, printed)


def _positions(sources: Sequence[Source], table: Any) -> list[int]:
    """By name where both tables have names, and else by place."""
    is_frame = isinstance(table, pd.DataFrame)
    names = column_names(table) if is_frame else ()
    are_numbered = {source.position for source in sources if not source.is_named} <= set(names)
    by_name = [is_frame and (source.is_named or are_numbered) for source in sources]
    for source in (source for source, is_so in zip(sources, by_name, strict=True) if not is_so):
        if table.shape[1] != source.n_columns:
            raise ValueError(
                f"X has {table.shape[1]} columns, but the searched table had {source.n_columns}, "
                "and there are no names to match them by."
            )
    if not is_frame and any(source.is_named for source in sources):
        warn("X has no column names, so its columns are taken in the searched table's order.")
    wanted = [source.condition.column for source in compress(sources, by_name)]
    found = iter(positions_of(wanted, names))
    return [next(found) if is_so else s.position for s, is_so in zip(sources, by_name, strict=True)]


def _columns_at(table: Any, positions: list[int]) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table.iloc[:, positions]
    chosen = (table.tocsc() if is_sparse(table) else table)[:, positions]
    return pd.DataFrame(chosen.toarray() if is_sparse(table) else chosen, columns=positions)
