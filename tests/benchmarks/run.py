"""Measure everything. Write figures/benchmarks.md, speed.png and the tables of docs/speed.md.

Name parts to print only those: `run.py searches`. That writes nothing, so the pages always show one
whole run.
"""

import importlib
import sys
from pathlib import Path

PARTS = [
    "believing",
    "hard_searches",
    "raw_tables",
    "knowledge",
    "growth",
    "models",
    "searches",
    "more_families",
    "first_use",
    "reading",
    "scaling",
    "limits",
    "explorers",
    "black_boxes",
    "lifting",
    "transform",
]

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1] / "helpers"))  # for the tests' tables
    rows = {}
    for part in sys.argv[1:] or PARTS:
        for row in importlib.import_module(part).run():
            print(" | ".join(row.cells()), flush=True)
            rows.setdefault(part, []).append(row)
    if not sys.argv[1:]:
        importlib.import_module("report").write(rows)
