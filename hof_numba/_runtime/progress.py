"""What a long search says while it runs."""

import math
import sys
from collections.abc import Callable, Collection, Generator
from typing import Any

from .._jupyter import in_jupyter, wants_still_output
from .._text import for_terminal
from . import clock, forecast

# All in seconds.
_BAR_AFTER = 1.0
_REDRAW_EVERY = 0.2
_PACE_KNOWN_AFTER = 1.0
_HOPELESS = 600.0
_LONGEST_STEP = 0.5


class Progress:
    """A bar with a line of status, and one warning with `advice` if the search looks hopeless."""

    def __init__(
        self,
        title: str,
        show: bool | str,
        deadline: clock.Deadline,
        status: Callable[[], str],
        advice: str,
        on_estimate: Callable[[float], None] | None = None,
    ) -> None:
        """`on_estimate` hears the seconds that the search is set to take, and does any warning."""
        self.on_estimate = on_estimate
        self.title, self.status, self.advice = title, status, advice
        self.started = clock.now()
        self.time_allowed = max(deadline.moment - self.started, 1e-9)
        self.next_drawing = _delay(show)
        self.forecast = forecast.CURRENT.get()  # if set, the enclosing job gives the warning
        self.may_warn = self.time_allowed > _HOPELESS
        self.busy = self.last_update = 0.0
        self.bar: Any = None

    def update(self, share_done: float) -> None:
        elapsed = clock.now() - self.started
        # A long gap, as when workers start or compile, says nothing of the search's pace.
        busy = self.busy = self.busy + min(elapsed - self.last_update, _LONGEST_STEP)
        self.last_update = elapsed
        in_all = busy / max(share_done, 1e-30)
        if self.on_estimate:
            self.on_estimate(in_all if busy > _PACE_KNOWN_AFTER else 0)
        elif self.may_warn and self.forecast and busy > _PACE_KNOWN_AFTER:
            self.forecast.note_search(in_all - busy)
        elif self.may_warn and busy > forecast.WARN_AFTER and in_all > _HOPELESS:
            self.may_warn = False
            forecast.warn_of_wait(f"{self.title} search", in_all, self.advice)
        if elapsed >= self.next_drawing:
            self.next_drawing = elapsed + _REDRAW_EVERY
            if self.bar is None:
                layout = "{desc} {percentage:3.0f}%|{bar:12}| {elapsed}{postfix}"
                self.bar = _new_bar(total=1.0, desc=self.title, bar_format=layout)
            self.bar.n = min(1.0, max(share_done, elapsed / self.time_allowed))
            self.bar.set_postfix_str(self.status())

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


def _delay(show: bool | str) -> float:
    """The seconds until a bar appears, if ever."""
    if show != "auto":
        return 0.0 if show else math.inf
    is_watched = in_jupyter() or (sys.stderr is not None and sys.stderr.isatty())
    return _BAR_AFTER if is_watched and not wants_still_output() else math.inf


def with_progress(items: Collection, title: str, show: bool | str) -> Generator:
    """The items, with a bar if one is wanted: at once if asked for, else after a second."""
    due, bar = clock.now() + _delay(show), None
    try:
        for done, item in enumerate(items):
            if bar is None and clock.now() >= due:
                bar = _new_bar(total=len(items), initial=done, desc=title)
            yield item
            if bar is not None:
                bar.update()
    finally:
        if bar is not None:
            bar.close()


def _new_bar(**options: Any) -> Any:
    from tqdm import tqdm

    if in_jupyter():  # each bar has an output of its own, and so needs no room below another
        return tqdm(leave=False, file=_NotebookLine(), position=0, **options)
    return tqdm(leave=False, dynamic_ncols=True, **options)


class _NotebookLine:
    """A file that shows the last line written to it in one output of a cell.

    A widget would be saved with the notebook, and show an error when that is opened again.
    """

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import display

        self._output = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        line = for_terminal(text.strip())
        self._output.update({"text/plain": line} if line else {}, raw=True)
