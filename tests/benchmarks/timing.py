"""Timing and reporting that the benchmarks share."""

import subprocess
import sys
import time


def best_time(work, repeats=5):
    """The shortest of several runs, and the last answer. Warm up first if `repeats` is 1."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return min(times), answer


def in_new_process(code):
    """The seconds, and the peak megabytes, of a new Python process. Unix only."""
    peak = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    command = [sys.executable, "-c", f"{code}\n{peak}"]
    seconds, done = best_time(lambda: subprocess.run(command, capture_output=True, check=True), 1)
    return seconds, int(done.stdout.split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)


def seconds(amount):
    return f"{amount:.3g} s" if amount >= 1 else f"{amount * 1e3:.3g} ms"


def row(work, ours, baseline="", ratio="", target=""):
    print(f"| {work} | {ours} | {baseline} | {ratio} | {target} |", flush=True)


def ratio_row(work, ours, baseline_name, baseline, target):
    ratio = f"{baseline / ours:.0f}×" if baseline > 20 * ours else f"{baseline / ours:.2f}×"
    row(work, seconds(ours), f"{baseline_name}: {seconds(baseline)}", ratio, target)
