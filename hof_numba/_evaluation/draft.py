"""The rule on a workbench, with its history and the looks at the locked rows."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from .._logic.editing import with_literal
from .._logic.family import AND, CHECKLIST, Family
from .._logic.family.formula import FALSE, TRUE, Formula, Gate, Literal
from .._logic.rule import Rule, as_rule
from .._results.confusion import Confusion
from .._results.result import CoveringResult
from .._results.scope import NoRuleError
from .._results.score import is_above
from .._results.suggestion import Suggestion
from .._search.cuts import suggestions
from .._search.cuts.packing import JOINS
from .locked_rows import PartlyLockedTable

_MOST_CONDITIONS = 20
_TIMES_LONGER = 5


class Look(NamedTuple):
    rule: Rule
    report: pd.DataFrame  # on the locked rows


class Draft:
    """A rule that changes step by step. A step that fails leaves it as it was."""

    def __init__(self, table: PartlyLockedTable, rule: Any) -> None:
        self.table, self.question = table, table.question
        self.looks: list[Look] = []
        # The rule is kept as a gate, so that even one of no parts knows how to join the next.
        self._history: list[Gate] = [TRUE]
        self._undone: list[Gate] = []
        self._last_step: Any = None
        self._rivals: dict[tuple[str, int], CoveringResult | NoRuleError] = {}
        self._seconds: dict[tuple[str, int], float] = {}
        if not self.question.table.has_rules:
            raise ValueError("No column varies in the open rows. Pass lock_one_in=None.")
        if rule is not None:
            self.set_rule(rule)
        elif isinstance(self.rival(), CoveringResult):
            self.take_the_rival()
        del self._history[:-1]

    @property
    def gate(self) -> Gate:
        return self._history[-1]

    @property
    def rule(self) -> Rule:
        return _as_a_rule(self.gate)

    @property
    def literals(self) -> list[Literal]:
        return list(self.gate.literals())

    @property
    def counts(self) -> Confusion:
        return self.table.counts(self.rule)

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        if self.can_undo:
            self._undone.append(self._history.pop())
        self._last_step = None

    def redo(self) -> None:
        if self.can_redo:
            self._history.append(self._undone.pop())

    def set_rule(self, rule: Any) -> None:
        formula = as_rule(rule)._formula
        _check_length(formula)  # before the work of fitting it
        self._step(_as_a_gate(self.table.fitted(formula), self.gate.family))

    def set_family(self, family: Family) -> None:
        """A checklist without an m asks for at least half of its parts."""
        family = _half_of(len(self.gate.parts)) if family == CHECKLIST else family
        self._step(self.gate._replace(family=family))

    def set_literal(self, place: int, literal: Literal | None, is_a_drag: bool = False) -> None:
        """None removes it. All the drags of one cut in a row are one step."""
        new = literal and literal._replace(atom=self.table.fitted_term(literal.atom))
        self._step(with_literal(self.gate, place, new), ("drag", place) if is_a_drag else None)

    def best_on_column(self, position: int) -> Literal:
        return suggestions.best_on_column(self.question, position)

    def add_column(self, position: int) -> None:
        """A checklist that asks for half of its parts goes on doing so."""
        family, parts, _ = self.gate
        family = _half_of(len(parts) + 1) if family == _half_of(len(parts)) else family
        self._step(Gate(family, (*parts, self.best_on_column(position))))

    def add_the_best_next(self) -> Suggestion:
        """The rule stays as it is if no condition helps."""
        best = suggestions.with_the_best_next(self.question, self.gate)
        if len(best.gate.parts) > len(self.gate.parts):
            self._step(best.gate)
        return best

    def find_the_best_cuts(self) -> Suggestion:
        """The cuts stay where they are if they are as good as any."""
        best, counts = suggestions.with_the_best_cuts(self.question, self.gate), self.counts
        is_better = is_above(best.feature.score, self.question.metric.of_rule(counts))
        if is_better or not self.meets_the_constraints():
            self._step(best.gate)
        return best

    @property
    def columns(self) -> list[tuple[str, int]]:
        """The name and the position of each column that offers a condition."""
        table = self.question.table
        positions = dict.fromkeys(chain.column.position for chain in table.chains)
        return [(table.name_of(position), position) for position in positions]

    def meets_the_constraints(self) -> bool:
        return self.question.objective(self.question.table.weights).allows(*self.counts[:2])

    @property
    def _kind(self) -> tuple[str, int]:
        return self.gate.family.name, max(1, len(self.literals))

    @property
    def knows_its_rival(self) -> bool:
        return self._kind in self._rivals

    def rival(self) -> CoveringResult | NoRuleError:
        """The best rule of this one's family and length or less, or why there is none."""
        if not self.knows_its_rival:
            running = self.question.running
            running = replace(running, time_limit=self._seconds.get(self._kind, running.time_limit))
            question = replace(self.question, running=running)
            try:
                rival = suggestions.best_of_length(question, self.gate.family, self._kind[1])
                self._rivals[self._kind] = rival
            except NoRuleError as error:
                self._rivals[self._kind] = error
        return self._rivals[self._kind]

    def allow_a_longer_search(self) -> None:
        seconds = self._seconds.get(self._kind, self.question.running.time_limit)
        self._seconds[self._kind] = _TIMES_LONGER * (seconds or 0)
        self._rivals.pop(self._kind, None)

    def take_the_rival(self) -> None:
        if isinstance(rival := self.rival(), CoveringResult):
            self._step(rival.best._gate)

    def look(self) -> None:
        self.looks.append(Look(self.rule, self.table.report_on_the_locked(self.rule)))

    def _step(self, gate: Gate, name: Any = None) -> None:
        """A step of the same name as the last takes its place in the history."""
        _check_length(gate)
        if gate.parts:
            gate = _as_a_gate(_as_a_rule(gate)._formula, gate.family)
        self.table.flagged(_as_a_rule(gate))  # refuses what a column cannot answer
        if gate != self.gate:
            goes_on = name is not None and name == self._last_step
            self._history[len(self._history) - goes_on :] = [gate]
            self._last_step, self._undone = name, []


def _half_of(n_parts: int) -> Family:
    return CHECKLIST.member(max(1, (n_parts + 1) // 2))


def _check_length(formula: Formula) -> None:
    if (n_conditions := len(list(formula.literals()))) > _MOST_CONDITIONS:
        raise ValueError(
            f"That makes {n_conditions:,} conditions, and the workbench takes {_MOST_CONDITIONS}."
        )


def _as_a_rule(gate: Gate) -> Rule:
    return Rule(gate if gate.parts or gate.family == AND else FALSE)


def _as_a_gate(formula: Formula, otherwise: Family) -> Gate:
    """The formula as one of the families that are searched. If it is none, it is the only part."""
    if isinstance(formula, Gate) and formula.family.name in JOINS and not formula.is_negated:
        return formula
    return Gate(otherwise.member(1) if otherwise.has_settings else otherwise, (formula,))
