"""A rule's four counts, and the shares that follow from them."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray


class Confusion(NamedTuple):
    """Rows, or their weight, by prediction and truth."""

    true_positive: Any
    false_positive: Any
    false_negative: Any
    true_negative: Any

    @classmethod
    def of(cls, flagged: NDArray, is_positive: NDArray, weights: NDArray) -> "Confusion":
        cells = (
            said & truth for said in (flagged, ~flagged) for truth in (is_positive, ~is_positive)
        )
        return cls(*((weights * rows).sum().item() for rows in cells))

    def inverted(self) -> "Confusion":
        """The counts if every prediction is turned round."""
        return Confusion(
            self.false_negative, self.true_negative, self.true_positive, self.false_positive
        )

    def correct(self) -> Any:
        return self.true_positive + self.true_negative

    def positives(self) -> Any:
        return self.true_positive + self.false_negative

    def flagged(self) -> Any:
        return self.true_positive + self.false_positive

    def accuracy(self) -> float:
        return _ratio(self.correct(), sum(self))

    def prevalence(self) -> float:
        return _ratio(self.positives(), sum(self))

    def coverage(self) -> float:
        return _ratio(self.flagged(), sum(self))

    def recall(self) -> float:
        return _ratio(self.true_positive, self.positives())

    def precision(self) -> float:
        return _ratio(self.true_positive, self.flagged())

    def specificity(self) -> float:
        return _ratio(self.true_negative, self.true_negative + self.false_positive)

    def lift(self) -> float:
        """How many times as common the positive class is in the flagged rows as in all."""
        return _ratio(self.precision() * sum(self), self.positives())


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
