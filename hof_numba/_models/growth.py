"""Add the rule that gains most, refit all the weights, and drop any rule that has stopped paying.

Gains are in log-likelihood, estimated from its slope and curvature. The best of N rules gains about
log N by luck alone, so that much counts against a rule: a longer one must earn its length.
"""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .._results.feature import Feature
from .._results.measurement import Proof
from .._runtime.clock import Deadline
from .._runtime.forecast import Forecast
from .._runtime.progress import with_progress
from .beyond_luck import supported
from .candidates import RuleFinder
from .losses import Fit, Floats

_ROWS_FOR_A_FLAWLESS_RULE = 4  # with fewer, a sum of rules can recall any labels
_ADVICE = (
    "It ends sooner if no further rule pays. Lower max_order or n_rules, or set shortlist or "
    "time_limit."
)


def design_matrix(rules: list[Feature], bits: NDArray[np.bool_]) -> Floats:
    return np.column_stack([np.ones(len(bits)), *(_values(rule, bits) for rule in rules)])


def _values(rule: Feature, bits: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return rule._gate.family.checked_value(bits[:, rule._positions] != np.array(rule.negated))


def _logic(rule: Feature) -> tuple:
    """What stays the same when a rule is found again, for another residual."""
    return rule.family, rule._positions, rule.negated


class Growth:
    def __init__(
        self,
        bits: NDArray[np.bool_],
        weights: Floats,
        refit: Callable[[Floats], Fit],
        finder: RuleFinder,
    ) -> None:
        self.bits = np.asfortranarray(bits)  # rules read whole columns
        self.row_weights, self.refit, self.finder = weights, refit, finder
        self._set_rules([])
        self._outcomes = self.fit.residuals > 0  # each class, or a quantity above its mean

    def _set_rules(self, rules: list[Feature]) -> None:
        self.rules, self.design = rules, design_matrix(rules, self.bits)
        self.fit = self.refit(self.design)
        self.curvatures = self.row_weights * self.fit.curvatures.T
        self.unexplained = np.array([self._unexplained(k) for k in range(len(self.curvatures))])
        ridge = self.fit.ridge * np.diag([1e-6, *[1.0] * len(rules)])
        self.inverses = [
            np.linalg.inv(self.design.T * h @ self.design + ridge) for h in self.curvatures
        ]

    def _unexplained(self, output: int) -> Floats:
        """The residual, less the part that only shrinkage keeps the present rules from fitting."""
        residual, design = self.fit.residuals[:, output], self.design
        slopes = (self.row_weights * residual) @ design
        step = np.linalg.lstsq(design.T * self.curvatures[output] @ design, slopes)[0]
        return residual - self.fit.curvatures[:, output] * (design @ step)

    def grow(self, n_rules: int, progress: bool | str) -> None:
        steps = with_progress(range(2 * n_rules), "Steps, at most", progress)
        with closing(steps), Forecast("fit", _ADVICE, self.finder.deadline) as forecast:
            self._take_steps(forecast.timing(steps, n_rules), n_rules)

    def drop_what_could_be_luck(self, n_sure: int, weights: Floats) -> None:
        """Keep at least the first `n_sure` rules. `weights` are without class weights."""
        if self.fit.is_flawless and len(self.rules) <= weights.sum() / _ROWS_FOR_A_FLAWLESS_RULE:
            return
        log_choices = list(map(self.finder.log_choices, self.rules))
        kept = supported(self.design[:, 1:], log_choices, self._outcomes, weights)
        if len(kept) < len(self.rules):
            rules = [self.rules[place] for place in kept] or self.rules[:n_sure]
            if rules and not self.rules[-1].exact:  # the last rule shows that time ran out
                rules[-1] = replace(rules[-1], _proof=Proof.CUT_SHORT)
            self._set_rules(rules)

    def _take_steps(self, steps: Iterable, n_rules: int) -> None:
        deadline, tried = self.finder.deadline, set[tuple]()
        for _ in steps:
            rule = self._next_rule(tried, deadline.share(n_rules - len(self.rules)))
            if rule is None:
                return
            tried.add(_logic(rule))
            self._set_rules([*self.rules, rule])
            while len(self.rules) > 1 and (idle := self._idle_rule()):
                self._set_rules([rule for rule in self.rules if rule is not idle])
            if len(self.rules) == n_rules:
                return
            if deadline.has_passed():  # the model must show that it is unfinished
                self.rules[-1] = replace(self.rules[-1], _proof=Proof.CUT_SHORT)
                return

    def _price(self, rule: Feature) -> float:
        """The gain that a rule must bring. Single bits are cheap, as many weak ones beat none."""
        single = np.log(self.finder.n_bits)
        return 0.1 * single + max(0, self.finder.log_choices(rule) - single) + 1e-6

    def _next_rule(self, tried: set[tuple], deadline: Deadline) -> Feature | None:
        """The best new rule for the worst-fitted class that has one, or None if no rule pays."""
        errors = self.row_weights @ self.fit.residuals**2
        for output in np.argsort(-errors.round(9), kind="stable"):
            if errors[output] <= 1e-6 * self.fit.noise:
                break
            found = self.finder.candidates(self.fit.residuals[:, output], deadline)
            new = [rule for rule in found if _logic(rule) not in tried]
            profits = np.array([self._gain(rule) - self._price(rule) for rule in new])
            if new and profits.max() > 0:
                # Among equals, the first is the shortest.
                return new[np.argmax(profits >= profits.max() * (1 - 1e-6))]
        return None

    def _gain(self, rule: Feature) -> float:
        values, gains = _values(rule, self.bits), []
        news = np.abs(self.unexplained @ (self.row_weights * values)).max()
        if news**2 < 1e-9 * self.fit.noise:
            return 0.0  # it tells nothing new, and would only share another rule's weight
        for residual, h, inverse in zip(
            self.fit.residuals.T, self.curvatures, self.inverses, strict=True
        ):
            slope, overlap = (self.row_weights * residual) @ values, (h * values) @ self.design
            curvature = h @ values - overlap @ inverse @ overlap + self.fit.ridge
            gains.append(slope**2 / curvature)
        return max(gains) / (2 * self.fit.noise)

    def _idle_rule(self) -> Feature | None:
        """An earlier rule that the others have made worth less than half its price."""
        variances = np.array([np.diag(inverse) for inverse in self.inverses]).T
        worths = (self.fit.weights**2 / variances).max(axis=1)[1:-1] / (2 * self.fit.noise)
        shares = (worths / [self._price(rule) for rule in self.rules[:-1]]).round(6)
        return self.rules[shares.argmin()] if shares.min() < 0.5 else None
