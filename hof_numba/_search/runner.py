"""Runs walks in short turns, on threads, between which Python sees the clock and Ctrl-C.

Turns are measured in work, handed out in a fixed order and taken back in that order. Neither
timing nor the number of threads can change what a turn is given, and so what a search returns.
"""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from .._kernels.bitsets import Integers
from .._kernels.jit import JIT_IS_OFF, running_time
from .leaderboard import HIT_WORK, Leaderboard
from .progress import Progress
from .walks import Piece, Walk
from .walks.base import Report

TURN_WORK = 20_000 if JIT_IS_OFF else 20_000_000
MOST_PIECES = 32


class CutShortError(Exception):
    """Time is up, or the score is enough. The leaderboard and the job still tell the truth."""


class Job:
    """A walk under way."""

    def __init__(
        self, walk: Walk, take_hits: Callable[[Integers], None], winner_only: bool
    ) -> None:
        self.walk, self.take_hits, self.winner_only = walk, take_hits, winner_only
        self.waiting = deque(walk.roots())
        self.work = 0
        self._share_done = 0.0

    @property
    def share_done(self) -> float:
        return min(1.0, self.work / self.walk.cost if self.walk.cost else self._share_done)

    def bound(self) -> int:
        """A score that no subset still to be visited beats."""
        return max(map(self.walk.bound, self.waiting), default=0)

    def record(self, report: Report) -> None:
        self.work += report.work + HIT_WORK * len(report.hits)
        self._share_done += report.share_done
        if len(report.hits):
            self.take_hits(report.hits)


class Runner:
    def __init__(
        self, board: Leaderboard, threads: int, deadline: float, progress: Progress
    ) -> None:
        self.board, self.threads, self.deadline, self.progress = board, threads, deadline, progress
        self.main_job: Job | None = None  # the one whose end proves the result
        self._pool: ThreadPoolExecutor | None = None

    @property
    def must_stop(self) -> bool:
        return self.board.best_score >= self.board.enough or running_time() >= self.deadline

    def stop_if_due(self) -> None:
        """Between steps of preparation, which take a while on tall tables."""
        if self.must_stop:
            raise CutShortError

    def start(self, walk: Walk, take_hits: Callable[[Integers], None] | None = None) -> Job:
        """Make `walk` the main job. Its hits go to the leaderboard unless `take_hits` is given."""
        winner_only = take_hits is None and self.board.problem.top_k == 1
        self.board.start_counting()
        self.main_job = Job(
            walk, take_hits or partial(self.board.add_hits, counted=True), winner_only
        )
        return self.main_job

    def scout(self, walk: Walk) -> None:
        """Run a smaller walk, only to raise the bar."""
        take_hits = partial(self.board.add_hits, counted=False)
        self.run(Job(walk, take_hits, self.board.problem.top_k == 1))

    def run(self, job: Job, budget: float = math.inf) -> bool:
        """Go on for about `budget` more work, and say whether the job is finished."""
        enough, turn_work = job.work + budget, math.ceil(min(TURN_WORK, budget))
        running: deque[_Turn] = deque()
        while running or (job.waiting and job.work < enough):
            if self.must_stop:
                self._call_back(job, running)
                raise CutShortError
            # A short search stays in one piece, and starts no thread.
            width = min(MOST_PIECES, 1 + job.work // (TURN_WORK // 2))
            while job.waiting and len(running) < width and job.work < enough:
                piece = job.waiting.popleft()
                if len(running) + len(job.waiting) + 1 < width and (other := piece.split()):
                    job.waiting.append(other)
                take = partial(
                    job.walk.take_turn, piece, self.board.bar, job.winner_only, turn_work
                )
                running.append(_Turn(piece, take, self._submit(take) if width > 1 else None))
            turn = running.popleft()
            self._take_back(job, turn.future.result() if turn.future else turn.take())
        return not job.waiting

    def _submit(self, take: Callable[[], Report]) -> Future[Report] | None:
        if self.threads == 1:
            return None
        self._pool = self._pool or ThreadPoolExecutor(self.threads, "hof_numba")
        return self._pool.submit(take)

    def _take_back(self, job: Job, report: Report) -> None:
        job.record(report)
        bound = -1 if report.piece.is_over else job.walk.bound(report.piece)
        if job is self.main_job:
            tie_work = report.work if bound == report.bar else report.tie_work
            self.board.charge_ties(report.bar, tie_work)
        if bound >= self.board.bar:
            job.waiting.append(report.piece)
        if self.main_job:
            self.progress.update(self.board, self.main_job.share_done)

    def _call_back(self, job: Job, running: "deque[_Turn]") -> None:
        """Let the turns that have begun end, and return the other pieces to the job."""
        for turn in reversed(running):
            if turn.future and not turn.future.cancel():
                self._take_back(job, turn.future.result())
            else:
                job.waiting.append(turn.piece)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


class _Turn(NamedTuple):
    piece: Piece
    take: Callable[[], Report]
    future: Future[Report] | None  # None if the calling thread is to take the turn itself
