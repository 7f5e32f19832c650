"""Write down what a release offers and answers. Run it in `tests/`, with that release installed:

python -m released.record 5371e33
"""

import importlib
import json
import sys
from pathlib import Path

import hof_numba as hof

from . import interface
from .answers import plain, rule_facts


def stored(table, labels, family, options):
    search = hof.find_rules if "penalty" in options else hof.search
    result = search(table, labels, family, **options)
    return {"dict": result.to_dict(), "facts": plain(rule_facts(result, table))}


def saved(flags):
    rules = programs.saved_by_the_command(flags)
    return {"dict": rules, "applied": programs.applied_by_the_command(rules)}


release = sys.argv[1]
programs = importlib.import_module(f"released.programs_{release}")
records = {
    "names": {name: interface.parameters(value) for name, value in interface.public_objects()},
    "flags": dict(interface.flags()),
    "answers": {name: plain(program()) for name, program in programs.PROGRAMS.items()},
    "stored": {name: stored(*search) for name, search in programs.STORED.items()},
    "saved": {name: saved(flags) for name, flags in programs.SAVED.items()},
}
for title, record in records.items():
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    Path(__file__).with_name(release).joinpath(f"{title}.json").write_text(f"{{\n{lines}\n}}\n")
