"""How the benchmarks measure."""

import os
import subprocess
import sys
import time
import tracemalloc


def best_time(work, repeats=5):
    """The shortest of several runs, and the last answer. Warm up first if `repeats` is 1."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return min(times), answer


def side_by_side(*works, repeats=3):
    """`best_time` of each. They take turns, so that a slow spell of the machine falls on all."""
    rounds = [[best_time(work, 1) for work in works] for _ in range(repeats)]
    return [min(runs, key=lambda run: run[0]) for runs in zip(*rounds, strict=True)]


def peak_megabytes(work):
    """Above what was in use before. Kernels allocate nothing, so Python's tracer sees all."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def in_new_process(code, **environment):
    """The seconds, peak megabytes and error output of a new Python process. Linux only."""
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    command = [sys.executable, "-c", f"{code}\n{peak}"]
    options = {"capture_output": True, "text": True, "check": True, "env": os.environ | environment}
    seconds, done = best_time(lambda: subprocess.run(command, **options), 1)
    return seconds, int(done.stdout.split()[-1]) / 2**10, done.stderr


def megabytes_added(setup, work):
    """By how much `work` raises a new process's peak. It sees what libraries allocate, too."""
    return in_new_process(f"{setup}\n{work}")[1] - in_new_process(setup)[1]
