"""Who does the work that is handed out: this thread, other threads, or other processes.

A *task* is a call of `function(data, *arguments)`. `Workers` take tasks, and give back their
results in the order sent. The same `data` goes with many tasks, and no task changes it.
"""

import asyncio
import copy
import os
import pickle
import sys
import threading
import uuid
from collections import Counter, deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from .._kernels.vectors import aligned_empty
from .._release import InSameRelease

_POLL_EVERY = 0.1  # seconds between two checks of whether to stop waiting
_COUNT_WORKERS_EVERY = 0.5
_OUR_THREADS = "hof_numba"  # how their names begin
_PAYLOADS_KEPT = 4  # by each worker; a search has a few strategies under way at once


def check_executor(executor: Any) -> None:
    if isinstance(executor, type) or not (executor is None or hasattr(executor, "submit")):
        raise TypeError(
            f"executor must be a concurrent.futures executor or a Dask Client, not {executor!r}."
        )


def workers_for(executor: Any, threads: int) -> "Workers":
    """The user's executor behind our interface, or else that many threads of our own."""
    if executor is None:
        is_shared_out = threading.current_thread().name.startswith(_OUR_THREADS)  # already
        if threads == 1 or is_shared_out:
            return Workers()
        return _OwnThreads(ThreadPoolExecutor(threads, _OUR_THREADS))
    if isinstance(executor, ThreadPoolExecutor):
        return _Threads(executor)
    distributed = sys.modules.get("distributed")
    is_dask = distributed is not None and isinstance(executor, distributed.Client)
    return _Dask(executor) if is_dask else _Processes(executor)


class Workers:
    """The calling thread alone, which runs each task when its result is wanted."""

    size = 1  # how many tasks can run at once; a cluster's may change at any time

    def __init__(self) -> None:
        self._sent: deque = deque()

    def send(self, function: Callable, data: Any, *arguments: Any) -> None:
        self._sent.append(partial(function, data, *arguments))

    def receive(self, must_stop: Callable[[], bool]) -> Any:
        """The oldest result, or None if `must_stop` comes first."""
        return self._sent.popleft()()

    def close(self) -> None:
        """Cancel all tasks. The arguments that were sent are left unchanged."""
        self._sent.clear()


class _Threads(Workers):
    def __init__(self, executor: Any) -> None:
        super().__init__()
        self._executor = executor
        self.size = getattr(executor, "_max_workers", None) or os.cpu_count() or 1

    def send(self, function: Callable, data: Any, *arguments: Any) -> None:
        self._sent.append(self._executor.submit(function, data, *copy.deepcopy(arguments)))

    def receive(self, must_stop: Callable[[], bool]) -> Any:
        result = _wait(self._sent[0], must_stop)
        if result is not None:
            self._sent.popleft()
        return result

    def close(self) -> None:
        while self._sent:
            self._sent.pop().cancel()


class _OwnThreads(_Threads):
    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


def _wait(future: Future, must_stop: Callable[[], bool]) -> Any:
    if not future.done():
        is_done = threading.Event()
        future.add_done_callback(lambda _: is_done.set())
        while not is_done.wait(_POLL_EVERY):
            if must_stop():
                return None
    return future.result()


# The data as it goes to a worker: in built-in types, which unpack before the release is checked.
Payload = tuple[bytes, list[NDArray[np.uint8]]]


def _pack(data: Any) -> tuple[str, Payload]:
    """A unique name and the pickled data. Arrays are kept apart, so a worker can align them."""
    buffers: list[pickle.PickleBuffer] = []
    pickled = cloudpickle.dumps(data, 5, buffers.append)
    return uuid.uuid4().hex, (pickled, [np.frombuffer(b.raw(), np.uint8) for b in buffers])


def _unpack(payload: Payload) -> Any:
    pickled, arrays = payload
    aligned = [aligned_empty(len(array), np.uint8) for array in arrays]
    for ours, array in zip(aligned, arrays, strict=True):
        ours[:] = array
    return pickle.loads(pickled, buffers=aligned)


class _CacheMiss(NamedTuple):
    """The result of a worker that has not been given the payload."""

    worker: int


@lru_cache(_PAYLOADS_KEPT)
def _cache_slot(name: str) -> list:
    """Where a worker keeps the data of a payload."""
    return []


def _run_task(name: str, payload: Payload | None, call: bytes) -> Any:
    slot = _cache_slot(name)
    if not slot:
        if payload is None:
            return _CacheMiss(os.getpid())
        slot.append(_unpack(payload))
    function, arguments = pickle.loads(call)
    return function(slot[0], *arguments)


@dataclass
class _Task:
    name: str
    payload: Payload
    call: bytes
    future: Any = None

    def cancel(self) -> None:
        self.future.cancel()


class _Processes(_Threads):
    """Workers in other processes. An executor cannot address one worker, so the data goes with as
    many tasks as there are workers, and again whenever a new or restarted one lacks it."""

    def __init__(self, executor: Any) -> None:
        super().__init__(executor)
        self._n_processes = self.size
        self._run_task = InSameRelease(_run_task)
        self._pack = lru_cache(_PAYLOADS_KEPT)(_pack)  # data is hashed by identity
        self._n_sent: Counter[str] = Counter()

    def send(self, function: Callable, data: Any, *arguments: Any) -> None:
        task = _Task(*self._pack(data), pickle.dumps((function, arguments)))
        self._n_sent[task.name] += 1
        self._start(task, with_payload=self._n_sent[task.name] <= self._n_processes)
        self._sent.append(task)

    def _start(self, task: _Task, with_payload: bool) -> None:
        payload = task.payload if with_payload else None
        task.future = self._submit(self._run_task, task.name, payload, task.call)

    def _submit(self, *call: Any) -> Future:
        return self._executor.submit(*call)

    def receive(self, must_stop: Callable[[], bool]) -> Any:
        while isinstance(result := _wait(self._sent[0].future, must_stop), _CacheMiss):
            self._send_again()
        if result is not None:
            self._sent.popleft()
        return result

    def _send_again(self) -> None:
        served = set()
        for task in self._sent:
            if task.future.done() and isinstance(miss := task.future.result(), _CacheMiss):
                self._start(task, with_payload=miss not in served)
                served.add(miss)


class _Dask(_Processes):
    """Workers on a Dask cluster. Dask itself runs a task again if its worker dies.

    Its own futures would block us: a result is fetched only when asked for, and by then its
    worker may be gone. So all that waits for the cluster does so in the client's event loop.
    """

    def __init__(self, client: Any) -> None:
        super().__init__(client)
        self._count(client.nthreads())
        self._counting = self._in_background(self._keep_counting_workers())

    def _in_background(self, coroutine: Coroutine) -> Future:
        return asyncio.run_coroutine_threadsafe(coroutine, self._executor.loop.asyncio_loop)

    async def _keep_counting_workers(self) -> None:
        while True:
            await asyncio.sleep(_COUNT_WORKERS_EVERY)
            self._count(await self._executor.nthreads(asynchronous=True))

    def _count(self, threads: dict[str, int]) -> None:
        self.size, self._n_processes = max(1, sum(threads.values())), max(1, len(threads))

    def _submit(self, *call: Any) -> Future:
        import dask

        # Dask would advise scattering a large payload, but scattered data dies with its workers.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            remote = self._executor.submit(*call, pure=False)
        result = self._in_background(_fetch(remote))
        result.add_done_callback(lambda _: remote.release())  # unlike `cancel`, it does not wait
        return result

    def close(self) -> None:
        self._counting.cancel()
        super().close()


async def _fetch(remote: Any) -> Any:
    return await remote
