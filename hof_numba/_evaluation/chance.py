"""The permutation test: how often does the whole search do as well on shuffled labels?"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs import as_table, as_weights, check_integer
from .._search.bits import NotBitsError
from .._search.engine import answer, fill
from .._search.leaderboard import Scoreboard
from .._search.options import Options
from .._search.progress import counting
from .._search.result import SearchResult
from .._search.sample import Sample
from .._search.target import read_target
from .._text import for_html
from .common import fit_bits, with_order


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
        The best accuracy on each shuffle, unless `keep_null` was off.
    n_permutations : int
    max_order : int
        The limit that held for the real labels and for every shuffle.
    exact : bool
        False if a search was cut short. Each undecided shuffle then counts as reaching the score,
        so that `p_value` is not too small, and `null_distribution` may be too low.
    """

    p_value: float
    observed: SearchResult
    null_distribution: NDArray[np.float64] | None
    n_permutations: int
    max_order: int
    exact: bool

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
        return f"{self.observed!r}\n{self._summary()}"

    def _repr_html_(self) -> str:
        return f"{self.observed._repr_html_()}<p><b>{for_html(self._summary())}</b></p>"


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
    **options: Any,
) -> PermutationResult:
    """Test the best rule against chance, allowing for all the rules that were tried.

    Parameters
    ----------
    X : table
        Bits, or a raw table, whose cuts are then fitted anew to each shuffle. Bits that were cut
        with the help of `y` make the p-value too small.
    y, family
        As for `search`.
    n_permutations : int
        How many shuffles. The p-value cannot be below 1 / (1 + n_permutations).
    random_state : int, Generator or None
    keep_null : bool
        If False, each search stops once it is known whether it reaches the observed score. The
        p-value is the same, and there is no `null_distribution`.
    binarizer : transformer, optional
        For a raw table. By default `Binarizer()`.
    max_order : int, None or "auto"
        As for `cross_validate`. It holds for the real labels and the shuffled ones alike.
    **options
        As for `compare`; `time_limit` is the total. A row's weight is shuffled with its label.

    Examples
    --------
    >>> X = [[a, b] for a in range(2) for b in range(2)] * 10
    >>> permutation_test(X, [a != b for a, b in X], "xor", n_permutations=99).p_value
    0.01
    """
    n_permutations = check_integer("n_permutations", n_permutations, least=1)
    is_auto = max_order == "auto"
    checked = Options.of(
        "permutation_test", {**options, "max_order": None if is_auto else max_order}
    )
    shuffler = _Shuffler(X, y, checked, binarizer, np.random.default_rng(random_state))
    real = shuffler.real
    settings = with_order(checked, is_auto, real.n_columns, checked.deadline)
    problem = settings.problem(real, family)
    observed = answer(problem, settings, checked.next_deadline(min(4, 1 + n_permutations)))
    to_reach = problem.score_of(observed.best._literals)

    n_reaching, null, exact = 0, [], observed.exact
    for done in counting(range(n_permutations), "Shuffles", checked.progress):
        problem = settings.problem(shuffler.shuffled(), family)
        board = Scoreboard(problem, *((0, math.inf) if keep_null else (to_reach, to_reach)))
        unseen = fill(board, settings, checked.next_deadline(n_permutations - done)) or 0
        n_reaching += max(board.best_score, unseen) >= to_reach
        is_decided = board.best_score >= to_reach or unseen < to_reach
        exact &= board.best_score >= unseen if keep_null else is_decided
        null.append(board.best_score / real.total)

    p_value = (1 + n_reaching) / (1 + n_permutations)
    limit = min(settings.max_order or real.n_columns, real.n_columns)
    return PermutationResult(
        p_value, observed, np.array(null) if keep_null else None, n_permutations, limit, exact
    )


class _Shuffler:
    """The real sample, and samples whose labels have changed places among the rows that count."""

    def __init__(
        self, X: Any, y: Any, options: Options, binarizer: Any, rng: np.random.Generator
    ) -> None:
        self.table, self.binarizer, self.rng = as_table(X), binarizer, rng
        self.weights = (
            None if options.sample_weight is None else as_weights(options.sample_weight, X)
        )
        target = read_target(X, y, self.weights, options.class_weight, options.positive)
        self.is_raw = binarizer is not None
        if not self.is_raw:
            try:
                self.real = Sample.of(self.table, target)
            except NotBitsError:
                self.is_raw = True
        if self.is_raw:
            _, self.real = fit_bits(binarizer, self.table, target, self.weights)

    def shuffled(self) -> Sample:
        real = self.real
        source, counted = np.arange(len(real.rows)), np.flatnonzero(real.target.weights)
        source[counted] = self.rng.permutation(counted)
        target = replace(real.target, weights=real.target.weights[source])
        if not self.is_raw:
            return Sample(real.rows, real.names, real.named, target)
        weights = None if self.weights is None else self.weights[source]
        return fit_bits(self.binarizer, self.table, target, weights)[1]
