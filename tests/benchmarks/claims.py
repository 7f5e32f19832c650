"""How often the package's claims hold, on tables whose truth is known. `make claims` runs it.

It prints the figures in docs/belief.md and docs/quantities.md, from other seeds than the tests'.
"""

import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))

import simulations

from hof_numba.paper._published import TITLES
from hof_numba.paper._survey.collection import usual_tables

FIRST_SEED = 2_000_000


def each_seed(pool, n, function, *arguments, **options):
    seeds = range(FIRST_SEED, FIRST_SEED + n)
    return np.array(list(pool.map(partial(call, function, arguments, options), seeds)))


def call(function, arguments, options, seed):
    # A planted case holds functions that cannot be pickled, so it is sent by name.
    arguments = [planted(*each) if isinstance(each, tuple) else each for each in arguments]
    return function(*arguments, seed, **options)


def planted(family, title):
    if family == "costs":
        return simulations.COSTS[title]
    return (simulations.planted_for(family) | {"weak": simulations.WEAK})[title]


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def junk(pool):
    for family in simulations.ALL_FAMILIES:
        for title in simulations.planted_for(family):
            shares = each_seed(pool, 200, simulations.columns_found, (family, title)).mean(axis=0)
            row(family, title, "junk {:.1%}, just the true columns {:.1%}".format(*shares))
    row(
        "three segments", f"{each_seed(pool, 200, simulations.lists_the_three_segments).mean():.1%}"
    )


def required(pool):
    for family in simulations.ALL_FAMILIES:
        for title in simulations.REQUIREMENTS:
            shares = each_seed(pool, 200, simulations.with_a_requirement, family, title).mean(
                axis=0
            )
            row(family, title, "junk {:.1%}, misjudged {:.1%}".format(*shares))
    row("a first look", f"{each_seed(pool, 400, simulations.first_look_holds).mean():.1%}")


def survey(pool):
    tables = usual_tables(list(TITLES)).values()
    for n_rows in (150, 1000):
        jobs = [pool.submit(lead, table.X, table.y, n_rows) for table in tables]
        points, *orders = np.mean([job.result() for job in jobs], axis=0) * [100, 1, 1]
        row(
            f"{len(jobs)} tables",
            f"{n_rows} rows",
            f"{points:+.2f} points",
            "orders {:.1f}, {:.1f}".format(*orders),
        )


def lead(X, y, n_rows):
    with warnings.catch_warnings(action="ignore"):
        return simulations.held_out_lead(X, y, n_rows, FIRST_SEED, n_repeats=3)


def noise(pool):
    for title in simulations.NOISE:
        claims = each_seed(pool, 400, simulations.claims_on_noise, title, n_permutations=99)
        low_p, low_bound = (claims[:, :2] <= 0.05).mean(axis=0)
        error = claims[:, 2].std() / np.sqrt(len(claims))
        row(title, f"{low_p:.1%}", f"{low_bound:.1%}", f"{claims[:, 2].mean():.1%} ± {error:.1%}")


def intervals(pool):
    for title, n_visits in [
        *((t, 1) for t in simulations.planted_for("and")),
        ("weak", 1),
        ("weak", 3),
    ]:
        holds = each_seed(pool, 200, simulations.interval_holds, ("and", title), n_visits=n_visits)
        row(title, f"{n_visits} visits", f"{holds.mean():.1%}")


def sums(pool):
    sizes = each_seed(pool, 100, simulations.rules_in_sums_on_noise)
    row("sums of rules", f"none in {(sizes == 0).mean(axis=0)}", f"mean {sizes.mean(axis=0)}")


def percents(shares):
    return [f"{share:.1%}" for share in shares]


def planted_costs(pool):
    for title in simulations.COSTS:
        found = each_seed(pool, 200, simulations.columns_found, ("costs", title)).mean(axis=0)
        row(title, "junk {:.1%}, just the true columns {:.1%}".format(*found))


def hidden_costs(pool):
    misleads = each_seed(pool, 200, simulations.misleads_on_skewed_costs).mean(axis=0)
    row("Skewed: an AND", "junk is believed {:.1%}, missed in silence {:.1%}".format(*misleads))


def noisy_costs(pool):
    for title in simulations.NOISY_COSTS:
        options = {"n_permutations": 39, "n_repeats": 1}
        claims = each_seed(pool, 200, simulations.claims_on_noisy_costs, title, **options)
        p, bound, order, gains = claims.T
        row(title, *percents(np.mean([p <= 0.05, bound <= 0.05, order > 1, gains], axis=1)))


def cost_intervals(pool):
    for n_rows, sigma, design in product((60, 300, 3000), (0.3, 1, 1.5), ("plain", "survey")):
        holds = each_seed(pool, 1000, simulations.report_of_costs_holds, n_rows, sigma, design)
        row(f"{n_rows} rows", f"sigma {sigma}", design, *percents(holds.mean(axis=0)))


def held_out_costs(pool):
    skewed = [t for t, case in simulations.COSTS.items() if case.sigma == 1 and not case.is_capped]
    for title in ("One condition", "An AND", *skewed):
        holds = each_seed(pool, 100, simulations.cost_intervals_hold, ("costs", title))
        row(title, *percents(holds.mean(axis=0)))


if __name__ == "__main__":
    for_classes = junk, required, survey, noise, intervals, sums
    for_quantities = planted_costs, hidden_costs, noisy_costs, cost_intervals, held_out_costs
    parts = {part.__name__: part for part in (*for_classes, *for_quantities)}
    with ProcessPoolExecutor() as pool:
        for name in sys.argv[1:] or parts:
            parts[name](pool)
