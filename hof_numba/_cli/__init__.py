"""The `hof-numba` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from .. import __version__
from . import figures

_REFUSED, _INTERRUPTED = 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_REFUSED, f"hof-numba: error: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(
        prog="hof-numba", description="Which AND, OR or XOR of my columns best predicts the label?"
    )
    parser.add_argument("--version", action="version", version=f"hof-numba {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    figures.add_commands(commands)
    options = parser.parse_args(arguments)

    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the console cannot show is no error
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            options.run(options)
    except (ValueError, TypeError, OSError) as error:
        print(f"hof-numba: error: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return _REFUSED
    except KeyboardInterrupt:
        print("hof-numba: stopped.", file=sys.stderr)
        return _INTERRUPTED
    return 0


def _show_warning(message: Warning | str, *details: Any, **more_details: Any) -> None:
    print(f"hof-numba: warning: {message}", file=sys.stderr)
