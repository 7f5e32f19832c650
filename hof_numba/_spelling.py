"""How a message spells an option: as Python has it, or as the command line does."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_as_flags = ContextVar("as_flags", default=False)


@contextmanager
def options_as_flags() -> Iterator[None]:
    """Within this block, messages name an option as the command line spells it."""
    token = _as_flags.set(True)
    try:
        yield
    finally:
        _as_flags.reset(token)


def is_for_the_command() -> bool:
    return _as_flags.get()


def option(name: str) -> str:
    """An option's name in a message: `max_order`, or `--max-order`."""
    return f"--{name.replace('_', '-')}" if _as_flags.get() else name


def setting(name: str, value: Any = ...) -> str:
    """An option as it is set: `max_order=4`, or `--max-order 4`. The value may be left open."""
    if not _as_flags.get():
        return f"{name}=" + ("" if value is ... else repr(value))
    if isinstance(value, bool):
        return option(name if value else f"no_{name}")
    return option(name) + ("" if value is ... else f" {value!r}")
