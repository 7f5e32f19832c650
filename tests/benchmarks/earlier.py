"""Timings of an earlier release, which is taken from git and runs in a process of its own."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import best_time

COMMIT = "5371e33"
ROOT = Path(__file__).parents[2]
HOME = ROOT / ".venv" / COMMIT


def find_rules(X, y, repeats=1, **options):
    """The seconds that it takes there, and the winner's score. None for both without the commit."""
    try:
        if not (HOME / "hof_numba").exists():
            archive = ["git", "-C", ROOT, "archive", COMMIT, "hof_numba"]
            packed = subprocess.run(archive, capture_output=True, check=True).stdout
            HOME.mkdir(exist_ok=True)
            subprocess.run(["tar", "-x", "-C", HOME], input=packed, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        print(f"{COMMIT}: {error}")
        return None, None
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "question").write_bytes(pickle.dumps((X, y, repeats, options)))
        environment = os.environ | {"PYTHONPATH": str(HOME)}
        said = subprocess.check_output([sys.executable, __file__, path], env=environment)
    return tuple(json.loads(said.splitlines()[-1]))


if __name__ == "__main__":
    import hof_numba as hof

    assert Path(hof.__file__).is_relative_to(HOME)
    X, y, repeats, options = pickle.loads(Path(sys.argv[1]).read_bytes())
    every = slice(None, None, 1 + len(X) // 100)
    hof.find_rules(X.iloc[every, :4], y[every], progress=False, **options)  # loads the kernels
    seconds, result = best_time(partial(hof.find_rules, X, y, progress=False, **options), repeats)
    print(json.dumps([seconds, result.best.score]))
