"""One search: all single conditions, then all pairs, and so on. Each order must beat the last."""

import math
from collections.abc import Sequence
from contextlib import closing
from itertools import combinations, takewhile

from ..._kernels.bitsets import Integers
from ..._logic.family import Family
from ..._runtime.clock import Deadline
from ..._runtime.progress import Progress
from ..._spelling import option
from ..bits.strategies.base import Piece
from ..running import Running
from ..scheduler import CutShortError
from .columns import Chain
from .incumbents import Incumbents
from .packing import PackedChains, highest_order, members_of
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
        running: Running,
        deadline: Deadline,
    ) -> None:
        self._chains, self._weights, self._family = chains, signed_weights, family
        self._incumbents, self._running, self._deadline = incumbents, running, deadline
        max_order = incumbents.objective.scope.max_order
        self._max_order = int(min(max_order or math.inf, highest_order(chains, family)))
        self._scheduler = CutScheduler(incumbents, running, deadline)
        self._packed: dict[int, PackedChains] = {}  # by join
        self._attempts: set[tuple] = set()  # the local searches tried, so that none is repeated

    def search(self) -> list[tuple[int, int]]:
        """Fill the incumbents. If cut short, return (tp, fp) pairs that bound the unseen rules."""
        orders = range(1, self._max_order + 1)
        with closing(self._scheduler):
            for order in takewhile(self._incumbents.could_gain_from, orders):
                members = members_of(self._family, order)
                for place, (member, join) in enumerate(members, 1):
                    try:
                        self._search_member(member, join, order)
                    except CutShortError:
                        return self._best_cases(order, is_last=place == len(members))
        return []

    def _search_member(self, member: Family, join: int, order: int) -> None:
        scheduler = self._scheduler
        scheduler.main_job = None  # frees the spans of the last job
        if order > 1:
            scheduler.stop_if_due()
        strategy = self._strategy(member, join, order)
        job = scheduler.main_job = self._job(strategy, order, [strategy.everything(order)])
        scheduler.progress = self._progress(order)
        with closing(scheduler.progress):
            self._improve_all(order)
            if not scheduler.run(job, _TURNS_OF_A_SHORT_SEARCH * scheduler.turn_work) and order > 1:
                # This job may never end, so a time limit should not keep the longer rules out.
                for higher in range(order, self._max_order + 1):
                    self._improve_all(higher)
            scheduler.run(job)

    def _strategy(self, member: Family, join: int, order: int) -> SpanBranching:
        job = self._scheduler.main_job
        if job and (job.strategy.member, job.strategy.table.join) == (member, join):
            return job.strategy
        if join not in self._packed:
            self._packed[join] = PackedChains(self._chains, self._weights, self._family, join)
        return SpanBranching(self._packed[join], member, self._incumbents.staircase(order))

    def _job(self, strategy: SpanBranching, order: int, pieces: list[Piece]) -> CutJob:
        return CutJob(strategy, self._packed[strategy.table.join].chains, order, pieces)

    def _improve_all(self, order: int) -> None:
        """Run local search for each member, since a good rule of one raises the cutoff for all."""
        for member, join in members_of(self._family, order):
            self._improve(member, join, order)

    def _improve(self, member: Family, join: int, order: int) -> None:
        """Local search: add a condition to the best rule or replace one, and move all its cuts."""
        while (
            order > 1 and (best := self._incumbents.to_beat(order)) and 0 <= order - best.order <= 1
        ):
            if (attempt := (best, member.setting, order)) in self._attempts:
                return
            self._attempts.add(attempt)
            self._scheduler.stop_if_due()
            strategy = self._strategy(member, join, order)
            chains = [self._packed[join].place_of(pick.chain) for pick in best.picks]
            pieces = [strategy.around(kept, order) for kept in combinations(chains, order - 1)]
            budget = _TURNS_OF_A_SHORT_SEARCH * self._scheduler.turn_work
            self._scheduler.run(self._job(strategy, order, pieces), budget)

    def _best_cases(self, order: int, is_last: bool) -> list[tuple[int, int]]:
        job, incumbents = self._scheduler.main_job, self._incumbents
        has_longer = order < self._max_order and incumbents.could_gain_from(order + 1)
        if job is None or has_longer or not is_last:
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
            title, self._running.progress, self._deadline, self._incumbents.status, advice
        )
