"""Explorers for Jupyter. Make one the last line of a cell, and use its controls."""

import importlib.util

if importlib.util.find_spec("ipywidgets") is None:
    raise ModuleNotFoundError(
        "The explorers need ipywidgets. Install hof_numba's `notebooks` extra.", name="ipywidgets"
    )

from ._codes import encoding_explorer
from ._frontier import frontier_explorer
from ._perceptron import perceptron_explorer
from ._rules import rule_explorer
from ._spectrum import spectrum_explorer
from ._threshold import threshold_explorer
from ._two_cuts import two_cuts_explorer
from ._workbench import workbench

__all__ = [
    "encoding_explorer",
    "frontier_explorer",
    "perceptron_explorer",
    "rule_explorer",
    "spectrum_explorer",
    "threshold_explorer",
    "two_cuts_explorer",
    "workbench",
]
