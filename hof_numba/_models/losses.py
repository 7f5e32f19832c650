"""Refitting the weights: logistic regression for classes, least squares for a quantity."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

Floats = NDArray[np.float64]
_RIDGE = 6.0  # the loss of a weight w is _RIDGE * w^2 / 2


@dataclass
class Fit:
    """Each array has a column for each output. Together they give the log-likelihood's shape."""

    weights: Floats  # the intercept, and then a row for each rule
    residuals: Floats
    curvatures: Floats  # of each row's loss
    ridge: float
    noise: float  # the variance that makes squared error a log-likelihood; 0 for a perfect fit


def probabilities(scores: Floats) -> Floats:
    """One column of scores is the log-odds of the second of two classes."""
    return softmax(np.column_stack([0 * scores, scores]) if scores.shape[1] == 1 else scores, 1)


def fit_classes(design: Floats, codes: NDArray, row_weights: Floats) -> Fit:
    """`design` has a column of ones, and then one for each rule."""
    truth = codes[:, None] == np.arange(codes.max() + 1)
    outputs = slice(1, None) if truth.shape[1] == 2 else slice(None)
    if design.shape[1] == 1:
        logs = np.log(row_weights @ truth)
        weights = (logs - (logs[0] if len(logs) == 2 else logs.mean()))[None, outputs]
    else:
        model = LogisticRegression(C=1 / _RIDGE, solver="newton-cholesky", tol=1e-9)
        model.fit(design[:, 1:], codes, sample_weight=row_weights)
        weights = np.vstack([model.intercept_, model.coef_.T])
    p = probabilities(design @ weights)[:, outputs]
    return Fit(weights, truth[:, outputs] - p, p * (1 - p), _RIDGE, 1.0)


def fit_quantity(design: Floats, y: Floats, row_weights: Floats) -> Fit:
    roots, mean = np.sqrt(row_weights)[:, None], np.average(y, weights=row_weights)
    weights: NDArray = np.linalg.lstsq(roots * design, roots * (y - mean)[:, None])[0]
    residuals = (y - mean)[:, None] - design @ weights
    weights[0] += mean
    spread = np.average((y - mean) ** 2, weights=row_weights)
    noise = max(np.average(residuals[:, 0] ** 2, weights=row_weights), 1e-16 * spread, 1e-300)
    return Fit(weights, residuals, np.ones_like(residuals), 1e-6, noise)
