"""What makes one rule better than another.

A score is a function of arrays of counts, and never falls as the true positives rise or the false
positives fall. `find_rules` needs to know nothing more of it. A quantity has three scores of its
own, each of which is a field of `Means`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs import check_choice
from .._packing.target import ClassWeights
from .._text import number
from .confusion import Confusion

Floats = NDArray[np.float64]

ROUNDING = 1e-13  # scores that differ by less than this share are equal


def margin_around(score: float, usual_size: float = 1) -> float:
    return ROUNDING * max(usual_size, abs(score)) if math.isfinite(score) else 0.0


def is_above(score: float, other: float, usual_size: float = 1) -> bool:
    return score > other + margin_around(other, usual_size)


@dataclass(frozen=True)
class Score:
    name: str  # as it is printed and stored
    is_share: bool = False  # whether it reads best as a percentage
    function: Callable | None = field(default=None, compare=False)
    explanation: str = field(default="", compare=False)  # for someone who does not program
    of_quantity: str = ""  # for a quantity, the field of `Means`; that is also the option's value

    def of(self, *counts: Any) -> Floats:
        """Of `tp`, `fp`, `fn` and `tn`, which may be arrays. NaN where it has no value."""
        assert self.function is not None
        with np.errstate(all="ignore"):
            return self.function(*(np.asarray(count, np.float64) for count in counts))

    def of_rule(self, counts: Confusion) -> float:
        return np.asarray(self.of(*np.transpose([counts]))).item()

    def to_keep(self) -> "Score":
        """Without a function of the user's, which might not pickle."""
        return self if self in ALL_SCORES.values() else Score(self.name)

    def text(self, value: float) -> str:
        if self.is_share:
            return f"{value:.1%}"
        return number(value) if self.of_quantity else f"{value:,.4g}"


def _share(part: Floats, whole: Floats) -> Floats:
    """0 where the whole is 0, as in scikit-learn."""
    return part / np.where(whole, whole, 1)


def accuracy(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return (tp + tn) / (tp + fp + fn + tn)


def balanced_accuracy(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return (tp / (tp + fn) + tn / (tn + fp)) / 2


def f1(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return 2 * tp / (2 * tp + fp + fn)


def mcc(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return _share(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


def precision(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return _share(tp, tp + fp)


def recall(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return tp / (tp + fn)


def specificity(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return tn / (tn + fp)


SCORES = {
    "accuracy": Score("accuracy", True, accuracy),
    "balanced_accuracy": Score(
        "balanced accuracy",
        True,
        balanced_accuracy,
        "Balanced accuracy is the mean of the shares right in each class.",
    ),
    "f1": Score("F1", False, f1, "F1 is the harmonic mean of precision and recall."),
    "mcc": Score("MCC", False, mcc, "MCC is the correlation between the rule and the truth."),
    "precision": Score("precision", True, precision),
    "recall": Score("recall", True, recall),
    "specificity": Score(
        "specificity", True, specificity, "Specificity is the share of the other rows left alone."
    ),
}
QUANTITY_SCORES = {
    "r2": Score(
        "variance explained",
        True,
        explanation="That is how much of the spread a mean for each side accounts for.",
        of_quantity="r2",
    ),
    "mean": Score("mean", explanation="That is the mean in the rule's rows.", of_quantity="mean"),
    "total": Score("total", explanation="That is the sum in the rule's rows.", of_quantity="total"),
}
ALL_SCORES = SCORES | QUANTITY_SCORES
ACCURACY = SCORES["accuracy"]
# `search` multiplies class weights into the rows' weights, and then counts what is right.
ACCURACY_UNDER = {
    ClassWeights.NONE: ACCURACY,
    ClassWeights.BALANCED: SCORES["balanced_accuracy"],
    ClassWeights.GIVEN: Score(
        "weighted accuracy",
        True,
        None,
        "Weighted accuracy counts each row by the weight of its class.",
    ),
}
ACCURACIES = {score.name: score for score in ACCURACY_UNDER.values()}


def score_of(score: Any) -> Score | None:
    """From the option `score`: a name, a function, or None for the target's usual one."""
    if callable(score):
        name = getattr(score, "__name__", "")
        return Score(name if name.isidentifier() else "score", False, score)
    if score is not None:
        check_choice("score", score, ALL_SCORES)
    return ALL_SCORES.get(score)


def usual_score(is_quantity: bool) -> Score:
    return ALL_SCORES["r2" if is_quantity else "balanced_accuracy"]


def class_score(score: Any, who: str) -> Any:
    """The option `score` for something that takes only classes, whatever `y` looks like."""
    if (metric := score_of(score)) and metric.of_quantity:
        raise ValueError(
            f"{who} takes classes, and score={score!r} is for a quantity. Use find_rules or "
            "RuleRegressor."
        )
    return score or "balanced_accuracy"
