"""Pictures of the ideas. Each function draws on `ax`, or on new axes, and returns the axes."""

from ._assessment import assessment
from ._classes import decision_regions, lifting, points
from ._codes import encoding
from ._comparison import comparison
from ._evaluation import folds, null_distribution
from ._rule import rule
from ._sensitivity import influences, noise_stability
from ._trade_offs import frontier, lift
from ._walsh import butterfly, hadamard, spectrum, weight_by_order

__all__ = [
    "assessment",
    "butterfly",
    "comparison",
    "decision_regions",
    "encoding",
    "folds",
    "frontier",
    "hadamard",
    "influences",
    "lift",
    "lifting",
    "noise_stability",
    "null_distribution",
    "points",
    "rule",
    "spectrum",
    "weight_by_order",
]
