"""Polars and Arrow data as the pandas data that means the same."""

from typing import Any

import numpy as np
import pandas as pd


def to_pandas(data: Any) -> Any:
    """A table or column of either library as a DataFrame or Series. Anything else stays."""
    library = type(data).__module__.partition(".")[0]
    if library == "polars":
        if hasattr(data, "collect"):  # a LazyFrame
            data = data.collect()
        if hasattr(data, "get_columns"):
            return pd.DataFrame({column.name: _from_polars(column) for column in data})
        return _from_polars(data)
    if library == "pyarrow":
        data = data.to_pandas()
    if isinstance(data, pd.Series):
        return _in_numpy(data) if _needs_numpy(data.dtype) else data
    if isinstance(data, pd.DataFrame) and any(map(_needs_numpy, set(data.dtypes.to_numpy()))):
        data = data.copy(deep=False)
        for place, dtype in enumerate(data.dtypes):
            if _needs_numpy(dtype):
                data.isetitem(place, _in_numpy(data.iloc[:, place]))
    return data


def _from_polars(column: Any) -> pd.Series:
    """Polars' own `to_pandas` needs PyArrow, which its users may not have."""
    if type(column.dtype).__name__ == "Enum":
        values = pd.Categorical(column.to_list(), column.dtype.categories.to_list(), ordered=True)
    elif column.dtype.is_integer() and column.null_count() and _outgrows_floats(column):
        values = pd.array(column.to_list())
    else:
        values = column.to_numpy()
    series = pd.Series(values, name=column.name or None)
    zone = getattr(column.dtype, "time_zone", None)
    return series.dt.tz_localize("UTC").dt.tz_convert(zone) if zone else series


def _outgrows_floats(integers: Any) -> bool:
    return max(integers.max() or 0, -(integers.min() or 0)) > 2**53


def _needs_numpy(dtype: Any) -> bool:
    """Nullable floats can hold a NaN that pandas does not call missing. Arrow's dictionaries and
    times are not pandas' categories and times."""
    if isinstance(dtype, pd.ArrowDtype):
        return dtype.kind in "fmM" or hasattr(dtype.pyarrow_dtype, "ordered")
    return isinstance(dtype, pd.Float32Dtype | pd.Float64Dtype)


def _in_numpy(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "f":
        values = column.to_numpy(column.dtype.numpy_dtype, na_value=np.nan)
    else:
        import pyarrow

        values = pyarrow.array(column.array).to_pandas().array
    return pd.Series(values, column.index, name=column.name)
