"""A bound that says something, for a search that was cut short.

To prove that no rule reaches some score takes less work, the higher that score is. So the time that
is left goes into such proofs, each some way down from the last towards the best rule's score.
"""

import math
from dataclasses import replace

from ..._runtime.clock import Deadline
from .incumbents import FirstToReach
from .objective import Objective
from .planner import Planner
from .question import Question

# How far each proof goes down, as a share of the way. The first must be easy enough to finish.
_STEPS_DOWN = 1 / 16, 1 / 8, 1 / 4, 1 / 4, *8 * [1 / 3]


def lowered_bound(
    question: Question, objective: Objective, reached: float, bound: float, deadline: Deadline
) -> float:
    """Some rule has the score `reached`, and none exceeds `bound`."""
    running = replace(question.running, progress=False)
    for share in _STEPS_DOWN if math.isfinite(bound - reached) else ():
        score = bound - share * (bound - reached)
        first = FirstToReach(objective, score)
        for family in question.scope.families:
            if deadline.has_passed():
                return bound
            if Planner(question.table.chains, family, first, running, deadline).search():
                return bound
        reached, bound = (score, bound) if first.finalists() else (reached, score)
    return bound
