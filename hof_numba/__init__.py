"""Which AND, OR or XOR of my columns best predicts the label?

>>> import hof_numba as hof
>>> X, y = hof.datasets.load("heart")
>>> bits = hof.Binarizer().fit_transform(X, y)
>>> hof.search(bits, y, "or").exact
True
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from . import datasets, encoding, paper, plots, walsh, widgets
    from ._evaluation.chance import PermutationResult, permutation_test
    from ._evaluation.held_out import cross_validate
    from ._fwht import fwht, ifwht
    from ._models.estimators import HighOrderClassifier, HighOrderRegressor
    from ._perceptron import Perceptron
    from ._polynomial import PolynomialBasis
    from ._reading.table import read_table
    from ._search.api import best_by_order, compare, search
    from ._search.feature import Feature
    from ._search.result import SearchResult
    from ._search.scores import score_all, score_masks
    from .encoding._binarizer import Binarizer
    from .walsh import walsh_coefficients

__all__ = [
    "Binarizer",
    "Feature",
    "HighOrderClassifier",
    "HighOrderRegressor",
    "Perceptron",
    "PermutationResult",
    "PolynomialBasis",
    "SearchResult",
    "best_by_order",
    "compare",
    "cross_validate",
    "datasets",
    "encoding",
    "fwht",
    "ifwht",
    "paper",
    "permutation_test",
    "plots",
    "read_table",
    "score_all",
    "score_masks",
    "search",
    "walsh",
    "walsh_coefficients",
    "widgets",
]

# Each name is imported when first used, so that nobody waits for a library they do not need.
_HOMES = {
    "Binarizer": "encoding._binarizer",
    "Feature": "_search.feature",
    "HighOrderClassifier": "_models.estimators",
    "HighOrderRegressor": "_models.estimators",
    "Perceptron": "_perceptron",
    "PermutationResult": "_evaluation.chance",
    "PolynomialBasis": "_polynomial",
    "SearchResult": "_search.result",
    "best_by_order": "_search.api",
    "compare": "_search.api",
    "cross_validate": "_evaluation.held_out",
    "fwht": "_fwht",
    "ifwht": "_fwht",
    "permutation_test": "_evaluation.chance",
    "read_table": "_reading.table",
    "score_all": "_search.scores",
    "score_masks": "_search.scores",
    "search": "_search.api",
    "walsh_coefficients": "walsh",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
    if name in __all__:
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
