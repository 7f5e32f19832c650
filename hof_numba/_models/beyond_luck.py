"""How many rules a table has the evidence for.

Weak rules help where the columns tell something, so each step of a fit asks little of them. On
noise, that alone would fill the model. So they are paid for by the rules that are beyond luck.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._inputs import are_copies
from .._search.cuts.association import log_likelihood_gain
from .._search.cuts.sampling import Sampling

# The best of N rules gains about log N by luck, and more where the cuts were fitted to the labels.
_MARGIN = 5.0


def supported(
    values: NDArray, log_choices: Sequence[float], outcomes: NDArray[np.bool_], weights: NDArray
) -> list[int]:
    """The places of the rules to keep. The more that they gain beyond luck, the more are kept.

    `values` has a column for each rule, and `outcomes` one for each yes/no question about `y`.
    """
    sampling = Sampling(are_copies(weights, survey_weights=False))
    signed = [np.where(outcome, weights, -weights) for outcome in outcomes.T]
    gains = [
        max(log_likelihood_gain(sampling.effective_counts(rule > 0, each)) for each in signed)
        for rule in values.T
    ]
    surpluses = np.subtract(gains, log_choices) - _MARGIN
    n_kept = int(surpluses.clip(min=0).sum() ** 2 / 2)  # none for a little, and soon all
    return sorted(np.argsort(-surpluses, kind="stable")[:n_kept].tolist())
