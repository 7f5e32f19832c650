"""What is asked of a raw table."""

from dataclasses import dataclass, replace

from ..._kernels.bitsets import Integers
from ..._packing.quantity import QuantityTarget
from ..._results.scope import Scope
from ..._results.score import Score
from ..running import Running
from .class_objective import ClassObjective
from .objective import Objective
from .quantity_objective import OBJECTIVES
from .table import RawTable


@dataclass(frozen=True)
class Question:
    table: RawTable
    metric: Score
    scope: Scope
    running: Running

    def as_one_of_many(self) -> "Question":
        return replace(self, running=self.running.as_one_of_many())

    def objective(self, weights: Integers) -> Objective:
        """On the rows with these signed weights."""
        target = self.table.target
        if isinstance(target, QuantityTarget):
            return OBJECTIVES[self.metric.of_quantity](self.metric, self.scope, target, weights)
        return ClassObjective(self.metric, self.scope, weights, float(target.unit))
