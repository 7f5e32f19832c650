"""A short value that parts two neighbours: at least the one below, and less than the one above."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

_MOST_DIGITS = 21  # more than any 64-bit number has


def short_cut(below: Any, above: Any) -> Any:
    if isinstance(below, np.integer):
        return _short_number(int(below), int(above), int)
    if isinstance(below, np.floating):
        return _short_float(below, above)
    if isinstance(below, pd.Timestamp | pd.Timedelta):
        return _round_time(below, above)
    return below


def _short_float(below: np.floating, above: np.floating) -> float:
    # A float32 prints as another number than it is. The cut must part both, to serve for a file.
    low, high = max(float(below), float(str(below))), min(float(above), float(str(above)))
    if math.isinf(low) or math.isinf(high):
        shorter = (0.0, math.ceil(low) if math.isfinite(low) else np.floor(high - 1), -math.inf)
        return float(next(cut for cut in shorter if low <= cut < high))
    return _short_number(low, high, float) if low < high else float(below)


def _short_number(low: float, high: float, kind: type) -> Any:
    """Of those with the most zeros at the end, the nearest to the middle."""
    middle = (Fraction(low) + Fraction(high)) / 2
    highest = Decimal(max(-low, high)).adjusted() + 1
    for power in range(highest, highest - _MOST_DIGITS, -1):
        steps = middle / Fraction(10) ** power
        for n in (round(steps), math.floor(steps), math.ceil(steps)):
            if low <= (cut := kind(Decimal(f"{n}e{power}"))) < high:
                return cut
    return low


def _round_time(below: Any, above: Any) -> Any:
    # Where clocks change, a round time may not exist, or exist twice.
    doubts = {"ambiguous": "NaT", "nonexistent": "NaT"} if isinstance(below, pd.Timestamp) else {}
    rounded = (below.ceil(unit, **doubts) for unit in ("D", "h", "min", "s"))
    return next((cut for cut in rounded if below <= cut < above), below)
