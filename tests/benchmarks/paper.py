"""The paper's searches, and the whole main job."""

import tempfile
from functools import partial

from timing import best_time, in_new_process, ratio_row, row, seconds

import hof_numba as hof


def run():
    tables = [hof.paper.encode(name) for name in hof.paper.run(progress=False).table1.index]
    pruned, results = best_time(
        lambda: [hof.search(*table, family) for family in ("xor", "and", "or") for table in tables]
    )
    scan = partial(hof.search, family="xor", method="exhaustive", progress=False)
    scan(*hof.paper.encode("german"))
    scanned, scans = best_time(lambda: [scan(*table) for table in tables], repeats=1)
    assert scans == results[: len(tables)]
    ratio_row("The paper's 30 searches, from bits", pruned, "10 exhaustive XOR", scanned, "300×")

    for rule in ("entropy", "accuracy", "mean", "median", "midrange"):
        taken, _ = best_time(partial(hof.compare, *hof.paper.encode("wbc2", rule)))
        row(f"WBC2, three families, `{rule}` cuts", seconds(taken), target="under 1 s")

    with tempfile.TemporaryDirectory() as folder:
        job = f"from hof_numba._cli import main; assert main(['paper', '--out', {folder!r}]) == 0"
        taken, megabytes = in_new_process(job)
    row("`hof-numba paper`", f"{seconds(taken)}, {megabytes:.0f} MB", target="under 1 GB")
