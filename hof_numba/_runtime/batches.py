"""Independent pieces of work, here or on an executor, under one time limit."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from . import clock
from .clock import Deadline
from .executors import Workers, workers_for
from .forecast import WARN_AFTER, Forecast
from .progress import with_progress

Work = Callable[[Any, Deadline], Any]  # takes a part and its deadline; holds the data

_SHORT_BATCH = 0.1  # seconds; after a shorter batch, the next ones are made larger
_GRACE = 0.25  # seconds past the deadline, for results that are on their way
# In seconds. A shorter search is mostly Python, which runs on one thread at a time. A longer one
# uses all the threads by itself, and only in the calling thread can it hear Ctrl-C.
_SHORTEST_ON_A_THREAD, _LONGEST_ON_A_THREAD = 0.012, 0.5


def do_each(
    work: Work,
    parts: Sequence,
    executor: Any,
    forecast: Forecast,
    title: str,
    show: bool | str,
    until: Callable[[list], bool] | None = None,
    threads: int = 1,
) -> list:
    """Call `work` on each part, and list the results. `title` and `show` set the progress bar.

    The parts share the time equally. But if `until` may end the list early, a few whole results
    are worth more than many that were cut short, so each part may use all the time that is left.
    Without an executor, parts that prove short are shared among `threads`.
    """
    shares_time, done = until is None, []
    if executor is None:
        results = _here(work, parts, forecast, threads, shares_time)
    else:
        results = _on_workers(work, parts, forecast, partial(workers_for, executor, 1), shares_time)
    with closing(results), closing(with_progress(parts, title, show)) as steps:
        for _ in steps:
            done.append(next(results))
            if until and until(done):
                break
    return done


def _here(
    work: Work, parts: Sequence, forecast: Forecast, threads: int, shares_time: bool
) -> Generator:
    """Run the parts in turn, until one shows that the others are worth sharing among threads."""
    in_turn = _in_turn(work, parts, forecast.deadline, shares_time)
    started = clock.now()
    for n_done, result in enumerate(forecast.timing(in_turn, len(parts)), 1):
        is_worth_sharing = _SHORTEST_ON_A_THREAD < clock.now() - started < _LONGEST_ON_A_THREAD
        yield result
        if threads > 1 and is_worth_sharing and n_done + 1 < len(parts):
            start = partial(workers_for, None, threads)
            yield from _on_workers(work, parts[n_done:], forecast, start, shares_time)
            return
        started = clock.now()


def _in_turn(work: Work, parts: Sequence, deadline: Deadline, shares_time: bool) -> Generator:
    for done, part in enumerate(parts):
        yield work(part, deadline.share(len(parts) - done if shares_time else 1))


def _do_batch(work: Work, parts: Sequence, seconds: float, shares_time: bool) -> tuple[list, float]:
    """Run a batch on a worker. The limit comes in seconds, as the worker has its own clock."""
    started = clock.now()
    return list(_in_turn(work, parts, Deadline.after(seconds), shares_time)), clock.now() - started


def _on_workers(
    work: Work, parts: Sequence, forecast: Forecast, start: Callable[[], Workers], shares_time: bool
) -> Generator:
    """Yield the results in order. Batches grow until sending one costs little beside running it."""
    n_sent, n_done, n_under_way, batch_size = 0, 0, 0, 1
    deadline, seconds_of_work = forecast.deadline, 0.0
    # A batch that waited in a queue would start its time limit late.
    batches_per_worker = 2 if deadline.moment == math.inf else 1

    def is_late() -> bool:
        return deadline.seconds_left() <= -_GRACE

    def can_send() -> bool:
        return n_sent < len(parts) and n_under_way < batches_per_worker * workers.size

    with closing(start()) as workers:
        while n_done < len(parts) and not is_late():
            while can_send():
                batch = parts[n_sent : n_sent + batch_size]
                rounds_left = math.ceil((len(parts) - n_sent) / (len(batch) * workers.size))
                allowed = deadline.seconds_left() / (rounds_left if shares_time else 1)
                workers.send(_do_batch, work, batch, allowed, shares_time)
                n_sent, n_under_way = n_sent + len(batch), n_under_way + 1
            if received := workers.receive(lambda: is_late() or can_send()):  # workers may join
                results, seconds = received
                n_done, n_under_way = n_done + len(results), n_under_way - 1
                seconds_of_work += seconds
                if n_sent < len(parts) and seconds_of_work > WARN_AFTER:
                    forecast.note_total(seconds_of_work / n_done * len(parts) / workers.size)
                if seconds < _SHORT_BATCH:
                    share = (len(parts) - n_sent) // (batches_per_worker * workers.size)
                    batch_size = min(2 * len(results), 1 + share)
                yield from results
    yield from _in_turn(work, parts[n_done:], deadline, shares_time)  # too late for the workers
