"""Formats that name and type their own columns, each through its library."""

import io
import re
from importlib.util import find_spec

import arff
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype
from pyarrow.parquet import ParquetFile

from .._inputs import is_ordered
from .cells import is_number
from .content import as_utf8, check_cells
from .layout import Grid, name_columns
from .options import Options

SIGNATURE = re.compile(
    rb"(?P<Parquet>PAR1\x15)|(?P<SPSS>\$FL[23]@)|(?P<Stata><stata_dta>|[i-s][\x01\x02]\x01)"
    # ARFF's opening comments may hold a line that lacks its %.
    rb"|(?P<ARFF>(\xef\xbb\xbf)?\s*+(%(.*+\n){1,9999}?[ \t]*+)?(?i:@relation)\s)"
)


def typed_grid(content: bytes, kind: str | None, options: Options) -> Grid:
    if kind == "SPSS" and not find_spec("pyreadstat"):
        raise ModuleNotFoundError('An SPSS file needs the extra "spss": pip install ".[spss]".')
    try:
        table = _read(content, kind, options.encoding)
    except Exception as error:  # each library has errors of its own
        raise ValueError(f"The {kind} file cannot be read. {str(error) or repr(error)}") from error
    if table.empty:
        raise ValueError("The file has no rows.")
    table = table.reset_index(drop=not any(table.index.names))
    table.columns = name_columns(list(map(str, table)), options.names)
    codes = []
    for name, column in table.items():
        if column.dtype.kind in "iuf":  # as text, they are typed like those of any other file
            table[name] = pd.arrays.ArrowExtensionArray(pa.array(column).cast(pa.string()))
        elif not is_ordered(column) and infer_dtype(column.dropna().astype(object)) == "string":
            codes += [name] if any(map(is_number, column.dropna().unique())) else []
        elif column.dtype == object:  # lists, decimals, or numbers of which some have labels
            table[name] = column.map(str, na_action="ignore")
    return Grid(table.set_axis(range(1, len(table) + 1)), codes=codes)


def _read(content: bytes, kind: str | None, encoding: str | None) -> pd.DataFrame:
    """A packed or sparse file may hold far more cells than bytes, so they are counted first."""
    file = io.BytesIO(content)
    if kind == "Parquet":
        parquet = ParquetFile(pa.py_buffer(content))
        check_cells(parquet.metadata.num_rows, parquet.metadata.num_columns)
        return parquet.read(use_threads=False).to_pandas(use_threads=False)
    if kind == "Stata":
        return pd.read_stata(file, order_categoricals=False)
    if kind == "SPSS":
        from pyreadstat import read_sav

        about = read_sav(io.BytesIO(content), metadataonly=True, encoding=encoding)[1]
        check_cells(about.number_rows or 0, about.number_columns)
        return read_sav(
            file, apply_value_formats=True, formats_as_category=False, encoding=encoding
        )[0]
    # The library knows no comment after an attribute, and no dates, which we then read as text.
    comment = r"""(?im)^(@attribute.*)[ \t]%[^%'"}\n]*$"""
    date = r"""(?im)^(@attribute\s+('.*?'|".*?"|\S+)\s+)date\b.*"""
    text = re.sub(date, r"\1string", re.sub(comment, r"\1", as_utf8(content, encoding).decode()))
    check_cells(text.count("\n") - (width := text.count("\n@")), width)
    found = arff.loads(text)
    return pd.DataFrame(found["data"], columns=[name for name, _ in found["attributes"]])
