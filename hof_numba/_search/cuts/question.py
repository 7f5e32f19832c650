"""What is asked of a raw table."""

from dataclasses import dataclass, replace

from ..._kernels.bitsets import Integers
from ..._results.scope import Scope
from ..._results.score import Score
from ..running import Running
from .objective import Objective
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
        unit = float(self.table.target.unit)
        return Objective(self.metric, self.scope, *by_class(weights), unit, len(weights))


def by_class(signed_weights: Integers) -> tuple[int, int]:
    return int(signed_weights.clip(min=0).sum()), -int(signed_weights.clip(max=0).sum())
