"""Each family's best rule on one table, and how that search does on rows that it has not seen."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import SearchResult, find_rules
from .._evaluation.folds import Folds
from .._rules.family import Family
from .._rules.metric import is_above
from .._rules.report import confusion_of
from .._rules.scope import NoRuleError
from .._rules.score import Confusion
from .._runtime.clock import Deadline
from .labelled import LabelledTable


@dataclass
class Trial:
    family: Family
    result: SearchResult | None = None
    failure: NoRuleError | None = None  # if there is no result
    held_out: Confusion | None = None  # of all the folds together
    remark: str = ""  # why that is missing, or less than it should be

    @property
    def is_proved(self) -> bool:
        return (
            self.result.best.exact if self.result else bool(self.failure and self.failure.is_proved)
        )


class Trials:
    def __init__(
        self,
        table: LabelledTable,
        families: list[Family],
        options: dict[str, Any],
        deadline: Deadline,
        survey_weights: bool,
    ) -> None:
        self.table, self._options, self._deadline = table, options, deadline
        self.each = [Trial(family) for family in families]  # the winner first, once searched
        self.n_folds = 0
        self._is_positive = (table.y == table.positive).to_numpy(bool)
        self._weights = np.ones(len(table.y), int) if table.weights is None else table.weights
        self.folds = Folds(self._is_positive, self._weights, survey_weights)

    @property
    def result(self) -> SearchResult:
        """The winner's."""
        assert self.each[0].result is not None
        return self.each[0].result

    @property
    def all_proved(self) -> bool:
        return all(trial.is_proved for trial in self.each)

    def search(self, n_folds: int) -> None:
        """Each search gets an equal share of the time left; all the folds together count as one."""
        for done, trial in enumerate(self.each):
            deadline = self._deadline.share(len(self.each) - done + bool(n_folds))
            try:
                trial.result = self._find(trial.family, self._weights, deadline, self._options)
            except NoRuleError as failure:
                trial.failure = failure
        self._put_winner_first()
        self.n_folds = min(n_folds, self.folds.most)
        for trial in self.each:
            if trial.result and self.n_folds > 1:
                self._cross_validate(trial)
            elif n_folds:
                trial.remark = "one class has only one row"

    def _find(
        self, family: Family, weights: NDArray, deadline: Deadline, options: dict[str, Any]
    ) -> SearchResult:
        table, seconds = self.table, max(deadline.seconds_left(), 1e-6)
        return find_rules(
            table.X,
            table.y,
            family.name,
            positive=table.positive,
            sample_weight=weights,
            time_limit=seconds if math.isfinite(seconds) else None,
            **options,
        )

    def _put_winner_first(self) -> None:
        """Among equals the shortest rule wins, and then the family that was tried first."""
        rules = [(trial.result.best, trial) for trial in self.each if trial.result]
        if not rules:
            failures = sorted(self.each, key=lambda trial: trial.is_proved)
            others = " or ".join(trial.family.title for trial in failures[1:])
            also = f" No {others} was found either." * bool(others)
            raise ValueError(f"{failures[0].failure}{also}")
        merits = [rule.score - self._options["penalty"] * rule.order for rule, _ in rules]
        best = [pair for pair, m in zip(rules, merits, strict=True) if not is_above(max(merits), m)]
        _, winner = min(best, key=lambda pair: pair[0].order)
        self.each.sort(key=lambda trial: trial is not winner)

    def _cross_validate(self, trial: Trial) -> None:
        counts, options = [], self._options | {"top_k": 1}
        for done, test in enumerate(self.folds.held_out(self.n_folds, n_repeats=1, seed=0)):
            if self._deadline.has_passed():
                trial.remark = "time ran out"
                return
            deadline = self._deadline.share(self.n_folds - done)
            try:
                with warnings.catch_warnings(action="ignore"):  # the whole table has given them
                    rule = self._find(trial.family, self._weights - test, deadline, options).best
                    flagged = rule.evaluate(self.table.X)
            except ValueError:  # no rule meets the constraints there, or no column varies
                trial.remark = "a fold had no rule"
                return
            counts.append(confusion_of(flagged, self._is_positive, test))
            trial.remark = trial.remark if rule.exact else "searches cut short"
        trial.held_out = Confusion(*np.sum(counts, axis=0).tolist())
