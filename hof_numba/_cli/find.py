"""`hof-numba find`."""

import json
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from .._files import check_writable, is_same_file, write_files
from .._inputs import check_integer
from .._rules.family import DEFAULT_NAMES
from .._rules.stored import FORMAT
from .._runtime.clock import Deadline
from .._search.cuts.options import family_with_cuts
from .._search.options import Options
from .._spelling import option
from . import find_words
from .labelled import read_labelled
from .trials import Trials

_SAME_NAME = ["score", "max_order", "penalty", "min_recall", "min_precision", "min_coverage"]
_SAME_NAME += ["top_k", "distinct", "n_jobs", "progress"]


def run(flags: Namespace) -> None:
    families = [family_with_cuts(name) for name in dict.fromkeys(flags.family or DEFAULT_NAMES)]
    Options(min_order=1, max_order=flags.max_order, time_limit=flags.time_limit)
    if flags.folds:
        check_integer("folds", flags.folds, least=2)
    if flags.save:
        if is_same_file(flags.save, flags.file.expanduser()):
            raise ValueError(f"{option('save')} would write over the table. Name another file.")
        check_writable(flags.save)
        _check_holds_only_rules(flags.save)

    table = read_labelled(flags)
    options = {name: getattr(flags, name) for name in _SAME_NAME}
    options["cuts"] = "all" if flags.cuts is None else flags.cuts
    trials = Trials(
        table, families, options, Deadline.after(flags.time_limit), flags.survey_weights
    )
    trials.search(n_folds=0 if flags.json else flags.folds)

    stored = json.dumps(trials.result.to_dict(), indent=2, ensure_ascii=True, allow_nan=False)
    if flags.save:
        write_files({flags.save: f"{stored}\n".encode()})
    print(find_words.report(trials, flags), file=sys.stderr if flags.json else sys.stdout)
    if flags.json:
        print(stored)


def _check_holds_only_rules(path: Path) -> None:
    if path.is_file() and (content := path.read_bytes().strip()):
        with suppress(ValueError, AttributeError, RecursionError):
            if json.loads(content).get("format") == FORMAT:
                return
        raise ValueError(
            f"{option('save')} would write over {path}, which is not a file of rules. "
            "Name another file."
        )
