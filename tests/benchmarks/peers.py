"""Other packages' timings. They run in their own environment, which lacks hof_numba."""

import hashlib
import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

PYTHON = os.environ.get("PEERS_PYTHON", Path(__file__).parents[2] / ".venv/peers/bin/python")


def ask(job, *arguments):
    """What a function of this file returns there, or None if its package is absent or fails."""
    try:
        command = [PYTHON, __file__, job, json.dumps(arguments)]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    except (OSError, subprocess.CalledProcessError):
        return None


def time_in_place(transform, n_inputs, dtype):
    """The best time on random signs, and a digest of the answer, which is exact in every type."""
    signs = (2 * np.random.default_rng(0).integers(2, size=2**n_inputs) - 1).astype(dtype)
    cells, times = signs.copy(), []
    for _ in range(min(300, 5 + 2 ** (27 - n_inputs))):
        cells[:] = signs
        started = time.perf_counter()
        transform(cells)
        times.append(time.perf_counter() - started)
    return min(times), hashlib.sha256(cells + 0).hexdigest()


def fht_cpu(n_inputs, dtype):
    from fht_cpu import fht

    return time_in_place(fht, n_inputs, dtype)


def pyfwht(n_inputs, dtype):
    from pyfwht import Backend, transform

    # The faster of its processor back ends: left to itself it may look for a GPU.
    choices = (partial(transform, backend=backend) for backend in (Backend.CPU, Backend.OPENMP))
    return min(time_in_place(choice, n_inputs, dtype) for choice in choices)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
