"""Searches on thread pools, process pools, and a real Dask cluster on loopback."""

import itertools
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import dask
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from random_tables import noise, planted_parity
from sklearn.preprocessing import FunctionTransformer

import hof_numba as hof
from hof_numba._runtime import clock, executors, progress
from hof_numba._search import scheduler

# A slow machine may take three seconds to find the way out of what looks hopeless.
pytestmark = [pytest.mark.filterwarnings("ignore:This .* search would take"), pytest.mark.slow]

X, y = noise(24, 26)  # so few rows that many subsets tie
CLUSTER = {
    "threads_per_worker": 1,
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",  # any free port, since several clusters run at once
    "scheduler_kwargs": {"dashboard": False},
    "silence_logs": 50,
}


@pytest.fixture(autouse=True)
def short_turns(monkeypatch):
    monkeypatch.setattr(scheduler, "TURN_WORK", 200_000)


@pytest.fixture(scope="module")
def client():
    # Dask gives up on a worker that is absent 15 s after it died, even if it came back in between.
    with (
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        LocalCluster(n_workers=2, **CLUSTER) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.fixture
def threads():
    with ThreadPoolExecutor(3) as pool:
        yield pool


@pytest.fixture(params=["threads", "processes", "client"])
def executor(request, monkeypatch):
    """Each kind of executor. A test that never uses it fails."""
    pool, calls = request.getfixturevalue(request.param), []
    submit = pool.submit
    monkeypatch.setattr(pool, "submit", lambda *a, **k: calls.append(1) or submit(*a, **k))
    yield pool
    assert calls


@pytest.mark.parametrize(
    ("table", "family", "options"),
    [
        ((X, y), "xor", {"method": "exhaustive"}),
        ((X, y), "and", {"method": "exhaustive", "top_k": 5}),
        (noise(300, 40), "or", {"negations": True, "max_order": 4, "top_k": 3}),
        ((noise(300, 24)[0] & noise(300, 24, 1)[0], noise(300, 1)[1]), "or", {}),
        (noise(100, 22), "xor", {"sample_weight": np.arange(100) % 3}),
        (planted_parity(1000, 64, 20, 0.04)[:2], "xor", {}),
    ],
)
def test_a_search_gives_the_local_result_ties_included(table, family, options, executor):
    local = hof.search(*table, family, **options)
    assert local.n_ties
    assert hof.search(*table, family, executor=executor, **options) == local


def test_giving_up_on_ties_does_not_depend_on_the_executor(executor, monkeypatch):
    monkeypatch.setattr("hof_numba._search.bits.solver.TIE_EFFORT", 10**7)
    local = hof.search(*noise(12, 600), "and")
    assert local.n_ties is None
    assert hof.search(*noise(12, 600), "and", executor=executor) == local


@pytest.mark.parametrize("n_killed", [1, 2])
def test_killed_workers_change_nothing(client, n_killed, monkeypatch):
    local = hof.search(X, y, "xor", method="exhaustive")
    assert local.n_ties > 1
    client.wait_for_workers(2, timeout=120)
    victims, updates = list(client.run(os.getpid).values())[:n_killed], itertools.count()

    def kill_midway(self, share_done):
        if next(updates) == 8:
            assert 0 < share_done < 0.5
            for victim in victims:
                os.kill(victim, signal.SIGKILL)

    monkeypatch.setattr(progress.Progress, "update", kill_midway)
    assert hof.search(X, y, "xor", method="exhaustive", executor=client) == local
    client.wait_for_workers(2, timeout=120)
    assert not set(victims) & set(client.run(os.getpid).values())


def test_shuffles_and_folds_give_the_local_results(executor):
    table, labels = hof.datasets.load("heart")
    options = {"n_permutations": 12, "max_order": 3}
    here = hof.permutation_test(table, labels, "or", **options)
    there = hof.permutation_test(table, labels, "or", executor=executor, **options)
    assert (there.p_value, there.observed, there.exact) == (here.p_value, here.observed, True)
    assert there.null_distribution.tolist() == here.null_distribution.tolist()
    options = {"n_splits": 3, "max_order": 2, "binarizer": FunctionTransformer(lambda bits: ~bits)}
    pd.testing.assert_frame_equal(
        hof.cross_validate(X, y, executor=executor, **options), hof.cross_validate(X, y, **options)
    )


def test_an_assessment_is_the_local_one(executor, capsys):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(90, 4)), rng.random(90) < 0.4, ["and", "or"]
    options = {"max_order": 2, "n_resamples": 8, "top_k": 2, "groups": np.arange(90) // 2}
    options["score"] = lambda tp, fp, fn, tn: 3 * tp - 2 * fp
    here = hof.assess(*rows, **options)
    there = hof.assess(*rows, executor=executor, progress=True, **options)
    assert (there.result, there.p_value, str(there)) == (here.result, here.p_value, str(here))
    assert 10 <= len(here._checks.luck.scores) < 199
    for name in ("held_out", "stability", "rivals", "segments"):
        pd.testing.assert_frame_equal(getattr(there, name), getattr(here, name))
    bars = capsys.readouterr().err
    assert all(title in bars for title in ("Folds", "Shuffles", "Rivals", "Resamples"))


def test_the_bar_and_the_time_limit_work(executor, capsys):
    result = hof.search(*noise(400, 60), "xor", time_limit=1, progress=True, executor=executor)
    assert not result.exact
    assert "best so far" in capsys.readouterr().err


class Stuck(Executor):
    """Its workers never come."""

    def __init__(self):
        self.futures = []

    def submit(self, *call):
        self.futures.append(Future())
        return self.futures[-1]


def test_the_time_limit_holds_if_no_worker_answers():
    stuck, best = Stuck(), hof.search(*noise(99, 26), "xor").accuracy
    cut = hof.search(*noise(99, 26), "xor", time_limit=0.3, executor=stuck)
    assert not cut.exact
    assert cut.accuracy <= best <= cut.upper_bound
    test = hof.permutation_test(X[:, :4], y, "or", time_limit=0.2, executor=stuck)
    assert (test.p_value, test.exact) == (1, False)
    assert np.isnan(test.null_distribution).all()
    assert len(hof.cross_validate(X, y, time_limit=0.2, executor=stuck)) == 50
    assert stuck.futures
    assert all(future.cancelled() for future in stuck.futures)


class TakingTurns(Executor):
    """Workers that each keep their own data, and count the payloads that they are sent."""

    def __init__(self, n_workers, monkeypatch):
        self._max_workers, self.n_payloads, self.n_calls = 1, 0, 0  # it understates its size
        self.caches, self.worker = [{} for _ in range(n_workers)], 0
        monkeypatch.setattr(
            executors, "_cache_slot", lambda n: self.caches[self.worker].setdefault(n, [])
        )
        monkeypatch.setattr(executors.os, "getpid", lambda: self.worker)

    def submit(self, function, name, payload, call):
        self.n_calls, self.n_payloads = self.n_calls + 1, self.n_payloads + (payload is not None)
        self.worker, future = self.n_calls % len(self.caches), Future()
        future.set_result(function(name, payload, call))
        return future


def test_the_data_is_not_sent_with_every_turn(monkeypatch):
    local, pool = (
        hof.search(*noise(99, 28), "xor", method="exhaustive"),
        TakingTurns(3, monkeypatch),
    )
    assert hof.search(*noise(99, 28), "xor", method="exhaustive", executor=pool) == local
    assert pool.n_calls > 50
    assert 3 <= pool.n_payloads <= 6


def test_an_error_on_a_worker_reaches_the_caller(executor):
    with pytest.raises(ZeroDivisionError):
        hof.cross_validate(X, y, binarizer=FunctionTransformer(lambda _: 1 / 0), executor=executor)


@pytest.mark.parametrize("wrong", ["dask", 4, ProcessPoolExecutor])
def test_what_is_no_executor_is_refused(wrong):
    with pytest.raises(TypeError, match="executor must be"):
        hof.search(X, y, "xor", executor=wrong)


@contextmanager
def cluster_without_workers():
    cluster = LocalCluster(n_workers=0, processes=False, protocol="tcp", **CLUSTER)
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


@contextmanager
def only_worker(folder):
    """A cluster whose one worker is a process that runs in this folder, and is never restarted."""
    with cluster_without_workers() as client:
        flags = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", client.scheduler.address]
        with subprocess.Popen([*command, *flags], cwd=folder, stderr=subprocess.DEVNULL) as worker:
            try:
                client.wait_for_workers(1, timeout=120)
                yield client, worker
            finally:
                worker.kill()


def in_background(call):
    """So that a call that never returns fails its test, and does not hold up all the others."""
    future = Future()
    threading.Thread(target=lambda: future.set_result(call()), daemon=True).start()
    return future


def test_the_time_limit_holds_if_the_only_worker_dies_with_its_answers(tmp_path, monkeypatch):
    best, updates = hof.search(X, y, "xor").accuracy, itertools.count()
    with only_worker(tmp_path) as (client, worker):
        settings = {"method": "exhaustive", "executor": client}

        def kill_once_answers_wait(*arguments):
            if next(updates) == 3:
                while any(client.processing().values()):
                    time.sleep(0.01)
                worker.kill()
                worker.wait()
                monkeypatch.setattr(clock, "now", lambda: 1000.0 * (next(looks) > 60))

        looks = itertools.count()
        monkeypatch.setattr(progress.Progress, "update", kill_once_answers_wait)
        monkeypatch.setattr(clock, "now", lambda: 0.0)
        cut = in_background(lambda: hof.search(X, y, "xor", time_limit=1, **settings)).result(90)
    assert cut.accuracy <= best <= cut.upper_bound
    assert cut.n_ties is None


@pytest.mark.parametrize("has_release", [False, True])
def test_a_worker_of_another_release_is_refused(has_release, tmp_path):
    (tmp_path / "hof_numba").mkdir()
    (tmp_path / "hof_numba/__init__.py").write_text("__version__ = '9.9'")
    if has_release:
        shutil.copy(Path(hof.__file__).with_name("_release.py"), tmp_path / "hof_numba")
    theirs = "hof_numba 9.9" if has_release else "an earlier release"
    refusal = pytest.raises(RuntimeError, match=f"a worker has {theirs}.*same release")
    with only_worker(tmp_path) as (client, _), refusal:
        hof.search(X, y, "xor", method="exhaustive", time_limit=20, executor=client)


BUSY_THREADS, FOUR_ARE_BUSY = set(), threading.Event()


def wait_for_four(bits):
    BUSY_THREADS.add(threading.get_ident())
    if len(BUSY_THREADS) >= 4:
        FOUR_ARE_BUSY.set()
    assert FOUR_ARE_BUSY.wait(30)
    return bits


def test_a_cluster_that_starts_empty_is_used_as_it_grows():
    binarizer = FunctionTransformer(wait_for_four)
    with cluster_without_workers() as client:
        call = partial(hof.cross_validate, X, y, max_order=2, binarizer=binarizer, executor=client)
        folds = in_background(call)
        while not client.cluster.scheduler.tasks:
            time.sleep(0.01)
        client.cluster.scale(4)
        assert len(folds.result(60)) == 50
