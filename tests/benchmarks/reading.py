"""`read_table` beside `pandas.read_csv`, in time and in memory."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from rows import Ratio
from timing import megabytes_added, side_by_side

import hof_numba as hof

N_ROWS, WORDS = 300_000, ["north", "south", "east", "west", "centre"]


def tables():
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(50, 20, (N_ROWS, 6))).add_prefix("x")
    words = pd.DataFrame(rng.choice(WORDS, (N_ROWS, 3))).add_prefix("word")
    yield "`read_table`, 300,000 rows: six numbers and three words", numbers.round(2).join(words)
    yield "`read_table`, the same with 17 digits", numbers.join(words)
    yield (
        "`read_table`, 16 MB of 0 and 1, in 100 columns",
        pd.DataFrame(rng.integers(2, size=(80_000, 100))).add_prefix("x"),
    )


def run():
    with tempfile.TemporaryDirectory() as folder:
        path, small = Path(folder, "table.csv"), Path(folder, "small.csv")
        for work, table in tables():
            table.to_csv(path, index=False)
            table[:5].to_csv(small, index=False)
            readers = partial(hof.read_table, path), partial(pd.read_csv, path)
            (ours, found), (theirs, _) = side_by_side(*readers, repeats=7)
            pd.testing.assert_frame_equal(found, table, check_exact=True)
            our_memory, their_memory = (
                megabytes_added(f"{start} as read; read({str(small)!r})", f"read({str(path)!r})")
                for start in ("from hof_numba import read_table", "from pandas import read_csv")
            )
            baseline = f"`pandas.read_csv`, in {their_memory:,.0f} MB"
            yield Ratio(work, ours, baseline, theirs, 1 / 3, our_memory)
