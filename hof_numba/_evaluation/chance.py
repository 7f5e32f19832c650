"""The permutation test: how often does the whole search do as well on shuffled labels?"""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._inputs import as_table, check_integer, rows_of
from .._logic.family import Family, family_named
from .._packing.rows import holds_bits
from .._packing.sample import Sample
from .._packing.target import read_target
from .._results.result import SearchResult
from .._runtime.clock import Deadline
from .._runtime.interrupt import interruptible
from .._search.bits.options import Options, split_options
from .._search.bits.problem import Problem
from .._search.bits.ranking import Ranking
from .._search.bits.solver import literals_of, search_into, solve
from .._search.running import Running
from .._text import for_html
from .._words.wording import ONLY_BITS
from .auto_order import with_order
from .repeats import Shuffle, forecast_of, repeat, seeds

if TYPE_CHECKING:
    from .fresh_bits import ShuffleBits

_MOST_TIME_SHARES = 4  # the real labels matter most, so they get at least a quarter of the time


@dataclass(frozen=True, repr=False, eq=False)
class PermutationResult:
    """What `permutation_test` found.

    Attributes
    ----------
    p_value : float
        (1 + the shuffles that reach the observed score) / (1 + all shuffles).
    observed : SearchResult
        The search on the real labels.
    null_distribution : array or None
        The best accuracy on each shuffle, unless `keep_null` was off. NaN where no time was left.
    n_permutations : int
        How many shuffles were made.
    max_order : int
        The limit that held for the real labels and for every shuffle.
    exact : bool
        False if a search was cut short. Each undecided shuffle then counts as reaching the score,
        so that `p_value` is not too small, and `null_distribution` may be too low.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X = [[a, b] for a in range(2) for b in range(2)] * 10
    >>> y = [a != b for a, b in X]
    >>> test = hof.permutation_test(X, y, "xor", n_permutations=19)
    >>> test.p_value, test.observed.accuracy, len(test.null_distribution)
    (0.05, 1.0, 19)
    """

    p_value: float
    observed: SearchResult
    null_distribution: NDArray[np.float64] | None
    n_permutations: int
    max_order: int
    exact: bool
    _note: str = ""

    def _summary(self) -> str:
        reached = round(self.p_value * (1 + self.n_permutations)) - 1
        count = f"{reached:,} of {self.n_permutations:,} shuffles"
        text = f"p = {self.p_value:.3g}: {count} do as well, up to order {self.max_order}."
        if not self.exact:
            text = (
                f"p is at most {self.p_value:.3g}: {count} may do as well. Searches were cut short."
            )
        if self.null_distribution is not None and self.exact:
            text += f" Their best rules average {self.null_distribution.mean():.1%}."
        return text

    def __repr__(self) -> str:
        return f"{self.observed!r}\n{self._summary()}\n{self._note}".rstrip()

    def _repr_html_(self) -> str:
        summary = f"<p><b>{for_html(self._summary())}</b> {for_html(self._note)}</p>"
        return self.observed._repr_html_() + summary


@interruptible
def permutation_test(
    X: Any,
    y: Any,
    family: str,
    *,
    n_permutations: int = 199,
    random_state: Any = 0,
    keep_null: bool = True,
    binarizer: Any = None,
    max_order: int | str | None = "auto",
    executor: Any = None,
    **options: Any,
) -> PermutationResult:
    """Test the best rule against chance, allowing for all the rules that were tried.

    The whole search is repeated on shuffled labels. A row's weight is shuffled with its label. It
    is the search of bits; to test `find_rules`, use `assess`.

    Parameters
    ----------
    X : DataFrame, array or sparse matrix
        Bits, or a raw table, whose cuts are then fitted anew to each shuffle. Bits that were cut
        with the help of `y` make the p-value too small.
    y : Series or array
        One label for each row: two values of any type, or more with `positive`.
    family : {"and", "or", "xor", "at_least", "truth_table"}
        How a rule combines its columns, as in `search`.
    n_permutations : int, default 199
        How many shuffles. The p-value cannot be below 1 / (1 + n_permutations).
    random_state : int, Generator, RandomState or None, default 0
        The seed of the shuffles. None gives other ones each time.
    keep_null : bool, default True
        If False, each search stops once it is known whether it reaches the observed score. The
        p-value is the same, and there is no `null_distribution`.
    binarizer : transformer, optional
        What makes bits of a raw table. By default it is `Binarizer()`.
    max_order : int, None or "auto", default "auto"
        The most columns in a rule. "auto" sets no limit up to 32 bits, and above that the highest
        order that has at most 30 million subsets. It takes checklists up to 5 at most, and truth
        tables to 4. None lifts the limit.
    executor : concurrent.futures.Executor or distributed.Client, optional
        Workers to share the shuffles among. The result is the same.
    **options
        Any other option of `search` but `top_k`. `time_limit` is for all the searches together.

    Returns
    -------
    PermutationResult
        The p-value, the search on the real labels, and the best accuracy on each shuffle.

    Raises
    ------
    ValueError
        If `y` does not give two classes, the rows do not match, or an option is out of range.
    TypeError
        If an option is unknown, or of the wrong type.

    See Also
    --------
    assess : The test of `find_rules`, over every cut.
    hof_numba.plots.null_distribution : The result as a picture.

    Examples
    --------
    >>> import hof_numba as hof
    >>> X = [[a, b] for a in range(2) for b in range(2)] * 10
    >>> y = [a != b for a, b in X]
    >>> hof.permutation_test(X, y, "xor", n_permutations=99).p_value
    0.01
    """
    n_permutations = check_integer("n_permutations", n_permutations, least=1)
    is_auto = max_order == "auto"
    options |= {"max_order": None if is_auto else max_order, "executor": executor}
    checked, running = split_options("permutation_test", options)
    deadline, parts = running.deadline(), list(map(Shuffle, seeds(n_permutations, random_state)))
    shuffler = _Shuffler(X, y, checked, binarizer)
    real, searched = shuffler.real, family_named(family)
    settings = with_order(checked, is_auto, real.n_columns, [searched])
    problem = Problem.of(real, searched, settings)
    with forecast_of("permutation test", "the number of shuffles", deadline) as forecast:
        # A shuffle that may stop early can cost far less than the real labels do.
        forecast.expect_parts(1 + n_permutations if keep_null else 1)
        n_shares = min(_MOST_TIME_SHARES, 1 + n_permutations)
        observed = solve(problem, replace(running, progress=False), deadline.share(n_shares))
        to_reach = problem.score_of(literals_of(observed.best))

        scores = (0, math.inf) if keep_null else (to_reach, to_reach)
        search = partial(
            _search_a_shuffle, shuffler, searched, settings, running.as_one_of_many(), scores
        )
        bounds = repeat(search, parts, running, forecast, "Shuffles")
    found, unseen = np.array(bounds).T
    is_decided = found >= unseen if keep_null else (found >= to_reach) | (unseen < to_reach)
    return PermutationResult(
        p_value=(1 + int((np.maximum(found, unseen) >= to_reach).sum())) / (1 + n_permutations),
        observed=observed,
        null_distribution=np.where(found > 0, found / real.total, np.nan) if keep_null else None,
        n_permutations=n_permutations,
        max_order=min(settings.max_order or real.n_columns, real.n_columns),
        exact=observed.exact and bool(is_decided.all()),
        _note=ONLY_BITS * shuffler.is_raw,
    )


def _search_a_shuffle(
    shuffler: "_Shuffler",
    family: Family,
    options: Options,
    running: Running,
    scores: tuple[int, float],
    shuffle: Shuffle,
    deadline: Deadline,
) -> tuple[int, int]:
    """The best score found within the range of `scores`, and a bound on the subsets not seen."""
    if deadline.has_passed():
        return 0, shuffler.real.total
    least_wanted, enough = scores
    problem = Problem.of(shuffler.shuffled(shuffle), family, options)
    ranking = Ranking(problem, least_wanted=least_wanted, enough=enough)
    unseen = search_into(ranking, running, deadline) or 0
    return ranking.best_score, unseen


class _Shuffler:
    """The real sample, and samples whose labels have changed places among the rows that count."""

    def __init__(self, X: Any, y: Any, options: Options, binarizer: Any) -> None:
        table = as_table(X)
        target = read_target(rows_of(X, table), y, **options.weighting)
        self._fresh_bits: ShuffleBits | None = None
        self.is_raw = not holds_bits(table)
        if binarizer is None and not self.is_raw:
            self.real = Sample.of(table, target)
            return
        from . import fresh_bits  # which loads scikit-learn

        self._fresh_bits = fresh_bits.ShuffleBits(binarizer, table, target)
        self.real = self._fresh_bits.real

    def shuffled(self, shuffle: Shuffle) -> Sample:
        real = self.real
        target = real.target.take(shuffle.sources(real.target.weights))
        if self._fresh_bits is None:
            return Sample(real.rows, real.names, real.named, target)
        return self._fresh_bits.of(target)
