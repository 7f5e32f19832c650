"""The whole of `find_rules`, run again on a fold, a shuffle or a resample of its table."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .._packing.quantity import QuantityTarget
from .._packing.weights import to_integers
from .._results.result import CoveringResult
from .._results.scope import NoRuleError
from .._runtime.clock import Deadline
from .._search.cuts.question import Question
from .._search.cuts.sampling import Sampling
from .._search.cuts.solver import solve_for_rules
from .._search.cuts.table import RawTable
from .repeats import Fold, Resample, Shuffle

_MOST_COPIES_TO_WRITE_OUT = 1_000_000


def search_again(
    question: Question, table: RawTable, deadline: Deadline, top_k: int = 1
) -> tuple[CoveringResult | None, bool]:
    """The result on another table, or None if that has no rule; and whether the search finished."""
    if deadline.has_passed():
        return None, False
    if not table.has_rules or not table.target.varies(table.weights):
        return None, True
    try:
        again = replace(question, table=table, scope=replace(question.scope, top_k=top_k))
        result = solve_for_rules(again, deadline)
    except NoRuleError as error:
        return None, error.is_proved
    return result, result.exact


def training_rows(table: RawTable, fold: Fold) -> RawTable:
    return _part(table, np.arange(len(fold.train)), fold.train * np.sign(table.weights))


def shuffled(table: RawTable, shuffle: Shuffle) -> RawTable:
    """The table with labels that no longer have anything to do with its columns."""
    if isinstance(table.target, QuantityTarget):
        return _with_shuffled_values(table, table.target, shuffle)
    rows, sizes, labels = np.arange(len(table.weights)), abs(table.weights), table.weights > 0
    groups = table.sampling.groups
    if table.has_copies and groups is None:  # the copies of a row may get either label
        positive = shuffle.among_copies(sizes, int(sizes[labels].sum()))
        return _part(table, np.tile(rows, 2), np.concatenate([positive, positive - sizes]))

    new_labels = labels[shuffle.sources(sizes) if groups is None else shuffle.by_group(groups)]
    if not table.sampling.are_copies:
        # A weight stays with its row, but what it owes to its class goes with the label.
        usual = np.exp(np.bincount(labels, np.log(sizes)) / np.bincount(labels))
        weights = sizes * usual[new_labels * 1] / usual[labels * 1] * float(table.target.unit)
        sizes, unit = to_integers(weights)
        table = replace(table, target=replace(table.target, unit=unit))
    return _part(table, rows, np.where(new_labels, sizes, -sizes))


def can_be_shuffled(table: RawTable) -> bool:
    """Each copy of a row gets a quantity's value of its own, so the copies are written out."""
    is_written_out = table.is_of_a_quantity and table.has_copies and table.sampling.groups is None
    return not is_written_out or int(table.weights.sum()) <= _MOST_COPIES_TO_WRITE_OUT


def _with_shuffled_values(table: RawTable, target: QuantityTarget, shuffle: Shuffle) -> RawTable:
    rows, weights, groups = np.arange(len(table.weights)), table.weights, table.sampling.groups
    if table.has_copies and groups is None:
        rows, weights = np.repeat(rows, weights), np.ones(weights.sum(), np.int64)
    sources = shuffle.sources(weights) if groups is None else shuffle.by_group(groups)
    target = QuantityTarget(target.quantity, target.values[rows[sources]], weights, target.unit)
    return table.part(rows, target, table.sampling)


def resampled(table: RawTable, resample: Resample) -> RawTable:
    """Another table of the same size that might have been sampled."""
    weights, labels, groups = table.weights, table.weights > 0, table.sampling.groups
    if table.has_copies and groups is None:
        copies = resample.among_copies(abs(weights), labels)
        return _part(table, np.arange(len(weights)), copies * np.sign(weights))
    if groups is None:
        rows = resample.rows(labels)
        return _part(table, rows, weights[rows])
    rows, new_groups = resample.by_group(groups, labels)
    return _part(table, rows, weights[rows], replace(table.sampling, groups=new_groups))


def _part(
    table: RawTable, rows: NDArray, weights: NDArray, sampling: Sampling | None = None
) -> RawTable:
    """These rows with these signed weights, but for those of weight 0."""
    rows, weights = rows[weights != 0], weights[weights != 0]
    target = replace(table.target.take(rows), weights=weights, sample_weight=None)
    return table.part(rows, target, sampling or table.sampling.take(rows))
