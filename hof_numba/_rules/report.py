"""How a rule does on some labelled rows, with intervals."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._inputs import as_labels, as_weights, label_codes, listed
from .._packing.target import Classes
from .score import Confusion

_Z = NormalDist().inv_cdf(0.975)


def positive_rows(classes: Classes, y: Any, rows: Any) -> NDArray[np.bool_]:
    """Whether each label is the rule's positive class. `rows` is from `rows_of`."""
    codes, labels = label_codes(as_labels(y, rows))
    known = [classes.positive, classes.negative]
    strangers = [label for label in labels if label not in known]
    if classes.negative is None:  # any other label is negative, but only a like one can be meant
        is_text = isinstance(classes.positive, str)
        strangers = [label for label in strangers if isinstance(label, str) != is_text]
        known = [classes.positive]
    if strangers:
        raise ValueError(f"y holds {listed(strangers)}, but the rule predicts {listed(known)}.")
    return np.array([label == classes.positive for label in labels], bool)[codes]


def confusion_of(flagged: NDArray, is_positive: NDArray, weights: NDArray) -> Confusion:
    cells = flagged & is_positive, flagged & ~is_positive, ~flagged & is_positive
    return Confusion(*(weights[rows].sum().item() for rows in (*cells, ~flagged & ~is_positive)))


def report(flagged: NDArray, is_positive: NDArray, sample_weight: Any, rows: Any) -> pd.DataFrame:
    """See `Feature.report`."""
    if not len(flagged):
        raise ValueError("X and y have no rows, so there is nothing to report.")
    weights = np.ones(len(rows)) if sample_weight is None else as_weights(sample_weight, rows)
    weights = weights.astype(np.float64)
    are_counts = bool((weights % 1 == 0).all())

    def share(part: NDArray, whole: NDArray) -> NDArray:
        chosen = weights[whole]
        if not chosen.any():
            return np.full(3, math.nan)
        # Other weights tell less than as many equal ones would: Kish's effective sample size.
        size = chosen.sum() if are_counts else chosen.sum() ** 2 / (chosen**2).sum()
        return _wilson(min(1.0, weights[part & whole].sum() / chosen.sum()), size)

    everyone, table = np.ones(len(weights), bool), {}
    counts = confusion_of(flagged, is_positive, weights)
    cells = [(flagged == f) & (is_positive == p) for f in (True, False) for p in (True, False)]
    for name, count, cell in zip(Confusion._fields, counts, cells, strict=True):
        table[name] = [count, *share(cell, everyone)[1:] * weights.sum()]
    table["coverage"] = share(flagged, everyone).tolist()
    table["precision"] = share(is_positive, flagged).tolist()
    table["recall"] = share(flagged, is_positive).tolist()
    table["specificity"] = share(~flagged, ~is_positive).tolist()
    prevalence = share(is_positive, everyone)[0] or math.nan
    table["lift"] = [value / prevalence for value in table["precision"]]
    return pd.DataFrame.from_dict(table, "index", columns=["value", "low", "high"])


def _wilson(share: float, size: float) -> NDArray:
    """The share, with Wilson's score interval, which holds up near 0 and 1 and on few rows."""
    pull = _Z**2 / size
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.array([share, *np.clip([middle - reach, middle + reach], [0, share], [share, 1])])
