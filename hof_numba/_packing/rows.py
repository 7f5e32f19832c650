"""From a user's table of bits to 64-bit words, one line of words for each row."""

import numbers
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import column_names, is_sparse, plain
from .._kernels.bitsets import Integers, Words, transpose_bits
from .._kernels.vectors import aligned_empty

MAX_CELLS = 2**33  # 1 GiB once packed


class NotBitsError(ValueError):
    """A table holds something other than bits."""


def pack_rows(table: Any) -> Words:
    """Pack a table from `as_table`, so that bit j of line i is the cell in row i and column j."""
    n_rows, n_columns = table.shape
    if n_rows * n_columns > MAX_CELLS:
        raise ValueError(
            f"X has {n_rows:,} rows and {n_columns:,} columns, and the limit is {MAX_CELLS:,} "
            "cells. Leave out rare columns, or merge equal rows and pass sample_weight."
        )
    names = column_names(table)
    if is_sparse(table):
        return _pack_sparse(table)
    if isinstance(table, pd.DataFrame):
        dtypes = set(table.dtypes.to_numpy())
        if len(dtypes) != 1 or not isinstance(dtypes.pop(), np.dtype):
            columns = np.empty((n_columns, _n_words(n_rows)), np.uint64)
            for j, name in enumerate(names):
                columns[j] = pack_lines(_column_bits(table.iloc[:, j].to_numpy(), name)[None])
            return _columns_to_rows(columns, n_rows)
        table = table.to_numpy()

    bits = _array_bits(table, names)
    if bits.flags.f_contiguous:
        return _columns_to_rows(pack_lines(bits.T), n_rows)
    return pack_lines(bits)


def unpack_rows(rows: Words, n_columns: int) -> NDArray[np.bool_]:
    return np.unpackbits(rows.view(np.uint8), axis=1, count=n_columns, bitorder="little").view(bool)


def as_bits(table: Any) -> NDArray[np.bool_]:
    """A table from `as_table` as an array of bools. Raise an error unless it holds bits."""
    return unpack_rows(pack_rows(table), table.shape[1])


def holds_bits(table: Any) -> bool:
    try:
        pack_rows(table)
    except NotBitsError:
        return False
    return True


def transposed(lines: Words, picks: Integers, n_bits: int) -> Words:
    """Line j of the result holds bit j of each picked line. A pick of -1 gives 0."""
    out = aligned_empty((n_bits, len(picks) // 64), np.uint64)
    transpose_bits(lines, picks, np.empty(64, np.uint64), out)
    return out


def _n_words(n_bits: int) -> int:
    return -(-n_bits // 64)


def pack_lines(bits: NDArray[np.bool_]) -> Words:
    packed = np.packbits(bits, axis=1, bitorder="little")
    words = np.zeros((len(bits), _n_words(bits.shape[1])), np.uint64)
    words.view(np.uint8)[:, : packed.shape[1]] = packed
    return words


def _columns_to_rows(columns: Words, n_rows: int) -> Words:
    picks = np.arange(64 * _n_words(len(columns)))
    picks[len(columns) :] = -1
    return transposed(columns, picks, n_rows)


def ones_if_bits(array: NDArray) -> NDArray[np.bool_] | None:
    """A mask of the ones, if the other values are all 0 or all -1. Otherwise None."""
    ones = array == 1
    n_others = array.size - np.count_nonzero(ones)
    return ones if any(np.count_nonzero(array == false) == n_others for false in (0, -1)) else None


def places_in(mask: int) -> list[int]:
    """The positions of the bits that are set in `mask`, lowest first."""
    return [place for place in range(mask.bit_length()) if mask >> place & 1]


def _array_bits(array: NDArray, names: tuple[Hashable, ...]) -> NDArray[np.bool_]:
    if array.dtype == bool:
        return array
    if array.dtype.kind in "iuf" and (whole := ones_if_bits(array)) is not None:
        return whole
    bits = np.empty(array.shape, bool, order="F")
    for j, name in enumerate(names):
        bits[:, j] = _column_bits(array[:, j], name)
    return bits


def _column_bits(values: NDArray, name: Hashable) -> NDArray[np.bool_]:
    if values.dtype == bool:
        return values
    distinct = [plain(value) for value in pd.unique(values.astype(object))]
    strangers = [v for v in distinct if not (isinstance(v, numbers.Number) and v in (0, 1, -1))]
    if strangers:
        found = "a missing value" if pd.isna(strangers[0]) is True else repr(strangers[0])
    elif 0 in distinct and -1 in distinct:
        found = "both 0 and -1"
    else:
        return values == 1
    raise NotBitsError(
        f"Column {name!r} holds {found}, but X must hold bits: True/False, 0/1 or -1/+1. "
        "Make bits of any table with hof_numba.Binarizer().fit_transform(X, y)."
    )


def _pack_sparse(matrix: Any) -> Words:
    matrix = matrix.tocsc(copy=True)
    matrix.sum_duplicates()
    rows = np.zeros((matrix.shape[0], _n_words(matrix.shape[1])), np.uint64)
    for j in range(matrix.shape[1]):
        stored = slice(matrix.indptr[j], matrix.indptr[j + 1])
        values, is_one = matrix.data[stored], matrix.data[stored] == 1
        if not is_one.all():
            _column_bits(values if len(values) == len(rows) else np.append(values, 0), j)
        rows[matrix.indices[stored][is_one], j // 64] |= np.uint64(1 << (j % 64))
    return rows
