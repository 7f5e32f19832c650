"""The scheduler of a search over every cut, whose cutoff is the staircase of its incumbents."""

from functools import partial

from ..._kernels.bitsets import Integers
from ..._kernels.span_halves import CONDITIONS, FALSE, INVERTED, SIZE, TRUE
from ..._runtime.clock import Deadline
from ..._runtime.progress import Progress
from ..bits.strategies.base import Piece
from ..running import Running
from ..scheduler import Job, Scheduler
from .columns import Chain, Pick
from .incumbents import Found, Hits, Incumbents
from .strategy import SpanBranching, SpanReport

_HIT_WORK = 2_000  # Python's own time to take in one hit, in the kernels' units
_GRACE_TURNS = 10  # turns for the shortest rules despite any time limit, so that there is an answer


class CutJob(Job):
    strategy: SpanBranching

    def __init__(
        self,
        strategy: SpanBranching,
        chains: list[Chain],
        order: int,
        pieces: list[Piece],
        n_given: int = 0,
    ) -> None:
        super().__init__(strategy, pieces)
        self.chains, self.order, self.n_given = chains, order, n_given

    def found(self, hits: Integers, line: int) -> Found:
        hit = hits[line].tolist()
        chains = [self.chains[place] for place in hit[CONDITIONS::2]]
        if hit[INVERTED]:
            place = next(i for i, chain in enumerate(chains) if chain.has_negation)
            chains[place] = chains[place].opposite()
        picks = tuple(map(Pick, chains, hit[CONDITIONS + 1 :: 2]))
        return Found(hit[TRUE], hit[FALSE], picks, self.strategy.member, hit[SIZE])


class CutScheduler(Scheduler[CutJob]):
    def __init__(
        self, incumbents: Incumbents, lowest_order: int, running: Running, deadline: Deadline
    ) -> None:
        super().__init__(running.executor, running.n_jobs, deadline)
        self._incumbents, self._lowest_order = incumbents, lowest_order
        self.main_job: CutJob | None = None  # it visits all the rules of its member and order
        self.progress: Progress | None = None

    def _is_due(self) -> bool:
        job = self.main_job
        if job is not None and job.order == self._lowest_order:
            has_had_grace = job.work >= _GRACE_TURNS * self.turn_work
            will_end_soon = job.order == 1 and not self._incumbents.has_any()
            return has_had_grace and not will_end_soon and super()._is_due()
        return super()._is_due()

    def _terms(self, job: CutJob) -> tuple:
        return (
            job.order,
            job.n_given,
            self._incumbents.staircase(job.order),
            self._incumbents.hits_in_a_turn,
        )

    def _take_back(self, job: CutJob, report: SpanReport) -> None:
        job.work += report.work + _HIT_WORK * len(report.hits)
        job.share_of_tree += report.share_done
        if len(report.hits):
            counts = report.hits[:, TRUE : SIZE + 1]
            self._incumbents.add(Hits(job.order, counts, partial(job.found, report.hits)))
        if not report.piece.is_over:
            job.waiting.append(report.piece)
        if self.progress and job is self.main_job:
            self.progress.update(job.share_of_tree)
