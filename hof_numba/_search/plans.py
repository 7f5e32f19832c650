"""Which walks answer a problem."""

import math
from collections.abc import Callable
from dataclasses import replace

from .._kernels.bitsets import Integers
from .greedy import seed_greedily
from .problem import Problem
from .runner import TURN_WORK, Job, Runner
from .sample import MAX_KEY_COLUMNS
from .span import Span
from .walks import ConjunctionWalk, ParityWalk, SpectrumWalk, SubsetWalk
from .xor_classes import XorClasses

_SMALL_SCAN = 200_000  # less work than to prepare anything cleverer
_QUICK_TRY = 30_000_000
_PATIENCE = 0.05  # how far pruning may fall behind the scan, as a share of the scan


def solve_exhaustively(problem: Problem, runner: Runner) -> None:
    seed_greedily(problem, runner)  # so that even a search stopped at once has an answer
    runner.run(runner.start(_cheapest_scan(problem)))


def solve(problem: Problem, runner: Runner) -> None:
    seed_greedily(problem, runner)
    runner.stop_if_due()
    if problem.is_xor:
        _solve_xor(problem, runner)
    elif problem.max_order <= 2 and (scan := SubsetWalk(problem)).cost > TURN_WORK:
        _prune_or_scan(runner, runner.start(ConjunctionWalk(problem)), scan)
    else:
        _solve_conjunction(problem, runner)


def _solve_conjunction(problem: Problem, runner: Runner) -> None:
    sample, job = problem.sample, runner.start(ConjunctionWalk(problem))
    if runner.run(job, _QUICK_TRY + 500 * sample.rows.size):  # ten times the cost of merging
        return
    merged = sample.merged(keep_every_row=problem.top_k > 1)
    if merged.total < 0.98 * sample.total or 2 * len(merged.rows) < len(sample.rows):
        job = runner.start(ConjunctionWalk(problem, merged))
    runner.run(job)


def _cheapest_scan(problem: Problem) -> SubsetWalk | SpectrumWalk:
    by_popcounts = SubsetWalk(problem)
    n_masks = 2**problem.sample.n_columns
    if problem.forms > 1 or n_masks > min(2**MAX_KEY_COLUMNS, 64 * by_popcounts.cost):
        return by_popcounts
    by_transform = SpectrumWalk(problem)
    return by_transform if by_transform.cost < by_popcounts.cost else by_popcounts


def _solve_xor(problem: Problem, runner: Runner) -> None:
    scan = _cheapest_scan(problem)
    if scan.cost <= _SMALL_SCAN:
        runner.run(runner.start(scan))
        return

    runner.stop_if_due()
    pruned = None
    if problem.sample.n_columns <= MAX_KEY_COLUMNS and scan.cost > 2000 * len(problem.sample.rows):
        pruned = runner.start(ParityWalk(problem))
        if runner.run(pruned, min(_QUICK_TRY, scan.cost // 10)):
            return

    n_columns, n_words = problem.table.columns.shape
    elimination_cost = n_columns * min(n_columns, 64 * n_words) * (100 + 4 * n_words)
    if elimination_cost < scan.cost * _PATIENCE and (
        span := Span.of(problem.sample, must_stop=lambda: runner.must_stop)
    ):
        if problem.min_order <= len(span.fit) <= problem.max_order:
            literals = [2 * column for column in span.fit]
            runner.board.offer(problem.score_of(literals), literals)
        if classes := XorClasses.if_cheaper(runner.board, span, scan.cost):
            _solve_by_classes(problem, runner, classes)
            return
    _prune_or_scan(runner, pruned, scan)


def _solve_by_classes(problem: Problem, runner: Runner, classes: XorClasses) -> None:
    basis = classes.span.basis
    if not basis:  # all columns are constant, and all subsets are in one class
        runner.board.start_counting()
        classes.take(max(problem.sample.positive, problem.sample.negative), 0)
        return
    reduced = Problem(problem.sample.select(basis), "xor", 0, len(basis))
    pruned = runner.start(ParityWalk(reduced), classes.take_hits)
    _prune_or_scan(runner, pruned, SpectrumWalk(reduced), classes.take_hits)


def _prune_or_scan(
    runner: Runner,
    pruned: Job | None,
    scan: SubsetWalk | SpectrumWalk,
    take_hits: Callable[[Integers], None] | None = None,
) -> None:
    """Prune for as long as that keeps pace with the scan. On noise it never does."""
    low_orders = _LowOrders(runner, most_work=scan.cost * _PATIENCE / 2)
    while pruned and pruned.work <= (_PATIENCE + pruned.share_done) * scan.cost:
        if runner.run(pruned, min(max(TURN_WORK, pruned.work), scan.cost * _PATIENCE / 2)):
            return
        low_orders.keep_pace_with(pruned)
    job = runner.start(scan, take_hits)
    while not runner.run(job, math.inf if low_orders.are_done else max(TURN_WORK, job.work)):
        low_orders.keep_pace_with(job)


class _LowOrders:
    """Tries short rules on the side. A long walk might reach them only at its very end."""

    def __init__(self, runner: Runner, most_work: float) -> None:
        self.runner, self.most_work = runner, most_work
        self.order = runner.board.problem.min_order
        self.are_done = False

    def keep_pace_with(self, job: Job) -> None:
        problem = self.runner.board.problem
        while not self.are_done:
            walk = SubsetWalk(replace(problem, min_order=self.order, max_order=self.order))
            self.are_done = self.order >= problem.max_order or walk.cost > self.most_work
            if self.are_done or walk.cost > job.work:
                return
            self.runner.scout(walk)
            self.order += 1
