"""A table on which rules are tried by hand, with part of its rows locked away for a last test."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._logic.family.formula import Formula, Literal, with_atoms
from .._logic.rule import Rule
from .._logic.terms import Term
from .._results.confusion import Confusion
from .._results.report import LabelledRows
from .._search.cuts.given import rows_where, typed_term
from .._search.cuts.question import Question
from .new_rows import folds_of

_FEWEST_TO_LOCK = 2  # rows or groups of each class; fewer give no interval
_MOST_REMEMBERED = 64  # conditions


class PartlyLockedTable:
    """`question` is about the open rows alone, so no search learns of the others."""

    def __init__(self, whole: Question, lock_one_in: int | None, random_state: Any) -> None:
        table, folds = whole.table, folds_of(whole.table)
        self._table, self.is_locked = table, np.zeros(len(table.weights), bool)
        if lock_one_in and folds.most >= _FEWEST_TO_LOCK * lock_one_in:
            self.is_locked = folds.split(lock_one_in, 1, random_state)[0].test > 0
        rows = np.flatnonzero(~self.is_locked)
        open_rows = table.part(rows, table.target.take(rows), table.sampling.take(rows))
        self.question = replace(whole, table=open_rows)
        # When one cut is dragged, the other conditions stay as they are.
        self._answers = lru_cache(_MOST_REMEMBERED)(partial(rows_where, table))

    def fitted(self, formula: Formula) -> Formula:
        """The formula, with each condition fitted to this table."""
        return with_atoms(formula, self.fitted_term)

    def fitted_term(self, term: Term) -> Term:
        return typed_term(self._table, term.condition)

    def flagged(self, rule: Rule) -> NDArray[np.bool_]:
        """Of all the rows. The rule must be fitted."""
        bits = np.array([self._answers(Literal(term)) for term in rule._terms], bool)
        return rule._value(bits.reshape(-1, len(self.is_locked)).T)

    def counts(self, rule: Rule) -> Confusion:
        """On the open rows."""
        weights = self._table.weights
        return Confusion.of(self.flagged(rule), weights > 0, abs(weights) * ~self.is_locked)

    def report_on_the_locked(self, rule: Rule) -> pd.DataFrame:
        table, rows = self._table, np.flatnonzero(self.is_locked)
        groups = table.sampling.take(rows).groups
        labelled = LabelledRows(table.weights[rows] > 0, np.ones(len(rows)), False, groups)
        return labelled.report(self.flagged(rule)[rows], self.question.metric)
