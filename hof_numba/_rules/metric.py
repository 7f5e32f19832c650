"""The scores of `find_rules`. Each is a function of arrays of counts, and never falls as the true
positives rise or the false positives fall. The search needs to know nothing more of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs import check_choice
from .score import BALANCED_ACCURACY

Floats = NDArray[np.float64]

ROUNDING = 1e-13  # scores that differ by less than this share are equal


def margin_around(score: float) -> float:
    return ROUNDING * max(1, abs(score)) if math.isfinite(score) else 0.0


def is_above(score: float, other: float) -> bool:
    return score > other + margin_around(other)


@dataclass(frozen=True)
class Metric:
    name: str  # as it is printed and stored
    is_share: bool = False  # whether it reads best as a percentage
    # A found rule keeps no function of the user's, which might not pickle.
    function: Callable | None = field(default=None, compare=False)
    explanation: str = field(default="", compare=False)  # for someone who does not program

    def text(self, value: float) -> str:
        return f"{value:.1%}" if self.is_share else f"{value:,.4g}"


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


METRICS = {
    "accuracy": Metric("accuracy", True, accuracy),
    "balanced_accuracy": Metric(
        "balanced accuracy", True, balanced_accuracy, BALANCED_ACCURACY.explanation
    ),
    "f1": Metric("F1", False, f1, "F1 is the harmonic mean of precision and recall."),
    "mcc": Metric("MCC", False, mcc, "MCC is the correlation between the rule and the truth."),
    "precision": Metric("precision", True, precision),
    "recall": Metric("recall", True, recall),
    "specificity": Metric(
        "specificity", True, specificity, "Specificity is the share of the other rows left alone."
    ),
}


def metric_of(score: Any) -> Metric:
    """From the option `score`: a name or a function."""
    if callable(score):
        name = getattr(score, "__name__", "")
        return Metric(name if name.isidentifier() else "score", False, score)
    check_choice("score", score, METRICS)
    return METRICS[score]
