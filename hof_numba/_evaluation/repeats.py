"""Folds, shuffles and resamples of rows, and running a procedure on each.

A *procedure* is any function of one such part and a deadline. It holds its own data.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._inputs import as_generator, has_copies
from .._runtime.batches import Work, do_each
from .._runtime.clock import Deadline
from .._runtime.forecast import Forecast
from .._runtime.threads import thread_count
from .._search.running import QUIETLY, Running
from .._spelling import option

_MOST_COPIES = 2**62
_MOST_TO_DRAW_EXACTLY = 10**9  # NumPy's limit
_FEWEST_TO_EXCHANGE = 10  # groups of like size, among which the labels change places


def repeat(
    procedure: Work,
    parts: Sequence,
    running: Running = QUIETLY,
    forecast: Forecast | None = None,
    title: str = "",
    until: Callable[[list], bool] | None = None,
) -> list:
    """The procedure's result on each part in order, or `until` those so far are enough.

    Without a forecast, it has no time limit.
    """
    forecast = forecast or Forecast.silent(Deadline())
    threads = thread_count(running.n_jobs) if running.shares_whole_searches else 1
    return do_each(
        procedure, parts, running.executor, forecast, title, running.progress, until, threads
    )


def forecast_of(title: str, repeats: str, deadline: Deadline) -> Forecast:
    """`repeats` names what makes the searches fewer."""
    advice = f"Lower {option('max_order')} or {repeats}, or set {option('time_limit')}."
    return Forecast(title, advice, deadline)


class Fold(NamedTuple):
    """How much of each row's weight there is to train on, and how much is held out."""

    number: int
    train: NDArray
    test: NDArray


class Folds:
    """Ways to hold out rows, with each class spread evenly. A quantity has no `classes`.

    Whole weights are copies of a row, which fall into the folds as if they were written out. Any
    other row goes into one fold with all its weight, and so does each of the `groups`.
    """

    def __init__(
        self,
        classes: NDArray | None,
        weights: NDArray,
        survey_weights: bool = False,
        groups: NDArray | None = None,
    ) -> None:
        self._classes, self._weights, self._groups = classes, weights, groups
        can_be_dealt = groups is None and bool(weights.sum(dtype=float) < _MOST_COPIES)
        self.splits_rows = can_be_dealt and has_copies(weights, survey_weights)
        self._counts = weights.astype(np.int64) if self.splits_rows else weights > 0
        labels = np.zeros(len(weights)) if classes is None else classes
        self._strata = [labels == label for label in np.unique(labels)[::-1]]

    @property
    def most(self) -> int:
        """How many folds can each have a row of every class."""
        if self._groups is not None:
            return min(len(np.unique(self._groups[rows])) for rows in self._strata)
        return min(int(self._counts[rows].sum()) for rows in self._strata)

    def split(self, n_splits: int, n_repeats: int = 1, seed: Any = 0) -> list[Fold]:
        divide = self._dealt if self.splits_rows else self._whole_rows
        divide = divide if self._groups is None else self._whole_groups
        held_out = divide(n_splits, n_repeats, seed)
        return [Fold(number, self._weights - test, test) for number, test in enumerate(held_out)]

    def _whole_rows(self, n_splits: int, n_repeats: int, seed: Any) -> Iterator[NDArray]:
        from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold  # slow to load

        if isinstance(seed, np.random.Generator):  # scikit-learn takes none
            seed = int(seed.integers(2**32))
        counted = np.flatnonzero(self._counts)
        classes = None if self._classes is None else self._classes[counted]
        splitter = RepeatedKFold if classes is None else RepeatedStratifiedKFold
        for _, test in splitter(n_splits=n_splits, n_repeats=n_repeats, random_state=seed).split(
            counted, classes
        ):
            weights = np.zeros_like(self._weights)
            weights[counted[test]] = self._weights[counted[test]]
            yield weights

    def _whole_groups(self, n_splits: int, n_repeats: int, seed: Any) -> Iterator[NDArray]:
        """The groups are dealt in turn, one stratum after the other."""
        assert self._groups is not None
        rng, strata = as_generator(seed), _strata_of_groups(self._groups, self._strata[0])
        for _ in range(n_repeats):
            places = np.lexsort((rng.random(len(strata)), strata)).argsort()
            for fold in range(n_splits):
                yield self._weights * (places[self._groups] % n_splits == fold)

    def _dealt(self, n_splits: int, n_repeats: int, seed: Any) -> Iterator[NDArray]:
        rng = as_generator(seed)
        for _ in range(n_repeats):
            left = self._counts.copy()
            for folds_left in range(n_splits, 0, -1):
                copies = np.zeros_like(left)
                for rows in self._strata:
                    share = left[rows].sum() // folds_left
                    copies[rows] = _drawn(left[rows], share, rng)
                left -= copies
                yield copies


def _drawn(copies: NDArray[np.int64], n: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """How many copies of each row are among `n` that are drawn without replacement."""
    if (total := copies.sum()) < _MOST_TO_DRAW_EXACTLY:
        return rng.multivariate_hypergeometric(copies, n)
    return rng.binomial(copies, n / total)  # of so many, about n will do


class Shuffle(NamedTuple):
    """One way for the labels to change places. Only its seed is sent to a worker."""

    seed: int | np.random.Generator

    def sources(self, weights: NDArray) -> NDArray[np.intp]:
        """For each row, the row whose label it gets. One that weighs nothing keeps its own."""
        sources, counted = np.arange(len(weights)), np.flatnonzero(weights)
        sources[counted] = np.random.default_rng(self.seed).permutation(counted)
        return sources

    def among_copies(self, copies: NDArray[np.int64], n_positive: int) -> NDArray[np.int64]:
        """How many copies of each row get the positive label."""
        return _drawn(copies, n_positive, np.random.default_rng(self.seed))

    def by_group(self, groups: NDArray) -> NDArray[np.intp]:
        """As `sources`, but a group gets the labels of one group of like size.

        They keep their order, from a random start, since neighbouring visits may be most alike.
        """
        rng, (rows, starts, sizes) = np.random.default_rng(self.seed), _by_group(groups)
        donors = np.empty(len(sizes), np.intp)
        for alike in _of_like_size(sizes):
            donors[alike] = rng.permutation(alike)
        donor, sources = np.repeat(donors, sizes), np.empty_like(rows)
        steps = np.arange(len(rows)) + np.repeat(rng.integers(sizes[donors]) - starts, sizes)
        sources[rows] = rows[starts[donor] + steps % sizes[donor]]
        return sources


def _of_like_size(sizes: NDArray) -> list[NDArray]:
    """The groups in sets. Those of one size stay together, and small sets join the next."""
    in_order, ends = np.argsort(sizes, kind="stable"), [0]
    for end in np.unique(sizes, return_counts=True)[1].cumsum():
        if min(end - ends[-1], len(sizes) - end) >= _FEWEST_TO_EXCHANGE:
            ends.append(end)
    return np.split(in_order, ends[1:])


class Resample(NamedTuple):
    """One sample that is drawn from the rows with replacement, and has as many of each class.

    For a quantity, every row counts as positive.
    """

    seed: int

    def rows(self, is_positive: NDArray) -> NDArray[np.intp]:
        rng, classes = np.random.default_rng(self.seed), (is_positive, ~is_positive)
        return np.concatenate(
            [rng.choice(rows, len(rows)) for rows in map(np.flatnonzero, classes)]
        )

    def among_copies(self, copies: NDArray[np.int64], is_positive: NDArray) -> NDArray[np.int64]:
        """How many copies of each row are drawn."""
        rng, drawn = np.random.default_rng(self.seed), np.empty_like(copies)
        for rows in filter(np.any, (is_positive, ~is_positive)):
            drawn[rows] = rng.multinomial(copies[rows].sum(), copies[rows] / copies[rows].sum())
        return drawn

    def by_group(self, groups: NDArray, is_positive: NDArray) -> tuple[NDArray, NDArray]:
        """The rows of whole groups, and their new groups: one that is drawn twice counts as two."""
        rows, starts, _ = _by_group(groups)
        members = np.split(rows, starts[1:])
        has_positive = np.bincount(groups, is_positive) > 0
        drawn = [members[group] for group in self.rows(has_positive)]
        return np.concatenate(drawn), np.repeat(np.arange(len(drawn)), list(map(len, drawn)))


def _by_group(groups: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """The rows in the order of their groups, and where each group starts there, and its size."""
    sizes = np.bincount(groups)
    return np.argsort(groups, kind="stable"), sizes.cumsum() - sizes, sizes


def _strata_of_groups(groups: NDArray, is_positive: NDArray) -> NDArray:
    """Whether each group is all negative, mixed, or all positive."""
    n_positive = np.bincount(groups, is_positive)
    return np.sign(n_positive) + (n_positive == np.bincount(groups))


def seeds(n: int, random_state: Any) -> list[int]:
    return as_generator(random_state).integers(2**63, size=n).tolist()


def resamples(n: int, n_rows: int, random_state: Any) -> NDArray[np.int64]:
    """`n` samples of the rows, drawn with replacement. Each line holds the row numbers of one."""
    return as_generator(random_state).integers(n_rows, size=(n, n_rows))
