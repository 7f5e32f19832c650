"""Whether the winner of `find_rules` could be luck: the whole search again, on shuffled labels."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from .._results.assessment import Luck
from .._results.result import CoveringResult
from .._results.scope import LUCK
from .._runtime.clock import Deadline
from .._search.cuts.luck import luck_ceiling
from .._search.cuts.question import Question
from .repeats import Shuffle, forecast_of, repeat
from .searching_again import search_again, shuffled

_FEWEST_TO_STOP = 10  # shuffles that do as well


def needs_shuffles(result: CoveringResult, n_shuffles: int) -> bool:
    """Whether they could show a lower p-value than the bound does."""
    return (result.chance_bound or 0) > 1 / (1 + n_shuffles)


def weigh_luck(
    question: Question, result: CoveringResult, shuffles: Sequence[Shuffle], deadline: Deadline
) -> Luck:
    """Besag and Clifford's sequential test, which stops once p is sure to be above 0.05."""
    bound, ceiling = result.chance_bound or 1.0, luck_ceiling(question, result.best)
    if not needs_shuffles(result, len(shuffles)):
        return Luck(bound, True, np.empty(0), ceiling, False)
    enough = max(_FEWEST_TO_STOP, math.ceil(LUCK * (1 + len(shuffles))))

    def n_as_good(winners: list) -> int:
        return sum(not result._beats(merit) for _, merit in winners)

    def is_over(winners: list) -> bool:
        return winners[-1] is None or n_as_good(winners) == enough

    search = partial(_winner_of_a_shuffle, question.as_one_of_many())
    fewer = "the number of shuffles, which end sooner if the rule is luck"
    with forecast_of("test of luck", fewer, deadline) as forecast:
        done = repeat(search, shuffles, question.running, forecast, "Shuffles", is_over)
    winners = list(filter(None, done))
    n = n_as_good(winners)
    p_value = n / len(winners) if n == enough else (1 + n) / (1 + len(winners))
    scores = np.array([score for score, _ in winners])
    return Luck(min(p_value, bound), bound < p_value or not winners, scores, ceiling, None in done)


def _winner_of_a_shuffle(
    question: Question, shuffle: Shuffle, deadline: Deadline
) -> tuple[float, float] | None:
    """Its score, and that less any penalty. None if time ran out."""
    result, is_finished = search_again(question, shuffled(question.table, shuffle), deadline)
    if not is_finished:
        return None
    return (result.best.score, result._merit) if result else (-math.inf, -math.inf)
