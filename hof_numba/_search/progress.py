"""What a long search says while it runs."""

import importlib.util
import sys
from collections.abc import Callable
from typing import Any

from .._kernels.jit import running_time
from .._text import warn
from .leaderboard import Entry, Leaderboard

_BAR_AFTER = 1.0  # seconds
_REDRAW_EVERY = 0.2
_WARN_AFTER = 3.0
_HOPELESS = 3600.0


class Progress:
    """A bar with the best rule so far, and one warning if the search looks hopeless."""

    def __init__(
        self, title: str, show: bool | str, deadline: float, describe: Callable[[Entry], str]
    ) -> None:
        self.title, self.deadline, self.describe = title, deadline, describe
        self.started = running_time()
        self.shows_bar = someone_is_watching() if show == "auto" else bool(show)
        self.next_drawing = _BAR_AFTER if show == "auto" else 0.0
        self.may_warn = deadline - self.started > _HOPELESS
        self.bar: Any = None

    def update(self, board: Leaderboard, share_done: float) -> None:
        elapsed = running_time() - self.started
        if self.may_warn and elapsed > _WARN_AFTER and elapsed > share_done * _HOPELESS:
            self.may_warn = False
            warn(
                f"This {self.title} search would take {_in_words(elapsed, share_done)} to finish. "
                "Set max_order to look at shorter rules only, or time_limit to get the best "
                "rule found in that time. Ctrl-C stops it.",
                RuntimeWarning,
            )
        if self.shows_bar and elapsed >= self.next_drawing:
            self.next_drawing = elapsed + _REDRAW_EVERY
            if self.bar is None:
                layout = "{desc} {percentage:3.0f}%|{bar:12}| {elapsed}{postfix}"
                self.bar = new_bar(total=1.0, desc=self.title, bar_format=layout)
            share_of_time = elapsed / max(self.deadline - self.started, 1e-9)
            self.bar.n = min(1.0, max(share_done, share_of_time))
            self.bar.set_postfix_str(f"best so far {self.describe(board.entries[0])}")

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


def _in_jupyter() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def someone_is_watching() -> bool:
    return _in_jupyter() or (sys.stderr is not None and sys.stderr.isatty())


def new_bar(**options: Any) -> Any:
    """A widget in Jupyter if it can show one, and text anywhere else."""
    if _in_jupyter() and importlib.util.find_spec("ipywidgets"):
        from tqdm.notebook import tqdm as widget

        options["bar_format"] = options.get("bar_format", "").replace("|{bar:12}|", "{bar}") or None
        return widget(leave=False, **options)
    from tqdm import tqdm

    return tqdm(leave=False, dynamic_ncols=True, **options)


def _in_words(elapsed: float, share_done: float) -> str:
    hours = elapsed / max(share_done, 1e-30) / 3600
    if hours > 24 * 365 * 1e6:
        return "over a million years"
    if hours > 24 * 365 * 2:
        return f"roughly {hours / 24 / 365:,.0f} years"
    return f"roughly {hours / 24:.0f} days" if hours > 48 else f"roughly {max(hours, 2):.0f} hours"
