"""Drake and Ventura's "Comparing High-Order Boolean Features", recomputed."""

from ._recipe import encode
from ._study import Reproduction, run

__all__ = ["Reproduction", "encode", "run"]
