"""`hof-numba find`."""

import json
import shlex
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from .._evaluation.assessing import NO_CHECKS, Plan, assessment_of, question_of
from .._evaluation.new_rows import folds_of
from .._files import check_writable, is_same_file, write_files
from .._inputs import check_integer
from .._logic.family import DEFAULT_NAMES, XOR
from .._results.score import score_of
from .._results.stored import FORMAT
from .._search.cuts.options import scope_of
from .._search.running import Running
from .._spelling import option
from .._words.reports.find import find_report
from .by_column import cuts_of, directions_of
from .flags import labelled_table

_SAME_NAME = ["score", "max_order", "penalty", "min_recall", "min_precision", "min_coverage"]
_SAME_NAME += ["top_k", "distinct", "survey_weights", "time_limit", "n_jobs", "progress"]
_SAME_NAME += ["min_specificity", "require"]


def run(flags: Namespace) -> None:
    # An XOR has no directions.
    usual = [name for name in DEFAULT_NAMES if not (flags.directions and name == XOR.name)]
    families = flags.family or usual
    # A bad flag is refused before a large file is read.
    scope_of(families, flags.max_order, "all")
    metric = score_of(flags.score)
    Running(time_limit=flags.time_limit)
    if flags.folds:
        check_integer("folds", flags.folds, least=2)
    if flags.save:
        if is_same_file(flags.save, flags.file.expanduser()):
            raise ValueError(f"{option('save')} would write over the table. Name another file.")
        check_writable(flags.save)
        _check_holds_only_rules(flags.save)

    table = labelled_table(flags, flags.groups, bool(metric.of_quantity) if metric else None)
    question, deadline = question_of(
        table.X,
        table.y,
        family=families,
        positive=table.positive,
        directions=directions_of(flags.directions, table.X.columns),
        cuts=cuts_of(flags.cuts or [], table.X.columns),
        sample_weight=table.weights,
        groups=table.groups,
        **{name: getattr(flags, name) for name in _SAME_NAME},
    )
    n_splits = 0 if flags.json else min(flags.folds, folds_of(question.table).most)
    assessment = assessment_of(question, Plan(n_splits) if n_splits > 1 else NO_CHECKS, deadline)

    stored = json.dumps(assessment.result.to_dict(), indent=2, ensure_ascii=True, allow_nan=False)
    if flags.save:
        write_files({flags.save: f"{stored}\n".encode()})
    report = find_report(
        assessment, table.X.shape[1], bool(flags.sample_weight), flags.positive is not None
    )
    report += f"\nSaved. To label other rows: {_apply_command(flags)}" if flags.save else ""
    print(report, file=sys.stderr if flags.json else sys.stdout)
    if flags.json:
        print(stored)


def _apply_command(flags: Namespace) -> str:
    words = ["hof-numba", "apply", str(flags.save), "FILE", "--out", "CSV"]
    words += [f"--names={name}" for name in flags.names]
    words += [f"--subheader-rows={flags.subheader_rows}"] if flags.subheader_rows else []
    return shlex.join(words)


def _check_holds_only_rules(path: Path) -> None:
    if path.is_file() and (content := path.read_bytes().strip()):
        with suppress(ValueError, AttributeError, RecursionError):
            if json.loads(content).get("format") == FORMAT:
                return
        raise ValueError(
            f"{option('save')} would write over {path}, which is not a file of rules. "
            "Name another file."
        )
