"""How a rule parts a quantity: a mean for the rows inside, and one for those outside."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_LARGE_SHARE, _NEARLY_ALL = 0.15, 0.9
_FEWEST_ROWS = 20
_UNUSUAL = 20  # variances in one row; a normal value has that many once in 100,000


class Means(NamedTuple):
    """A side that has no rows gets the mean of all the rows, since that is what it predicts."""

    weight: float  # of the rows inside
    weight_outside: float
    mean: float
    mean_outside: float
    total: float
    r2: float

    @classmethod
    def of(cls, flagged: NDArray, values: NDArray, weights: NDArray) -> "Means":
        """A row may be `flagged` by a fraction, and then that much of it is inside."""
        sides = inside, outside = weights * flagged, weights * (1 - flagged)
        origin, scale, scaled = standardised(values, weights)
        overall = np.average(scaled, weights=weights)
        means = [np.average(scaled, weights=side) if side.any() else overall for side in sides]
        explained = inside.sum() * (means[0] - overall) ** 2
        explained += outside.sum() * (means[1] - overall) ** 2
        variation = weights @ (scaled - overall) ** 2
        return cls(
            inside.sum().item(),
            outside.sum().item(),
            mean=float(origin + scale * means[0]),
            mean_outside=float(origin + scale * means[1]),
            total=float(inside @ values),
            r2=min(1.0, float(explained / variation)) if variation else math.nan,
        )

    def whole_weight(self) -> float:
        return self.weight + self.weight_outside

    def coverage(self) -> float:
        return self.weight / self.whole_weight()

    def overall_mean(self) -> float:
        return self.mean_outside + self.coverage() * (self.mean - self.mean_outside)

    def figures(self) -> dict[str, float]:
        """For a table, where a side without rows has no mean."""
        outside = self.mean_outside if self.weight_outside else math.nan
        return {"coverage": self.coverage(), "mean": self.score("mean"), "mean_outside": outside}

    def score(self, name: str) -> float:
        return math.nan if name == "mean" and not self.weight else getattr(self, name)


def standardised(values: NDArray, weights: NDArray) -> tuple[float, float, NDArray]:
    """An origin and a scale, and the values by them. So a large offset costs no digits."""
    counted = values[weights > 0]
    origin = float(np.quantile(counted, 0.5, method="lower"))
    scale = 2.0 ** math.frexp(abs(counted - origin).max())[1]  # a power of 2 rounds nothing
    return origin, scale, np.where(weights > 0, values - origin, 0) / scale


class Extremes(NamedTuple):
    """The three rows that add most to the variance."""

    share: float  # of the variance
    value: float  # of the one that adds most

    @classmethod
    def of(
        cls, values: NDArray, weights: NDArray, are_copies: bool, side: int
    ) -> "Extremes | None":
        """None unless their share is large and unusual. A `side` of 1 or -1 counts just that."""
        *_, scaled = standardised(values, weights)
        distances = scaled - np.average(scaled, weights=weights)
        squares = distances**2 * (side * distances >= 0) * (1 if are_copies else weights)
        share = min(1.0, float(np.sort(squares)[-3:].sum() / (weights @ distances**2)))
        n_rows = weights.sum() if are_copies else len(values)
        is_notable = share > max(_LARGE_SHARE, min(_NEARLY_ALL, _UNUSUAL * 3 / n_rows))
        is_notable &= n_rows >= _FEWEST_ROWS
        return cls(share, float(values[squares.argmax()])) if is_notable else None
