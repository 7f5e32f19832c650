"""The options that `search` and its relatives share, checked once."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._inputs import check_choice, check_integer
from .._rules.family import Family
from .._runtime.executors import check_executor
from .._spelling import option, setting


@dataclass(frozen=True)
class Options:
    """See `search`. Weights and `positive` are checked later, beside the labels."""

    min_order: int = 2
    max_order: int | None = None
    negations: bool = False
    sample_weight: Any = None
    class_weight: Any = None
    positive: Any = None
    method: str = "auto"
    time_limit: float | None = None
    n_jobs: int | None = None
    executor: Any = None
    progress: bool | str = "auto"

    def __post_init__(self) -> None:
        _check_orders(self.min_order, self.max_order)
        if not isinstance(self.negations, bool | np.bool_):
            raise TypeError(f"negations must be True or False, not {self.negations!r}.")
        check_choice("method", self.method, ("auto", "exhaustive"))
        if self.progress not in ("auto", True, False):
            raise ValueError(f"progress must be 'auto', True or False, not {self.progress!r}.")
        check_executor(self.executor)
        if self.n_jobs is not None and check_integer("n_jobs", self.n_jobs, least=-1024) == 0:
            raise ValueError(
                f"{option('n_jobs')} cannot be 0. Use 1 for one thread, or -1 for all."
            )
        if self.time_limit is not None:
            _check_seconds(self.time_limit)

    @classmethod
    def of(cls, function: str, options: dict[str, Any]) -> "Options":
        """From the keyword arguments of the public function of that name."""
        if unknown := sorted(options.keys() - cls.__dataclass_fields__):
            known = ", ".join(cls.__dataclass_fields__)
            raise TypeError(f"{function} has no option {unknown[0]!r}. It takes {known}.")
        return cls(**options)

    def check_suits(self, family: Family) -> None:
        highest = family.highest_order
        if highest and (self.max_order or math.inf) > highest:
            raise ValueError(
                f"{family.article.title()} {family.title} needs a {option('max_order')} of at most "
                f"{highest}, not {self.max_order}. Try {setting('max_order', 3)}."
            )

    @property
    def weighting(self) -> dict[str, Any]:
        """The options that `read_target` takes."""
        return {name: getattr(self, name) for name in ("sample_weight", "class_weight", "positive")}


def _check_orders(min_order: Any, max_order: Any) -> None:
    lowest = check_integer("min_order", min_order, least=1)
    if max_order is not None and (highest := check_integer("max_order", max_order, 1)) < lowest:
        raise ValueError(
            f"{setting('max_order', highest)} is below {setting('min_order', lowest)}. "
            f"Raise {option('max_order')} or lower {option('min_order')}."
        )


def _check_seconds(time_limit: Any) -> None:
    if isinstance(time_limit, bool) or not isinstance(time_limit, numbers.Real):
        raise TypeError(f"time_limit must be a number of seconds, not {time_limit!r}.")
    if not float(time_limit) > 0:
        raise ValueError(f"{option('time_limit')} must be above 0 seconds, not {time_limit}.")
