"""Measure everything, and write the tables in docs/speed.md and figures/speed.png.

Name parts to print only those, and write nothing: `run.py searches`.
"""

import importlib
import sys
from pathlib import Path

PARTS = ["searches", "raw_tables", "features", "scaling", "first_use", "explorers", "limits"]

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))  # for the tests' tables
    rows = []
    for part in sys.argv[1:] or PARTS:
        for row in importlib.import_module(part).run():
            print(" | ".join(row.cells()), flush=True)
            rows.append(row)
    if not sys.argv[1:]:
        importlib.import_module("report").write(rows)
