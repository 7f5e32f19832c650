"""Time limits, on a clock that stands still while a kernel is loaded or compiled."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .._kernels.first_call import WHILE_WAITING


class _Clock:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._n_waiting = 0
        self._state: tuple[float, float | None] = 0.0, None  # time paused; start of a pause

    def read(self) -> float:
        left_out, stopped_at = self._state
        return (stopped_at or time.monotonic()) - left_out

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Pause the clock until every thread has left this block."""
        with self._lock:
            self._n_waiting += 1
            self._state = self._state[0], self._state[1] or time.monotonic()
        try:
            yield
        finally:
            with self._lock:
                self._n_waiting -= 1
                if not self._n_waiting:
                    self._state = time.monotonic() - self.read(), None


_clock = _Clock()
WHILE_WAITING.append(_clock.stopped)


def now() -> float:
    """The time in seconds, without pauses for compiling. It is comparable only within a process."""
    return _clock.read()


@dataclass(frozen=True)
class Deadline:
    """A moment on the clock of `now`. By default it never comes."""

    moment: float = math.inf

    @classmethod
    def after(cls, seconds: float | None) -> "Deadline":
        return cls() if seconds is None else cls(now() + float(seconds))

    def seconds_left(self) -> float:
        return self.moment - now()

    def has_passed(self) -> bool:
        return now() >= self.moment

    def share(self, n_parts: float) -> "Deadline":
        """The deadline for the first of `n_parts` parts, if they share the time left equally."""
        start = now()
        return Deadline(start + (self.moment - start) / n_parts)
