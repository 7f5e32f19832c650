"""What a `Feature` holds beside its rule: how the rule did on some rows, and what is proved."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto

from .._packing.target import Classes
from .confusion import Confusion
from .score import Score


@dataclass(frozen=True)
class Measurement:
    classes: Classes
    counts: Confusion  # with sample weights, but without class weights
    metric: Score
    score: float  # by that metric
    correct: float  # with both kinds of weight
    accuracy: float
    is_constant: bool
    needless: frozenset[int] = frozenset()  # the places of conditions that it does as well without
    added: tuple[float, float] | None = None  # true and false positives, beyond earlier rules
    chance_bound: float | None = field(default=None, compare=False)  # on the rows left for it
    unsupported: frozenset[int] = frozenset()  # the places of required conditions without evidence

    @classmethod
    def of(cls, counts: Confusion, classes: Classes, metric: Score, score: float) -> "Measurement":
        """From counts that have no class weights."""
        is_constant = not (counts.flagged() and counts.inverted().flagged())
        return cls(
            classes,
            counts,
            metric.to_keep(),
            score,
            counts.correct(),
            counts.accuracy(),
            is_constant,
        )

    @property
    def is_known(self) -> bool:
        """False for a rule whose stored form was edited."""
        return not math.isnan(self.accuracy)

    def forgotten(self) -> "Measurement":
        nan = math.nan
        return Measurement(
            self.classes, Confusion(nan, nan, nan, nan), self.metric, nan, nan, nan, False
        )


class Proof(Enum):
    """How far a search has shown that a rule deserves its rank. Only a search gives one."""

    COMPLETE = auto()
    CUT_SHORT = auto()

    @classmethod
    def of(cls, is_complete: bool) -> "Proof":
        return cls.COMPLETE if is_complete else cls.CUT_SHORT
