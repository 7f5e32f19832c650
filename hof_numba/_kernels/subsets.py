"""Score subsets one after another with popcounts, for tables of any width."""

from typing import NamedTuple

from numba import prange

from .bitsets import Integers, Words, weigh, weigh_and, weigh_xor, write_and, write_xor
from .jit import helper, kernel, parallel_kernel
from .turn import LITERALS, Turn, add_hit, goes_on


class Table(NamedTuple):
    columns: Words
    weights: Integers  # of each word, negative for the negative class
    start: Words  # the rows where the empty subset is true: all for AND, none for XOR
    is_xor: bool
    complement: int  # 1 for OR, which is searched as an AND of complemented columns
    positive: int  # the weight of each class
    negative: int


@helper
def _extend(table: Table, rows: Words, literal: int, out: Words) -> None:
    column = table.columns[literal >> 1]
    if table.is_xor:
        write_xor(out, rows, column)
    else:
        write_and(out, rows, column, (literal & 1) ^ table.complement, 0, len(rows))


@helper
def _weigh_extension(table: Table, rows: Words, literal: int) -> int:
    column = table.columns[literal >> 1]
    if table.is_xor:
        return weigh_xor(rows, column, table.weights)
    return weigh_and(rows, column, (literal & 1) ^ table.complement, table.weights, 0, len(rows))


@kernel
def weigh_extensions(table: Table, rows: Words, literals: Integers, out: Integers) -> None:
    """The signed weight of the true rows if each literal in turn joins a subset true on `rows`."""
    for i in range(len(literals)):
        out[i] = _weigh_extension(table, rows, literals[i])


@kernel
def weigh_masks(table: Table, masks: Integers, rows: Words, out: Integers) -> None:
    """The signed weight of the true rows of each subset. Bit i of a mask is column i."""
    for i in range(len(masks)):
        so_far = table.start
        for column in range(min(64, len(table.columns))):
            if (masks[i] >> column) & 1:
                _extend(table, so_far, 2 * column, rows)
                so_far = rows
        out[i] = weigh(so_far, table.weights, 0, len(rows))


@parallel_kernel
def weigh_masks_in_parallel(
    table_fields: tuple, masks: Integers, rows: Words, out: Integers
) -> None:
    """The same, with a row of scratch in `rows` for each share of the masks."""
    columns, weights, start, is_xor, complement, positive, negative = table_fields
    for share in prange(len(rows)):
        table = Table(columns, weights, start, is_xor, complement, positive, negative)
        low, high = share * len(masks) // len(rows), (share + 1) * len(masks) // len(rows)
        weigh_masks(table, masks[low:high], rows[share], out[low:high])


@kernel
def walk_subsets(
    table: Table,
    literals: Integers,
    cursor: Integers,
    stop: Integers,
    true_rows: Words,
    turn: Turn,
    hits: Integers,
) -> None:
    """Visit every subset within the order limits. Children are places in `literals`."""
    forms = len(literals) // len(table.columns)  # 2 with negations
    depth, work = turn.depth, 2 + len(table.start) // 8
    for level in range(depth):
        _extend(table, true_rows[level], literals[cursor[level] - 1], true_rows[level + 1])

    while depth >= 0 and goes_on(turn, hits):
        rows, order, child = true_rows[depth], depth + 1, cursor[depth]
        if child >= stop[depth]:
            depth -= 1
            continue
        # Nearly all subsets are leaves: run through them up to the first hit.
        last = stop[depth] - 1 if order == turn.max_order else child
        while True:
            signed = _weigh_extension(table, rows, literals[child])
            score = max(table.negative + signed, table.positive - signed)
            if score >= turn.bar or child == last:
                break
            child += 1
        turn.work += work * (child + 1 - cursor[depth])
        cursor[depth] = child + 1

        if score >= turn.bar and order >= turn.min_order:
            hit = hits[add_hit(turn, hits, score, order)]
            for level in range(order):
                hit[LITERALS + level] = literals[cursor[level] - 1]
        if order < turn.max_order:
            _extend(table, rows, literals[child], true_rows[order])
            depth += 1
            cursor[depth] = (child // forms + 1) * forms
            stop[depth] = len(literals) - forms * max(0, turn.min_order - order - 1)
            turn.work += work + 10
    turn.depth = depth
