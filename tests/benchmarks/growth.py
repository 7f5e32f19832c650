"""How the time of each search grows with the rows, the columns and the order."""

import warnings
from dataclasses import dataclass
from functools import partial

from inputs import numbers, shuffled
from rows import seconds
from timing import best_time

import hof_numba as hof

MOST_SECONDS = 30
SIZES = (1000, 20, 3), (10_000, 20, 3), (100_000, 20, 3), (1000, 40, 3), (1000, 20, 4)
SIZES_OF_BITS = [(n_rows, 5 * n_columns, order) for n_rows, n_columns, order in SIZES]


@dataclass
class Growth:
    HEADER = (
        "Search",
        "At the start",
        "10 × rows",
        "100 × rows",
        "2 × columns",
        "Order 4",
        "Random labels",
    )

    work: str
    times: list

    def cells(self):
        return self.work, *(seconds(t) if t else f"over {MOST_SECONDS} s" for t in self.times)


def time_to_prove(search, n_rows, n_columns, order, as_bits, is_noise=False):
    X, y = numbers(n_rows, n_columns)
    X, y = shuffled(X, y) if is_noise else (X, y)
    options = {"max_order": order, "time_limit": MOST_SECONDS, "progress": False}
    job = partial(search, X > 0 if as_bits else X, y, **options)
    job(time_limit=0.1)  # loads the kernels
    taken, result = best_time(job, 1)
    if not result.exact:
        return None
    return best_time(job, 3)[0] if taken < 3 else taken


def growth(work, search, as_bits=False):
    sizes = SIZES_OF_BITS if as_bits else SIZES
    times = [time_to_prove(search, *size, as_bits) for size in sizes]
    return Growth(work, [*times, time_to_prove(search, *sizes[0], as_bits, is_noise=True)])


def run():
    yield growth("`find_rules`, AND", hof.find_rules)
    yield growth("`find_rules`, XOR", partial(hof.find_rules, family="xor"))
    yield growth("`find_rules`, checklist", partial(hof.find_rules, family="at_least"))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of the long wait
        yield growth("`frontier`, AND", hof.frontier)
    yield growth("`frontier` in 20 steps, AND", partial(hof.frontier, steps=20))
    search = partial(hof.search, negations=True)
    yield growth("`search` of bits, checklist", partial(search, family="at_least"), True)
    yield growth("`search` of bits, truth table", partial(search, family="truth_table"), True)
