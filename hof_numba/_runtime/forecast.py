"""An early warning that a job of many searches will take minutes."""

import math
from collections.abc import Generator, Iterable
from contextvars import ContextVar
from typing import Self

from .._jupyter import in_jupyter
from .._text import warn
from . import clock

# In seconds.
WARN_AFTER = 3.0
_WORTH_A_WARNING = 100.0

_GROWTH_TO_WARN_AGAIN = 10

CURRENT: ContextVar["Forecast | None"] = ContextVar("forecast", default=None)


class Forecast:
    """Estimates the time of a job of similar parts. Searches inside its `with` report to it.

    It is silent under a time limit, since the caller has then said how long they will wait.
    """

    def __init__(self, title: str, advice: str, deadline: clock.Deadline) -> None:
        self.title, self.advice, self.deadline, self.started = title, advice, deadline, clock.now()
        self.least_to_tell = _WORTH_A_WARNING if deadline.moment == math.inf else math.inf
        self.expect_parts(1)

    @classmethod
    def silent(cls, deadline: clock.Deadline) -> "Forecast":
        forecast = cls("", "", deadline)
        forecast.least_to_tell = math.inf
        return forecast

    def __enter__(self) -> Self:
        self._token = CURRENT.set(self if self.least_to_tell < math.inf else None)
        return self

    def __exit__(self, *_: object) -> None:
        CURRENT.reset(self._token)

    def expect_parts(self, n_parts: int) -> None:
        """Start timing `n_parts` new parts, and forget the earlier pace."""
        self.n_parts, self.n_done = n_parts, 0
        self.first_started = self.latest_started = clock.now()

    def timing(self, parts: Iterable, n_parts: int) -> Generator:
        """Yield the parts and time them. Each counts as done when the next is asked for."""
        self.expect_parts(n_parts)
        for part in parts:
            yield part
            self.n_done, self.latest_started = self.n_done + 1, clock.now()
            if self.n_done < n_parts:
                self.note_total((self.latest_started - self.first_started) / self.n_done * n_parts)

    def note_search(self, seconds_left: float) -> None:
        """Update the estimate from a running search, assuming all parts left are this slow."""
        present_part = clock.now() - self.latest_started + seconds_left
        n_left = max(1, self.n_parts - self.n_done)
        self.note_total(self.latest_started - self.first_started + n_left * present_part)

    def note_total(self, seconds: float) -> None:
        if seconds > self.least_to_tell and clock.now() - self.started > WARN_AFTER:
            self.least_to_tell = _GROWTH_TO_WARN_AGAIN * seconds
            warn_of_wait(self.title, seconds, self.advice)


def warn_of_wait(title: str, seconds: float | None, advice: str) -> None:
    """With None for the seconds, it is known only that they are many."""
    key = "The notebook's stop button" if in_jupyter() else "Ctrl-C"
    wait = "may take many minutes" if seconds is None else f"would take {_in_words(seconds)}"
    warn(f"This {title} {wait} to finish. {advice} {key} stops it.", RuntimeWarning)


def _in_words(seconds: float) -> str:
    hours = seconds / 3600
    if hours > 24 * 365 * 1e6:
        return "over a million years"
    if hours > 24 * 365 * 2:
        return f"roughly {hours / 24 / 365:,.0f} years"
    if hours > 48:
        return f"roughly {hours / 24:.0f} days"
    return f"roughly {hours:.0f} hours" if hours > 2 else f"roughly {60 * hours:.0f} minutes"
