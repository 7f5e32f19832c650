"""One search: the shortest rules first, and then order by order. Each must beat the last."""

from collections.abc import Sequence
from contextlib import closing
from itertools import combinations, takewhile

from ..._logic.family import Family
from ..._runtime.clock import Deadline
from ..._runtime.progress import Progress
from ..._spelling import option
from ..bits.strategies.base import Piece
from ..running import Running
from ..scheduler import CutShortError
from .columns import Chain, required_columns
from .incumbents import Incumbents
from .packing import PackedChains, members_of, orders_to_search, usable
from .scheduler import CutJob, CutScheduler
from .strategy import SpanBranching

_TURNS_OF_A_SHORT_SEARCH = 25  # about half a second


class Planner:
    def __init__(
        self,
        chains: Sequence[Chain],
        family: Family,
        incumbents: Incumbents,
        running: Running,
        deadline: Deadline,
    ) -> None:
        self._chains, self._family = usable(chains, family), family
        self._incumbents, self._running, self._deadline = incumbents, running, deadline
        self._orders = orders_to_search(chains, family, incumbents.objective.scope.max_order)
        self._n_required = len(required_columns(chains))
        self._scheduler = CutScheduler(incumbents, self._orders.start, running, deadline)
        self._packings: dict[tuple[int, bool], PackedChains] = {}
        self._attempts: set[tuple] = set()  # the local searches tried, so that none is repeated

    def search(self) -> list[tuple[int, int]]:
        """Fill the incumbents. If cut short, return (tp, fp) pairs that bound the unseen rules."""
        with closing(self._scheduler):
            for order in takewhile(self._incumbents.could_gain_from, self._orders):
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
        if order > self._orders.start or self._incumbents.has_any():
            scheduler.stop_if_due()
        strategy = self._strategy(member, join, order)
        job = scheduler.main_job = self._job(strategy, order, [strategy.everything(order)])
        scheduler.progress = self._progress(order)
        with closing(scheduler.progress):
            self._improve_all(order)
            if not scheduler.run(job, _TURNS_OF_A_SHORT_SEARCH * scheduler.turn_work) and order > 1:
                # This job may never end, so a time limit should not keep the longer rules out.
                for higher in range(order, self._orders.stop):
                    self._improve_all(higher)
            scheduler.run(job)

    def _packed(self, join: int, order: int) -> PackedChains:
        """A rule that has only what is required needs no other column."""
        is_free = order > self._n_required
        if (join, is_free) not in self._packings:
            chains = [chain for chain in self._chains if is_free or chain.column.offer.is_required]
            objective = self._incumbents.objective
            self._packings[join, is_free] = PackedChains(chains, objective, self._family, join)
        return self._packings[join, is_free]

    def _strategy(self, member: Family, join: int, order: int) -> SpanBranching:
        job, packed = self._scheduler.main_job, self._packed(join, order)
        if job and job.strategy.member == member and job.chains is packed.chains:
            return job.strategy
        return SpanBranching(packed, member, self._incumbents.staircase(order))

    def _job(self, strategy: SpanBranching, order: int, pieces: list[Piece]) -> CutJob:
        return CutJob(strategy, self._packed(strategy.table.join, order).chains, order, pieces)

    def _improve_all(self, order: int) -> None:
        """Run local search for each member, since a good rule of one raises the cutoff for all."""
        for member, join in members_of(self._family, order):
            self._improve(member, join, order)

    def _improve(self, member: Family, join: int, order: int) -> None:
        """Local search: add a condition to the best rule or replace one, and move all its cuts."""
        while (
            order > self._n_required + 1  # with one free condition, it would be the whole search
            and (best := self._incumbents.to_beat(order))
            and 0 <= order - best.order <= 1
        ):
            if (attempt := (best, member.setting, order)) in self._attempts:
                return
            self._attempts.add(attempt)
            self._scheduler.stop_if_due()
            strategy = self._strategy(member, join, order)
            pieces = [
                strategy.around(list(map(self._packed(join, order).place_of, kept)), order)
                for kept in combinations([pick.chain for pick in best.picks], order - 1)
                if len(required_columns(kept)) == self._n_required
            ]
            budget = _TURNS_OF_A_SHORT_SEARCH * self._scheduler.turn_work
            self._scheduler.run(self._job(strategy, order, pieces), budget)

    def _best_cases(self, order: int, is_last: bool) -> list[tuple[int, int]]:
        job, incumbents = self._scheduler.main_job, self._incumbents
        has_longer = order + 1 in self._orders and incumbents.could_gain_from(order + 1)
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
