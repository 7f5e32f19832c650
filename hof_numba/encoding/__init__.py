"""Ways to turn a column into numbers. Each is a scikit-learn transformer."""

from ._encoders import (
    BinaryEncoder,
    BinEncoder,
    NumericEncoder,
    OneHotEncoder,
    Standardizer,
    ThermometerEncoder,
    ThresholdEncoder,
)
from ._factored import FactoredEncoder

__all__ = [
    "BinEncoder",
    "BinaryEncoder",
    "FactoredEncoder",
    "NumericEncoder",
    "OneHotEncoder",
    "Standardizer",
    "ThermometerEncoder",
    "ThresholdEncoder",
]
