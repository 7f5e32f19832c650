"""Print the table in docs/speed.md. Name parts to run only those: `run.py paper`."""

import importlib
import sys

PARTS = ["paper", "own_data", "features", "explorers"]

if __name__ == "__main__":
    print("| Work | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    for part in sys.argv[1:] or PARTS:
        importlib.import_module(part).run()
