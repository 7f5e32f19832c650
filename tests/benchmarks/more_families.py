"""Checklists and truth tables. The first is set beside an integer programme."""

from functools import partial

import numpy as np
from inputs import bits_of
from rows import Ratio, Wait
from scipy.optimize import Bounds, LinearConstraint, milp
from timing import best_time, peak_megabytes

import hof_numba as hof

ORDER = 5


def run():
    search = partial(hof.search, max_order=ORDER, negations=True, progress=False)
    bits, y = bits_of("heart")
    job = partial(search, bits, y, "at_least")
    ours, result = best_time(job, 10)
    programme = partial(integer_programme, bits.to_numpy(), (y == "present").to_numpy())
    theirs, (found, bound) = best_time(programme, 1)
    assert found <= result.correct <= bound
    baseline = f"`milp`, which found {found} and proved at most {bound}"
    work = f"Checklist of 5 on Heart's {bits.shape[1]} bits: {result.correct} rows right"
    yield Ratio(work, ours, baseline, theirs, 1000, peak_megabytes(job))

    sonar, every_cut = bits_of("sonar"), {"score": "accuracy", "penalty": 0, "progress": False}
    jobs = {
        "Checklist of 5 on sonar's 60 bits": (partial(search, *sonar, "at_least"), 5),
        "Truth table of 5 on the same": (partial(search, *sonar, "truth_table"), None),
        "Checklist of 3 over every cut of sonar": (
            partial(hof.find_rules, *hof.datasets.load("sonar"), "at_least", **every_cut),
            1,
        ),
    }
    for work, (job, most) in jobs.items():
        seconds, result = best_time(job, 3)
        assert result.exact
        yield Wait(work, seconds, most, peak_megabytes(job))


def integer_programme(bits, y):
    """The rows that its best checklist gets right after a minute, and its bound on them.

    The unknowns are whether each literal is chosen, m, and whether each row is right.
    """
    literals, (n_rows, n_bits) = np.hstack([bits, ~bits]).astype(int), bits.shape
    signs = np.where(y, 1, -1)

    def constraint(of_literals, of_m, of_rows, low, high):
        n = len(of_literals)
        parts = of_literals, np.broadcast_to(of_m, (n, 1)), np.broadcast_to(of_rows, (n, n_rows))
        return LinearConstraint(np.hstack(parts), low, high)

    all_literals, signs = np.ones((1, 2 * n_bits)), signs[:, None]
    constraints = [
        # A right row has at least m ticks if it is positive, and else fewer.
        constraint(signs * literals, -signs, -ORDER * np.eye(n_rows), ~y - ORDER, np.inf),
        constraint(all_literals, 0, 0, 2, ORDER),
        constraint(all_literals, -1, 0, 0, np.inf),
        constraint(np.tile(np.eye(n_bits), 2), 0, 0, 0, 1),
    ]
    cost = np.concatenate([np.zeros(2 * n_bits + 1), -np.ones(n_rows)])
    is_m = np.arange(len(cost)) == 2 * n_bits
    answer = milp(
        cost,
        constraints=constraints,
        integrality=1,
        bounds=Bounds(is_m, np.where(is_m, ORDER, 1)),
        options={"time_limit": 60},
    )
    return round(-answer.fun), int(1e-6 - answer.mip_dual_bound)
