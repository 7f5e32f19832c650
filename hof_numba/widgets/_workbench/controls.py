"""Controls that both the person and the program set."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import ipywidgets

SNUG = {"description_width": "initial"}
Act = Callable[[Callable[[], Any]], None]  # it takes a step, and shows the outcome


class Controls:
    """Only the person's changes are steps. Those that are made while `_showing` are not."""

    def __init__(self, act: Act) -> None:
        self._act, self._is_showing = act, False

    def _on_change(self, control: Any, step: Callable[[Any], Any]) -> Any:
        def changed(change: Any) -> None:
            if not self._is_showing:
                self._act(partial(step, change.new))

        control.observe(changed, "value")
        return control

    def _button(self, text: str, step: Callable[[], Any]) -> Any:
        button = ipywidgets.Button(description=text, layout={"width": "auto"})
        button.on_click(lambda _: self._act(step))
        return button

    @contextmanager
    def _showing(self) -> Iterator[None]:
        self._is_showing = True
        try:
            yield
        finally:
            self._is_showing = False


def set_menu(control: Any, options: Sequence[tuple[str, Any]], value: Any) -> None:
    """A menu forgets its choice when it gets options, even the same ones."""
    if list(control.options) != list(options):
        control.options = options
    control.value = value


def menu(label: str = "", options: Any = (), width: str = "max-content") -> Any:
    layout = {"width": width, "max_width": "100%"}
    return ipywidgets.Dropdown(options=options, description=label, style=SNUG, layout=layout)
