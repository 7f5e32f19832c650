"""One search: all single conditions, then all pairs, and so on. Each order must beat the last."""

import math
from collections.abc import Sequence
from contextlib import closing
from itertools import combinations

from ..._kernels.bitsets import Integers
from ..._rules.family import Family
from ..._runtime.clock import Deadline
from ..._runtime.progress import Progress
from ..._spelling import option
from ..options import Options
from ..scheduler import CutShortError
from .columns import Chain
from .incumbents import Incumbents
from .layout import Layout
from .scheduler import CutJob, CutScheduler
from .strategy import SpanBranching

_TURNS_OF_A_SHORT_SEARCH = 25  # about half a second


class Planner:
    def __init__(
        self,
        chains: Sequence[Chain],
        signed_weights: Integers,
        family: Family,
        incumbents: Incumbents,
        options: Options,
        deadline: Deadline,
    ) -> None:
        self._layout = Layout(chains, signed_weights, family)
        self._family, self._incumbents = family, incumbents
        self._options, self._deadline = options, deadline
        self._max_order = int(min(options.max_order or math.inf, self._layout.highest_order))
        self._scheduler = CutScheduler(incumbents, self._layout.chains, options, deadline)

    def search(self) -> list[tuple[int, int]]:
        """Fill the incumbents. If cut short, return counts that no unseen rule beats all of."""
        with closing(self._scheduler):
            for order in range(1, self._max_order + 1):
                if not self._incumbents.could_gain_from(order):
                    break
                try:
                    self._search_order(order)
                except CutShortError:
                    return self._best_cases(order)
        return []

    def _search_order(self, order: int) -> None:
        scheduler = self._scheduler
        scheduler.main_job = None  # which frees the spans of the last order
        if order > 1:
            scheduler.stop_if_due()
        strategy = SpanBranching(self._layout, self._incumbents.staircase(order))
        job = scheduler.main_job = CutJob(strategy, order, [strategy.everything(order)])
        scheduler.progress = self._progress(order)
        with closing(scheduler.progress):
            if order > 1:
                self._improve(strategy, order)
            if not scheduler.run(job, _TURNS_OF_A_SHORT_SEARCH * scheduler.turn_work) and order > 1:
                # This order may never end, so a time limit should not keep the longer rules out.
                for higher in range(order, self._max_order + 1):
                    self._improve(strategy, higher)
            scheduler.run(job)

    def _improve(self, strategy: SpanBranching, order: int) -> None:
        """Local search: add a condition to the best rule or replace one, and move all its cuts."""
        tried = None
        while (best := self._incumbents.best) is not tried and best and best.order >= order - 1:
            tried, chains = best, [self._place_of(pick.chain) for pick in best.picks]
            if best.order <= order:
                pieces = [strategy.around(kept, order) for kept in combinations(chains, order - 1)]
                budget = _TURNS_OF_A_SHORT_SEARCH * self._scheduler.turn_work
                self._scheduler.run(CutJob(strategy, order, pieces), budget)

    def _place_of(self, chain: Chain) -> int:
        chains = self._layout.chains
        return chains.index(chain if chain in chains else chain.opposite())

    def _best_cases(self, order: int) -> list[tuple[int, int]]:
        job, incumbents = self._scheduler.main_job, self._incumbents
        if job is None or (order < self._max_order and incumbents.could_gain_from(order + 1)):
            return [(incumbents.objective.positive, 0)]
        pieces = [piece for piece in job.waiting if piece.open_levels()]
        return [job.strategy.best_case(piece) for piece in pieces] or [(0, 0)]

    def _progress(self, order: int) -> Progress:
        advice = (
            f"Lower {option('max_order')}, set a number of {option('cuts')}, or set "
            f"{option('time_limit')} to get the best rule found in that time."
        )
        title = f"{self._family.title} of {order}"
        return Progress(
            title, self._options.progress, self._deadline, self._incumbents.status, advice
        )
