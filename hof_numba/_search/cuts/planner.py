"""One search: the shortest rules first, and then order by order. Each must beat the last."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations, takewhile

from ..._kernels.spans import AS_AND, AS_CHECKLIST
from ..._logic.family import Family
from ..._runtime.clock import Deadline
from ..._runtime.progress import Progress
from ..._spelling import option
from ..bits.strategies.base import Piece
from ..running import Running
from ..scheduler import CutShortError
from .columns import Chain, required_columns
from .incumbents import Found, Incumbents
from .packing import JOINS, PackedChains, members_of, orders_to_search, spans_of_cuts, usable
from .scheduler import CutJob, CutScheduler
from .strategy import SpanBranching

_TURNS_OF_A_SHORT_SEARCH = 25  # about half a second
_TURNS_OF_A_LOCAL_SEARCH = 10
_TURNS_OF_A_SMALL_TREE = 0.05
_LONGEST_SEARCHED_TWICE = 2  # local search starts a checklist from the ANDs and ORs of this order


class Planner:
    def __init__(
        self,
        chains: Sequence[Chain],
        family: Family,
        incumbents: Incumbents,
        running: Running,
        deadline: Deadline,
        *,
        left_to: Collection[Family] = (),
        on_estimate: Callable[[int, float], None] | None = None,
    ) -> None:
        """A checklist's long ANDs and ORs can be `left_to` the searches of those families.

        `on_estimate` hears how many orders are yet to come, and the seconds that this one takes.
        """
        self._chains, self._family = usable(chains, family), family
        self._incumbents, self._running, self._deadline = incumbents, running, deadline
        self._joins_left = {JOINS[other.name] for other in left_to}
        self._on_estimate = on_estimate
        self._orders = orders_to_search(chains, family, incumbents.objective.scope.max_order)
        self._n_required = len(required_columns(chains))
        self._scheduler = CutScheduler(incumbents, self._orders.start, running, deadline)
        self._packings: dict[tuple[int, bool], PackedChains] = {}
        self._small: dict[tuple, SpanBranching] = {}  # their spans may serve a higher order too
        self._attempts: set[tuple] = set()  # the local searches tried, so that none is repeated

    def search(self) -> list[tuple[int, int]]:
        """Fill the incumbents. If cut short, return (tp, fp) pairs that bound the unseen rules."""
        with closing(self._scheduler):
            for order in takewhile(self._incumbents.could_gain_from, self._orders):
                members = self._members(order)
                for place, (member, join) in enumerate(members, 1):
                    try:
                        self._search_member(member, join, order)
                    except CutShortError:
                        return self._best_cases(order, is_last=place == len(members))
        return []

    def _members(self, order: int) -> list[tuple[Family, int]]:
        left = self._joins_left if order > _LONGEST_SEARCHED_TWICE else ()
        return [each for each in members_of(self._family, order) if each[1] not in left]

    def _search_member(self, member: Family, join: int, order: int) -> None:
        scheduler = self._scheduler
        scheduler.main_job = None  # frees the spans of the last job
        if order > self._orders.start or self._incumbents.has_any():
            scheduler.stop_if_due()
        strategy, chains = self._strategy(member, join, order), self._packed(join, order).chains
        job = scheduler.main_job = CutJob(strategy, chains, order, [strategy.everything(order)])
        scheduler.progress = self._progress(order)
        with closing(scheduler.progress):
            if not self._is_small(strategy, order):
                self._improve(order)
            if not scheduler.run(job, _TURNS_OF_A_SHORT_SEARCH * scheduler.turn_work) and order > 1:
                # This job may never end, so a time limit should not keep the longer rules out.
                self._improve(order)
                for higher in range(order + 1, self._orders.stop):
                    self._improve(higher)
                    self._improve(higher, n_spans=1)  # so that the cuts can move far
            scheduler.run(job)

    def _is_small(self, strategy: SpanBranching, order: int) -> bool:
        """Whether its tree is walked sooner than new spans are cut, or a local search is done."""
        return strategy.work_of_picks(order) < _TURNS_OF_A_SMALL_TREE * self._scheduler.turn_work

    def _packed(self, join: int, order: int) -> PackedChains:
        """A rule that has only what is required needs no other column."""
        is_free = order > self._n_required
        if join == AS_CHECKLIST and (join, is_free) not in self._packings:
            self._packings[join, is_free] = self._packed(AS_AND, order).as_checklists()
        if (join, is_free) not in self._packings:
            chains = [chain for chain in self._chains if is_free or chain.column.offer.is_required]
            objective = self._incumbents.objective
            self._packings[join, is_free] = PackedChains(chains, objective, self._family, join)
        return self._packings[join, is_free]

    def _strategy(self, member: Family, join: int, order: int, n_spans: int = 0) -> SpanBranching:
        """Without `n_spans`, it has as many as suit a search of all the rules."""
        job, packed = self._scheduler.main_job, self._packed(join, order)
        if job and job.strategy.member == member and job.order == order and not n_spans:
            return job.strategy
        if not n_spans:
            lead = self._incumbents.lead(order) if order > 1 else 1
            n_spans = spans_of_cuts(join, lead, len(self._incumbents.objective.gains))
        strategy = self._small.get(key := (member, packed, n_spans))
        if not (strategy and self._is_small(strategy, order)):
            strategy = SpanBranching(packed, member, self._incumbents.staircase(order), n_spans)
        if order == self._orders.start and self._is_small(strategy, order + 1):
            self._small[key] = strategy
        return strategy

    def _improve(self, order: int, n_spans: int = 0) -> None:
        """Local search: add a condition to the best rule or replace one, and move the others' cuts
        within their spans. Every member tries each rule, lest the first lead the rest astray."""
        while (
            order > self._n_required + 1  # with one free condition, it would be the whole search
            and (best := self._incumbents.to_beat(order))
            and 0 <= order - best.order <= 1
            and self._is_new(best, order, n_spans)
        ):
            for member, join in self._members(order):
                self._scheduler.stop_if_due()
                strategy = self._strategy(member, join, order, n_spans)
                packed = self._packed(join, order)
                pieces = self._around(best, strategy, packed, order)
                job = CutJob(strategy, packed.chains, order, pieces, n_given=order - 1)
                self._scheduler.run(job, _TURNS_OF_A_LOCAL_SEARCH * self._scheduler.turn_work)

    def _around(
        self, rule: Found, strategy: SpanBranching, packed: PackedChains, order: int
    ) -> list[Piece]:
        """A piece for each way to keep some of the rule's spans, and leave one pick open."""
        spans = [
            (chain, span)
            for chain, number in rule.picks
            for span in strategy.spans_with(packed.place_of(chain), number)
        ]
        pieces = []
        for kept in combinations(spans, order - 1):
            chains, given = [chain for chain, _ in kept], sorted(span for _, span in kept)
            ranges = strategy.blocks.numbers[given].tobytes()
            has_required = len(required_columns(chains)) == self._n_required
            if has_required and self._is_new(strategy.member, ranges):
                pieces.append(strategy.around(given, order))
        return pieces

    def _is_new(self, *attempt: object) -> bool:
        is_new = attempt not in self._attempts
        self._attempts.add(attempt)
        return is_new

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
        title, n_to_come = f"{self._family.title} of {order}", self._orders.stop - order - 1
        show, status = self._running.progress, self._incumbents.status
        on_estimate = partial(self._on_estimate, n_to_come) if self._on_estimate else None
        return Progress(title, show, self._deadline, status, advice, on_estimate)
