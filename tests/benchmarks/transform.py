"""The Walsh transform, beside two other packages."""

from functools import partial

import numba
import numpy as np
import peers
from rows import Ratio
from timing import peak_megabytes

import hof_numba as hof


def run():
    for dtype in ("float32", "float64"):
        for n_inputs in (16, 18, 20, 22, 24, 26):
            targets = {1: 1, 2: 1.5} if n_inputs >= 22 else {1: 1}
            yield from transform("fht-cpu", n_inputs, dtype, targets)
    yield from transform("pyfwht", 20, "int32", {2: 4})


def in_place(cells):
    hof.fwht(cells, out=cells)


def transform(peer, n_inputs, dtype, target_by_threads):
    theirs, ours = [], {threads: [] for threads in target_by_threads}
    all_threads = numba.get_num_threads()
    for _ in range(5):  # in turns, so that a slow spell of the machine falls on both
        theirs.append(peers.ask(peer.replace("-", "_"), n_inputs, dtype))
        for threads, timings in ours.items():
            numba.set_num_threads(min(threads, all_threads))
            timings.append(peers.time_in_place(in_place, n_inputs, dtype))
    numba.set_num_threads(all_threads)

    their_time, their_digest = min(theirs, key=lambda answer: answer[0] or np.inf)
    memory = peak_megabytes(partial(in_place, np.zeros(2**n_inputs, dtype)))
    for threads, target in target_by_threads.items():
        taken, digest = min(ours[threads])
        assert their_digest in (None, digest)
        work = f"`fwht`, 2^{n_inputs} {dtype}{', one thread' if threads == 1 else ''}"
        yield Ratio(work, taken, peer, their_time, target, memory)
