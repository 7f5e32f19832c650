"""`hof-numba notebooks`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from .._files import write_files

_PACKAGE = Path(__file__).parents[1]


def add_command(commands: Any) -> None:
    summary = "copy the lessons into a folder, keeping any file that is already there"
    command = commands.add_parser("notebooks", help=summary, description=summary)
    command.add_argument("folder", type=Path, metavar="DIR")
    command.set_defaults(run=_copy)


def _copy(options: Namespace) -> None:
    in_wheel, in_checkout = _PACKAGE / "_notebooks", _PACKAGE.parent / "notebooks"
    source = in_wheel if in_wheel.is_dir() else in_checkout
    lessons = {
        options.folder / p.name: p for p in [source / "README.md", *sorted(source.glob("*.ipynb"))]
    }
    kept = [path for path in lessons if path.exists() or path.is_symlink()]
    written = write_files(
        {new: old.read_bytes() for new, old in lessons.items() if new not in kept}
    )
    for path in kept:
        print(f"Kept your {path}. For a fresh copy, rename it and run this again.")
    print(
        f"Copied {len(written)} of {len(lessons)} files. To open them: jupyter lab {options.folder}"
    )
