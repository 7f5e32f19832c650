"""Refitting the weights: logistic regression for classes, least squares for a quantity."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

Floats = NDArray[np.float64]

# The loss of a weight w is ridge * w^2 / 2. Noisy tables need the strongest, but it would keep a
# rule that is always right from outvoting the intercept of a rare class.
_RIDGES = 6.0 / 4 ** np.arange(5)
# The rules were picked to fit these very rows, which flatters a weak ridge. So it must raise the
# log evidence by a share of its size, and further for each rule after the first.
_MARGIN_SHARE, _MARGIN_PER_RULE = 0.025, 1.0


@dataclass
class Fit:
    """Fitted weights, and the log-likelihood's shape there. Arrays have a column per output."""

    weights: Floats  # the intercept, and then a row for each rule
    residuals: Floats
    curvatures: Floats  # the second derivative of each row's loss
    ridge: float
    noise: float  # the variance that makes squared error a log-likelihood; 0 for a perfect fit
    is_flawless: bool  # whether it makes no mistake on these rows


def probabilities(scores: Floats) -> Floats:
    """Class probabilities from scores. A single column is the log-odds of the second class."""
    return softmax(np.column_stack([0 * scores, scores]) if scores.shape[1] == 1 else scores, 1)


def fit_classes(design: Floats, codes: NDArray, row_weights: Floats) -> Fit:
    """Fit a logistic regression. `design` has a column of ones, and then one for each rule."""
    truth = codes[:, None] == np.arange(codes.max() + 1)
    outputs = slice(1, None) if truth.shape[1] == 2 else slice(None)
    if design.shape[1] == 1:
        logs = np.log(row_weights @ truth)
        weights = (logs - (logs[0] if len(logs) == 2 else logs.mean()))[None, outputs]
        ridge = _RIDGES[0]
    else:
        weights, ridge = _weights_and_ridge(*_merge_equal_rows(design, codes, row_weights))
    p = probabilities(design @ weights)[:, outputs]
    residuals = truth[:, outputs] - p
    return Fit(weights, residuals, p * (1 - p), ridge, 1.0, bool(abs(residuals).max() < 0.5))


def _merge_equal_rows(
    design: Floats, codes: NDArray, row_weights: Floats
) -> tuple[Floats, NDArray, Floats]:
    """Merge rows of equal design and class, adding their weights. Few rules leave few rows."""
    kinds = codes
    for byte in np.packbits(design > 0, axis=1).T:
        kinds = pd.factorize(256 * kinds + byte)[0]
    example = np.empty(kinds.max() + 1, np.intp)
    example[kinds] = np.arange(len(kinds))
    return design[example], codes[example], np.bincount(kinds, row_weights).astype(np.float64)


def _weights_and_ridge(design: Floats, codes: NDArray, row_weights: Floats) -> tuple[Floats, float]:
    """Weaken the ridge for as long as the labels clearly favour that."""
    model = LogisticRegression(solver="newton-cholesky", tol=1e-9)
    margin, to_beat = _MARGIN_PER_RULE * (design.shape[1] - 2), -np.inf
    for ridge in _RIDGES:
        # The default penalty, on rescaled rows: scikit-learn 1.10 renamed its parameter.
        model.fit(design[:, 1:], codes, sample_weight=row_weights / ridge)
        weights = np.vstack([model.intercept_, model.coef_.T])
        evidence = _log_evidence(design, codes, row_weights, weights, ridge)
        if evidence <= to_beat:
            break
        best, to_beat = (weights, ridge), evidence + _MARGIN_SHARE * abs(evidence) + margin
    return best


def _log_evidence(
    design: Floats, codes: NDArray, row_weights: Floats, weights: Floats, ridge: float
) -> float:
    """How likely the labels are if weights are drawn with variance 1 / ridge, up to a constant.

    This is Laplace's approximation around the fitted weights, for one output at a time.
    """
    p, n_rules = probabilities(design @ weights), len(weights) - 1
    evidence = row_weights @ np.log(p[np.arange(len(p)), codes])
    evidence -= ridge * (weights[1:] ** 2).sum() / 2
    prior = ridge * np.diag([0.0, *[1.0] * n_rules])
    for curvatures in (p * (1 - p)).T[-weights.shape[1] :]:
        hessian = design.T * (row_weights * curvatures) @ design + prior
        evidence -= (np.linalg.slogdet(hessian)[1] - n_rules * np.log(ridge)) / 2
    return float(evidence)


def fit_quantity(design: Floats, y: Floats, row_weights: Floats) -> Fit:
    roots, mean = np.sqrt(row_weights)[:, None], np.average(y, weights=row_weights)
    weights: NDArray = np.linalg.lstsq(roots * design, roots * (y - mean)[:, None])[0]
    residuals = (y - mean)[:, None] - design @ weights
    weights[0] += mean
    spread = np.average((y - mean) ** 2, weights=row_weights)
    noise = max(np.average(residuals[:, 0] ** 2, weights=row_weights), 1e-16 * spread, 1e-300)
    return Fit(
        weights, residuals, np.ones_like(residuals), 1e-6, noise, bool(noise <= 1e-12 * spread)
    )
