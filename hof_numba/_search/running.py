"""How a search is to run. None of it changes the result of one that finishes."""

import numbers
from dataclasses import dataclass, replace
from typing import Any

from .._inputs import check_choice, check_integer
from .._runtime.clock import Deadline
from .._runtime.executors import check_executor
from .._spelling import option


@dataclass(frozen=True)
class Running:
    """See `search` for these options."""

    method: str = "auto"
    time_limit: float | None = None
    n_jobs: int | None = None
    executor: Any = None
    progress: bool | str = "auto"
    is_one_of_many: bool = False  # such as a fold, of which only the winner is wanted
    shares_whole_searches: bool = False  # among threads, each of which then has a table of its own

    def __post_init__(self) -> None:
        check_choice("method", self.method, ("auto", "exhaustive"))
        if self.progress not in ("auto", True, False):
            raise ValueError(f"progress must be 'auto', True or False, not {self.progress!r}.")
        check_executor(self.executor)
        if self.n_jobs is not None and check_integer("n_jobs", self.n_jobs, least=-1024) == 0:
            raise ValueError(
                f"{option('n_jobs')} cannot be 0. Use 1 for one thread, or -1 for all."
            )
        if self.time_limit is not None:
            _check_seconds(self.time_limit)

    def deadline(self) -> Deadline:
        """The end of the time limit, counted from now."""
        return Deadline.after(self.time_limit)

    def as_one_of_many(self) -> "Running":
        """Without a bar. An executor shares out whole searches, so each keeps to one thread."""
        n_jobs = self.n_jobs if self.executor is None else self.n_jobs or 1
        return replace(self, executor=None, n_jobs=n_jobs, progress=False, is_one_of_many=True)


QUIETLY = Running(progress=False)


def _check_seconds(time_limit: Any) -> None:
    if isinstance(time_limit, bool) or not isinstance(time_limit, numbers.Real):
        raise TypeError(f"time_limit must be a number of seconds, not {time_limit!r}.")
    if not float(time_limit) > 0:
        raise ValueError(f"{option('time_limit')} must be above 0 seconds, not {time_limit}.")
