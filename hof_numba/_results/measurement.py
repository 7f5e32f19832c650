"""What a `Feature` holds beside its rule: how the rule did on some rows, and what is proved."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from .._packing.quantity import Quantity, QuantityTarget
from .._packing.target import Classes
from .confusion import Confusion
from .means import Extremes, Means
from .score import Score


@dataclass(frozen=True, kw_only=True)
class Measurement(ABC):
    metric: Score
    score: float  # by that metric
    is_constant: bool
    needless: frozenset[int] = frozenset()  # the places of conditions that it does as well without
    # Beyond the earlier rules of a list: the true and false positives, or the weight and the total.
    added: tuple[float, float] | None = None
    chance_bound: float | None = field(default=None, compare=False)  # on the rows left for it
    unsupported: frozenset[int] = frozenset()  # the places of required conditions without evidence

    @property
    @abstractmethod
    def target(self) -> Classes | Quantity:
        """What the rule is about."""

    @property
    @abstractmethod
    def weight(self) -> float:
        """Of all the rows. It is NaN for a rule whose stored form was edited."""

    @property
    @abstractmethod
    def coverage(self) -> float:
        """The share of that which is flagged."""

    @property
    @abstractmethod
    def is_perfect(self) -> bool: ...

    @abstractmethod
    def predictions(self, flagged: NDArray[np.bool_]) -> NDArray: ...

    @abstractmethod
    def forgotten(self) -> "Measurement":
        """With only what it needs to predict."""

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.weight)

    @property
    def sign(self) -> int:
        """-1 if a lower score is better, as it is for the mean where a quantity is low."""
        return 1


@dataclass(frozen=True, kw_only=True)
class ClassMeasurement(Measurement):
    classes: Classes
    counts: Confusion  # with sample weights, but without class weights
    correct: float  # with both kinds of weight
    accuracy: float

    @classmethod
    def of(
        cls, counts: Confusion, classes: Classes, metric: Score, score: float
    ) -> "ClassMeasurement":
        """From counts that have no class weights."""
        return cls(
            metric=metric.to_keep(),
            score=score,
            is_constant=not (counts.flagged() and counts.inverted().flagged()),
            classes=classes,
            counts=counts,
            correct=counts.correct(),
            accuracy=counts.accuracy(),
        )

    @property
    def target(self) -> Classes:
        return self.classes

    @property
    def weight(self) -> float:
        return sum(self.counts)

    @property
    def coverage(self) -> float:
        return self.counts.coverage()

    @property
    def is_perfect(self) -> bool:
        return self.accuracy == 1

    def predictions(self, flagged: NDArray[np.bool_]) -> NDArray:
        return self.classes.labels(flagged)

    def forgotten(self) -> "ClassMeasurement":
        nan = math.nan
        return ClassMeasurement(
            metric=self.metric,
            score=nan,
            is_constant=False,
            classes=self.classes,
            counts=Confusion(nan, nan, nan, nan),
            correct=nan,
            accuracy=nan,
        )


@dataclass(frozen=True, kw_only=True)
class QuantityMeasurement(Measurement):
    quantity: Quantity
    means: Means
    extremes: Extremes | None = None  # of the searched rows, if they may have swayed the search

    @classmethod
    def of(
        cls, flagged: NDArray[np.bool_], target: QuantityTarget, metric: Score
    ) -> "QuantityMeasurement":
        means = Means.of(flagged, target.values, target.weights_as_given)
        return cls(
            metric=metric,
            score=means.score(metric.of_quantity),
            is_constant=not (means.weight and means.weight_outside),
            quantity=target.quantity,
            means=means,
        )

    @property
    def target(self) -> Quantity:
        return self.quantity

    @property
    def weight(self) -> float:
        return self.means.whole_weight()

    @property
    def coverage(self) -> float:
        return self.means.coverage()

    @property
    def is_perfect(self) -> bool:
        return math.isclose(self.means.r2, 1, rel_tol=1e-14)

    @property
    def sign(self) -> int:
        return 1 if self.metric.is_share else self.quantity.sign

    def predictions(self, flagged: NDArray[np.bool_]) -> NDArray:
        return np.where(flagged, self.means.mean, self.means.mean_outside)

    def forgotten(self) -> "QuantityMeasurement":
        nan = math.nan
        return QuantityMeasurement(
            metric=self.metric,
            score=nan,
            is_constant=False,
            quantity=self.quantity,
            means=self.means._replace(weight=nan, weight_outside=nan, total=nan, r2=nan),
        )


class Proof(Enum):
    """How far a search has shown that a rule deserves its rank. Only a search gives one."""

    COMPLETE = auto()
    CUT_SHORT = auto()

    @classmethod
    def of(cls, is_complete: bool) -> "Proof":
        return cls.COMPLETE if is_complete else cls.CUT_SHORT
