"""What makes one rule better than another."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from .._packing.target import ClassWeights


class Confusion(NamedTuple):
    """Rows, or their weight, by prediction and truth."""

    true_positive: Any
    false_positive: Any
    false_negative: Any
    true_negative: Any

    def inverted(self) -> "Confusion":
        """The counts if every prediction is turned round."""
        return Confusion(
            self.false_negative, self.true_negative, self.true_positive, self.false_positive
        )

    def correct(self) -> Any:
        return self.true_positive + self.true_negative

    def positives(self) -> Any:
        return self.true_positive + self.false_negative

    def prevalence(self) -> float:
        return _ratio(self.positives(), sum(self))

    def coverage(self) -> float:
        return _ratio(self.true_positive + self.false_positive, sum(self))

    def recall(self) -> float:
        return _ratio(self.true_positive, self.positives())

    def precision(self) -> float:
        return _ratio(self.true_positive, self.true_positive + self.false_positive)

    def specificity(self) -> float:
        return _ratio(self.true_negative, self.true_negative + self.false_positive)

    def lift(self) -> float:
        """How many times as common the positive class is in the flagged rows as in all."""
        return _ratio(self.precision() * sum(self), self.positives())


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


class Direction(Enum):
    """Which class a rule may predict where it is true."""

    POSITIVE = auto()
    NEGATIVE = auto()
    EITHER = auto()


@dataclass(frozen=True)
class Score:
    """`points` gives a whole number from 0 up, so that every comparison is exact. It is highest
    for a rule that makes no mistake, and users see it as a share of that."""

    name: str
    points: Callable[[Confusion], int]
    # Whether each row that is right adds just its weight to the points. Kernels need that.
    is_additive: bool = False
    explanation: str = ""

    def text(self, share: float) -> str:
        return f"{share:.1%}"

    def best(self, confusion: Confusion, direction: Direction) -> tuple[int, bool]:
        """A rule's points, and whether it must be inverted for them. In a tie it is not.

        `confusion` is that of predicting the positive class where the rule is true.
        """
        plain, inverse = self.points(confusion), self.points(confusion.inverted())
        if direction is Direction.NEGATIVE or (direction is Direction.EITHER and inverse > plain):
            return inverse, True
        return plain, False


# Class weights are already in the rows' weights, so these three differ only in name.
ACCURACY = Score("accuracy", Confusion.correct, is_additive=True)
BALANCED_ACCURACY = Score(
    "balanced accuracy",
    Confusion.correct,
    is_additive=True,
    explanation="Balanced accuracy is the mean of the shares right in each class.",
)
WEIGHTED_ACCURACY = Score(
    "weighted accuracy",
    Confusion.correct,
    is_additive=True,
    explanation="Weighted accuracy counts each row by the weight of its class.",
)
ACCURACY_UNDER = {
    ClassWeights.NONE: ACCURACY,
    ClassWeights.BALANCED: BALANCED_ACCURACY,
    ClassWeights.GIVEN: WEIGHTED_ACCURACY,
}
SCORES = {score.name: score for score in ACCURACY_UNDER.values()}
