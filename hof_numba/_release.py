"""Making sure that a worker runs the same code as its caller. Other code could misread the data
that it is sent, and give a wrong answer that is marked as proved."""

import hashlib
import importlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle


def this_release() -> str:
    """The version, and a digest that tells two checkouts of one version apart."""
    from . import __version__

    return f"hof_numba {__version__} (code {_digest_of_the_code()})"


@cache
def _digest_of_the_code() -> str:
    files = sorted(Path(__file__).parent.rglob("*.py"), key=Path.as_posix)
    code = "".join(path.read_text(encoding="utf-8") for path in files if path.stem.isidentifier())
    return hashlib.sha256(code.encode()).hexdigest()[:8]


class InSameRelease:
    """A function of this package, to submit to a worker that may have another release, or none.

    It travels as code and not by name, so that any worker can unpack it and say what is wrong.
    """

    def __init__(self, function: Callable) -> None:
        ours, module, name = this_release(), function.__module__, function.__name__

        def call_hof_numba(*arguments: Any) -> Any:
            try:
                theirs = importlib.import_module("hof_numba._release").this_release()
            except ImportError:
                theirs = "an earlier release, or none"
            if theirs != ours:
                raise RuntimeError(
                    f"This process has {ours}, but a worker has {theirs}. Install the same "
                    "release everywhere, and restart the workers."
                )
            return getattr(importlib.import_module(module), name)(*arguments)

        self._call, self._pickled = call_hof_numba, cloudpickle.dumps(call_hof_numba)

    def __call__(self, *arguments: Any) -> Any:
        return self._call(*arguments)

    def __reduce__(self) -> tuple:
        return cloudpickle.loads, (self._pickled,)
