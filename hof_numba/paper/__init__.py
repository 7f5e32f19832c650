"""Drake and Ventura's "Comparing High-Order Boolean Features", recomputed."""

from ._recipe import encode
from ._reproduction import Reproduction
from ._study import run

__all__ = ["Reproduction", "encode", "run"]
