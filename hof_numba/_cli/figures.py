"""The commands that write figures."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from .._files import check_folder, write_files


def add_commands(commands: Any) -> None:
    def add(name: str, run: Any, summary: str) -> Any:
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument(
            "--out",
            type=Path,
            default="figures",
            metavar="DIR",
            help="the folder (default: figures)",
        )
        command.set_defaults(run=run)
        return command

    paper = add("paper", _paper, "recompute the paper's tables, and write them with their figures")
    paper.add_argument(
        "--extended",
        action="store_true",
        help="also study its open questions, in up to a quarter of an hour",
    )
    add("lecture", _lecture, "write the figures on XOR, lifting and the perceptron")


def _paper(options: Namespace) -> None:
    from .. import paper

    check_folder(options.out)
    study = paper.run(extended=options.extended, progress=True)
    print(study)
    written = study.save(options.out)
    print(f"\nWrote {len(written)} files to {options.out}.")


def _lecture(options: Namespace) -> None:
    from ..plots._lecture import figure_files

    check_folder(options.out)
    written = write_files({options.out / name: data for name, data in figure_files().items()})
    print(f"Wrote {len(written)} files to {options.out}.")
