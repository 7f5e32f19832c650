"""The commands that write figures."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from .._files import check_folder, write_files


def add_commands(commands: Any) -> None:
    for name, run, summary in [
        ("paper", _paper, "recompute the paper's tables, and write them with their figures"),
        ("lecture", _lecture, "write the figures on XOR, lifting and the perceptron"),
    ]:
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        command.add_argument(
            "--out",
            type=Path,
            default="figures",
            metavar="DIR",
            help="the folder (default: figures)",
        )
        command.set_defaults(run=run)


def _paper(options: Namespace) -> None:
    from .. import paper

    check_folder(options.out)
    study = paper.run(progress=True)
    print(study)
    print(f"\nWrote {len(study.save(options.out))} files to {options.out}.")


def _lecture(options: Namespace) -> None:
    from ..plots._lecture import figure_files

    check_folder(options.out)
    written = write_files({options.out / name: data for name, data in figure_files().items()})
    print(f"Wrote {len(written)} files to {options.out}.")
