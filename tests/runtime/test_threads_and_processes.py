"""Threads, worker processes, read-only installs and no JIT. Each case has a process of its own,
because the failures to be caught abort it."""

import shutil
import sys
from pathlib import Path

import pytest
from processes import run

import hof_numba as hof

pytestmark = pytest.mark.slow

WORK = """
import numpy as np
import hof_numba as hof

def work(_=None):
    '''Enough to use the search's threads, and every parallel loop of Numba's.'''
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 30)) < 0.5, rng.random(300) < 0.5
    return (
        hof.search(X, y, "xor"),
        hof.search(X, y, "and"),
        hof.score_masks(X, y, "or", np.arange(50_000)).tobytes(),
        hof.score_all(X[:, :21], y, "xor").tobytes(),
        hof.fwht(rng.random(2**21)).tobytes(),
        hof.PolynomialBasis(3).fit_transform(X).tobytes(),
    )
"""
WORKERS = {
    "threads": "concurrent.futures.ThreadPoolExecutor(4).map(work, range(8))",
    "fork": "processes('fork').map(work, range(2))",
    "spawn": "processes('spawn').map(work, range(2))",
    "joblib": "joblib.Parallel(2)(joblib.delayed(work)() for _ in range(2))",
}
SMALL = """
import hof_numba as hof
X, y = [[0, 0, 1], [0, 1, 1], [1, 0, 0], [1, 1, 1]], [0, 1, 1, 0]
assert hof.search(X, y, "xor").best.columns == (0, 1)
"""


@pytest.mark.parametrize(
    ("workers", "layer"),
    [*[(name, "default") for name in WORKERS], ("threads", "workqueue"), ("fork", "workqueue")],
)
def test_workers_get_the_parents_results(workers, layer, tmp_path):
    if workers == "fork" and sys.platform != "linux":
        pytest.skip("only Linux forks safely")
    code = f"""{WORK}
import concurrent.futures, multiprocessing, joblib

def processes(method):
    return concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context(method))

if __name__ == "__main__":
    expected = work()  # the parent's thread pool is now in use
    assert set({WORKERS[workers]}) == {{expected}}
"""
    run(code, tmp_path, NUMBA_THREADING_LAYER=layer, NUMBA_NUM_THREADS="2")


def test_a_second_process_loads_from_the_cache_and_compiles_nothing(tmp_path):
    run(SMALL, tmp_path)
    assert run(SMALL, tmp_path).stderr == ""


def test_an_install_with_no_writable_cache(tmp_path):
    package = tmp_path / "hof_numba"
    shutil.copytree(
        Path(hof.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    # Permissions do not stop root, but a file where a folder should be stops everyone.
    blocked = package / "_kernels/__pycache__"
    blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    done = run(f"{SMALL}\nprint(hof.__file__)", tmp_path, **homes)
    assert done.stdout.startswith(str(package))
    assert done.stderr.count("compiling") == 1
    assert not list(tmp_path.rglob("*.nbi"))


def test_the_results_are_the_same_with_the_jit_off(tmp_path):
    code = """
import numpy as np
import hof_numba as hof
from hof_numba._search.bits import planner
from hof_numba._search.bits.strategies.parities import ParityBranching
from hof_numba._search.bits.strategies.spectrum import TransformScan
from hof_numba._search.bits.strategies.subsets import PopcountScan

rng = np.random.default_rng(0)
X, y, weights = rng.random((70, 7)) < 0.6, rng.random(70) < 0.5, rng.random(70)
print(hof.compare(X, y, negations=True, sample_weight=weights).to_dict())
for strategy in (ParityBranching, TransformScan, PopcountScan):
    planner.cheapest_scan = strategy
    print(hof.search(X, y, "xor", method="exhaustive", top_k=3))
for family in ("and", "or", "xor"):
    print(hof.score_all(X, y, family).tolist(), hof.score_masks(X, y, family, [0, 5, 127]))
print(hof.fwht(np.arange(256)).tolist(), hof.fwht(np.arange(1025.0)[1:]).tolist())
for n_rows, family in (90, "or"), (90, "xor"), (90, "at_least"), (17_000, "and"):
    X = rng.normal(size=(n_rows, 2 + (family == "at_least")))
    quantity, options = X.sum(axis=1) + rng.normal(size=n_rows), {"penalty": 0, "progress": False}
    for y in [quantity > 0, quantity][: 1 + (n_rows < 100)]:
        print(hof.find_rules(X, y, family, max_order=X.shape[1], n_jobs=1, **options).best.score)
X, y = hof.datasets.example("shifted_xor")
print(hof.Perceptron().fit(hof.PolynomialBasis(2).fit_transform(X), y).coef_)
"""
    interpreted = run(code, tmp_path, NUMBA_DISABLE_JIT="1")
    assert interpreted.stdout == run(code, tmp_path).stdout
    assert interpreted.stderr == ""


def test_importing_and_searching_load_no_heavy_library(tmp_path):
    heavy = "print(sorted({'numba', 'matplotlib', 'sklearn'} & set(sys.modules)))"
    done = run(f"import sys, hof_numba\n{heavy}\n{SMALL}\n{heavy}", tmp_path)
    assert done.stdout.splitlines() == ["[]", "['numba']"]
