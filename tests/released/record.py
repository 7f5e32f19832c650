"""Write down what a release offers and answers. Run it with that release installed:

python tests/released/record.py tests/released/0.1.0
"""

import json
import sys
from pathlib import Path

import interface
from programs import PROGRAMS, STORED, facts, plain

import hof_numba as hof


def stored(table, labels, family, options):
    result = hof.search(table, labels, family, **options)
    return {"dict": result.to_dict(), "facts": plain([facts(result, table), result.to_frame()])}


records = {
    "names": {name: interface.parameters(value) for name, value in interface.public_objects()},
    "flags": dict(interface.flags()),
    "answers": {name: plain(program()) for name, program in PROGRAMS.items()},
    "stored": {name: stored(*search) for name, search in STORED.items()},
}
for title, record in records.items():
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    Path(sys.argv[1], f"{title}.json").write_text(f"{{\n{lines}\n}}\n")
